//! `Encode` and `Decode` for the types of std, and of other crates.
//!
//! A type that a style can change implements the hidden `styled` methods, and takes its public
//! methods from the macros here.

/// The public methods of `Encode`: the `styled` ones in the usual style.
macro_rules! encode_in_usual_style {
    () => {
        #[inline]
        fn encoded_len(&self) -> usize {
            self.styled_len::<Usual>()
        }

        #[inline]
        fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            self.encode_styled::<Usual>(writer)
        }

        #[cfg(feature = "schema")]
        fn describe(describer: &mut Describer) -> WireType {
            Self::describe_styled::<Usual>(describer)
        }
    };
}

/// The public methods of `Decode`: the `styled` ones in the usual style. With `replacing`,
/// `decode_into` decodes a new value, for a type that has no allocation to reuse.
macro_rules! decode_in_usual_style {
    () => {
        #[inline]
        fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
            Self::decode_styled::<Usual>(reader)
        }

        #[inline]
        fn decode_into(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
            self.decode_into_styled::<Usual>(reader)
        }
    };
    (replacing) => {
        decode_in_usual_style!();

        #[inline]
        fn decode_into_styled<S: Style>(
            &mut self,
            reader: &mut Reader<'de>,
        ) -> Result<(), DecodeError> {
            *self = Self::decode_styled::<S>(reader)?;
            Ok(())
        }
    };
}

/// All of `Encode` for a type that has `EncodePrefixed`. `$description` may name the style, `S`.
macro_rules! encode_with_usual_prefix {
    ($contents:expr, |$describer:pat_param| $description:expr) => {
        encode_in_usual_style!();

        const STYLED_CONTENTS: Contents = $contents;

        #[inline]
        fn styled_len<S: Style>(&self) -> usize {
            self.len_with::<S>(Prefix::USUAL)
        }

        #[inline]
        fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            self.encode_with::<S>(Prefix::USUAL, writer)
        }

        #[cfg(feature = "schema")]
        fn describe_styled<S: Style>($describer: &mut Describer) -> WireType {
            $description
        }
    };
    (as $target:ty) => {
        encode_with_usual_prefix!(<$target>::STYLED_CONTENTS, |describer| {
            <$target>::describe_styled::<S>(describer)
        });
    };
}

/// All of `Decode` for a type that has `DecodePrefixed`.
macro_rules! decode_with_usual_prefix {
    () => {
        decode_in_usual_style!();

        #[inline]
        fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
            Self::decode_with::<S>(Prefix::USUAL, reader)
        }

        #[inline]
        fn decode_into_styled<S: Style>(
            &mut self,
            reader: &mut Reader<'de>,
        ) -> Result<(), DecodeError> {
            self.decode_into_with::<S>(Prefix::USUAL, reader)
        }
    };
}

/// `Decode::delta_shape`. `$shape` may name the style, `S`.
macro_rules! delta_shape {
    (text) => {
        delta_shape!(|prefix, _| Shape::text::<S>(prefix));
    };
    (map) => {
        delta_shape!(|prefix, builder| builder.map::<K, V, S>(prefix));
    };
    (set) => {
        delta_shape!(|prefix, builder| builder.set::<Self, S>(prefix));
    };
    (list of $item:ty) => {
        delta_shape!(|prefix, builder| builder.list::<$item, S>(prefix));
    };
    (|$prefix:pat_param, $builder:pat_param| $shape:expr) => {
        fn delta_shape<S: Style>($prefix: Prefix, $builder: &mut ShapeBuilder<'de>) -> Shape {
            $shape
        }
    };
}

/// `Decode::refresh`. `$body` may name the style, `S`.
macro_rules! refresh {
    (|$value:ident, $edits:ident, $reader:ident| $body:expr) => {
        #[inline]
        fn refresh_from_delta<S: Style>(
            &mut self,
            $edits: Edits<'_, 'de>,
            $reader: &mut Reader<'de>,
        ) -> Result<bool, DecodeError> {
            let $value = self;
            $body
        }
    };
}

/// `EncodePrefixed` for a type that dereferences to `$target`.
macro_rules! prefixed_through_deref {
    ($target:ty) => {
        #[inline]
        fn len_with<S: Style>(&self, prefix: Prefix) -> usize {
            <$target>::len_with::<S>(self, prefix)
        }

        #[inline]
        fn encode_with<S: Style>(
            &self,
            prefix: Prefix,
            writer: &mut Writer<'_>,
        ) -> Result<(), EncodeError> {
            <$target>::encode_with::<S>(self, prefix, writer)
        }
    };
}

/// The items of `Encode` for a type of one size that no style changes.
macro_rules! fixed_size {
    ($len:expr, $described:ident) => {
        const FIXED_LEN: Option<usize> = Some($len);

        #[inline]
        fn encoded_len(&self) -> usize {
            $len
        }

        #[cfg(feature = "schema")]
        fn describe(_: &mut Describer) -> WireType {
            WireType(Type::$described)
        }

        // The default method would treat the type as a hand-written one.
        #[cfg(feature = "schema")]
        fn describe_styled<S: Style>(describer: &mut Describer) -> WireType {
            Self::describe(describer)
        }
    };
}

mod address;
mod array;
#[cfg(feature = "arrayvec")]
mod arrayvec;
mod byte_slices;
#[cfg(feature = "compact_str")]
mod compact_str;
mod duration;
#[cfg(any(
    feature = "glam",
    feature = "glam-029",
    feature = "glam-030",
    feature = "glam-032",
    feature = "glam-033"
))]
mod glam;
pub(super) mod list;
mod map;
mod number;
mod option;
mod pointer;
mod refresh;
mod result;
mod scalar;
#[cfg(feature = "smallvec")]
mod smallvec;
mod text;
mod tuple;
#[cfg(feature = "uuid")]
mod uuid;

/// The imports that every file of this module needs.
mod common {
    #[cfg(feature = "schema")]
    pub(super) use crate::wire::describe::{Describer, ListKind, Type, WireType};
    pub(super) use crate::wire::prefix::Prefix;
    pub(super) use crate::wire::shape::{Edits, Shape, ShapeBuilder};
    pub(super) use crate::wire::style::{Contents, Style, Usual};
    pub(super) use crate::wire::traits::{
        DecodePrefixed, EncodePrefixed, accepts_any_bytes, fixed_len,
    };
    pub(super) use crate::wire::{
        Decode, DecodeError, DecodeErrorKind, Encode, EncodeError, Reader, Writer,
    };
}
