//! What both ends know of a state besides its bytes: which of its numbers are moving, and how fast.

use alloc::vec::Vec;

/// A number that changed in the last step to a state, or in the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Moving {
    /// Where it is in the state's bytes. A rotation's components count as its first three bytes.
    pub(super) at: u32,
    /// How much it changed in the last step.
    pub(super) step: i32,
    /// The Exp-Golomb order for its next miss, which follows the size of its last.
    pub(super) order: u32,
}

impl Moving {
    /// `miss` is the step less the step that was expected.
    #[inline]
    pub(super) fn new(at: usize, step: i32, miss: i32) -> Self {
        Self { at: at as u32, step, order: (miss.unsigned_abs() | 1).ilog2() }
    }
}

/// How many syncs a state comes after its baseline, and how many that came after its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spans {
    pub(super) new: u8,
    pub(super) old: u8,
}

/// Follows the baseline's moving numbers while its bytes are walked, and lists those of the new state.
pub(super) struct Motion<'a> {
    /// Those that the walk has not passed.
    pub(super) old: &'a [Moving],
    pub(super) new: Vec<Moving>,
    pub(super) spans: Spans,
}

impl<'a> Motion<'a> {
    pub(super) fn new(old: &'a [Moving], spans: Spans) -> Self {
        Self { old, new: Vec::with_capacity(old.len() + old.len() / 4 + 4), spans }
    }

    pub(super) fn none() -> Self {
        Self::new(&[], Spans { new: 1, old: 1 })
    }

    /// Passes the number at this place of the baseline, if it is moving.
    #[inline]
    pub(super) fn take(&mut self, at: usize) -> Option<Moving> {
        let (first, rest) = self.old.split_first().filter(|(first, _)| first.at as usize == at)?;
        self.old = rest;
        Some(*first)
    }

    /// The next step of a number that keeps its speed.
    #[inline]
    pub(super) fn expected(&self, number: Moving) -> i32 {
        let Spans { new, old } = self.spans;
        if new == old {
            return number.step;
        }
        (i64::from(number.step) * i64::from(new) / i64::from(old)) as i32
    }

    /// Records the step of a moving number. After two steps of 0 it is at rest.
    #[inline]
    pub(super) fn moved(&mut self, old: Moving, new: Moving) {
        if old.step | new.step != 0 {
            self.new.push(new);
        }
    }

    /// Passes all before `end`, which the new state does not have, or which has come to rest.
    #[inline]
    pub(super) fn drop_until(&mut self, end: usize) {
        drop_until(&mut self.old, end);
    }

    /// Passes all before `end`, which have not changed. That place is `new_end` in the new state.
    #[inline]
    pub(super) fn keep_until(&mut self, end: usize, new_end: usize) {
        while let [first, rest @ ..] = self.old
            && (first.at as usize) < end
        {
            let at = (first.at as usize + new_end).wrapping_sub(end);
            self.moved(*first, Moving::new(at, 0, first.step));
            self.old = rest;
        }
    }
}

#[inline]
fn drop_until(numbers: &mut &[Moving], end: usize) {
    while let [first, rest @ ..] = *numbers
        && (first.at as usize) < end
    {
        *numbers = rest;
    }
}

/// Whether a number in `start..end` changed in the last step. It passes the numbers before `start`.
#[inline]
pub(super) fn was_changing(numbers: &mut &[Moving], start: usize, end: usize) -> bool {
    drop_until(numbers, start);
    numbers.iter().take_while(|it| (it.at as usize) < end).any(|it| it.step != 0)
}
