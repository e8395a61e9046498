//! Unsigned LEB128, the bytes of every varint, and the zigzag mapping of signed numbers.

use super::{DecodeError, EncodeError, Reader, Writer};

/// Maps 0, -1, 1, -2 to 0, 1, 2, 3, so that numbers near zero stay short.
#[inline]
pub(crate) fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

#[inline]
pub(crate) fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

/// The top bit of each byte, which says that another byte follows.
const MORE_BITS: u64 = 0x8080_8080_8080_8080;

/// How many bytes `write` takes for `value`.
#[inline]
pub(crate) fn len(value: u64) -> usize {
    // 9/64 is close enough to 1/7 for all 64 widths, and needs no division.
    ((value | 1).ilog2() as usize * 9 + 73) / 64
}

/// Writes `value` in the fewest bytes.
///
/// A loop over the bytes would mispredict its exit, since lengths vary at random. So there is one
/// path for 1 or 2 bytes and one for up to 8, and neither branches on the length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write(value: u64, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    if value < 1 << 14 {
        let has_second = value >= 0x80;
        let first = value as u8 | u8::from(has_second) << 7;
        return writer.write_one_or_two([first, (value >> 7) as u8], has_second);
    }
    let mut rest = value;
    if value >> 56 != 0 {
        writer.write_array((spread(value) | MORE_BITS).to_le_bytes())?;
        rest = value >> 56;
    }
    let len = len(rest);
    let more = (MORE_BITS >> 8) >> (64 - 8 * len);
    writer.write_low_bytes(spread(rest) | more, len)
}

/// Reads an unsigned value of at most `bits` bits. Padding may fill the bytes that such a value can take.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read(bits: u32, reader: &mut Reader<'_>) -> Result<u64, DecodeError> {
    match parse(bits, reader.rest()) {
        Some((value, len)) => reader.read_bytes(len).map(|_| value),
        None => Err(refusal(bits, reader.rest(), reader.position())),
    }
}

/// The value at the start of `bytes`, and its length. Where this fails, `refusal` says why.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn parse(bits: u32, bytes: &[u8]) -> Option<(u64, usize)> {
    // With one byte left, it stands in for the second too.
    let (first, second) = (*bytes.first()?, bytes[1.min(bytes.len() - 1)]);
    if first & second < 0x80 {
        let has_second = first >> 7;
        let value = u64::from(first & 0x7f) | u64::from(second * has_second) << 7;
        return Some((value, 1 + usize::from(has_second)));
    }
    let word = bytes.first_chunk().map_or_else(|| padded(bytes), |word| u64::from_le_bytes(*word));
    let last_bytes = !word & MORE_BITS;
    if last_bytes == 0 {
        return if bits > 56 { parse_long(word, bytes) } else { None };
    }
    let len = last_bytes.trailing_zeros() as usize / 8 + 1;
    let used_bits = last_bytes ^ (last_bytes - 1);
    let value = gather(word & used_bits);
    let fits = len <= max_len(bits) && value <= u64::MAX >> (64 - bits);
    (fits && len <= bytes.len()).then_some((value, len))
}

/// A value of 9 or 10 bytes, of which `word` holds the first 8.
#[inline]
fn parse_long(word: u64, bytes: &[u8]) -> Option<(u64, usize)> {
    let (high, len) = match *bytes.get(8..)? {
        [ninth @ ..0x80, ..] => (ninth, 9),
        [ninth, tenth @ ..=1, ..] => (ninth & 0x7f | tenth << 7, 10),
        _ => return None,
    };
    Some((gather(word) | u64::from(high) << 56, len))
}

/// Fewer than 8 bytes as a little-endian word, padded with zeros.
#[inline(never)]
fn padded(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |high, byte| high << 8 | u64::from(*byte))
}

/// Puts each 7 of the low 56 bits into a byte of its own.
#[cfg_attr(not(debug_assertions), inline(always))]
fn spread(value: u64) -> u64 {
    let halves = value & 0x0fff_ffff | (value & 0x00ff_ffff_f000_0000) << 4;
    let pairs = halves & 0x0000_3fff_0000_3fff | (halves & 0x0fff_c000_0fff_c000) << 2;
    pairs & 0x007f_007f_007f_007f | (pairs & 0x3f80_3f80_3f80_3f80) << 1
}

/// Joins the low 7 bits of each byte: the inverse of `spread`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn gather(word: u64) -> u64 {
    let pairs = word & 0x007f_007f_007f_007f | (word & 0x7f00_7f00_7f00_7f00) >> 1;
    let halves = pairs & 0x0000_3fff_0000_3fff | (pairs & 0x3fff_0000_3fff_0000) >> 2;
    halves & 0x0fff_ffff | (halves & 0x0fff_ffff_0000_0000) >> 4
}

const fn max_len(bits: u32) -> usize {
    bits.div_ceil(7) as usize
}

#[cold]
#[inline(never)]
pub(crate) fn refusal(bits: u32, bytes: &[u8], offset: usize) -> DecodeError {
    let most = max_len(bits);
    if bytes.iter().take(most).any(|byte| *byte < 0x80) {
        DecodeError::invalid(offset, format_args!("the varint does not fit in {bits} bits"))
    } else if bytes.len() < most {
        DecodeError::truncated(offset, bytes.len() + 1, bytes.len())
    } else {
        DecodeError::invalid(offset, format_args!("the varint is longer than {most} bytes"))
    }
}
