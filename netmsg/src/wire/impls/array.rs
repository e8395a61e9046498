use super::common::*;
use super::list::items_len;
use crate::wire::encoding::smallest_three::applies_to_array;
#[cfg(feature = "schema")]
use crate::wire::encoding::{Compact, smallest_three};
use crate::wire::raw;

impl<T: Encode, const N: usize> Encode for [T; N] {
    encode_in_usual_style!();

    const FIXED_LEN: Option<usize> = match T::FIXED_LEN {
        Some(len) => len.checked_mul(N),
        None => None,
    };
    const STYLED_CONTENTS: Contents = T::STYLED_CONTENTS.repeated(N);

    #[inline]
    fn styled_len<S: Style>(&self) -> usize {
        match const { fixed_len::<Self, S>() } {
            Some(len) => len,
            None => items_len::<T, S>(self.iter()),
        }
    }

    #[inline]
    fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        if const { applies_to_array::<T, S, N>() } {
            return T::encode_as_rotation(self, writer);
        }
        T::encode_items::<S>(self, writer)
    }

    #[cfg(feature = "schema")]
    fn describe_styled<S: Style>(describer: &mut Describer) -> WireType {
        if applies_to_array::<T, S, N>() {
            return WireType(smallest_three::Codec::describe::<S>(Self::describe(describer).0));
        }
        WireType(Type::Array { item: T::describe_styled::<S>(describer).0.into(), count: N })
    }
}

impl<'de, T: Decode<'de>, const N: usize> Decode<'de> for [T; N] {
    decode_in_usual_style!();
    delta_shape!(|_, builder| match applies_to_array::<T, S, N>() {
        true => Shape::ROTATION,
        false => builder.array::<T, S, N>(),
    });

    const ACCEPTS_ANY_BYTES: bool = T::ACCEPTS_ANY_BYTES;

    #[inline]
    fn from_any_bytes<S: Style>(bytes: &[u8]) -> Self {
        T::array_from_any_bytes::<S, N>(bytes)
    }

    #[inline]
    fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        if const { applies_to_array::<T, S, N>() } {
            return T::decode_as_rotation(reader);
        }
        if let (true, Some(len)) = (const { accepts_any_bytes::<Self, S>() }, Self::FIXED_LEN) {
            return reader.read_bytes(len).map(Self::from_any_bytes::<S>);
        }
        raw::try_array(|index| T::decode_styled::<S>(reader).map_err(|error| error.in_item(index)))
    }

    #[inline]
    fn decode_into_styled<S: Style>(
        &mut self,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        if !core::mem::needs_drop::<T>() {
            *self = Self::decode_styled::<S>(reader)?;
            return Ok(());
        }
        for (index, item) in self.iter_mut().enumerate() {
            item.decode_into_styled::<S>(reader).map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }
}
