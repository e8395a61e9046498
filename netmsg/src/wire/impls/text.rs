use alloc::string::String;

use super::common::*;
use crate::wire::prefix::{Count, Len};
use crate::wire::raw;
use crate::wire::reader::over_memory;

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
        read_text(prefix, reader, false, raw::as_utf8)
    }
}

/// Reads a string, which `convert` checks. All failures share one cold call, which finds the cause.
#[inline(always)]
fn read_text<'de, T>(
    prefix: Prefix,
    reader: &mut Reader<'de>,
    allocates: bool,
    convert: impl FnOnce(&'de [u8]) -> Option<T>,
) -> Result<T, DecodeError> {
    if let Some((bytes, rest)) = prefix.of_text().split(reader.rest())
        && let Some(memory_left) = reader.memory_after(if allocates { bytes.len() } else { 0 })
        && let Some(text) = convert(bytes)
    {
        reader.advance_to(rest, memory_left);
        return Ok(text);
    }
    let Count { len, max, .. } = prefix.of_text();
    Err(why_no_text(reader.rest(), reader.position(), len, max, reader.max_memory()))
}

#[cold]
#[inline(never)]
fn why_no_text(rest: &[u8], start: usize, len: Len, max: usize, max_memory: usize) -> DecodeError {
    let mut reader = Reader::resumed(rest, start);
    let count = Prefix { len: Some(len), max }.of_text().read::<u8>(&mut reader);
    match count.and_then(|count| reader.take(count, start)).map(raw::as_utf8) {
        Err(error) => error,
        Ok(None) => DecodeError::invalid_utf8(start),
        Ok(Some(_)) => over_memory(start, max_memory),
    }
}

/// Borrows a string that the caller will copy to the heap.
#[inline]
pub(super) fn read_to_own<'de>(
    prefix: Prefix,
    reader: &mut Reader<'de>,
) -> Result<&'de str, DecodeError> {
    read_text(prefix, reader, true, raw::as_utf8)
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
        read_text(prefix, reader, true, raw::boxed_utf8).map(Self::from)
    }

    #[inline]
    fn decode_into_with(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        raw::assign_text(self, read_to_own(prefix, reader)?);
        if !reader.may_keep_spare(self.capacity() - self.len()) {
            self.shrink_to_fit();
        }
        Ok(())
    }
}
