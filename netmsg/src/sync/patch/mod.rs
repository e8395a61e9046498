//! Turns bits, and the ordinary encoding of a baseline, into the ordinary encoding of the next state.
//!
//! It checks only what it needs to stay within its limits. The ordinary decoder checks the values.

mod delta;
mod full;
mod lists;
mod records;
mod spent;

use alloc::vec::Vec;
use core::mem;

pub use self::delta::{DeltaHeader, apply_delta};
use self::spent::Ledger;
pub use self::spent::Spent;
use super::motion::{Motion, Moving};
use super::number::{Form, Number, mask};
use super::table::{ShapeId, SyncShape, Table};
use super::walk;
use crate::delta::BitReader;
use crate::{DecodeError, DecodeErrorKind};

type Patched<T = ()> = Result<T, DecodeError>;

/// Whose bits these are. The two differ in how a number is written in full, and in how a value changes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BitFormat {
    Sync,
    Delta,
}

/// Walks through the baseline once, and changes numbers where they are. Only a change that moves bytes
/// copies the baseline to `out`, up to that point. So the new state is always `out` and then `old[copied..]`.
pub(super) struct Patcher<'a> {
    table: &'a Table,
    format: BitFormat,
    bits: BitReader<'a>,
    old: &'a mut [u8],
    /// Where in `old` the next value begins.
    at: usize,
    /// The end of `old`, or of the `sized` data that is being walked.
    end: usize,
    copied: usize,
    out: Vec<u8>,
    max_len: usize,
    /// How many more shapes deep the walk may go.
    depth: usize,
    pub(super) motion: Motion<'a>,
    /// How many values at rest stay before the next one changes. `None` if all the rest do.
    gap: Option<u32>,
    ledger: Option<Ledger<'a>>,
}

/// A count in the new state that is not known until what it counts has been written.
struct OpenCount {
    start: usize,
    end: usize,
    /// The first moving number after it.
    first_moving: usize,
}

impl<'a> Patcher<'a> {
    pub(super) fn new(
        table: &'a Table,
        format: BitFormat,
        bits: BitReader<'a>,
        (max_len, depth): (usize, usize),
    ) -> Self {
        let (old, out, motion) = (&mut [], Vec::new(), Motion::none());
        Self {
            table,
            format,
            bits,
            old,
            at: 0,
            end: 0,
            copied: 0,
            out,
            max_len,
            depth,
            motion,
            gap: None,
            ledger: None,
        }
    }

    pub(super) fn whole(mut self) -> Patched<Vec<u8>> {
        self.full(self.table.root)?;
        self.finish().map(|(state, _)| state)
    }

    /// Returns the new state and its moving numbers. It overwrites `old`.
    pub(super) fn changes(
        mut self,
        old: &'a mut [u8],
        has_changed: bool,
    ) -> Patched<(Vec<u8>, Vec<Moving>)> {
        self.out.reserve_exact((old.len() + old.len() / 8).min(self.max_len));
        (self.end, self.old) = (old.len(), old);
        if has_changed {
            self.change(self.table.root)?;
        }
        self.finish()
    }

    fn finish(mut self) -> Patched<(Vec<u8>, Vec<Moving>)> {
        self.bits.expect_end()?;
        self.at = self.old.len();
        self.copy_passed();
        self.check_len(0)?;
        Ok((self.out, self.motion.new))
    }

    /// Reads the change of a whole state, or of one item of a list.
    fn change(&mut self, id: ShapeId) -> Patched {
        match self.format {
            BitFormat::Sync => self.record(id),
            BitFormat::Delta => self.delta_change(id),
        }
    }

    /// Where the next value begins in the new state.
    #[inline]
    fn position(&self) -> usize {
        self.out.len() + self.at - self.copied
    }

    fn copy_passed(&mut self) {
        self.out.extend_from_slice(&self.old[mem::replace(&mut self.copied, self.at)..self.at]);
    }

    #[inline]
    fn end_of(&self, id: ShapeId, at: usize) -> Patched<usize> {
        self.table.end(id, &self.old[..self.end], at, self.depth).ok_or_else(|| self.misfit())
    }

    /// Passes the baseline up to `end`, which stays as it is.
    #[inline]
    fn keep_until(&mut self, end: usize) {
        self.at = end;
        self.motion.keep_until(end, self.position());
    }

