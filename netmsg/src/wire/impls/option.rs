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
    encode_in_usual_style!();

    const STYLED_CONTENTS: Contents = T::STYLED_CONTENTS.wrapped();

    #[inline]
    fn styled_len<S: Style>(&self) -> usize {
        self.as_ref().map_or(0, T::styled_len::<S>).wrapping_add(1)
    }

    #[inline]
    fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        encode_option(self, writer, T::encode_styled::<S>)
    }

    #[cfg(feature = "schema")]
    fn describe_styled<S: Style>(describer: &mut Describer) -> WireType {
        WireType(Type::Option(T::describe_styled::<S>(describer).0.into()))
    }
}

impl<T: EncodePrefixed> EncodePrefixed for Option<T> {
    #[inline]
    fn len_with<S: Style>(&self, prefix: Prefix) -> usize {
        self.as_ref().map_or(0, |value| value.len_with::<S>(prefix)).wrapping_add(1)
    }

    #[inline]
    fn encode_with<S: Style>(
        &self,
        prefix: Prefix,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        encode_option(self, writer, |value, writer| value.encode_with::<S>(prefix, writer))
    }
}

impl<'de, T: Decode<'de>> Decode<'de> for Option<T> {
    decode_in_usual_style!();
    delta_shape!(|prefix, builder| T::delta_shape::<S>(prefix, builder).optional());
    refresh!(|option, edits, reader| match (option, { edits }.next()) {
        (Some(value), Some(edit)) => edit.refresh::<T, S>(value, reader),
        _ => Ok(false),
    });

    #[inline]
    fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        if bool::decode(reader)? { T::decode_styled::<S>(reader).map(Some) } else { Ok(None) }
    }

    #[inline]
    fn decode_into_styled<S: Style>(
        &mut self,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        match (bool::decode(reader)?, &mut *self) {
            (true, Some(value)) => value.decode_into_styled::<S>(reader)?,
            (true, None) => *self = Some(T::decode_styled::<S>(reader)?),
            (false, _) => *self = None,
        }
        Ok(())
    }
}

impl<'de, T: DecodePrefixed<'de>> DecodePrefixed<'de> for Option<T> {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        if bool::decode(reader)? { T::decode_with::<S>(prefix, reader).map(Some) } else { Ok(None) }
    }

    #[inline]
    fn decode_into_with<S: Style>(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        match (bool::decode(reader)?, &mut *self) {
            (true, Some(value)) => value.decode_into_with::<S>(prefix, reader)?,
            (true, None) => *self = Some(T::decode_with::<S>(prefix, reader)?),
            (false, _) => *self = None,
        }
        Ok(())
    }
}
