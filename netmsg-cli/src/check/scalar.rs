//! Single values, such as numbers, and which of them can be read as which.

use crate::model::{Endian, Int, IntEncoding, Quantized};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Integer(Integer),
    Char(Endian),
    F32(Endian),
    F64(Endian),
    Quantized(Quantized),
    SmallestThree,
}

impl Scalar {
    /// Whether `reader` gets back every value that this writes.
    pub(super) fn is_readable_as(self, reader: Self) -> bool {
        match (self, reader) {
            (Self::Integer(writer), Self::Integer(reader)) => writer.is_readable_as(reader),
            // The wire holds the distance from `lo`, so only `hi` can move.
            (Self::Quantized(writer), Self::Quantized(reader)) => {
                let scale = |range: Quantized| (range.lo, range.steps, range.width());
                scale(writer) == scale(reader) && writer.hi <= reader.hi
            }
            _ => self == reader,
        }
    }
}

/// An integer's encoding, and the values that it may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Integer {
    int: Int,
    min: i128,
    max: u128,
    refuses_zero: bool,
}

impl Integer {
    pub(super) const fn any(int: Int) -> Self {
        Self { int, min: int.min(), max: int.max(), refuses_zero: false }
    }

    pub(super) const fn non_zero(int: Int) -> Self {
        Self { refuses_zero: true, ..Self::any(int) }
    }

    pub(super) const fn up_to(int: Int, max: u128) -> Self {
        Self { max, ..Self::any(int) }
    }

    /// One value only, such as the tag of a variant.
    pub(super) fn exactly(int: Int, value: i128) -> Self {
        Self { int, min: value, max: value.max(0) as u128, refuses_zero: value != 0 }
    }

    pub(super) fn is_readable_as(self, reader: Self) -> bool {
        let (written, read) = (self.int, reader.int);
        let is_same_encoding = written.encoding == read.encoding
            && match written.encoding {
                IntEncoding::Fixed(_) => written.width == read.width,
                // Signed varints are zigzag-mapped, and their width is only a limit.
                IntEncoding::Varint => written.is_signed == read.is_signed,
            };
        let fits = reader.min <= self.min && self.max <= reader.max;
        is_same_encoding && fits && (self.refuses_zero || !reader.refuses_zero)
    }
}
