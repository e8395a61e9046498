//! What derived code calls for each field.
//!
//! Both directions go through one trait, `Field` or `PrefixedField`, so that a type that cannot be
//! sent fails the same bound everywhere, and the user reads one error. The `Send…` traits are for
//! field types with a generic parameter, which the encoding impl bounds by `Encode` alone.

#[cfg(feature = "schema")]
use super::describe::{Describer, WireType};
use super::layout::{Extent, Fields, short_run};
use super::prefix::Prefix;
use super::shape::{Edit, Shape, ShapeBuilder};
use super::style::{Contents, Style, Usual};
use super::traits::{DecodePrefixed, EncodePrefixed, accepts_any_bytes, fixed_len, is_resized};
use super::{Decode, DecodeError, Encode, EncodeError, Reader, Writer};

/// The encoding half of a trait, declared or implemented.
macro_rules! sending {
    (declared) => {
        const EXTENT: Extent;

        const CONTENTS: Contents;

        /// The sum wraps around, since a hand-written `encoded_len` may return anything.
        fn add_len(&self, total: usize, fields: Fields, row: usize) -> usize;

        fn put(&self, writer: &mut Writer<'_>, fields: Fields, row: usize) -> Result<(), EncodeError>;

        #[cfg(feature = "schema")]
        fn describe_field(describer: &mut Describer) -> WireType;
    };
    ($len:ident, $encode:ident $(, $prefix:ident)?) => {
        // `T::FIELDS` holds the usual sizes of a tuple's items, which a style may have changed.
        const EXTENT: Extent =
            (fixed_len::<T, S>(), if is_resized::<T, S>() { &[] } else { T::FIELDS });

        const CONTENTS: Contents = T::STYLED_CONTENTS;

        #[inline]
        fn add_len(&self, total: usize, _fields: Fields, _row: usize) -> usize {
            total.wrapping_add(self.$len::<S>($(_fields[_row].$prefix)?))
        }

        #[inline]
        fn put(&self, writer: &mut Writer<'_>, fields: Fields, row: usize) -> Result<(), EncodeError> {
            if T::FIXED_LEN.is_some() {
                writer.require(fields[row].run)?;
            }
            match self.$encode::<S>($(fields[row].$prefix,)? writer) {
                Ok(()) => Ok(()),
                Err(error) => Err(error.in_field(fields[row].name)),
            }
        }

        #[cfg(feature = "schema")]
        fn describe_field(describer: &mut Describer) -> WireType {
            T::describe_styled::<S>(describer)
        }
    };
}

macro_rules! field_traits {
    (
        #[$explanation:meta]
        $field:ident: $decode_trait:ident, $send:ident: $encode_trait:ident,
        $len:ident, $encode:ident, $decode:ident, $decode_into:ident $(, $prefix:ident)?
    ) => {
        #[$explanation]
        pub trait $send<S = Usual> {
            sending!(declared);
        }

        #[diagnostic::do_not_recommend]
        impl<T: $encode_trait, S: Style> $send<S> for T {
            sending!($len, $encode $(, $prefix)?);
        }

        #[$explanation]
        pub trait $field<'de, S = Usual>: Sized {
            sending!(declared);

            const ACCEPTS_ANY_BYTES: bool;

            fn get_from_any_bytes(bytes: &[u8], fields: Fields, row: usize) -> Self;

            fn get(reader: &mut Reader<'de>, fields: Fields, row: usize) -> Result<Self, DecodeError>;

            fn get_into(&mut self, reader: &mut Reader<'de>, fields: Fields, row: usize)
            -> Result<(), DecodeError>;

            fn shape_of_field(prefix: Prefix, builder: &mut ShapeBuilder<'de>) -> Shape;

            fn refresh_field(&mut self, edit: Edit<'_, 'de>, reader: &mut Reader<'de>)
            -> Result<bool, DecodeError>;
        }

        #[diagnostic::do_not_recommend]
        impl<'de, T: $decode_trait<'de>, S: Style> $field<'de, S> for T {
            sending!($len, $encode $(, $prefix)?);

            const ACCEPTS_ANY_BYTES: bool = accepts_any_bytes::<T, S>();

            fn shape_of_field(prefix: Prefix, builder: &mut ShapeBuilder<'de>) -> Shape {
                T::delta_shape::<S>(prefix, builder)
            }

            #[inline]
            fn refresh_field(&mut self, edit: Edit<'_, 'de>, reader: &mut Reader<'de>)
            -> Result<bool, DecodeError> {
                edit.refresh::<T, S>(self, reader)
            }

            #[inline]
            fn get_from_any_bytes(bytes: &[u8], fields: Fields, row: usize) -> Self {
                T::from_any_bytes::<S>(&bytes[fields[row].offset..])
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get(reader: &mut Reader<'de>, fields: Fields, row: usize) -> Result<Self, DecodeError> {
                if T::FIXED_LEN.is_some() && reader.remaining() < fields[row].run {
                    return Err(short_run(&fields[row..], reader.position(), reader.remaining()));
                }
                match T::$decode::<S>($(fields[row].$prefix,)? reader) {
                    Ok(value) => Ok(value),
                    Err(error) => Err(error.in_field(fields[row].name)),
                }
            }

            #[inline]
            fn get_into(&mut self, reader: &mut Reader<'de>, fields: Fields, row: usize)
            -> Result<(), DecodeError> {
                if T::FIXED_LEN.is_some() && reader.remaining() < fields[row].run {
                    return Err(short_run(&fields[row..], reader.position(), reader.remaining()));
                }
                match self.$decode_into::<S>($(fields[row].$prefix,)? reader) {
                    Ok(()) => Ok(()),
                    Err(error) => Err(error.in_field(fields[row].name)),
                }
            }
        }
    };
}

field_traits! {
    #[diagnostic::on_unimplemented(
        message = "`{Self}` cannot be sent as a field",
        label = "needs `Encode` and `Decode`",
        note = "derive `NetData` for it, convert it with `#[msg(via = Type)]`, or give it a codec with `#[msg(with = module)]`"
    )]
    Field: Decode, SendField: Encode,
    styled_len, encode_styled, decode_styled, decode_into_styled
}

field_traits! {
    #[diagnostic::on_unimplemented(
        message = "`len`, `max` and `rest` need a string or collection that can be sent, and `{Self}` is not one",
        label = "has no length on the wire",
        note = "they reach through `Option` and `Box`; the items of a collection need `NetData`"
    )]
    PrefixedField: DecodePrefixed, SendPrefixedField: EncodePrefixed,
    len_with, encode_with, decode_with, decode_into_with, prefix
}
