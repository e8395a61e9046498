//! Shapes that have a fixed list of parts, arranged so that they are quick to skip and to compare.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Kind, Shape};
use crate::wire::DecodeError;
use crate::wire::count::Count;
use crate::wire::sized::SizeCount;

/// The most parts in a run, whose bits of a group's mask are read and written at once.
const MAX_RUN: usize = 32;

/// A `NetDelta` struct, a tuple or a short array.
#[derive(Default)]
pub(crate) struct Group {
    pub(crate) parts: Vec<Part>,
    pub(crate) runs: Vec<Run>,
    /// For finding its end: each part of varying size, with the bytes since the one before it.
    pub(super) varying: Vec<(usize, Shape)>,
    pub(super) fixed_at_end: usize,
    pub(crate) vector: Option<Vector>,
    /// The count of a `sized` struct.
    pub(crate) sized: Option<Count>,
    pub(crate) fixed_len: Option<usize>,
}

/// A group whose `count` parts are all the same [`Kind::Narrow`], such as a quantized position.
#[derive(Clone, Copy)]
pub(crate) struct Vector {
    pub(crate) count: usize,
    pub(crate) len: usize,
    pub(crate) width: u32,
}

pub(crate) struct Part {
    /// The field's name, for errors. An array's item has none.
    name: Option<&'static str>,
    pub(crate) shape: Shape,
    /// Where it starts in its run.
    pub(crate) offset: usize,
    /// In a short run, a bit for each byte that it takes.
    pub(crate) byte_mask: u64,
}

/// Adjacent parts of fixed size that are short enough to be compared at once, or else one part.
pub(crate) struct Run {
    pub(crate) parts: Range<usize>,
    pub(crate) fixed_len: Option<usize>,
}

impl Run {
    /// The most bytes in a short run, so that a `u64` has a bit for each.
    pub(crate) const MAX_SHORT_LEN: usize = 63;
}

impl Group {
    pub(super) fn new(named: Vec<(Option<&'static str>, Shape)>, sized: Option<SizeCount>) -> Self {
        let (mut parts, mut runs) = (Vec::new(), Vec::<Run>::new());
        let (mut varying, mut fixed_at_end) = (Vec::new(), 0);
        for (index, (name, shape)) in named.into_iter().enumerate() {
            match shape.fixed_len {
                Some(len) => fixed_at_end += len,
                None => varying.push((core::mem::take(&mut fixed_at_end), shape.clone())),
            }
            let mut offset = 0;
            match (runs.last_mut(), shape.fixed_len) {
                (Some(Run { parts, fixed_len: Some(run_len) }), Some(len))
                    if parts.len() < MAX_RUN && *run_len + len <= Run::MAX_SHORT_LEN =>
                {
                    offset = *run_len;
                    *run_len += len;
                    parts.end += 1;
                }
                (_, fixed_len) => runs.push(Run { parts: index..index + 1, fixed_len }),
            }
            let short_len = shape.fixed_len.filter(|len| *len <= Run::MAX_SHORT_LEN).unwrap_or(0);
            parts.push(Part { name, shape, offset, byte_mask: ((1 << short_len) - 1) << offset });
        }
        let sized = sized.map(SizeCount::count);
        let fixed_len = (varying.is_empty() && sized.is_none()).then_some(fixed_at_end);
        Self { vector: Vector::of(&parts), parts, runs, varying, fixed_at_end, sized, fixed_len }
    }

    #[cold]
    pub(crate) fn in_part(&self, error: DecodeError, index: usize) -> DecodeError {
        match self.parts[index].name {
            Some(name) => error.in_field(name),
            None => error.in_item(index),
        }
    }
}

impl Vector {
    fn of(parts: &[Part]) -> Option<Self> {
        let Kind::Narrow { len, width } = parts.first()?.shape.kind else { return None };
        let is_alike = |part: &Part| matches!(part.shape.kind, Kind::Narrow { width: own, .. } if own == width);
        parts.iter().all(is_alike).then_some(Self { count: parts.len(), len, width })
    }
}
