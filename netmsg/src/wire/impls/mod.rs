//! `Encode` and `Decode` for the types of std, and of other crates.

/// The methods of `Encode` for a type that has `EncodePrefixed`, and its description.
macro_rules! encode_with_usual_prefix {
    (|$describer:pat_param| $description:expr) => {
        #[inline]
        fn encoded_len(&self) -> usize {
            self.len_with(Prefix::USUAL)
        }

        #[inline]
        fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            self.encode_with(Prefix::USUAL, writer)
        }

        #[cfg(feature = "schema")]
        fn describe($describer: &mut Describer) -> WireType {
            $description
        }
    };
}

/// The methods of `Decode` for a type that has `DecodePrefixed`.
macro_rules! decode_with_usual_prefix {
    () => {
        #[inline]
        fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
            Self::decode_with(Prefix::USUAL, reader)
        }

        #[inline]
        fn decode_into(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
            self.decode_into_with(Prefix::USUAL, reader)
        }
    };
}

/// `EncodePrefixed` for a type that dereferences to `$target`.
macro_rules! prefixed_through_deref {
    ($target:ty) => {
        #[inline]
        fn len_with(&self, prefix: Prefix) -> usize {
            <$target>::len_with(self, prefix)
        }

        #[inline]
        fn encode_with(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            <$target>::encode_with(self, prefix, writer)
        }
    };
}

mod array;
#[cfg(feature = "arrayvec")]
mod arrayvec;
mod byte_slices;
#[cfg(feature = "compact_str")]
mod compact_str;
#[cfg(feature = "glam")]
mod glam;
pub(super) mod list;
mod map;
mod option;
mod pointer;
mod scalar;
mod text;
mod tuple;

/// What every file here needs.
mod common {
    #[cfg(feature = "schema")]
    pub(super) use crate::wire::describe::{Describer, ListKind, Type, WireType};
    pub(super) use crate::wire::prefix::{DecodePrefixed, EncodePrefixed, Prefix};
    pub(super) use crate::wire::{
        Decode, DecodeError, DecodeErrorKind, Encode, EncodeError, Reader, Writer,
    };
}
