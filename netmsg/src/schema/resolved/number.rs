//! How numbers are written: byte order, varints and fixed point.

use core::fmt;

/// The byte order of a fixed-width number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Endian {
    Little,
    Big,
}

/// An integer type and its encoding. It is displayed as in Rust, without the encoding: `u16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    /// Its size in the program, in bytes: 1, 2, 4, 8 or 16.
    pub width: usize,
    pub is_signed: bool,
    pub encoding: IntEncoding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntEncoding {
    /// `width` bytes. A single byte is always `Little`.
    Fixed(Endian),
    /// LEB128, zigzag-mapped first if signed. Only for widths 2, 4 and 8.
    Varint,
}

impl Int {
    pub const U8: Self = Self::little_endian(1, false);

    /// An integer in the default encoding.
    pub const fn little_endian(width: usize, is_signed: bool) -> Self {
        Self { width, is_signed, encoding: IntEncoding::Fixed(Endian::Little) }
    }

    pub const fn bits(self) -> usize {
        8 * self.width
    }

    /// The smallest value.
    pub const fn min(self) -> i128 {
        if self.is_signed { i128::MIN >> (128 - self.bits()) } else { 0 }
    }

    /// The largest value.
    pub const fn max(self) -> u128 {
        u128::MAX >> (128 - self.bits() + self.is_signed as usize)
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits())
    }
}

/// An `f32` sent as a whole number of steps, `k`, in `lo..=hi`. The wire holds `k - lo`,
/// little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quantized {
    pub lo: i32,
    pub hi: i32,
    /// The number of steps in one unit.
    pub steps: u32,
}

impl Quantized {
    /// The largest number that the wire may hold: `hi - lo`.
    pub const fn span(self) -> u32 {
        self.hi.abs_diff(self.lo)
    }

    /// The fewest bits that hold [`span`](Self::span).
    pub const fn bits(self) -> usize {
        (u32::BITS - self.span().leading_zeros()) as usize
    }

    /// Its size on the wire, in bytes: 1, 2 or 3.
    pub const fn width(self) -> usize {
        self.bits().div_ceil(8)
    }
}
