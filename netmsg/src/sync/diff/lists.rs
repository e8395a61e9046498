//! Writes the change of a list, a map or a set.

use alloc::vec::Vec;
use core::mem;

use super::Differ;
use super::matching::{Items, by_key, by_position};
use crate::sync::MAX_DEPTH;
use crate::sync::motion::was_changing;
use crate::sync::table::SyncShape;

/// What happens to an item. All but `Continues` are edits, which a client must be told of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    /// It changes, as it did in the last step.
    Continues,
    Starts,
    Stops,
    Removed,
    Added,
}

pub(super) struct Event {
    /// How many items before it are unchanged, both now and in the last step.
    quiet: usize,
    pub(super) fate: Fate,
    /// Its position in the baseline's list, and in the new one.
    pub(super) old: usize,
    pub(super) new: usize,
}

impl Fate {
    #[inline]
    pub(super) fn of_kept(was_changing: bool, changes: bool) -> Option<Self> {
        match (was_changing, changes) {
            (true, true) => Some(Self::Continues),
            (false, true) => Some(Self::Starts),
            (true, false) => Some(Self::Stops),
            (false, false) => None,
        }
    }
}

/// Lists what happens between two lists of these lengths. `pairs` has the positions of the items that are kept.
#[inline]
pub(super) fn events(
    (old_len, new_len): (usize, usize),
    pairs: impl IntoIterator<Item = (usize, usize)>,
    mut fate_of: impl FnMut(usize, usize) -> Option<Fate>,
) -> Vec<Event> {
    let (mut events, mut quiet) = (Vec::with_capacity(new_len.min(128)), 0);
    let (mut next_old, mut next_new) = (0, 0);
    for (in_old, in_new) in pairs.into_iter().chain([(old_len, new_len)]) {
        let mut add =
            |fate, old, new| events.push(Event { quiet: mem::take(&mut quiet), fate, old, new });
        (next_old..in_old).for_each(|old| add(Fate::Removed, old, 0));
        (next_new..in_new).for_each(|new| add(Fate::Added, 0, new));
        (next_old, next_new) = (in_old + 1, in_new + 1);
        match (in_old < old_len).then(|| fate_of(in_old, in_new)).flatten() {
            Some(fate) => add(fate, in_old, in_new),
            None => quiet += 1,
        }
    }
    events
}

impl Differ<'_> {
    pub(super) fn compare_list(&mut self, list: &SyncShape) -> Option<()> {
        let old = Items::of(self.table, list, self.old, self.old_at, MAX_DEPTH)?;
        if self.keep_if_same(list, old.end())? {
            return Some(());
        }
        let new = Items::of(self.table, list, self.new, self.new_at, self.depth)?;
        let (lens, mut moving) = ((old.len, new.len), self.motion.old);
        let fate_of = |in_old, in_new| {
            let (before, after) = (old.get(in_old), new.get(in_new));
            let changes = old.value(before) != new.value(after);
            Fate::of_kept(was_changing(&mut moving, before.start, before.end), changes)
        };
        let events = match list.key_and_value() {
            (Some(_), _) => events(lens, by_key(&old, &new), fate_of),
            (None, _) => events(lens, by_position(&old, &new), fate_of),
        };
        self.write_events(&events, |this, event| this.write_item(list, event, &old, &new))?;
        (self.old_at, self.new_at) = (old.end(), new.end());
        self.motion.drop_until(self.old_at);
        Some(())
    }

    /// `write_item` writes an item that is added in full, and the record of one that changes.
    #[inline]
    pub(super) fn write_events(
        &mut self,
        events: &[Event],
        mut write_item: impl FnMut(&mut Self, &Event) -> Option<()>,
    ) -> Option<()> {
        let is_edit = |event: &Event| event.fate != Fate::Continues;
        self.mark_change();
        self.bits.count(events.iter().filter(|event| is_edit(event)).count());
        for run in events.split_inclusive(is_edit) {
            if run.last().is_some_and(is_edit) {
                self.bits.count(run.iter().map(|event| event.quiet + 1).sum::<usize>() - 1);
            }
            for event in run {
                match event.fate {
                    Fate::Continues => {}
                    Fate::Starts | Fate::Stops => self.bits.bit(false),
                    Fate::Removed => self.bits.bits(0b01, 2),
                    Fate::Added => self.bits.bits(0b11, 2),
                }
                write_item(self, event)?;
            }
        }
        Some(())
    }

    fn write_item(
        &mut self,
        list: &SyncShape,
        event: &Event,
        old: &Items<'_>,
        new: &Items<'_>,
    ) -> Option<()> {
        let (before, after) = (old.get(event.old), new.get(event.new));
        match event.fate {
            Fate::Removed => {}
            Fate::Added => {
                self.new_at = after.start;
                self.full_item(list, event.new.checked_sub(1).map(|index| new.get(index).start))?;
            }
            Fate::Stops => {
                self.motion.drop_until(before.start);
                self.motion.keep_until(before.end, after.end);
            }
            Fate::Starts | Fate::Continues => {
                self.motion.drop_until(before.start);
                (self.old_at, self.new_at) = (before.value, after.value);
                self.record(list.key_and_value().1)?;
            }
        }
        Some(())
    }
}
