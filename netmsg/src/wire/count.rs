//! The counts before strings, collections and `sized` data.

use super::{DecodeError, DecodeErrorKind, EncodeError, EncodeErrorKind, Reader, Writer, leb128};

/// The integer type of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Len {
    U8,
    I16,
    U16,
    I32,
    U32,
    /// Unsigned LEB128, as .NET's `BinaryWriter` writes it.
    Varint,
    /// A `u16` that holds the count plus one. Zero also reads as empty.
    U16PlusOne,
    /// No count: the value takes the rest of the frame.
    Rest,
}

impl Len {
    /// How many bytes `count` takes on the wire.
    #[inline]
    pub fn width(self, count: usize) -> usize {
        match self {
            Self::Rest => 0,
            Self::U8 => 1,
            Self::I16 | Self::U16 | Self::U16PlusOne => 2,
            Self::I32 | Self::U32 => 4,
            Self::Varint if count < 0x80 => 1,
            Self::Varint => leb128::len(count as u64),
        }
    }

    /// The largest count that it can hold.
    #[inline]
    const fn capacity(self) -> usize {
        match self {
            Self::U8 => u8::MAX as usize,
            Self::I16 => i16::MAX as usize,
            Self::U16 => u16::MAX as usize,
            Self::U16PlusOne => u16::MAX as usize - 1,
            Self::I32 | Self::Varint => i32::MAX as usize,
            Self::U32 => u32::MAX as usize,
            Self::Rest => usize::MAX,
        }
    }

    /// Its name in an attribute.
    const fn name(self) -> &'static str {
        match self {
            Self::U8 => "u8",
            Self::I16 => "i16",
            Self::U16 => "u16",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::Varint => "varint",
            Self::U16PlusOne => "u16_plus_one",
            Self::Rest => "rest",
        }
    }
}

/// How one count is written, and the largest that is allowed.
#[derive(Clone, Copy)]
pub(crate) struct Count {
    pub(crate) len: Len,
    pub(crate) big_endian: bool,
    /// Whether errors speak of bytes, or of items.
    pub(crate) counts_bytes: bool,
    pub(crate) max: usize,
}

