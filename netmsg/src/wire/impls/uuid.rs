//! A `Uuid` is its 16 bytes in the order of its text, in every style.

use uuid::Uuid;

use super::common::*;

impl Encode for Uuid {
    fixed_size!(size_of::<uuid::Bytes>(), Uuid);

    #[inline]
    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.write_array(self.into_bytes())
    }
}

impl<'de> Decode<'de> for Uuid {
    const ACCEPTS_ANY_BYTES: bool = true;

    #[inline]
    fn from_any_bytes<S: Style>(bytes: &[u8]) -> Self {
        Self::from_bytes(u8::array_from_any_bytes::<Usual, _>(bytes))
    }

    #[inline]
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        Ok(Self::from_bytes(*reader.take_array()?))
    }
}
