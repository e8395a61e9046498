//! `Encode` and `Decode` for the arrayvec crate. A type's capacity acts as its `max`.

use arrayvec::{ArrayString, ArrayVec};

use super::common::*;
use super::list::{push_each, read_count};

impl<const N: usize> Encode for ArrayString<N> {
    encode_with_usual_prefix!(Contents::TEXT.utf8_only(), |_| WireType::text::<S>().at_most(N));
}

impl<const N: usize> EncodePrefixed for ArrayString<N> {
    prefixed_through_deref!(str);
}

impl<'de, const N: usize> Decode<'de> for ArrayString<N> {
    decode_with_usual_prefix!();
    delta_shape!(|prefix, _| Shape::text::<S>(prefix.at_most(N)));
}

impl<'de, const N: usize> DecodePrefixed<'de> for ArrayString<N> {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        let mut text = Self::new();
        text.decode_into_with::<S>(prefix, reader)?;
        Ok(text)
    }

    #[inline]
    fn decode_into_with<S: Style>(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        self.clear();
        self.push_str(<&str>::decode_with::<S>(prefix.at_most(N), reader)?);
        Ok(())
    }
}

impl<T: Encode, const N: usize> Encode for ArrayVec<T, N> {
    encode_with_usual_prefix!(<[T]>::STYLED_CONTENTS, |describer| {
        <[T]>::describe_styled::<S>(describer).at_most(N)
    });
}

impl<T: Encode, const N: usize> EncodePrefixed for ArrayVec<T, N> {
    prefixed_through_deref!([T]);
}

impl<'de, T: Decode<'de>, const N: usize> Decode<'de> for ArrayVec<T, N> {
    decode_with_usual_prefix!();
    delta_shape!(|prefix, builder| builder.list::<T, S>(prefix.at_most(N)));
}

impl<'de, T: Decode<'de>, const N: usize> DecodePrefixed<'de> for ArrayVec<T, N> {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        let mut list = Self::new();
        list.decode_into_with::<S>(prefix, reader)?;
        Ok(list)
    }

    #[inline]
    fn decode_into_with<S: Style>(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let count = read_count::<T, S>(prefix.at_most(N), reader)?;
        self.clear();
        push_each::<T, S>(count, reader, |item| self.push(item))
    }
}
