use compact_str::CompactString;

use super::common::*;
use super::text::read_to_own;

impl Encode for CompactString {
    encode_with_usual_prefix!(as str);
}

impl EncodePrefixed for CompactString {
    prefixed_through_deref!(str);
}

impl<'de> Decode<'de> for CompactString {
    decode_with_usual_prefix!();
    delta_shape!(text);
}

impl<'de> DecodePrefixed<'de> for CompactString {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        read_to_own::<S>(prefix, reader).map(Self::new)
    }

    #[inline]
    fn decode_into_with<S: Style>(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let text = read_to_own::<S>(prefix, reader)?;
        let spare = self.capacity().saturating_sub(text.len());
        if self.is_heap_allocated() && reader.may_keep_spare(spare) {
            self.clear();
            self.push_str(&text);
        } else {
            *self = Self::new(text);
        }
        Ok(())
    }
}