    /// Leaves the baseline up to `end` out of the new state.
    fn remove_until(&mut self, end: usize) {
        self.copy_passed();
        (self.at, self.copied) = (end, end);
        self.motion.drop_until(end);
    }

    /// Puts a value in full in place of the next one.
    fn replace(&mut self, id: ShapeId) -> Patched {
        self.remove_until(self.end_of(id, self.at)?);
        self.full(id)
    }

    /// The baseline's next number, and where it ends.
    #[inline(always)]
    fn peek(&self, number: Number) -> Patched<(u32, usize)> {
        number.read(&self.old[..self.end], self.at).ok_or_else(|| self.misfit())
    }

    /// Puts `value` in place of the next number, which ends at `end`.
    #[inline]
    fn set(&mut self, number: Number, value: u32, end: usize) {
        if number.is_varint() {
            self.remove_until(end);
            return number.append(value, &mut self.out);
        }
        number.overwrite(value, &mut self.old[mem::replace(&mut self.at, end)..end]);
    }

    /// Walks a group's parts, and corrects the count of `sized` data.
    #[inline]
    fn in_group(&mut self, group: &SyncShape, walk: impl FnOnce(&mut Self) -> Patched) -> Patched {
        if !group.is_sized() {
            return self.nested(walk);
        }
        let found = walk::count(group, &self.old[..self.end], self.at);
        let (len, start) =
            found.filter(|(len, start)| *len <= self.end - start).ok_or_else(|| self.misfit())?;
        let (count, outer_end) = (self.pass_count(start), mem::replace(&mut self.end, start + len));
        self.nested(walk)?;
        self.end = outer_end;
        let new_len = self.position() - count.end;
        if new_len == len { Ok(()) } else { self.set_count(group.number, &count, new_len) }
    }

    fn pass_count(&mut self, end: usize) -> OpenCount {
        let start = self.position();
        self.at = end;
        OpenCount { start, end: self.position(), first_moving: self.motion.new.len() }
    }

    fn append_count(&mut self, number: Number, count: usize) -> Patched<OpenCount> {
        let start = self.out.len();
        number.append(self.held_count(number, count)?, &mut self.out);
        Ok(OpenCount { start, end: self.out.len(), first_moving: self.motion.new.len() })
    }

    fn set_count(&mut self, number: Number, open: &OpenCount, count: usize) -> Patched {
        let mut bytes = Vec::new();
        number.append(self.held_count(number, count)?, &mut bytes);
        self.copy_passed();
        let growth = bytes.len().wrapping_sub(open.end - open.start) as u32;
        self.out.splice(open.start..open.end, bytes);
        if growth != 0 {
            self.ledger.iter_mut().for_each(|ledger| ledger.shift(open, growth));
            let later = &mut self.motion.new[open.first_moving..];
            later.iter_mut().for_each(|number| number.at = number.at.wrapping_add(growth));
        }
        Ok(())
    }

    /// A count as the ordinary encoding holds it.
    fn held_count(&self, number: Number, count: usize) -> Patched<u32> {
        let held = match number.form {
            Form::Rest => Some(0),
            Form::Fixed => (count == number.zero as usize).then_some(0),
            _ => u32::try_from(count).ok().and_then(|count| count.checked_add(number.zero)),
        };
        held.filter(|held| *held <= mask(number.width)).ok_or_else(|| {
            self.bits.error(
                DecodeErrorKind::TooLong,
                format_args!("a count of {count} does not fit its type"),
            )
        })
    }

    #[inline]
    fn nested(&mut self, walk: impl FnOnce(&mut Self) -> Patched) -> Patched {
        let Some(inner) = self.depth.checked_sub(1) else {
            return Err(self
                .bits
                .error(DecodeErrorKind::DepthLimit, format_args!("the state nests too deep")));
        };
        self.depth = inner;
        walk(self)?;
        self.depth = inner + 1;
        Ok(())
    }

    /// Fails if `more` bytes would take the new state over its limit, or if the bits have run out.
    #[inline]
    fn check_len(&self, more: usize) -> Patched {
        if self.out.len().saturating_add(more) > self.max_len {
            let reason = format_args!("the state is over the limit of {} bytes", self.max_len);
            return Err(self.bits.error(DecodeErrorKind::MemoryLimit, reason));
        }
        self.bits.check_in_bounds()
    }

    #[cold]
    fn misfit(&self) -> DecodeError {
        self.bits.invalid(format_args!(
            "the state does not have the shapes of its table, or nests too deep"
        ))
    }
}
