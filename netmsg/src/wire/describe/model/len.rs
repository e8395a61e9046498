//! The counts that come before strings, collections and `sized` data.

use serde::{Deserialize, Serialize};

/// How a count is written. It is little-endian unless its name ends in `Be`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Len {
    U8,
    I16,
    U16,
    I32,
    U32,
    /// No count: the value takes the rest of the frame.
    Rest,
    I16Be,
    U16Be,
    I32Be,
    U32Be,
    /// Unsigned LEB128 of up to 5 bytes, and at most 2^31 - 1.
    Varint,
    /// For strings only: the count plus one, as a `u16`. Readers take 0 as empty too.
    U16PlusOne,
    U16PlusOneBe,
}

impl Len {
    /// Its size on the wire in bytes. For a varint, the smallest.
    pub const fn width(self) -> usize {
        match self {
            Self::Rest => 0,
            Self::U8 | Self::Varint => 1,
            Self::I16 | Self::I16Be | Self::U16 | Self::U16Be => 2,
            Self::U16PlusOne | Self::U16PlusOneBe => 2,
            Self::I32 | Self::I32Be | Self::U32 | Self::U32Be => 4,
        }
    }

    /// The largest count that it can hold.
    pub const fn capacity(self) -> usize {
        match self {
            Self::U8 => u8::MAX as usize,
            Self::I16 | Self::I16Be => i16::MAX as usize,
            Self::U16 | Self::U16Be => u16::MAX as usize,
            Self::U16PlusOne | Self::U16PlusOneBe => u16::MAX as usize - 1,
            Self::I32 | Self::I32Be | Self::Varint => i32::MAX as usize,
            Self::U32 | Self::U32Be => u32::MAX as usize,
            Self::Rest => usize::MAX,
        }
    }

    /// Its name in the `len` attribute, which does not show the byte order.
    pub const fn name(self) -> &'static str {
        match self {
            Self::U8 => "u8",
            Self::I16 | Self::I16Be => "i16",
            Self::U16 | Self::U16Be => "u16",
            Self::I32 | Self::I32Be => "i32",
            Self::U32 | Self::U32Be => "u32",
            Self::Rest => "rest",
            Self::Varint => "varint",
            Self::U16PlusOne | Self::U16PlusOneBe => "u16_plus_one",
        }
    }

    pub const fn is_big_endian(self) -> bool {
        matches!(self, Self::I16Be | Self::U16Be | Self::I32Be | Self::U32Be | Self::U16PlusOneBe)
    }

    pub const fn is_plus_one(self) -> bool {
        matches!(self, Self::U16PlusOne | Self::U16PlusOneBe)
    }

    /// The same count in big-endian order. One that has no byte order stays as it is.
    #[must_use]
    pub const fn to_big_endian(self) -> Self {
        match self {
            Self::I16 | Self::I16Be => Self::I16Be,
            Self::U16 | Self::U16Be => Self::U16Be,
            Self::I32 | Self::I32Be => Self::I32Be,
            Self::U32 | Self::U32Be => Self::U32Be,
            Self::U16PlusOne | Self::U16PlusOneBe => Self::U16PlusOneBe,
            Self::U8 | Self::Rest | Self::Varint => self,
        }
    }

    /// Whether a file of format 1 can hold it.
    pub(crate) const fn is_in_format_1(self) -> bool {
        matches!(self, Self::U8 | Self::I16 | Self::U16 | Self::I32 | Self::U32 | Self::Rest)
    }
}
