//! Applies changes: from bits and the baseline's ordinary encoding to the new state's.

mod collections;
mod in_place;

use alloc::vec::Vec;
use core::mem;

use super::unpack::Unpacker;
use crate::wire::DecodeError;
use crate::wire::count::Count;
use crate::wire::shape::{EditKind, EditLog, Group, Kind, Number, Shape, count_at};

/// Walks through the baseline once. Values of fixed size are changed where they are. Only a change that moves
/// bytes copies the baseline to `unpacker.out`, up to that point. So the new state is always
/// `unpacker.out` followed by `old[copied..]`.
pub(super) struct Patcher<'a> {
    unpacker: Unpacker<'a>,
    log: &'a mut EditLog,
    old: &'a mut [u8],
    /// Where in `old` the next value starts.
    at: usize,
    copied: usize,
    /// The end of `old`, or of the `sized` data being walked.
    end: usize,
}

/// A count that has already been read, and that may have to be corrected.
struct OpenCount {
    count: Count,
    value: usize,
    /// Where it is in the new state.
    start: usize,
    width: usize,
    /// The first edit that lies after it.
    first_edit: usize,
}

impl<'a> Patcher<'a> {
    pub(super) fn new(unpacker: Unpacker<'a>, old: &'a mut [u8], log: &'a mut EditLog) -> Self {
        Self { unpacker, log, at: 0, copied: 0, end: old.len(), old }
    }

    /// Reads the rest of a delta. Returns the new state's bytes, or `None` if they are in `old`.
    pub(super) fn run(mut self, root: &Shape) -> Result<Option<Vec<u8>>, DecodeError> {
        if self.unpacker.bits.bit() {
            self.logged_change(root, 0)?;
        }
        self.unpacker.bits.expect_end()?;
        if self.copied == 0 && self.unpacker.out.is_empty() {
            return Ok(None);
        }
        self.copy_passed()?;
        Ok(Some(self.unpacker.out))
    }

    /// Where the next value starts in the new state.
    #[inline]
    fn position(&self) -> usize {
        self.unpacker.out.len() + self.at - self.copied
    }

    #[inline]
    fn rest(&self) -> &[u8] {
        self.old.get(self.at..self.end).unwrap_or_default()
    }

    #[inline(always)]
    fn skip(&mut self, shape: &Shape) -> Result<(), DecodeError> {
        self.at += self.unpacker.shapes.len_of(shape, self.rest()).ok_or_else(unreadable)?;
        Ok(())
    }

    fn copy_passed(&mut self) -> Result<(), DecodeError> {
        if self.unpacker.out.capacity() == 0 {
            // Most new states are about as large as their baseline.
            let likely_len = self.old.len() + self.old.len() / 8;
            self.unpacker.make_room(likely_len.min(self.unpacker.budget.max_memory()))?;
        }
        let start = mem::replace(&mut self.copied, self.at);
        self.unpacker.append(self.old.get(start..self.at).ok_or_else(unreadable)?)
    }

    /// Leaves the next value out of the new state.
    fn remove(&mut self, shape: &Shape) -> Result<(), DecodeError> {
        self.copy_passed()?;
        self.skip(shape)?;
        self.copied = self.at;
        Ok(())
    }

    /// Advances past the byte that says whether an `Option` is `Some`, and sets it.
    fn set_presence(&mut self, is_some: bool) -> Result<(), DecodeError> {
        *self.old.get_mut(self.at).ok_or_else(unreadable)? = is_some.into();
        self.at += 1;
        Ok(())
    }

    /// Nothing is logged inside a value of fixed size, since it is quicker to decode it again.
    #[inline(always)]
    fn logged_change(&mut self, shape: &Shape, index: usize) -> Result<(), DecodeError> {
        let edit = self.log.open(EditKind::Changed, index, self.position());
        self.change(shape)?;
        self.log.close(edit, self.position());
        Ok(())
    }

