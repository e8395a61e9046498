use alloc::vec::Vec;

use bytes::Bytes;

use super::common::*;

impl<'de: 'a, 'a> Decode<'de> for &'a [u8] {
    decode_with_usual_prefix!();
    delta_shape!(list of u8);
}

impl<'de: 'a, 'a> DecodePrefixed<'de> for &'a [u8] {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        let start = reader.position();
        let len = prefix.of_items::<S>().read_bytes_count(reader)?;
        reader.take(len, start)
    }
}

impl Encode for Bytes {
    encode_with_usual_prefix!(<[u8]>::STYLED_CONTENTS, |describer| {
        WireType::list::<u8, S>(ListKind::Array, describer)
    });
}

impl EncodePrefixed for Bytes {
    prefixed_through_deref!([u8]);
}

impl<'de> Decode<'de> for Bytes {
    decode_with_usual_prefix!();
    delta_shape!(list of u8);
}

impl<'de> DecodePrefixed<'de> for Bytes {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        Vec::<u8>::decode_with::<S>(prefix, reader).map(Self::from)
    }
}
