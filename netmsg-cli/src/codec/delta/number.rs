//! Converts between a number's ordinary encoding and the integer that a delta sends for it.

use super::full::Builder;
use crate::codec::Value;
use crate::codec::compact::quantize;
use crate::codec::decode::Decoded;
use crate::model::{DeltaNumber, Endian, Type};

impl<'p> Builder<'p, '_> {
    /// Reads the baseline's next value, which has the type `ty` and the shape `number`.
    pub(super) fn old_number(&mut self, ty: &'p Type, number: DeltaNumber) -> Decoded<'p, u128> {
        let bits = match (self.old.node(ty)?.value, number) {
            (Value::Signed(value), _) => value as u128,
            (Value::Unsigned(value), _) => value,
            (Value::Char(value), _) => value.into(),
            (Value::F32(value), DeltaNumber::Quantized(range)) => quantize(range, value).into(),
            (Value::F32(value), _) => value.to_bits().into(),
            (Value::F64(value), _) => value.to_bits().into(),
            (value, _) => unreachable!("{value:?} is not a number"),
        };
        Ok(bits & u128::MAX >> (128 - number.bits()))
    }

    /// Writes a number, whether or not it is a valid value of its type.
    pub(super) fn write_number(&mut self, ty: &Type, number: DeltaNumber, bits: u128) {
        let is_big = matches!(
            ty.unboxed(),
            Type::Char(Endian::Big) | Type::F32(Endian::Big) | Type::F64(Endian::Big)
        );
        let endian = if is_big { Endian::Big } else { Endian::Little };
        match number {
            DeltaNumber::Int(int) | DeltaNumber::NonZero(int) => {
                let unused = if int.is_signed { 128 - int.bits() } else { 0 };
                self.new.int(int, (bits << unused) as i128 >> unused);
            }
            DeltaNumber::Char | DeltaNumber::F32 | DeltaNumber::F64 | DeltaNumber::Quantized(_) => {
                self.new.fixed(bits, number.bits().div_ceil(8), endian);
            }
        }
    }
}
