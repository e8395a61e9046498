//! The arithmetic of `quantize`. It is part of the wire format, because every language must produce
//! the same bits.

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
}

/// `floor(value * steps + 0.5)`, saturating, and 0 for NaN. `core` has no `floor`.
#[inline]
const fn nearest_step(value: f64, steps: f64) -> i32 {
    let scaled = value * steps + 0.5;
    let truncated = scaled as i32;
    truncated.saturating_sub((truncated as f64 > scaled) as i32)
}
