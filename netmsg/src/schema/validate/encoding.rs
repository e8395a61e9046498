//! Checks that each encoding is applied to a type that it can encode.

use alloc::format;

use super::{Check, ensure};
use crate::wire::describe::{Len, Type};

/// A quantized float's `lo` and `hi` are below this in magnitude, so that an `f32` holds each step.
const QUANTIZED_BOUND: u32 = 1 << 23;

/// The most steps that a quantized float may have for each unit.
const MAX_STEPS: u32 = 1 << 24;

/// Checks `ty` itself. The caller checks the types inside it.
pub(super) fn check_encoding(ty: &Type) -> Check {
    match ty {
        Type::BigEndian(inner) => ensure(has_byte_order(inner), || {
            "`big_endian` is for numbers of 16 bits or more, `char` and `quat`".into()
        }),
        Type::Varint(int) => {
            ensure(int.width() > 1, || "`varint` is for integers of 16 to 64 bits".into())
        }
        Type::Quantized { lo, hi, steps } => check_quantized(*lo, *hi, *steps),
        Type::Vector { item, count } => {
            ensure((2..=4).contains(count) && is_component(item), || {
                "a vector has 2 to 4 components, which are `f32`s or integers of up to 64 bits"
                    .into()
            })
        }
        Type::SmallestThree(inner) => ensure(is_quaternion(inner), || {
            "`smallest_three` is for `quat`, or an array of four `f32`s".into()
        }),
        Type::NonZero(inner) => {
            ensure(integer_width(inner).is_some(), || "`non_zero` is for integers".into())
        }
        Type::List { len, .. } | Type::Map { len, .. } => {
            ensure(!len.is_plus_one(), || "the count `u16_plus_one` is for strings".into())
        }
        _ => Ok(()),
    }
}

pub(super) fn check_sized_len(len: Len) -> Check {
    ensure(len != Len::Rest && len != Len::Varint && !len.is_plus_one(), || {
        format!("the count of `sized` data is a fixed-width integer, and not `{}`", len.name())
    })
}

/// Whether `ty` is a `u32`, in any encoding.
pub(super) fn is_u32(ty: &Type) -> bool {
    match ty {
        Type::BigEndian(inner) => **inner == Type::U32,
        Type::Varint(int) => int.as_type() == Type::U32,
        _ => *ty == Type::U32,
    }
}

fn check_quantized(lo: i32, hi: i32, steps: u32) -> Check {
    let is_in_bounds = lo.unsigned_abs().max(hi.unsigned_abs()) < QUANTIZED_BOUND;
    ensure(lo < hi && is_in_bounds, || {
        format!(
            "`quantized` needs `lo` below `hi`, both below 2^23 in magnitude, not {lo} and {hi}"
        )
    })?;
    ensure((1..=MAX_STEPS).contains(&steps), || {
        format!("`quantized` needs 1 to 2^24 steps, not {steps}")
    })
}

/// The width in bytes of an integer in any encoding.
fn integer_width(ty: &Type) -> Option<usize> {
    match ty {
        Type::U8 | Type::I8 => Some(1),
        Type::U16 | Type::I16 => Some(2),
        Type::U32 | Type::I32 => Some(4),
        Type::U64 | Type::I64 => Some(8),
        Type::U128 | Type::I128 => Some(16),
        Type::Varint(int) => Some(int.width()),
        Type::BigEndian(inner) => integer_width(inner),
        _ => None,
    }
}

fn has_byte_order(ty: &Type) -> bool {
    match ty {
        Type::F32 | Type::F64 | Type::Char | Type::Quat => true,
        Type::Varint(_) | Type::BigEndian(_) => false,
        _ => integer_width(ty).is_some_and(|width| width > 1),
    }
}

fn is_component(ty: &Type) -> bool {
    match ty {
        Type::F32 | Type::Quantized { .. } => true,
        Type::BigEndian(inner) => is_component(inner),
        _ => integer_width(ty).is_some_and(|width| width <= 8),
    }
}

fn is_quaternion(ty: &Type) -> bool {
    match ty {
        Type::Array { item, count: 4 } => **item == Type::F32,
        _ => *ty == Type::Quat,
    }
}
