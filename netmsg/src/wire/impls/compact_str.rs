use compact_str::CompactString;

use super::common::*;
use super::text::read_to_own;

impl Encode for CompactString {
    encode_with_usual_prefix!(|_| WireType::text());
}

impl EncodePrefixed for CompactString {
    prefixed_through_deref!(str);
}

impl<'de> Decode<'de> for CompactString {
    decode_with_usual_prefix!();
}

impl<'de> DecodePrefixed<'de> for CompactString {
    #[inline]
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        read_to_own(prefix, reader).map(Self::new)
    }

    #[inline]
    fn decode_into_with(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let text = read_to_own(prefix, reader)?;
        let spare = self.capacity().saturating_sub(text.len());
        if self.is_heap_allocated() && reader.may_keep_spare(spare) {
            self.clear();
            self.push_str(text);
        } else {
            *self = Self::new(text);
        }
        Ok(())
    }
}
