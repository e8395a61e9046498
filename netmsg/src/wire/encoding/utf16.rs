//! `utf16`: strings in little-endian UTF-16, counted in bytes.

use alloc::string::String;
use core::char::DecodeUtf16Error;
use core::marker::PhantomData;

use crate::wire::count::Count;
use crate::wire::style::{Contents, Encoding, Style};
use crate::wire::{DecodeError, EncodeError, Reader, Writer};

/// The style `S`, with `utf16`.
#[derive(Debug)]
pub struct With<S>(PhantomData<S>);

impl<S: Style> Style for With<S> {
    const ENCODING: Encoding = Encoding { utf16: true, ..S::ENCODING };
}

/// Fails the build, at the caller, if the key cannot apply to a field.
#[track_caller]
pub const fn check(field: Contents) {
    assert!(
        field.has_text,
        "`utf16` needs a string; a derived or hand-written type keeps its own bytes"
    );
    check_default(field);
}

/// As `check`, for a field that has the key from its type, and so need not hold a string.
#[track_caller]
pub const fn check_default(field: Contents) {
    assert!(
        !field.has_utf8_only_text,
        "a `&str` or `ArrayString` cannot be `utf16`: use `String` or `Cow<str>`, or give the field `utf16 = false`"
    );
}

/// The size of `text` on the wire, without its count.
pub(crate) fn len(text: &str) -> usize {
    text.encode_utf16().count() * size_of::<u16>()
}

pub(crate) fn write(text: &str, count: Count, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    count.write(len(text), writer)?;
    writer.locally(|writer| {
        text.encode_utf16().try_for_each(|unit| writer.write_array(unit.to_le_bytes()))
    })
}

/// Replaces `text`. The memory limit is charged its size as UTF-8, which may be half as much again.
pub(crate) fn read_into(
    text: &mut String,
    count: Count,
    reader: &mut Reader<'_>,
) -> Result<(), DecodeError> {
    let start = reader.position();
    let len = count.read_bytes_count(reader)?;
    let (units, []) = reader.take(len, start)?.as_chunks() else {
        let reason = format_args!("UTF-16 text has an odd number of bytes, {len}");
        return Err(DecodeError::invalid(start, reason));
    };
    let chars = || char::decode_utf16(units.iter().copied().map(u16::from_le_bytes));
    let utf8_len: Result<usize, _> = chars().map(|decoded| decoded.map(char::len_utf8)).sum();
    let utf8_len = utf8_len.map_err(|error| unpaired(start, &error))?;
    reader.claim_memory(utf8_len)?;
    text.clear();
    text.reserve_exact(utf8_len);
    text.extend(chars().flatten());
    Ok(())
}

#[cold]
fn unpaired(offset: usize, error: &DecodeUtf16Error) -> DecodeError {
    let unit = error.unpaired_surrogate();
    DecodeError::invalid(offset, format_args!("UTF-16 text has an unpaired surrogate, {unit:#06x}"))
}
