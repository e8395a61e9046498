use super::common::*;
use super::list::items_len;
use crate::wire::raw;

impl<T: Encode, const N: usize> Encode for [T; N] {
    const FIXED_LEN: Option<usize> = match T::FIXED_LEN {
        Some(len) => len.checked_mul(N),
        None => None,
    };

    #[inline]
    fn encoded_len(&self) -> usize {
        items_len(self.iter())
    }

    #[inline]
    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        T::encode_items(self, writer)
    }

    #[cfg(feature = "schema")]
    fn describe(describer: &mut Describer) -> WireType {
        WireType(Type::Array { item: T::describe(describer).0.into(), count: N })
    }
}

impl<'de, T: Decode<'de>, const N: usize> Decode<'de> for [T; N] {
    const IS_PLAIN: bool = T::IS_PLAIN;

    #[inline]
    fn from_plain(bytes: &[u8]) -> Self {
        T::array_from_plain(bytes)
    }

    #[inline]
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        if let (true, Some(len)) = (T::IS_PLAIN, Self::FIXED_LEN) {
            return reader.read_bytes(len).map(Self::from_plain);
        }
        raw::try_array(|index| T::decode(reader).map_err(|error| error.in_item(index)))
    }

    #[inline]
    fn decode_into(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
        if !core::mem::needs_drop::<T>() {
            *self = Self::decode(reader)?;
            return Ok(());
        }
        for (index, item) in self.iter_mut().enumerate() {
            item.decode_into(reader).map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }
}
