//! What is known of a derived type at compile time: its fields' sizes, and its tags.

use super::prefix::Prefix;
use super::{DecodeError, DecodeErrorKind};

/// One row of a type's constant table of fields.
#[derive(Clone, Copy, Debug)]
pub struct FieldInfo {
    pub(super) name: &'static str,
    pub(super) prefix: Prefix,
    fixed_len: Option<usize>,
    /// The size of the run of fixed-size fields that starts here, or 0.
    pub(super) run: usize,
    /// Where it starts, if all fields before it are of fixed size.
    pub(super) offset: usize,
    inner: &'static [FieldInfo],
}

impl FieldInfo {
    pub const fn new(name: &'static str, (fixed_len, inner): Extent) -> Self {
        Self { name, prefix: Prefix::USUAL, fixed_len, run: 0, offset: 0, inner }
    }

    pub const fn prefixed(name: &'static str, prefix: Prefix) -> Self {
        Self { prefix, ..Self::new(name, VARIABLE) }
    }
}

pub type Fields = &'static [FieldInfo];
pub type Extent = (Option<usize>, Fields);

pub const VARIABLE: Extent = (None, &[]);

/// Finds the runs of fixed-size fields, each of which shares one bounds check, and stores a run's
/// size in its first field.
pub const fn with_runs<const N: usize>(mut fields: [FieldInfo; N]) -> [FieldInfo; N] {
    let (mut first, mut index) = (0, 0);
    while index < N {
        match fields[index].fixed_len {
            Some(len) => {
                fields[index].offset = fields[first].run;
                fields[first].run += len;
            }
            None => first = index + 1,
        }
        index += 1;
    }
    fields
}

/// The size of the run that the fields start with.
#[inline]
pub fn run_len(fields: Fields) -> usize {
    fields.first().map_or(0, |field| field.run)
}

/// The size of all the fields, if each one's is fixed.
pub const fn fixed_len(mut fields: &[FieldInfo]) -> Option<usize> {
    let mut total = 0;
    while let [field, rest @ ..] = fields {
        let Some(len) = field.fixed_len else { return None };
        total += len;
        fields = rest;
    }
    Some(total)
}

/// The error for bytes that end inside a run, which names the field that was cut short.
#[cold]
#[inline(never)]
pub(crate) fn short_run(run: &[FieldInfo], mut offset: usize, mut left: usize) -> DecodeError {
    for field in run {
        let len = field.fixed_len.unwrap_or(0);
        if len > left {
            let error = match field.inner {
                [] => DecodeError::truncated(offset, len, left),
                inner => short_run(inner, offset, left),
            };
            return error.in_field(field.name);
        }
        offset += len;
        left -= len;
    }
    DecodeError::truncated(offset, left + 1, left)
}

/// The error for a tag, `width` bytes wide, that ended at `end`.
#[cold]
#[inline(never)]
pub fn unknown_tag(end: usize, width: usize, tag: i128, name: &str) -> DecodeError {
    let reason = format_args!("`{name}` has no variant with tag {tag}");
    DecodeError::at(end - width, DecodeErrorKind::UnknownTag, reason)
}

/// Fails the build, at the caller, where a discriminant does not fit its tag.
#[track_caller]
pub const fn check_tag(tag: i128, min: i128, max: i128, message: &str) {
    assert!(min <= tag && tag <= max, "{}", message);
}
