use alloc::borrow::Cow;
use alloc::string::String;

use super::common::*;
use crate::wire::count::{Count, Len};
use crate::wire::encoding::utf16;
use crate::wire::raw;
use crate::wire::reader::over_memory;

impl Encode for str {
    encode_with_usual_prefix!(Contents::TEXT, |_| WireType::text::<S>());
}

impl EncodePrefixed for str {
    #[inline]
    fn len_with<S: Style>(&self, prefix: Prefix) -> usize {
        let len = if const { S::ENCODING.utf16 } { utf16::len(self) } else { self.len() };
        prefix.of_text::<S>().len.width(len) + len
    }

    #[inline]
    fn encode_with<S: Style>(
        &self,
        prefix: Prefix,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        if const { S::ENCODING.utf16 } {
            return utf16::write(self, prefix.of_text::<S>(), writer);
        }
        prefix.of_text::<S>().write(self.len(), writer)?;
        writer.write_bytes(self.as_bytes())
    }
}

impl<'de: 'a, 'a> Decode<'de> for &'a str {
    decode_with_usual_prefix!();
    delta_shape!(text);
}

/// Always UTF-8: the derive refuses `utf16` for a field that holds a `&str`.
impl<'de: 'a, 'a> DecodePrefixed<'de> for &'a str {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        read_utf8(prefix.of_text::<S>(), reader, false, raw::as_utf8)
    }
}

/// Reads a string, which `convert` checks. All failures share one cold call, which finds the cause.
#[inline(always)]
fn read_utf8<'de, T>(
    count: Count,
    reader: &mut Reader<'de>,
    allocates: bool,
    convert: impl FnOnce(&'de [u8]) -> Option<T>,
) -> Result<T, DecodeError> {
    if let Some((bytes, rest)) = count.split(reader.rest())
        && let Some(memory_left) = reader.memory_after(if allocates { bytes.len() } else { 0 })
        && let Some(text) = convert(bytes)
    {
        reader.advance_to(rest, memory_left);
        return Ok(text);
    }
    // Passed in pieces, since building the struct in memory would make every caller larger.
    let Count { len, big_endian, max, .. } = count;
    Err(why_no_text(reader.rest(), reader.position(), (len, big_endian), max, reader.max_memory()))
}

#[cold]
#[inline(never)]
fn why_no_text(
    rest: &[u8],
    start: usize,
    (len, big_endian): (Len, bool),
    max: usize,
    max_memory: usize,
) -> DecodeError {
    let mut reader = Reader::resumed(rest, start);
    let count = Count { len, big_endian, counts_bytes: true, max }.read_bytes_count(&mut reader);
    match count.and_then(|count| reader.take(count, start)).map(raw::as_utf8) {
        Err(error) => error,
        Ok(None) => DecodeError::invalid_utf8(start),
        Ok(Some(_)) => over_memory(start, max_memory),
    }
}

/// Reads a string that the caller will copy to the heap, and charges the memory limit for it.
#[inline]
pub(super) fn read_to_own<'de, S: Style>(
    prefix: Prefix,
    reader: &mut Reader<'de>,
) -> Result<Cow<'de, str>, DecodeError> {
    if const { S::ENCODING.utf16 } {
        let mut text = String::new();
        utf16::read_into(&mut text, prefix.of_text::<S>(), reader)?;
        return Ok(Cow::Owned(text));
    }
    read_utf8(prefix.of_text::<S>(), reader, true, raw::as_utf8).map(Cow::Borrowed)
}

impl Encode for String {
    encode_with_usual_prefix!(as str);
}

impl EncodePrefixed for String {
    prefixed_through_deref!(str);
}

impl<'de> Decode<'de> for String {
    decode_with_usual_prefix!();
    delta_shape!(text);
}

impl<'de> DecodePrefixed<'de> for String {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        if const { S::ENCODING.utf16 } {
            return read_to_own::<S>(prefix, reader).map(Cow::into_owned);
        }
        read_utf8(prefix.of_text::<S>(), reader, true, raw::boxed_utf8).map(Self::from)
    }

    #[inline]
    fn decode_into_with<S: Style>(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let count = prefix.of_text::<S>();
        if const { S::ENCODING.utf16 } {
            utf16::read_into(self, count, reader)?;
        } else {
            raw::assign_text(self, read_utf8(count, reader, true, raw::as_utf8)?);
        }
        if !reader.may_keep_spare(self.capacity() - self.len()) {
            self.shrink_to_fit();
        }
        Ok(())
    }
}
