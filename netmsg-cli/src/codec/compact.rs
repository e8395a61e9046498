//! The arithmetic of varints, quantized floats and packed quaternions. docs/wire-format.md defines
//! it.

use crate::model::Quantized;

/// How each of a packed quaternion's three smaller components is quantized.
pub(super) const ROTATION_PART: Quantized = Quantized { lo: -511, hi: 511, steps: 722 };

/// Where those three components begin in the `u32`.
const PART_SHIFTS: [u32; 3] = [20, 10, 0];

pub(super) fn zigzag(value: i128) -> u128 {
    ((value << 1) ^ (value >> 127)) as u128
}

pub(super) fn unzigzag(bits: u128) -> i128 {
    (bits >> 1) as i128 ^ -((bits & 1) as i128)
}

/// The float for a number on the wire. `None` if the number is outside the range.
pub(super) fn dequantize(range: Quantized, offset: u32) -> Option<f32> {
    let steps = f64::from(offset) + f64::from(range.lo);
    (offset <= range.span()).then(|| (steps / f64::from(range.steps)) as f32)
}

/// The number on the wire for a float. It undoes [`dequantize`] exactly.
pub(super) fn quantize(range: Quantized, value: f32) -> u32 {
    // The cast saturates, and turns NaN into 0.
    let steps = (f64::from(value) * f64::from(range.steps) + 0.5).floor() as i32;
    steps.clamp(range.lo, range.hi).abs_diff(range.lo)
}

/// A packed quaternion as x, y, z, w. `None` if one of its parts is out of range.
pub(super) fn unpack_rotation(bits: u32) -> Option<[f32; 4]> {
    let (dropped, parts) = ((bits >> 30) as usize, PART_SHIFTS.map(|shift| bits >> shift & 0x3ff));
    let unit = f64::from(ROTATION_PART.steps);
    let squares = parts.map(|part| (f64::from(part) + f64::from(ROTATION_PART.lo)).powi(2));
    let largest = (unit * unit - squares.iter().sum::<f64>()).max(0.0).sqrt() / unit;
    let [a, b, c] = parts.map(|part| dequantize(ROTATION_PART, part));
    let mut xyzw = [a?, b?, c?, largest as f32];
    xyzw[dropped..].rotate_right(1);
    Some(xyzw)
}
