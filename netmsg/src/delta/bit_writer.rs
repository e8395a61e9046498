//! Writes the codes of docs/wire-format.md, filling each byte from its lowest bit.

use alloc::vec::Vec;

use super::codes::{COUNT_ORDER, SMALL_ORDER, WIDE, zigzag_difference};

pub(crate) struct BitWriter {
    words: Vec<u64>,
    /// The bits after the last full word. The unused ones are zero.
    pending: u64,
    pending_len: u32,
}

impl BitWriter {
    /// A writer with room for typical changes to a state whose ordinary encoding has `len` bytes.
    pub(crate) fn for_state_of(len: usize) -> Self {
        Self { words: Vec::with_capacity(len / 32), pending: 0, pending_len: 0 }
    }

    /// How many bits have been written.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.words.len() * 64 + self.pending_len as usize
    }

    /// Writes `value`, which must fit in `width` bits, at most 63.
    #[inline(always)]
    pub(crate) fn bits(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_len;
        self.pending_len += width;
        if self.pending_len >= 64 {
            self.words.push(self.pending);
            self.pending_len -= 64;
            self.pending = value >> (width - self.pending_len);
        }
    }

    #[inline]
    pub(crate) fn bit(&mut self, bit: bool) {
        self.bits(bit.into(), 1);
    }

    /// Writes the bits of another writer that are in this range.
    #[cfg(any(feature = "schema", feature = "tokio"))]
    #[inline]
    pub(crate) fn append(&mut self, other: &Self, range: core::ops::Range<usize>) {
        let word =
            |index: usize| u128::from(other.words.get(index).copied().unwrap_or(other.pending));
        for start in range.clone().step_by(63) {
            let (both, width) =
                (word(start / 64) | word(start / 64 + 1) << 64, (range.end - start).min(63));
            self.bits((both >> (start % 64)) as u64 & ((1 << width) - 1), width as u32);
        }
    }

    /// Writes the low `width` bits of `value`.
    pub(crate) fn wide_bits(&mut self, value: u128, width: u32) {
        for done in (0..width).step_by(32) {
            let step = (width - done).min(32);
            self.bits((value >> done) as u64 & ((1 << step) - 1), step);
        }
    }

    /// Writes `len` zeros that [`set`](Self::set) can turn to ones, and returns their position.
    #[inline]
    pub(crate) fn reserve(&mut self, len: usize) -> usize {
        let position = self.len();
        for _ in 0..len / 32 {
            self.bits(0, 32);
        }
        self.bits(0, (len % 32) as u32);
        position
    }

    /// Fills reserved bits with those of `value`.
    #[inline]
    pub(crate) fn set(&mut self, position: usize, value: u64) {
        let (word, shifted) = (position / 64, u128::from(value) << (position % 64));
        *self.words.get_mut(word).unwrap_or(&mut self.pending) |= shifted as u64;
        *self.words.get_mut(word + 1).unwrap_or(&mut self.pending) |= (shifted >> 64) as u64;
    }

    /// Discards all but the first `len` bits.
    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        let last_word = self.words.get(len / 64).copied().unwrap_or(self.pending);
        self.words.truncate(len / 64);
        self.pending_len = (len % 64) as u32;
        self.pending = last_word & ((1 << self.pending_len) - 1);
    }

    #[inline(always)]
    pub(crate) fn exp_golomb(&mut self, value: u32, order: u32) {
        let (zeros, rest, rest_len) = exp_golomb_parts(value, order);
        if zeros + rest_len < 64 {
            self.bits(rest << zeros, zeros + rest_len);
        } else {
            self.bits(0, zeros);
            self.bits(rest, rest_len);
        }
    }

    /// Every count fits 32 bits, since none of the ordinary encoding is wider.
    #[inline]
    pub(crate) fn count(&mut self, count: usize) {
        self.exp_golomb(count as u32, COUNT_ORDER);
    }

    /// Writes the length of `bytes`, and then the bytes.
    pub(crate) fn counted_bytes(&mut self, bytes: &[u8]) {
        self.exp_golomb(bytes.len() as u32, SMALL_ORDER);
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.bits(u32::from_le_bytes(*word).into(), 32));
        rest.iter().for_each(|byte| self.bits((*byte).into(), 8));
    }

    /// Writes the change of a group of numbers of at most 24 bits, from each one's old and new value.
    #[inline(always)]
    pub(crate) fn narrow_group_change<const N: usize>(&mut self, pairs: [[u32; 2]; N], width: u32) {
        let mut codes = [(0, 0); N];
        // The mask and the codes nearly always fit in one write.
        let (mut joined, mut joined_len) = (0u64, N as u32);
        for (index, [old, new]) in pairs.into_iter().enumerate() {
            let (code, len) = narrow_difference_if_any(old, new, width);
            codes[index] = (code, len);
            joined |= u64::from(old != new) << index | code.wrapping_shl(joined_len);
            joined_len += len;
        }
        if joined_len < 64 {
            return self.bits(joined, joined_len);
        }
        pairs.iter().for_each(|[old, new]| self.bit(old != new));
        codes.into_iter().for_each(|(code, len)| self.bits(code, len));
    }

    #[inline]
    pub(crate) fn difference(&mut self, old: u128, new: u128, width: u32) {
        let zigzag = zigzag_difference(old, new, width);
        if width < WIDE {
            return self.exp_golomb(zigzag as u32, SMALL_ORDER);
        }
        let low_len = (zigzag | 1).ilog2();
        self.bits(low_len.into(), width.ilog2());
        self.wide_bits(zigzag, low_len.max(1));
    }

    /// The bytes, with the last one padded with zeros.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(8 * (self.words.len() + 1));
        self.words.iter().for_each(|word| bytes.extend(word.to_le_bytes()));
        bytes.extend(self.pending.to_le_bytes());
        bytes.truncate(self.len().div_ceil(8));
        bytes
    }
}

/// An Exp-Golomb code as the number of its leading zeros, the bits after them, and how many those are.
#[inline(always)]
fn exp_golomb_parts(value: u32, order: u32) -> (u32, u64, u32) {
    let shifted = u64::from(value) + (1 << order);
    let low_len = shifted.ilog2();
    (low_len - order, (shifted ^ 1 << low_len) << 1 | 1, low_len + 1)
}

/// The code of a difference and its length, which are both 0 for equal numbers.
#[inline(always)]
fn narrow_difference_if_any(old: u32, new: u32, width: u32) -> (u64, u32) {
    let unused = 32 - width;
    let signed = (new.wrapping_sub(old) << unused) as i32 >> unused;
    let (zeros, rest, rest_len) =
        exp_golomb_parts((signed << 1 ^ signed >> 31) as u32, SMALL_ORDER);
    let all_if_any = u64::from(old != new).wrapping_neg();
    (rest << zeros & all_if_any, (zeros + rest_len) & all_if_any as u32)
}
