//! The number that a shape begins with: its value, its count or its tag.

use alloc::vec::Vec;

use crate::delta::codes::{COMPONENT_MASK, COMPONENT_SHIFTS};
use crate::wire::shape::number as wide;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    LittleEndian,
    BigEndian,
    Varint,
    ZigzagVarint,
    /// A count with no bytes: the items go on to the end of the body or `sized` data.
    Rest,
    /// A count with no bytes: there are always `zero` items.
    Fixed,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Number {
    /// In bits.
    pub(super) width: u32,
    pub(super) form: Form,
    /// How the value 0 is held. That is not 0 in a quantized float or a plus-one count.
    pub(super) zero: u32,
}

impl Number {
    pub(super) const NONE: Self = Self::little_endian(0);

    pub(super) const fn little_endian(width: u32) -> Self {
        Self { width, form: Form::LittleEndian, zero: 0 }
    }

    #[inline]
    pub(super) fn is_varint(self) -> bool {
        matches!(self.form, Form::Varint | Form::ZigzagVarint)
    }

    /// Whether it is too wide for `read` and `append`.
    #[inline]
    pub(super) fn is_wide(self) -> bool {
        self.width > 32
    }

    /// The same number for the slower code that handles up to 128 bits.
    pub(super) fn wide(self) -> wide::Number {
        let form = match self.form {
            Form::LittleEndian | Form::Rest | Form::Fixed => wide::Form::LittleEndian,
            Form::BigEndian => wide::Form::BigEndian,
            Form::Varint => wide::Form::Varint,
            Form::ZigzagVarint => wide::Form::ZigzagVarint,
        };
        wide::Number { width: self.width, form }
    }

    /// Its size in bytes, unless it is a varint.
    #[inline]
    pub(super) fn len(self) -> usize {
        self.width.div_ceil(8) as usize
    }

    #[inline]
    pub(super) fn end(self, bytes: &[u8], at: usize) -> Option<usize> {
        if self.is_varint() {
            return Some(at + bytes.get(at..)?.iter().position(|byte| *byte < 0x80)? + 1);
        }
        Some(at + self.len()).filter(|end| *end <= bytes.len())
    }

    /// Its bits and where it ends, unless the bytes are cut short or hold more than `width` bits.
    #[inline(always)]
    pub(super) fn read(self, bytes: &[u8], at: usize) -> Option<(u32, usize)> {
        if let (Form::LittleEndian, Some(word)) = (self.form, bytes.get(at..)?.first_chunk()) {
            let value = u32::from_le_bytes(*word) & mask(8 * self.len() as u32);
            return (value <= mask(self.width)).then_some((value, at + self.len()));
        }
        self.read_any(bytes, at)
    }

    fn read_any(self, bytes: &[u8], at: usize) -> Option<(u32, usize)> {
        let end = self.end(bytes, at).filter(|end| end - at <= 5)?;
        let digits = bytes[at..end].iter().map(|byte| u64::from(*byte));
        let held = match self.form {
            Form::BigEndian => digits.fold(0, |high, byte| high << 8 | byte),
            _ if self.is_varint() => digits.rfold(0, |high, byte| high << 7 | byte & 0x7f),
            _ => digits.rfold(0, |high, byte| high << 8 | byte),
        };
        let held = u32::try_from(held).ok().filter(|held| *held <= mask(self.width))?;
        let is_zigzag = self.form == Form::ZigzagVarint;
        Some((if is_zigzag { unzigzag(held) as u32 & mask(self.width) } else { held }, end))
    }

    /// Writes a fixed-width number in place.
    #[inline]
    pub(super) fn overwrite(self, value: u32, bytes: &mut [u8]) {
        bytes.iter_mut().zip(value.to_le_bytes()).for_each(|(byte, new)| *byte = new);
        if self.form == Form::BigEndian {
            bytes.reverse();
        }
    }

    pub(super) fn append(self, value: u32, out: &mut Vec<u8>) {
        match self.form {
            Form::Varint => out.extend_from_slice(&wide::varint_bytes(value.into())),
            Form::ZigzagVarint => {
                out.extend_from_slice(&wide::varint_bytes(zigzag(signed(value, self.width)).into()))
            }
            _ => {
                let start = out.len();
                out.resize(start + self.len(), 0);
                self.overwrite(value, &mut out[start..]);
            }
        }
    }
}

/// The three components of a rotation's `u32`.
#[inline]
pub(super) fn components(rotation: u32) -> [u32; 3] {
    COMPONENT_SHIFTS.map(|shift| rotation >> shift & COMPONENT_MASK)
}

/// The lowest `width` bits, up to 32.
#[inline]
pub(super) fn mask(width: u32) -> u32 {
    ((1u64 << width) - 1) as u32
}

/// The lowest `width` bits of `value`, as a signed number.
#[inline]
pub(super) fn signed(value: u32, width: u32) -> i32 {
    (value.wrapping_shl(32 - width) as i32).wrapping_shr(32 - width)
}

#[inline]
pub(super) fn zigzag(value: i32) -> u32 {
    (value << 1 ^ value >> 31) as u32
}

#[inline]
pub(super) fn unzigzag(zigzag: u32) -> i32 {
    (zigzag >> 1 ^ (zigzag & 1).wrapping_neg()) as i32
}
