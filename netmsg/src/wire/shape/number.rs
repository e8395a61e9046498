//! Reads and writes numbers and counts whose encoding is known only at run time.

use core::ops::Deref;

use super::{Kind, Shape};
use crate::wire::EncodeError;
use crate::wire::count::{Count, Len};
use crate::wire::leb128;

/// An integer, a `char` or a float, taken as an unsigned number of `width` bits.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) width: u32,
    pub(crate) form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    LittleEndian,
    BigEndian,
    Varint,
    ZigzagVarint,
}

/// The ordinary encoding of one number.
pub(crate) struct NumberBytes {
    bytes: [u8; 16],
    len: usize,
}

impl Deref for NumberBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl Number {
    pub(crate) fn is_varint(self) -> bool {
        matches!(self.form, Form::Varint | Form::ZigzagVarint)
    }

    pub(in crate::wire) fn fixed_len(self) -> Option<usize> {
        (!self.is_varint()).then_some(self.width.div_ceil(8) as usize)
    }

    /// The number at the start of `bytes`, and how many of them it takes.
    #[inline]
    pub(crate) fn parse(self, bytes: &[u8]) -> Option<(u128, usize)> {
        let unused = 128 - self.width;
        let Some(len) = self.fixed_len() else {
            let (value, len) = leb128::parse(self.width, bytes)?;
            let value =
                if self.form == Form::Varint { value } else { leb128::unzigzag(value) as u64 };
            return Some((u128::from(value) << unused >> unused, len));
        };
        let word = match bytes.first_chunk() {
            Some(word) => u128::from_le_bytes(*word),
            None => bytes.get(..len)?.iter().rfold(0, |high, byte| high << 8 | u128::from(*byte)),
        };
        let at_top = if self.form == Form::BigEndian { word.swap_bytes() } else { word << unused };
        Some((at_top >> unused, len))
    }

    #[inline]
    pub(crate) fn to_bytes(self, value: u128) -> NumberBytes {
        let (unused, len) = (128 - self.width, self.width.div_ceil(8) as usize);
        match self.form {
            Form::LittleEndian => NumberBytes { bytes: value.to_le_bytes(), len },
            Form::BigEndian => NumberBytes { bytes: (value << unused).to_be_bytes(), len },
            Form::Varint => varint_bytes(value as u64),
            Form::ZigzagVarint => {
                varint_bytes(leb128::zigzag(((value << unused) as i128 >> unused) as i64))
            }
        }
    }
}

pub(crate) fn varint_bytes(value: u64) -> NumberBytes {
    let (mut bytes, len) = ([0; 16], leb128::len(value));
    for (index, byte) in bytes[..len].iter_mut().enumerate() {
        *byte = (value >> (7 * index)) as u8 & 0x7f | u8::from(index + 1 < len) << 7;
    }
    NumberBytes { bytes, len }
}

impl Shape {
    /// The number that it is, directly or behind pointers.
    pub(crate) fn as_number(&self) -> Option<Number> {
        match &self.kind {
            &Kind::Narrow { width, .. } => Some(Number { width, form: Form::LittleEndian }),
            &Kind::Number(number) => Some(number),
            Kind::Pointer(target) => target.as_number(),
            _ => None,
        }
    }
}

/// The little-endian number in the first `len` bytes, which are 1 to 4.
#[inline]
pub(crate) fn narrow_at(bytes: &[u8], len: usize) -> u32 {
    match bytes.first_chunk() {
        Some(word) => u32::from_le_bytes(*word) & u32::MAX >> (32 - 8 * len),
        None => bytes.iter().take(len).rfold(0, |high, byte| high << 8 | u32::from(*byte)),
    }
}

/// The count at the start of `bytes`, and how many of them it takes.
#[inline(always)]
pub(crate) fn count_at(count: Count, bytes: &[u8]) -> Option<(usize, usize)> {
    count.parse(bytes).map(|(value, rest)| (value, bytes.len() - rest.len()))
}

/// The bytes that [`Count::write`] would write.
pub(crate) fn count_to_bytes(count: Count, value: usize) -> Result<NumberBytes, EncodeError> {
    count.check_sendable(value)?;
    if count.len == Len::Varint {
        return Ok(varint_bytes(value as u64));
    }
    let form = if count.big_endian { Form::BigEndian } else { Form::LittleEndian };
    let number = Number { width: 8 * count.len.width(value) as u32, form };
    Ok(number.to_bytes(value as u128 + u128::from(count.len == Len::U16PlusOne)))
}
