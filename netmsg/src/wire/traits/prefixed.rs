//! The traits of the types that `len`, `max` and `rest` apply to.

use super::{Decode, Encode};
use crate::wire::prefix::Prefix;
use crate::wire::style::Style;
use crate::wire::{DecodeError, EncodeError, Reader, Writer};

/// Writes a string or collection, or an `Option` or pointer around one, with a given prefix.
pub trait EncodePrefixed: Encode {
    fn len_with<S: Style>(&self, prefix: Prefix) -> usize;

    fn encode_with<S: Style>(
        &self,
        prefix: Prefix,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError>;
}

/// Reads what [`EncodePrefixed`] wrote.
pub trait DecodePrefixed<'de>: Decode<'de> + EncodePrefixed {
    fn decode_with<S: Style>(prefix: Prefix, reader: &mut Reader<'de>)
    -> Result<Self, DecodeError>;

    #[inline]
    fn decode_into_with<S: Style>(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        *self = Self::decode_with::<S>(prefix, reader)?;
        Ok(())
    }
}
