//! Reads the codes of docs/wire-format.md.

use alloc::vec::Vec;
use core::fmt;
use core::num::NonZero;
use core::ops::Range;

use super::codes::{COUNT_ORDER, SMALL_ORDER, WIDE, add_zigzag};
use crate::wire::{DecodeError, DecodeErrorKind};

/// Past the end it reads zeros, so that most reads cannot fail. Whatever repeats must call
/// [`check_in_bounds`](Self::check_in_bounds) or be limited by [`check_count`](Self::check_count).
#[derive(Clone, Copy)]
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    /// The position in bits. It is a `u64` because a delta may have more than 2^32 of them.
    position: u64,
}

impl<'a> BitReader<'a> {
    /// The most bits that [`bits`](Self::bits) reads at once.
    pub(crate) const MAX_WIDTH: u32 = 56;

    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// How many bits have been read.
    #[cfg(any(feature = "schema", feature = "tokio"))]
    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    /// The byte that the next bit is in.
    pub(crate) fn offset(&self) -> usize {
        ((self.position / 8) as usize).min(self.bytes.len())
    }

    #[inline]
    fn len(&self) -> u64 {
        self.bytes.len() as u64 * 8
    }

    /// The next bits, of which at least `MAX_WIDTH` are valid.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get((self.position / 8) as usize..).unwrap_or_default();
        let word =
            rest.first_chunk().map_or_else(|| last_bytes(rest), |word| u64::from_le_bytes(*word));
        word >> (self.position % 8)
    }

    #[inline]
    pub(crate) fn bits(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += u64::from(width);
        value
    }

    #[inline]
    pub(crate) fn bit(&mut self) -> bool {
        self.bits(1) == 1
    }

    pub(crate) fn wide_bits(&mut self, width: u32) -> u128 {
        let chunks = (0..width).step_by(32);
        chunks.fold(0, |value, done| value | u128::from(self.bits((width - done).min(32))) << done)
    }

    /// Skips `len` bits, and returns a reader that starts at the first of them.
    #[inline]
    pub(crate) fn split_off(&mut self, len: usize) -> Self {
        let start = *self;
        self.position += len as u64;
        start
    }

    #[inline(always)]
    pub(crate) fn exp_golomb(&mut self, order: u32) -> Result<u32, DecodeError> {
        let next = self.peek();
        let zeros = next.trailing_zeros();
        let low_len = zeros + order;
        if zeros + 1 + low_len > Self::MAX_WIDTH || low_len >= 32 {
            return self.long_exp_golomb(zeros, order);
        }
        self.position += u64::from(zeros + 1 + low_len);
        let low = next >> (zeros + 1) & ((1 << low_len) - 1);
        Ok(((1 << low_len | low) - (1 << order)) as u32)
    }

    #[cold]
    fn long_exp_golomb(&mut self, zeros: u32, order: u32) -> Result<u32, DecodeError> {
        let low_len = (zeros + order).min(33);
        self.position += u64::from(low_len - order + 1);
        let value = (1 << low_len | self.bits(low_len)) - (1 << order);
        u32::try_from(value).map_err(|_| self.invalid(format_args!("a number of over 32 bits")))
    }

    #[inline]
    pub(crate) fn count(&mut self) -> Result<usize, DecodeError> {
        self.exp_golomb(COUNT_ORDER).map(|count| count as usize)
    }

    /// Reads the number of edits to a list or map.
    pub(crate) fn edit_count(&mut self) -> Result<usize, DecodeError> {
        self.count().and_then(|count| self.check_count(count, 1))
    }

    /// Reads the position of a list's next changed item, which must be in `first..len`.
    #[inline]
    pub(crate) fn changed_position(
        &mut self,
        first: usize,
        len: usize,
    ) -> Result<usize, DecodeError> {
        let kept = self.count()?;
        if kept < len - first { Ok(first + kept) } else { Err(self.past_the_end("list")) }
    }

    /// Reads the bits of a group's mask for these parts.
    #[inline]
    pub(crate) fn changed_parts(&mut self, parts: &Range<usize>) -> ChangedParts {
        ChangedParts { mask: self.bits(parts.len() as u32), first: parts.start }
    }

    /// Refuses a count of items, each of at least `bits_each` bits, that the remaining bits cannot
    /// hold.
    #[inline]
    pub(crate) fn check_count(&self, count: usize, bits_each: u64) -> Result<usize, DecodeError> {
        if self.position + count as u64 * bits_each > self.len() {
            return Err(self.cut_short());
        }
        Ok(count)
    }

    #[inline]
    pub(crate) fn check_in_bounds(&self) -> Result<(), DecodeError> {
        self.check_count(0, 0).map(drop)
    }

    /// Reads the length of the bytes that follow.
    pub(crate) fn byte_count(&mut self) -> Result<usize, DecodeError> {
        let len = self.exp_golomb(SMALL_ORDER)?;
        self.check_count(len as usize, 8)
    }

    pub(crate) fn append_bytes(&mut self, len: usize, out: &mut Vec<u8>) {
        (0..len / 4).for_each(|_| out.extend((self.bits(32) as u32).to_le_bytes()));
        (0..len % 4).for_each(|_| out.push(self.bits(8) as u8));
    }

    /// As [`add_difference`](Self::add_difference), for a `width` below [`WIDE`].
    #[inline(always)]
    pub(crate) fn add_narrow_difference(
        &mut self,
        old: u32,
        width: u32,
    ) -> Result<u32, DecodeError> {
        let zigzag = self.exp_golomb(SMALL_ORDER)?;
        if zigzag >> width != 0 {
            return Err(self.too_wide(width));
        }
        Ok(old.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg()) & ((1 << width) - 1))
    }

    /// Reads a difference, and returns `old` with that difference added.
    pub(crate) fn add_difference(&mut self, old: u128, width: u32) -> Result<u128, DecodeError> {
        if width < WIDE {
            return self.add_narrow_difference(old as u32, width).map(u128::from);
        }
        let zigzag = match self.bits(width.ilog2()) as u32 {
            0 => self.bits(1).into(),
            low_len => 1 << low_len | self.wide_bits(low_len),
        };
        Ok(add_zigzag(old, zigzag, width))
    }

    /// Checks that only the zeros that pad the last byte are left.
    pub(crate) fn expect_end(&self) -> Result<(), DecodeError> {
        self.check_in_bounds()?;
        match (self.len() - self.position) / 8 {
            0 if self.peek() == 0 => Ok(()),
            0 => Err(self.invalid(format_args!("the bits that pad the delta are not zero"))),
            left => Err(DecodeError::trailing(self.bytes.len() - left as usize, left as usize)),
        }
    }

    /// An error at the current position. If the delta ended earlier, that is the cause instead.
    #[cold]
    pub(crate) fn error(&self, kind: DecodeErrorKind, reason: fmt::Arguments<'_>) -> DecodeError {
        self.check_in_bounds().err().unwrap_or_else(|| DecodeError::at(self.offset(), kind, reason))
    }

    #[cold]
    pub(crate) fn invalid(&self, reason: fmt::Arguments<'_>) -> DecodeError {
        self.error(DecodeErrorKind::Invalid, reason)
    }

    #[cold]
    pub(crate) fn past_the_end(&self, collection: &str) -> DecodeError {
        self.invalid(format_args!("a change lies past the end of the {collection}"))
    }

    #[cold]
    fn too_wide(&self, width: u32) -> DecodeError {
        self.invalid(format_args!("a difference too large for a number of {width} bits"))
    }

    #[cold]
    fn cut_short(&self) -> DecodeError {
        let reason = format_args!("the delta ends inside a value");
        DecodeError::at(self.offset(), DecodeErrorKind::Truncated, reason)
    }
}

/// The positions of the parts whose bits are set.
pub(crate) struct ChangedParts {
    mask: u64,
    first: usize,
}

impl ChangedParts {
    pub(crate) fn is_empty(&self) -> bool {
        self.mask == 0
    }
}

impl Iterator for ChangedParts {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lowest = NonZero::new(self.mask)?.trailing_zeros();
        self.mask &= self.mask - 1;
        Some(self.first + lowest as usize)
    }
}

/// Fewer than eight bytes, as a little-endian number.
#[cold]
fn last_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte))
}
