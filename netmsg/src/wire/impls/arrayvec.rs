//! The capacity acts as a `max`.

use arrayvec::{ArrayString, ArrayVec};

use super::common::*;
use super::list::{read_count, read_item};

impl<const N: usize> Encode for ArrayString<N> {
    encode_with_usual_prefix!(|_| WireType::text().with_prefix(Prefix::USUAL.at_most(N)));
}

impl<const N: usize> EncodePrefixed for ArrayString<N> {
    prefixed_through_deref!(str);
}

impl<'de, const N: usize> Decode<'de> for ArrayString<N> {
    decode_with_usual_prefix!();
}

impl<'de, const N: usize> DecodePrefixed<'de> for ArrayString<N> {
    #[inline]
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let mut text = Self::new();
        text.decode_into_with(prefix, reader)?;
        Ok(text)
    }

    #[inline]
    fn decode_into_with(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        self.clear();
        self.push_str(<&str>::decode_with(prefix.at_most(N), reader)?);
        Ok(())
    }
}

impl<T: Encode, const N: usize> Encode for ArrayVec<T, N> {
    encode_with_usual_prefix!(|describer| {
        <[T]>::describe(describer).with_prefix(Prefix::USUAL.at_most(N))
    });
}

impl<T: Encode, const N: usize> EncodePrefixed for ArrayVec<T, N> {
    prefixed_through_deref!([T]);
}

impl<'de, T: Decode<'de>, const N: usize> Decode<'de> for ArrayVec<T, N> {
    decode_with_usual_prefix!();
}

impl<'de, T: Decode<'de>, const N: usize> DecodePrefixed<'de> for ArrayVec<T, N> {
    #[inline]
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let mut list = Self::new();
        list.decode_into_with(prefix, reader)?;
        Ok(list)
    }

    #[inline]
    fn decode_into_with(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let count = read_count::<T>(prefix.at_most(N), reader)?;
        self.clear();
        reader.nested(|reader| {
            for index in 0..count {
                self.push(read_item::<T, T>(index, reader, T::decode)?);
            }
            Ok(())
        })
    }
}
