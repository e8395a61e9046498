//! `quantize`: floats in fixed point. The arithmetic is part of the wire format, because every
//! language must produce the same bits.

use core::marker::PhantomData;

use super::{Compact, Contents, Encoding, Style};
#[cfg(feature = "schema")]
use crate::wire::describe::Type;
use crate::wire::{DecodeError, EncodeError, Reader, Writer};

/// The style `S`, with the scale of field number `FIELD` of `Owner`.
#[derive(Debug)]
pub struct With<S, Owner: ?Sized, const FIELD: usize>(PhantomData<S>, PhantomData<Owner>);

impl<S: Style, Owner: Scaled<FIELD> + ?Sized, const FIELD: usize> Style for With<S, Owner, FIELD> {
    // `check` reports a bad scale, once. Until then any scale will do.
    const ENCODING: Encoding = Encoding {
        quantize: Some(if let Ok(scale) = Owner::SCALE { scale } else { Scale::new(0, 1, 1) }),
        ..S::ENCODING
    };
}

/// Implemented by a derived type for each quantized field, so that the arguments may name `Self`
/// and generic constants.
pub trait Scaled<const FIELD: usize> {
    const SCALE: Result<Scale, &'static str>;
}

/// Fails the build, at the caller, if the key cannot apply to a field or its arguments are bad.
#[track_caller]
pub const fn check(field: Contents, scale: Result<Scale, &'static str>) {
    assert!(
        field.floats > 0,
        "`quantize` needs an `f32`, or an array, vector or collection of them; a derived or hand-written type keeps its own bytes"
    );
    if let Err(reason) = scale {
        panic!("{}", reason);
    }
}

/// A fixed-point range: the whole numbers `lo..=hi`, of which `steps` make one unit.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub(crate) lo: i32,
    pub(crate) hi: i32,
    pub(crate) steps: u32,
}

impl Scale {
    /// `lo` and `hi` are below this in magnitude, so that an `f32` tells all steps apart.
    const LIMIT: i32 = 1 << 23;
    const MAX_STEPS: u32 = 1 << 24;

    pub(crate) const fn new(lo: i32, hi: i32, steps: u32) -> Self {
        Self { lo, hi, steps }
    }

    /// The scale for the arguments of the attribute, or what is wrong with them.
    pub const fn from_range(min: f64, max: f64, steps: f64) -> Result<Self, &'static str> {
        if steps as u32 as f64 != steps || steps < 1.0 || steps > Self::MAX_STEPS as f64 {
            return Err(
                "`steps` counts the steps in each unit, so 100 means 0.01: it must be a whole number from 1 to 2^24",
            );
        }
        let (lo, hi) = (nearest_step(min, steps), nearest_step(max, steps));
        if min.is_nan() || max.is_nan() || lo >= hi {
            return Err("`min` must be at least one step below `max`");
        }
        if lo <= -Self::LIMIT || hi >= Self::LIMIT {
            return Err("`min * steps` and `max * steps` must be below 2^23 in magnitude");
        }
        Ok(Self::new(lo, hi, steps as u32))
    }

    /// How many bytes a value takes on the wire.
    #[inline]
    pub(crate) const fn width(self) -> usize {
        self.span().ilog2() as usize / 8 + 1
    }

    /// The largest number on the wire.
    #[inline]
    pub(crate) const fn span(self) -> u32 {
        (self.hi - self.lo) as u32
    }

    /// The nearest step in `lo..=hi`. NaN counts as zero.
    #[inline]
    pub(crate) fn quantize(self, value: f32) -> i32 {
        self.step_of(if value.is_nan() { 0.0 } else { value }.into())
    }

    /// The nearest step in `lo..=hi`, for a value that is not NaN.
    #[inline]
    pub(crate) fn step_of(self, value: f64) -> i32 {
        // Adding this rounds a small `f64` to a whole number, and leaves that in its low bits. It is
        // several times quicker than `nearest_step`, whose cast must saturate.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let scaled = value * f64::from(self.steps) + 0.5;
        let scaled = scaled.clamp(self.lo.into(), self.hi.into());
        let rounded = scaled + ROUNDER;
        rounded.to_bits() as i32 - i32::from(rounded - ROUNDER > scaled)
    }

    #[inline]
    pub(crate) fn restore(self, step: i32) -> f32 {
        (f64::from(step) / f64::from(self.steps)) as f32
    }

    /// The scale of a style that has one.
    const fn of<S: Style>() -> Self {
        S::ENCODING.quantize.expect("the style has `quantize`")
    }
}

/// `floor(value * steps + 0.5)`, saturating, and 0 for NaN. `core` has no `floor`.
#[inline]
const fn nearest_step(value: f64, steps: f64) -> i32 {
    let scaled = value * steps + 0.5;
    let truncated = scaled as i32;
    truncated.saturating_sub((truncated as f64 > scaled) as i32)
}

pub(crate) struct Codec;

impl Compact<f32> for Codec {
    #[inline]
    fn len<S: Style>(_: f32) -> usize {
        Scale::of::<S>().width()
    }

    #[inline]
    fn write<S: Style>(value: f32, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let scale = Scale::of::<S>();
        let offset = scale.quantize(value) - scale.lo;
        writer.write_block(&offset.to_le_bytes()[..scale.width()])
    }

    #[inline]
    fn read<S: Style>(reader: &mut Reader<'_>) -> Result<f32, DecodeError> {
        let (scale, start) = (Scale::of::<S>(), reader.position());
        let bytes = reader.read_bytes(scale.width())?;
        let offset = bytes.iter().rfold(0, |high, byte| high << 8 | u32::from(*byte));
        if offset > scale.span() {
            return Err(out_of_range(start, offset, scale.span()));
        }
        Ok(scale.restore(scale.lo + offset as i32))
    }

    #[cfg(feature = "schema")]
    fn describe<S: Style>(_: Type) -> Type {
        let Scale { lo, hi, steps } = Scale::of::<S>();
        Type::Quantized { lo, hi, steps }
    }
}

#[cold]
#[inline(never)]
fn out_of_range(start: usize, offset: u32, span: u32) -> DecodeError {
    DecodeError::invalid(
        start,
        format_args!("quantized value {offset} is over the largest, {span}"),
    )
}
