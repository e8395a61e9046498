//! The changes of short runs of fixed-size parts, such as a position, a rotation and some flags.
//!
//! Most of an encoder's time goes here. The CPU cannot predict which parts changed, so they are
//! compared all at once, and vectors are written without a branch for each component.

use crate::delta::codes::{COMPONENT_MASK, COMPONENT_SHIFTS, COMPONENT_WIDTH, INDEX_SHIFT};
use crate::delta::pack::Packer;
use crate::wire::shape::{Kind, Part, Vector, narrow_at};

impl Packer<'_> {
    /// Writes the changes of the parts of a short run of `len` bytes, and returns a bit for each
    /// part that changed.
    #[inline]
    pub(super) fn run_change(&mut self, parts: &[Part], len: usize, old: &[u8], new: &[u8]) -> u64 {
        let differing = differing_bytes(old, new, len);
        let is_changed = |part: &Part| u64::from(differing & part.byte_mask != 0);
        let changed = parts.iter().rfold(0, |later, part| later << 1 | is_changed(part));
        let mut left = changed;
        while left != 0 {
            let Part { shape, offset, .. } = &parts[left.trailing_zeros() as usize];
            left &= left - 1;
            let (mut old, mut new) = (&old[*offset..], &new[*offset..]);
            let vector =
                if let Kind::Group(id) = shape.kind { self.shapes.group(id).vector } else { None };
            match (vector, &shape.kind) {
                (Some(vector @ Vector { count: 2, .. }), _) => {
                    self.vector_change::<2>(vector, old, new)
                }
                (Some(vector @ Vector { count: 3, .. }), _) => {
                    self.vector_change::<3>(vector, old, new)
                }
                (_, Kind::Rotation) => self.rotation_change(narrow_at(old, 4), narrow_at(new, 4)),
                _ => drop(self.change(shape, &mut old, &mut new)),
            }
        }
        changed
    }

    #[inline(always)]
    fn vector_change<const N: usize>(
        &mut self,
        Vector { len, width, .. }: Vector,
        old: &[u8],
        new: &[u8],
    ) {
        let mut pairs = [[0; 2]; N];
        for (index, pair) in pairs.iter_mut().enumerate() {
            *pair = [narrow_at(&old[index * len..], len), narrow_at(&new[index * len..], len)];
        }
        self.bits.narrow_group_change(pairs, width);
    }

    #[inline(always)]
    pub(super) fn rotation_change(&mut self, old: u32, new: u32) {
        if old >> INDEX_SHIFT != new >> INDEX_SHIFT {
            return self.bits.bits(u64::from(new) << 1 | 1, 1 + 32);
        }
        let pair = |shift: u32| [old >> shift & COMPONENT_MASK, new >> shift & COMPONENT_MASK];
        self.bits.bit(false);
        self.bits.narrow_group_change(COMPONENT_SHIFTS.map(pair), COMPONENT_WIDTH);
    }
}

/// A bit for each of the first `len` bytes that differs. The bits after those mean nothing.
#[inline]
fn differing_bytes(old: &[u8], new: &[u8], len: usize) -> u64 {
    let padded = len.next_multiple_of(8);
    let (Some(old), Some(new)) = (old.get(..padded), new.get(..padded)) else {
        return (0..len).rfold(0, |later, at| later << 1 | u64::from(old[at] != new[at]));
    };
    let words = old.as_chunks().0.iter().zip(new.as_chunks().0);
    words.rfold(0, |later, (old, new)| {
        later << 8 | nonzero_bytes(u64::from_le_bytes(*old) ^ u64::from_le_bytes(*new))
    })
}

/// A bit for each byte of `word` that is not zero.
#[inline]
fn nonzero_bytes(word: u64) -> u64 {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // The sum carries any low bit into its byte's top bit, and the product gathers the top bits.
    let top_bits = (((word & LOW_BITS) + LOW_BITS) | word) & !LOW_BITS;
    top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56
}
