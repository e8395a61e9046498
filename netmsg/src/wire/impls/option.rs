use super::common::*;

#[inline]
fn encode_option<T>(
    option: &Option<T>,
    writer: &mut Writer<'_>,
    encode: impl FnOnce(&T, &mut Writer<'_>) -> Result<(), EncodeError>,
) -> Result<(), EncodeError> {
    option.is_some().encode(writer)?;
    option.as_ref().map_or(Ok(()), |value| encode(value, writer))
}

impl<T: Encode> Encode for Option<T> {
    #[inline]
    fn encoded_len(&self) -> usize {
        self.as_ref().map_or(0, T::encoded_len).wrapping_add(1)
    }

    #[inline]
    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        encode_option(self, writer, T::encode)
    }

    #[cfg(feature = "schema")]
    fn describe(describer: &mut Describer) -> WireType {
        WireType(Type::Option(T::describe(describer).0.into()))
    }
}

impl<T: EncodePrefixed> EncodePrefixed for Option<T> {
    #[inline]
    fn len_with(&self, prefix: Prefix) -> usize {
        self.as_ref().map_or(0, |value| value.len_with(prefix)).wrapping_add(1)
    }

    #[inline]
    fn encode_with(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        encode_option(self, writer, |value, writer| value.encode_with(prefix, writer))
    }
}

impl<'de, T: Decode<'de>> Decode<'de> for Option<T> {
    #[inline]
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        if bool::decode(reader)? { T::decode(reader).map(Some) } else { Ok(None) }
    }

    #[inline]
    fn decode_into(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
        match (bool::decode(reader)?, &mut *self) {
            (true, Some(value)) => value.decode_into(reader)?,
            (true, None) => *self = Some(T::decode(reader)?),
            (false, _) => *self = None,
        }
        Ok(())
    }
}

impl<'de, T: DecodePrefixed<'de>> DecodePrefixed<'de> for Option<T> {
    #[inline]
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        if bool::decode(reader)? { T::decode_with(prefix, reader).map(Some) } else { Ok(None) }
    }

    #[inline]
    fn decode_into_with(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        match (bool::decode(reader)?, &mut *self) {
            (true, Some(value)) => value.decode_into_with(prefix, reader)?,
            (true, None) => *self = Some(T::decode_with(prefix, reader)?),
            (false, _) => *self = None,
        }
        Ok(())
    }
}