impl Count {
    #[inline(always)]
    pub(super) fn check_sendable(self, count: usize) -> Result<(), EncodeError> {
        if count > self.max.min(self.len.capacity()) {
            return Err(unsendable(count, self.len, self.max, self.counts_bytes));
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn write(self, count: usize, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.check_sendable(count)?;
        match self.len {
            Len::Rest => Ok(()),
            Len::U8 => writer.write_array([count as u8]),
            Len::I16 | Len::U16 | Len::U16PlusOne => {
                let number = count as u16 + u16::from(matches!(self.len, Len::U16PlusOne));
                let number = if self.big_endian { number.swap_bytes() } else { number };
                writer.write_array(number.to_le_bytes())
            }
            Len::I32 | Len::U32 => {
                let number = count as u32;
                let number = if self.big_endian { number.swap_bytes() } else { number };
                writer.write_array(number.to_le_bytes())
            }
            Len::Varint => write_varint(count, writer),
        }
    }

    /// The count at the start of `bytes`, not yet checked, and the bytes after it. It is read
    /// without a sign, so that one comparison finds both negative and oversized counts.
    #[inline(always)]
    pub(super) fn parse(self, bytes: &[u8]) -> Option<(usize, &[u8])> {
        Some(match self.len {
            Len::Rest => (bytes.len(), bytes),
            Len::U8 => (usize::from(*bytes.first()?), &bytes[1..]),
            Len::I16 | Len::U16 | Len::U16PlusOne => {
                let number = u16::from_le_bytes(*bytes.first_chunk()?);
                let number = if self.big_endian { number.swap_bytes() } else { number };
                let added = u16::from(matches!(self.len, Len::U16PlusOne));
                (usize::from(number.saturating_sub(added)), &bytes[2..])
            }
            Len::I32 | Len::U32 => {
                let number = u32::from_le_bytes(*bytes.first_chunk()?);
                let number = if self.big_endian { number.swap_bytes() } else { number };
                (number as usize, &bytes[4..])
            }
            Len::Varint => return parse_varint(bytes),
        })
    }

    /// Splits off the bytes covered by the count at the start of `bytes`, and returns them with the
    /// remainder. After `None`, `read_bytes_count` and `Reader::take` report the cause.
    #[inline(always)]
    pub(crate) fn split(self, bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (count, rest) = self.parse(bytes)?;
        rest.split_at_checked(count).filter(|_| count <= self.max.min(self.len.capacity()))
    }

    /// Reads a count. For `rest` it is the number of bytes left.
    #[inline(always)]
    pub(crate) fn read_bytes_count(self, reader: &mut Reader<'_>) -> Result<usize, DecodeError> {
        let start = reader.position();
        let Some((count, rest)) = self.parse(reader.rest()) else {
            return Err(unreadable(self.len, reader.rest(), start));
        };
        reader.skip_to(rest);
        self.checked(count, start)
    }

    #[inline(always)]
    pub(super) fn checked(self, count: usize, start: usize) -> Result<usize, DecodeError> {
        if count > self.max.min(self.len.capacity()) {
            return Err(refused(start, count, self.len, self.max, self.counts_bytes));
        }
        Ok(count)
    }
}

/// Most counts take one byte, so here a branch is well predicted. The longer ones are out of line,
/// which keeps each message's code small enough to inline.
#[inline(always)]
fn write_varint(count: usize, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    #[inline(never)]
    fn write_long(count: usize, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        leb128::write(count as u64, writer)
    }
    match count {
        ..0x80 => writer.write_array([count as u8]),
        _ => writer.locally(|writer| write_long(count, writer)),
    }
}

#[inline(always)]
fn parse_varint(bytes: &[u8]) -> Option<(usize, &[u8])> {
    #[inline(never)]
    fn parse_long(bytes: &[u8]) -> Option<(usize, &[u8])> {
        leb128::parse(u32::BITS, bytes).map(|(count, len)| (count as usize, &bytes[len..]))
    }
    match bytes {
        [count @ ..0x80, rest @ ..] => Some((usize::from(*count), rest)),
        _ => parse_long(bytes),
    }
}

fn unit(counts_bytes: bool) -> &'static str {
    if counts_bytes { "bytes" } else { "items" }
}

#[cold]
#[inline(never)]
fn unsendable(count: usize, len: Len, max: usize, counts_bytes: bool) -> EncodeError {
    let (kind, unit) = (EncodeErrorKind::TooLong, unit(counts_bytes));
    if count > max {
        return EncodeError::new(kind, format_args!("{count} {unit}, over the max of {max}"));
    }
    let (name, most) = (len.name(), len.capacity());
    let reason = format_args!("{count} {unit} do not fit the {name} count, which holds {most}");
    EncodeError::new(kind, reason)
}

/// The error for a count that `parse` could not read from `bytes`.
#[cold]
#[inline(never)]
fn unreadable(len: Len, bytes: &[u8], offset: usize) -> DecodeError {
    match len {
        Len::Varint => leb128::refusal(u32::BITS, bytes, offset),
        _ => DecodeError::truncated(offset, len.width(0), bytes.len()),
    }
}

#[cold]
#[inline(never)]
fn refused(offset: usize, count: usize, len: Len, max: usize, counts_bytes: bool) -> DecodeError {
    if count > len.capacity() && len != Len::Varint {
        let signed = count as i64 - (1 << (8 * len.width(count)));
        let reason = format_args!("negative length {signed}");
        return DecodeError::at(offset, DecodeErrorKind::NegativeLength, reason);
    }
    let max = max.min(len.capacity());
    let reason = format_args!("{count} {}, over the max of {max}", unit(counts_bytes));
    DecodeError::at(offset, DecodeErrorKind::TooLong, reason)
}
