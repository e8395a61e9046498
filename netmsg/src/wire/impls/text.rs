use alloc::string::String;

use super::common::*;

impl Encode for str {
    encode_with_usual_prefix!(|_| WireType::text());
}

impl EncodePrefixed for str {
    #[inline]
    fn len_with(&self, prefix: Prefix) -> usize {
        prefix.of_text().len.width() + self.len()
    }

    #[inline]
    fn encode_with(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        prefix.of_text().write(self.len(), writer)?;
        writer.write_bytes(self.as_bytes())
    }
}

impl<'de: 'a, 'a> Decode<'de> for &'a str {
    decode_with_usual_prefix!();
}

impl<'de: 'a, 'a> DecodePrefixed<'de> for &'a str {
    #[inline]
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let start = reader.position();
        let len = prefix.of_text().read::<u8>(reader)?;
        let bytes = reader.take(len, start)?;
        simdutf8::basic::from_utf8(bytes).map_err(|_| not_utf8(start))
    }
}

#[cold]
#[inline(never)]
fn not_utf8(offset: usize) -> DecodeError {
    DecodeError::at(offset, DecodeErrorKind::InvalidUtf8, format_args!("invalid UTF-8"))
}

/// Borrows a string that the caller will copy to the heap.
#[inline]
pub(super) fn read_to_own<'de>(
    prefix: Prefix,
    reader: &mut Reader<'de>,
) -> Result<&'de str, DecodeError> {
    let text = <&str>::decode_with(prefix, reader)?;
    reader.claim_memory(text.len())?;
    Ok(text)
}

impl Encode for String {
    encode_with_usual_prefix!(|_| WireType::text());
}

impl EncodePrefixed for String {
    prefixed_through_deref!(str);
}

impl<'de> Decode<'de> for String {
    decode_with_usual_prefix!();
}

impl<'de> DecodePrefixed<'de> for String {
    #[inline]
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        read_to_own(prefix, reader).map(String::from)
    }

    #[inline]
    fn decode_into_with(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let text = read_to_own(prefix, reader)?;
        self.clear();
        self.push_str(text);
        if !reader.may_keep_spare(self.capacity() - self.len()) {
            self.shrink_to_fit();
        }
        Ok(())
    }
}
