//! Reads and writes numbers of every type. Nothing is wrapped or clamped.

use alloc::format;
use alloc::vec::Vec;
use core::fmt;

use super::{Machine, Outcome};
use crate::schema::resolved::{Endian, Int, IntEncoding, Quantized, Type};
use crate::wire::leb128;
use crate::wire::shape::number::varint_bytes;
use crate::wire::style::Scale;

#[derive(Clone, Copy)]
pub(in crate::schema::translate) enum Number {
    Int { is_negative: bool, magnitude: u128 },
    Float(f64),
}

impl Number {
    /// `bits` is the value in two's complement.
    pub(in crate::schema::translate) fn of_int(int: Int, bits: u128) -> Self {
        let is_negative = int.is_signed && (bits as i128) < 0;
        Self::Int { is_negative, magnitude: if is_negative { bits.wrapping_neg() } else { bits } }
    }

    pub(in crate::schema::translate) fn of_step(range: Quantized, step: i32) -> Self {
        Self::Float(Scale::new(range.lo, range.hi, range.steps).restore(step).into())
    }

    /// Appends the number as a `ty`, or returns `None` if that cannot hold it. Only a float is rounded.
    pub(in crate::schema::translate) fn write(self, ty: &Type, out: &mut Vec<u8>) -> Option<()> {
        match *ty {
            Type::Int(int) => write_int(out, int, self.to_int(int)?),
            Type::NonZero(int) => write_int(out, int, self.to_int(int).filter(|bits| *bits != 0)?),
            Type::F32(endian) => {
                let exact = self.to_float(f32::MANTISSA_DIGITS)?;
                let value = Some(exact as f32).filter(|it| it.is_finite() == exact.is_finite())?;
                write_fixed(out, 4, endian, value.to_bits().into());
            }
            Type::F64(endian) => {
                write_fixed(out, 8, endian, self.to_float(f64::MANTISSA_DIGITS)?.to_bits().into());
            }
            Type::Quantized(range) => {
                let scaled = self.to_float(f64::MANTISSA_DIGITS)? * f64::from(range.steps);
                let offset = (scaled + 0.5).floor() - f64::from(range.lo);
                let offset = (0.0..=range.span().into()).contains(&offset).then_some(offset)?;
                write_fixed(out, range.width(), Endian::Little, (offset as u32).into());
            }
            _ => return None,
        }
        Some(())
    }

    fn to_int(self, int: Int) -> Option<u128> {
        let (is_negative, magnitude) = match self {
            Self::Int { is_negative, magnitude } => (is_negative, magnitude),
            Self::Float(value) if value.fract() == 0.0 && value.abs() < u128::MAX as f64 => {
                (value < 0.0, value.abs() as u128)
            }
            Self::Float(_) => return None,
        };
        let most = if is_negative { int.min().unsigned_abs() } else { int.max() };
        (magnitude <= most).then(|| if is_negative { magnitude.wrapping_neg() } else { magnitude })
    }

    /// An integer must fit exactly in a mantissa of this many bits.
    fn to_float(self, mantissa_bits: u32) -> Option<f64> {
        match self {
            Self::Float(value) => Some(value),
            Self::Int { is_negative, magnitude } => {
                let zeros = magnitude.leading_zeros() + magnitude.trailing_zeros();
                let value = if is_negative { -(magnitude as f64) } else { magnitude as f64 };
                (zeros + mantissa_bits >= u128::BITS).then_some(value)
            }
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int { is_negative: true, magnitude } => write!(f, "-{magnitude}"),
            Self::Int { magnitude, .. } => write!(f, "{magnitude}"),
            Self::Float(value) if f64::from(value as f32) == value => {
                write!(f, "{:?}", value as f32)
            }
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

fn write_fixed(out: &mut Vec<u8>, width: usize, endian: Endian, bits: u128) {
    let end = out.len() + width;
    out.extend_from_slice(&match endian {
        Endian::Little => bits.to_le_bytes(),
        Endian::Big => (bits << (128 - 8 * width)).to_be_bytes(),
    });
    out.truncate(end);
}

/// `bits` is the value in two's complement.
pub(super) fn write_int(out: &mut Vec<u8>, int: Int, bits: u128) {
    if let IntEncoding::Fixed(endian) = int.encoding {
        return write_fixed(out, int.width, endian, bits);
    }
    let value = if int.is_signed { leb128::zigzag(bits as i64) } else { bits as u64 };
    out.extend_from_slice(&varint_bytes(value));
}

pub(in crate::schema::translate) fn int_bytes(int: Int, value: i128) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_int(&mut bytes, int, value as u128);
    bytes
}

impl Machine<'_> {
    pub(super) fn fixed(&mut self, width: usize, endian: Endian) -> Outcome<u128> {
        let (bytes, push) =
            (self.take(width)?.iter(), |high, byte: &u8| high << 8 | u128::from(*byte));
        Ok(if endian == Endian::Big { bytes.fold(0, push) } else { bytes.rfold(0, push) })
    }

    pub(super) fn varint(&mut self, bits: usize) -> Outcome<u64> {
        self.peek(1)?;
        let Some((value, len)) = leb128::parse(bits as u32, &self.input[self.at..self.end]) else {
            return Err(
                self.invalid(format!("the varint is cut off, or does not fit in {bits} bits"))
            );
        };
        self.at += len;
        Ok(value)
    }

    /// Returns the value in two's complement.
    pub(super) fn int(&mut self, int: Int) -> Outcome<u128> {
        let unused = 128 - int.bits();
        Ok(match (int.encoding, int.is_signed) {
            (IntEncoding::Varint, true) => leb128::unzigzag(self.varint(int.bits())?) as u128,
            (IntEncoding::Varint, false) => self.varint(int.bits())?.into(),
            (IntEncoding::Fixed(endian), true) => {
                ((self.fixed(int.width, endian)? << unused) as i128 >> unused) as u128
            }
            (IntEncoding::Fixed(endian), false) => self.fixed(int.width, endian)?,
        })
    }

    fn read_number(&mut self, ty: &Type) -> Outcome<Number> {
        Ok(match *ty {
            Type::Int(int) | Type::NonZero(int) => Number::of_int(int, self.int(int)?),
            Type::F32(endian) => {
                Number::Float(f32::from_bits(self.fixed(4, endian)? as u32).into())
            }
            Type::F64(endian) => Number::Float(f64::from_bits(self.fixed(8, endian)? as u64)),
            Type::Quantized(range) => match self.fixed(range.width(), Endian::Little)? as u32 {
                offset if offset <= range.span() => {
                    Number::of_step(range, range.lo + offset as i32)
                }
                offset => {
                    return Err(self.invalid(format!("quantized value {offset} is out of range")));
                }
            },
            _ => unreachable!("the plan converts only numbers"),
        })
    }

    pub(super) fn number(&mut self, from: &Type, to: &Type) -> Outcome {
        let (start, number) = (self.at, self.consume(|this| this.read_number(from))?);
        number.write(to, self.out).ok_or_else(|| {
            self.at = start;
            self.invalid(format!("{number} does not fit `{}`", to.spell_with(&|_| "")))
        })
    }
}
