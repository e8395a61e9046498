//! What derived code calls for each field.
//!
//! Both directions go through one trait, `Field` or `PrefixedField`, so that a type that cannot be
//! sent fails the same bound everywhere, and the user reads one error. Only where a field's type
//! has a parameter, which the encoding impl bounds by `Encode` alone, does that use a `Send…` trait.

#[cfg(feature = "schema")]
use super::describe::{Describer, WireType};
use super::layout::{Fields, Layout, short_run};
use super::prefix::{DecodePrefixed, EncodePrefixed};
use super::{Decode, DecodeError, Encode, EncodeError, Reader, Writer};

/// The encoding half of a trait, declared or implemented.
macro_rules! sending {
    (declared) => {
        const LAYOUT: Layout;

        /// Wraps, since a hand-written `encoded_len` may say anything.
        fn add_len(&self, total: usize, fields: Fields, row: usize) -> usize;

        fn put(&self, writer: &mut Writer<'_>, fields: Fields, row: usize) -> Result<(), EncodeError>;

        #[cfg(feature = "schema")]
        fn describe_field(describer: &mut Describer) -> WireType;
    };
    ($len:ident, $encode:ident $(, $prefix:ident)?) => {
        const LAYOUT: Layout = (T::FIXED_LEN, T::FIELDS);

        #[inline]
        fn add_len(&self, total: usize, _fields: Fields, _row: usize) -> usize {
            total.wrapping_add(self.$len($(_fields[_row].$prefix)?))
        }

        #[inline]
        fn put(&self, writer: &mut Writer<'_>, fields: Fields, row: usize) -> Result<(), EncodeError> {
            if T::FIXED_LEN.is_some() {
                writer.require(fields[row].run)?;
            }
            match self.$encode($(fields[row].$prefix,)? writer) {
                Ok(()) => Ok(()),
                Err(error) => Err(error.in_field(fields[row].name)),
            }
        }

        #[cfg(feature = "schema")]
        fn describe_field(describer: &mut Describer) -> WireType {
            T::describe(describer)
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
        pub trait $send {
            sending!(declared);
        }

        #[diagnostic::do_not_recommend]
        impl<T: $encode_trait> $send for T {
            sending!($len, $encode $(, $prefix)?);
        }

        #[$explanation]
        pub trait $field<'de>: Sized {
            sending!(declared);

            const IS_PLAIN: bool;

            fn get_plain(bytes: &[u8], fields: Fields, row: usize) -> Self;

            fn get(reader: &mut Reader<'de>, fields: Fields, row: usize) -> Result<Self, DecodeError>;

            fn get_into(&mut self, reader: &mut Reader<'de>, fields: Fields, row: usize)
            -> Result<(), DecodeError>;
        }

        #[diagnostic::do_not_recommend]
        impl<'de, T: $decode_trait<'de>> $field<'de> for T {
            sending!($len, $encode $(, $prefix)?);

            const IS_PLAIN: bool = T::IS_PLAIN;

            #[inline]
            fn get_plain(bytes: &[u8], fields: Fields, row: usize) -> Self {
                T::from_plain(&bytes[fields[row].offset..])
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn get(reader: &mut Reader<'de>, fields: Fields, row: usize) -> Result<Self, DecodeError> {
                if T::FIXED_LEN.is_some() && reader.remaining() < fields[row].run {
                    return Err(short_run(&fields[row..], reader.position(), reader.remaining()));
                }
                match T::$decode($(fields[row].$prefix,)? reader) {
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
                match self.$decode_into($(fields[row].$prefix,)? reader) {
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
        note = "derive `NetData` for it, give it a codec with `#[msg(with = module)]`, or leave it out with `#[msg(skip)]`",
        note = "a message with `rest`, `default` or `exact` leans on the end of its frame, so it cannot be nested",
        note = "a map's key needs `Eq + Hash` or `Ord` too",
        note = "of references, only `&str` and `&[u8]` can be fields; `Cow<'a, [T]>` sends other slices",
        note = "`usize` and `isize` differ in width between machines: use `u32`, `i32` or another fixed width"
    )]
    Field: Decode, SendField: Encode,
    encoded_len, encode, decode, decode_into
}

field_traits! {
    #[diagnostic::on_unimplemented(
        message = "`len`, `max` and `rest` need a string or collection that can be sent, and `{Self}` is none",
        label = "has no length on the wire",
        note = "they reach through `Option` and `Box`; the items of a collection need `NetData`"
    )]
    PrefixedField: DecodePrefixed, SendPrefixedField: EncodePrefixed,
    len_with, encode_with, decode_with, decode_into_with, prefix
}
