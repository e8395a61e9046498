//! Finds where a value ends in an ordinary encoding. Each function returns `None` for bytes that do not
//! have the shape, or that nest more than `depth` shapes deep.

use super::number::Form;
use super::table::{Kind, ShapeId, SyncShape, Table};

impl Table {
    /// `bytes` ends where the body or the `sized` data does.
    #[inline(always)]
    pub(super) fn end(&self, id: ShapeId, bytes: &[u8], at: usize, depth: usize) -> Option<usize> {
        let shape = &self[id];
        let end = match (shape.size, shape.kind) {
            (Some(size), _) => at.checked_add(size)?,
            (None, Kind::Text) => counted_end(shape, bytes, at)?,
            (None, _) => self.varying_end(shape, bytes, at, depth.checked_sub(1)?)?,
        };
        (end <= bytes.len()).then_some(end)
    }

    fn varying_end(
        &self,
        shape: &SyncShape,
        bytes: &[u8],
        at: usize,
        depth: usize,
    ) -> Option<usize> {
        match shape.kind {
            Kind::Flag | Kind::Number | Kind::Rotation => shape.number.end(bytes, at),
            Kind::Text => counted_end(shape, bytes, at),
            Kind::Group if shape.is_sized() => counted_end(shape, bytes, at),
            Kind::Group | Kind::Opaque => self.parts_end(shape, bytes, at, depth),
            Kind::Choice => {
                let (tag, at) = shape.number.read(bytes, at)?;
                self.end(shape.parts[shape.variant(tag)?], bytes, at, depth)
            }
            Kind::List if shape.number.form == Form::Rest => Some(bytes.len()),
            Kind::List => {
                let (count, at) = count(shape, bytes, at)?;
                if shape.varying.is_empty() {
                    return count.checked_mul(shape.fixed_at_end)?.checked_add(at);
                }
                (0..count).try_fold(at, |at, _| self.parts_end(shape, bytes, at, depth))
            }
        }
    }

    /// The end of a group's parts, or of one item of a list.
    #[inline(always)]
    pub(super) fn parts_end(
        &self,
        shape: &SyncShape,
        bytes: &[u8],
        mut at: usize,
        depth: usize,
    ) -> Option<usize> {
        for &(fixed_before, part) in &shape.varying {
            at = self.end(part, bytes, at.checked_add(fixed_before)?, depth)?;
        }
        at.checked_add(shape.fixed_at_end).filter(|end| *end <= bytes.len())
    }

    /// How many items a list has, and where the first begins.
    pub(super) fn item_count(
        &self,
        list: &SyncShape,
        bytes: &[u8],
        at: usize,
        depth: usize,
    ) -> Option<(usize, usize)> {
        if list.number.form != Form::Rest {
            return count(list, bytes, at);
        }
        let start = list.number.end(bytes, at)?;
        let (mut count, mut at) = (0, start);
        while at < bytes.len() {
            (count, at) = (count + 1, self.parts_end(list, bytes, at, depth)?);
        }
        Some((count, start))
    }
}

/// The count that a shape begins with, and where it ends. A count of the rest is in bytes.
#[inline(always)]
pub(super) fn count(shape: &SyncShape, bytes: &[u8], at: usize) -> Option<(usize, usize)> {
    let (held, end) = shape.number.read(bytes, at)?;
    let count = match shape.number.form {
        Form::Rest => bytes.len() - end,
        Form::Fixed => shape.number.zero as usize,
        _ => held.saturating_sub(shape.number.zero) as usize,
    };
    Some((count, end))
}

#[inline(always)]
fn counted_end(shape: &SyncShape, bytes: &[u8], at: usize) -> Option<usize> {
    count(shape, bytes, at).and_then(|(len, start)| start.checked_add(len))
}