    #[inline(always)]
    fn change(&mut self, shape: &Shape) -> Result<(), DecodeError> {
        let Some(len) = shape.fixed_len else { return self.varying_change(shape) };
        let bytes = self.old.get_mut(self.at..self.at + len).ok_or_else(unreadable)?;
        self.at += len;
        in_place::change(self.unpacker.shapes, shape, &mut self.unpacker.bits, bytes)
    }

    fn varying_change(&mut self, shape: &Shape) -> Result<(), DecodeError> {
        match &shape.kind {
            Kind::Flag | Kind::Narrow { .. } | Kind::Rotation => {
                unreachable!("their size is fixed")
            }
            &Kind::Number(number) => self.varint_change(shape, number),
            Kind::Text(_) | Kind::Opaque(_) => {
                self.remove(shape).and_then(|()| self.unpacker.full(shape))
            }
            &Kind::Group(id) => self.group_change(self.unpacker.shapes.group(id)),
            Kind::Option(value) => self.option_change(value),
            Kind::Pointer(target) => self.nested(|this| this.change(target)),
            Kind::List(list) => self.list_change(list),
            Kind::Map(map) => self.nested(|this| this.map_change(map)),
        }
    }

    fn nested(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        self.unpacker.enter()?;
        read(self)?;
        self.unpacker.budget.leave();
        Ok(())
    }

    fn varint_change(&mut self, shape: &Shape, number: Number) -> Result<(), DecodeError> {
        let (old, _) = number.parse(self.rest()).ok_or_else(unreadable)?;
        let new = self.unpacker.bits.add_difference(old, number.width)?;
        self.remove(shape)?;
        self.unpacker.append(&number.to_bytes(new))
    }

    fn option_change(&mut self, value: &Shape) -> Result<(), DecodeError> {
        if self.rest().first() == Some(&0) {
            self.set_presence(true)?;
            self.copy_passed()?;
            self.unpacker.full(value)
        } else if self.unpacker.bits.bit() {
            self.at += 1;
            self.logged_change(value, 0)
        } else {
            self.set_presence(false)?;
            self.remove(value)
        }
    }

    fn group_change(&mut self, group: &Group) -> Result<(), DecodeError> {
        let Some(count) = group.sized else { return self.parts_change(group) };
        let size = self.open_count(count)?;
        let outer_end = mem::replace(&mut self.end, self.at + size.value);
        self.parts_change(group)?;
        self.end = outer_end;
        self.close_count(&size, self.position() - size.start - size.width)
    }

    fn parts_change(&mut self, group: &Group) -> Result<(), DecodeError> {
        let mut mask = self.unpacker.bits.split_off(group.parts.len());
        for run in &group.runs {
            let start = self.at;
            let changed = mask.changed_parts(&run.parts);
            if changed.is_empty() && run.fixed_len.is_none() {
                self.skip(&group.parts[run.parts.start].shape)?;
            }
            for index in changed {
                let part = &group.parts[index];
                self.at = start + part.offset;
                self.logged_change(&part.shape, index)
                    .map_err(|error| group.in_part(error, index))?;
            }
            self.at = run.fixed_len.map_or(self.at, |len| start + len);
        }
        Ok(())
    }

    fn open_count(&mut self, count: Count) -> Result<OpenCount, DecodeError> {
        let (value, width) = count_at(count, self.rest()).ok_or_else(unreadable)?;
        let open =
            OpenCount { count, value, start: self.position(), width, first_edit: self.log.len() };
        self.at += width;
        Ok(open)
    }

    fn close_count(&mut self, open: &OpenCount, value: usize) -> Result<(), DecodeError> {
        if value != open.value {
            self.copy_passed()?;
            let width = self.unpacker.replace_count(
                open.count,
                open.start..open.start + open.width,
                value,
            )?;
            if width != open.width {
                self.log.shift(open.first_edit, width as isize - open.width as isize);
            }
        }
        Ok(())
    }
}

/// The baseline was decoded once, so only a hand-written `Decode` can cause this.
#[cold]
fn unreadable() -> DecodeError {
    DecodeError::invalid(0, "a hand-written `Decode` read the baseline in two different ways")
}
