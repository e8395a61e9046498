//! `smallest_three`: a unit quaternion in 32 bits. The largest component is dropped, and computed
//! again from the other three.

use core::marker::PhantomData;

use super::Compact;
#[cfg(feature = "schema")]
use crate::wire::describe::Type;
use crate::wire::style::{Contents, Encoding, Scale, Style};
use crate::wire::{Decode, DecodeError, Encode, EncodeError, Reader, Writer};

/// The style `S`, with `smallest_three`.
#[derive(Debug)]
pub struct With<S>(PhantomData<S>);

impl<S: Style> Style for With<S> {
    const ENCODING: Encoding = Encoding { smallest_three: true, ..S::ENCODING };
}

/// Fails the build, at the caller, if the key cannot apply to a field.
#[track_caller]
pub const fn check(field: Contents) {
    assert!(
        field.rotations > 0,
        "`smallest_three` needs a `Quat` or an `[f32; 4]`; a derived or hand-written type keeps its own bytes"
    );
}

/// Whether the style sends `[T; N]` as a quaternion.
pub(crate) const fn applies_to_array<T: Encode, S: Style, const N: usize>() -> bool {
    S::ENCODING.smallest_three && T::STYLED_CONTENTS.is_f32 && N == 4
}

/// The scale of the three components that are sent. None is above 1/√2, which is 511 of 722 steps.
const PART: Scale = Scale::new(-511, 511, 722);
const PART_BITS: u32 = 10;
const PART_MASK: u32 = (1 << PART_BITS) - 1;

/// How far from 1 the squared length may be, for a quaternion to count as a unit.
const UNIT_TOLERANCE: f64 = 0.01;

/// The index of the largest component in the top 2 bits, and then the other three in order.
#[inline]
pub(crate) fn pack(rotation: [f32; 4]) -> u32 {
    let [x, y, z, w] = rotation.map(f64::from);
    let square = x * x + y * y + z * z + w * w;
    if (square - 1.0).abs() <= UNIT_TOLERANCE {
        pack_unit([x, y, z, w])
    } else {
        pack_normalized(rotation, square)
    }
}

/// Whether `pack` takes the quaternion as it is.
#[cfg(feature = "schema")]
pub(crate) fn is_unit(rotation: [f32; 4]) -> bool {
    let square: f64 = rotation.map(|component| f64::from(component).powi(2)).iter().sum();
    (square - 1.0).abs() <= UNIT_TOLERANCE
}

/// A quaternion that has no direction, such as all zeros, is sent as no rotation.
#[cold]
#[inline(never)]
fn pack_normalized(rotation: [f32; 4], square: f64) -> u32 {
    if square == 0.0 || !square.is_finite() {
        return pack_unit([0.0, 0.0, 0.0, 1.0]);
    }
    let length = square_root(square);
    pack_unit(rotation.map(|component| f64::from(component) / length))
}

#[inline(always)]
fn pack_unit(rotation: [f64; 4]) -> u32 {
    // Nothing here branches or indexes by `largest`, which varies at random from entity to entity.
    let (mut largest, mut magnitude, mut negatives) = (0, rotation[0].abs(), 0);
    for (index, component) in (0u32..).zip(rotation) {
        let is_larger = component.abs() > magnitude;
        largest = largest.max(index * u32::from(is_larger));
        magnitude = if is_larger { component.abs() } else { magnitude };
        negatives |= u32::from(component < 0.0) << index;
    }
    // A quaternion and its negation are the same rotation, so the dropped part can be positive.
    let sign_bit = u64::from(negatives >> largest) << 63;
    let parts = rotation.map(|it| PART.step_of(f64::from_bits(it.to_bits() ^ sign_bit)) - PART.lo);
    let all_four = parts.iter().fold(0u64, |packed, part| packed << PART_BITS | *part as u64);
    let after_largest = (1 << (PART_BITS * (3 - largest))) - 1;
    let three = (all_four >> PART_BITS & !after_largest) | (all_four & after_largest);
    largest << (3 * PART_BITS) | three as u32
}

/// The quaternion, unless a part is out of range.
#[inline]
pub(crate) fn unpack(packed: u32) -> Option<[f32; 4]> {
    let parts = [2, 1, 0].map(|place| (packed >> (place * PART_BITS) & PART_MASK) as i32 + PART.lo);
    if parts.iter().any(|part| *part > PART.hi) {
        return None;
    }
    let squares: u32 = parts.iter().map(|part| (part * part) as u32).sum();
    let dropped = square_root(PART.steps.pow(2).saturating_sub(squares).into());
    let dropped = (dropped / f64::from(PART.steps)) as f32;
    let [a, b, c] = parts.map(|part| PART.restore(part));
    Some(match packed >> (3 * PART_BITS) {
        0 => [dropped, a, b, c],
        1 => [a, dropped, b, c],
        2 => [a, b, dropped, c],
        _ => [a, b, c, dropped],
    })
}

#[cfg(feature = "std")]
#[inline]
fn square_root(square: f64) -> f64 {
    square.sqrt()
}

#[cfg(not(feature = "std"))]
use self::integer_square_root as square_root;

/// `f64::sqrt`, which `core` lacks, for a sum of the squares of finite `f32`s.
#[cfg(any(test, not(feature = "std")))]
fn integer_square_root(square: f64) -> f64 {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const BIAS: i32 = f64::MAX_EXP - 1;
    if square == 0.0 {
        return 0.0;
    }
    let mantissa = square.to_bits() & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
    let exponent = (square.to_bits() >> FRACTION_BITS) as i32 - BIAS - FRACTION_BITS as i32;
    // At least 55 bits of root, with the lowest set if it is inexact, round as the true root does.
    // The shift leaves an even exponent, which can be halved.
    let shift = 58 + (exponent & 1);
    let scaled = u128::from(mantissa) << shift;
    let root = scaled.isqrt();
    let power_of_two = f64::from_bits((((exponent - shift) / 2 + BIAS) as u64) << FRACTION_BITS);
    (root | u128::from(root * root != scaled)) as f64 * power_of_two
}

pub(crate) struct Codec;

impl Compact<[f32; 4]> for Codec {
    #[inline]
    fn len<S: Style>(_: [f32; 4]) -> usize {
        size_of::<u32>()
    }

    #[inline]
    fn write<S: Style>(value: [f32; 4], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        pack(value).encode(writer)
    }

    #[inline]
    fn read<S: Style>(reader: &mut Reader<'_>) -> Result<[f32; 4], DecodeError> {
        let start = reader.position();
        unpack(u32::decode(reader)?).ok_or_else(|| out_of_range(start))
    }

    #[cfg(feature = "schema")]
    fn describe<S: Style>(usual: Type) -> Type {
        Type::SmallestThree(usual.into())
    }
}

#[cold]
#[inline(never)]
fn out_of_range(start: usize) -> DecodeError {
    DecodeError::invalid(start, "a part of the quaternion is 1023, over the largest, 1022")
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;

    #[test]
    fn the_square_root_without_std_has_the_same_bits() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut any_square = || f64::from(f32::from_bits(rng.u32(..f32::MAX.to_bits()))).powi(2);
        let sums = (0..100_000).map(|_| any_square() + any_square());
        for square in (0..=PART.steps.pow(2)).map(f64::from).chain(sums) {
            assert_eq!(integer_square_root(square), square_root(square), "{square}");
        }
    }
}
