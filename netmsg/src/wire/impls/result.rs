//! A `Result` is a `bool`, true for `Ok`, and then the value.

use super::common::*;

impl<T: Encode, E: Encode> Encode for Result<T, E> {
    encode_in_usual_style!();

    const STYLED_CONTENTS: Contents = T::STYLED_CONTENTS.and(E::STYLED_CONTENTS);

    #[inline]
    fn styled_len<S: Style>(&self) -> usize {
        self.as_ref().map_or_else(E::styled_len::<S>, T::styled_len::<S>).wrapping_add(1)
    }

    #[inline]
    fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.is_ok().encode(writer)?;
        match self {
            Ok(value) => value.encode_styled::<S>(writer),
            Err(error) => error.encode_styled::<S>(writer),
        }
    }

    #[cfg(feature = "schema")]
    fn describe_styled<S: Style>(describer: &mut Describer) -> WireType {
        let ok = T::describe_styled::<S>(describer).0.into();
        let err = E::describe_styled::<S>(describer).0.into();
        WireType(Type::Result { ok, err })
    }
}

impl<'de, T: Decode<'de>, E: Decode<'de>> Decode<'de> for Result<T, E> {
    decode_in_usual_style!();

    #[inline]
    fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        if bool::decode(reader)? {
            T::decode_styled::<S>(reader).map(Ok)
        } else {
            E::decode_styled::<S>(reader).map(Err)
        }
    }

    #[inline]
    fn decode_into_styled<S: Style>(
        &mut self,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        match (bool::decode(reader)?, &mut *self) {
            (true, Ok(value)) => value.decode_into_styled::<S>(reader)?,
            (true, Err(_)) => *self = Ok(T::decode_styled::<S>(reader)?),
            (false, Err(error)) => error.decode_into_styled::<S>(reader)?,
            (false, Ok(_)) => *self = Err(E::decode_styled::<S>(reader)?),
        }
        Ok(())
    }
}
