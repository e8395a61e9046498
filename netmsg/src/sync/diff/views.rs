//! Writes the maps of one client's view, from entries that are compared once for all clients.
//!
//! The differ walks the message with its `view` fields empty. Where it comes to one, this writes the bits
//! that it would have written for the client's entries.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::Differ;
use super::lists::{Fate, events};
use super::matching::ascending;
use crate::delta::BitWriter;
use crate::sync::baseline::{HeldView, Seen};
use crate::sync::motion::{Motion, Moving, Spans};
use crate::sync::table::SyncShape;
use crate::view::Parts;

/// The position of an entry that a map or a view does not have.
const ABSENT: u32 = u32::MAX;

/// One state of a message with views, and what has been worked out for its clients so far.
pub(crate) struct Views {
    pub(in crate::sync) parts: Arc<Parts>,
    steps: Vec<Step>,
    /// Scratch space: the position in one client's view of each entry of a map.
    positions: Vec<u32>,
}

/// The changes of one `view` map since one earlier state.
struct Step {
    from: (Arc<Parts>, Spans, usize),
    /// By the entry's position in the earlier map. Each is filled when a client first needs it.
    links: Vec<Option<Link>>,
    changes: Vec<Change>,
    /// The records of all those changes.
    bits: BitWriter,
    /// Scratch space for the differ of an entry.
    misses: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
struct Link {
    entry: u32,
    is_same: bool,
    last_change: u32,
}

/// The change of one entry, shared by the clients for which the same numbers in it were moving.
struct Change {
    from: Option<Arc<[Moving]>>,
    to: Option<Arc<[Moving]>>,
    fate: Option<Fate>,
    record: Range<usize>,
    /// The same entry's change for another motion.
    earlier: u32,
}

/// The progress of encoding one client's `view` fields.
pub(in crate::sync) struct ViewWalk<'a> {
    pub(in crate::sync) views: &'a mut Views,
    pub(in crate::sync) picked: &'a [Vec<u32>],
    pub(in crate::sync) old: Option<&'a HeldView>,
    /// What the client has of each field so far.
    pub(in crate::sync) seen: Vec<Vec<Seen>>,
}

impl Views {
    pub(crate) fn new(parts: Arc<Parts>) -> Self {
        let longest = parts.maps.iter().map(|map| map.entries.len()).max().unwrap_or(0);
        Self { parts, steps: Vec::new(), positions: vec![ABSENT; longest] }
    }
}

impl<'a> Differ<'a> {
    /// Whether the list that begins here is the next `view` field.
    #[inline]
    pub(super) fn is_view(&self, list: &SyncShape) -> bool {
        let next = self.view.as_ref().and_then(|walk| walk.views.parts.maps.get(walk.seen.len()));
        next.is_some_and(|map| map.place == self.new_at && list.parts.len() == 2)
    }

    /// Writes the next `view` field: its change, or all of it if there is no baseline.
    pub(super) fn view_field(&mut self, list: &SyncShape) -> Option<()> {
        let mut walk = self.view.take()?;
        let (index, parts) = (walk.seen.len(), self.parts?);
        let (map, picked) = (&parts.maps[index], &walk.picked[index]);
        let mut seen = Vec::from_iter(picked.iter().map(|&entry| Seen { entry, moving: None }));
        let (outer, end) =
            (mem::replace(&mut self.new, &parts.bytes), self.new_at + map.count.len.width(0));
        let add = |this: &mut Self, position: usize| {
            let entry_at = |position: usize| map.entries[picked[position] as usize];
            this.new_at = entry_at(position).start;
            this.full_item(list, position.checked_sub(1).map(|previous| entry_at(previous).start))?;
            (this.new_at == entry_at(position).end).then_some(())
        };
        if let Some(old) = walk.old {
            self.old_at += map.count.len.width(0);
            self.compare_view(list, (walk.views, old, index), &mut seen, add)?;
        } else {
            self.bits.count(picked.len());
            (0..picked.len()).try_for_each(|position| add(self, position))?;
        }
        walk.seen.push(seen);
        (self.new, self.new_at, self.view) = (outer, end, Some(walk));
        Some(())
    }

    fn compare_view(
        &mut self,
        list: &SyncShape,
        (views, old, index): (&mut Views, &HeldView, usize),
        seen: &mut [Seen],
        add: impl Fn(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        let Views { parts, steps, positions } = views;
        let (step, old_seen) =
            (Step::find(steps, &old.parts, self.motion.spans, index), &old.maps[index]);
        (0..).zip(&*seen).for_each(|(position, it)| positions[it.entry as usize] = position);
        let kept = old_seen.iter().enumerate().filter_map(|(in_old, it)| {
            let position = positions.get(step.link(it.entry, parts).entry as usize)?;
            (*position != ABSENT).then_some((in_old, *position as usize))
        });
        let mut pairs = Vec::with_capacity(old_seen.len());
        kept.for_each(|pair| pairs.push(pair));
        let pairs = ascending(pairs);
        seen.iter().for_each(|it| positions[it.entry as usize] = ABSENT);

        let (mut records, mut fits) = (Vec::with_capacity(pairs.len()), true);
        let events = events((old_seen.len(), seen.len()), pairs, |in_old, in_new| {
            let old = &old_seen[in_old];
            if old.moving.is_none() && step.link(old.entry, parts).is_same {
                return None;
            }
            let change = step.change(old, parts, list, self);
            fits &= change.is_some();
            let Change { to, fate, record, .. } = change?;
            seen[in_new].moving = to.clone();
            records.extend(fate.map(|_| record.clone()));
            *fate
        });
        if events.iter().all(|event| event.fate == Fate::Stops) {
            self.gap += 1;
            return fits.then_some(());
        }
        let mut records = records.into_iter();
        fits.then_some(())?;
        self.write_events(&events, |this, event| match event.fate {
            Fate::Removed => Some(()),
            Fate::Added => add(this, event.new),
            _ => records.next().map(|record| this.bits.append(&step.bits, record)),
        })
    }
}

impl Step {
    fn find<'s>(
        steps: &'s mut Vec<Self>,
        old: &Arc<Parts>,
        spans: Spans,
        map: usize,
    ) -> &'s mut Self {
        let is_wanted = |Self { from, .. }: &Self| {
            Arc::ptr_eq(&from.0, old) && (from.1, from.2) == (spans, map)
        };
        let index = steps.iter().position(is_wanted).unwrap_or_else(|| {
            let (links, bits) =
                (vec![None; old.maps[map].entries.len()], BitWriter::for_state_of(0));
            steps.push(Self {
                from: (old.clone(), spans, map),
                links,
                changes: Vec::new(),
                bits,
                misses: Vec::new(),
            });
            steps.len() - 1
        });
        &mut steps[index]
    }

    #[inline]
    fn link(&mut self, old_entry: u32, new: &Parts) -> Link {
        self.links[old_entry as usize].unwrap_or_else(|| self.add_link(old_entry, new))
    }

    #[inline(never)]
    fn add_link(&mut self, old_entry: u32, new: &Parts) -> Link {
        *self.links[old_entry as usize].insert({
            let (old, _, map) = &self.from;
            let (key, value) = old.key_and_value(*map, old_entry);
            let entry = new.maps[*map].find(key, &new.bytes);
            let is_same = entry.is_some_and(|entry| new.key_and_value(*map, entry).1 == value);
            Link { entry: entry.unwrap_or(ABSENT), is_same, last_change: ABSENT }
        })
    }

    #[inline]
    fn change(
        &mut self,
        old: &Seen,
        new: &Parts,
        list: &SyncShape,
        outer: &Differ<'_>,
    ) -> Option<&Change> {
        let link = self.link(old.entry, new);
        let mut index = link.last_change as usize;
        let address = |moving: &Option<Arc<[Moving]>>| moving.as_ref().map(Arc::as_ptr);
        while let Some(change) =
            self.changes.get(index).filter(|it| address(&it.from) != address(&old.moving))
        {
            index = change.earlier as usize;
        }
        if index == ABSENT as usize {
            index = self.changes.len();
            self.add_change(old, link, new, list, outer)?;
            self.links[old.entry as usize] = Some(Link { last_change: index as u32, ..link });
        }
        self.changes.get(index)
    }

    #[inline(never)]
    fn add_change(
        &mut self,
        old: &Seen,
        link: Link,
        new: &Parts,
        list: &SyncShape,
        outer: &Differ<'_>,
    ) -> Option<()> {
        let ((parts, spans, map), moving) = (&self.from, old.moving.as_deref().unwrap_or_default());
        let (before, after) =
            (parts.key_and_value(*map, old.entry).1, new.key_and_value(*map, link.entry).1);
        let (start, bits) =
            (self.bits.len(), mem::replace(&mut self.bits, BitWriter::for_state_of(0)));
        let mut differ = Differ::new(outer.table, before, after, Motion::new(moving, *spans), bits);
        (differ.depth, differ.misses) = (outer.depth, mem::take(&mut self.misses));
        let fits = if link.is_same {
            differ.motion.keep_until(before.len(), after.len());
            true
        } else {
            differ.record(list.key_and_value().1).is_some() && differ.new_at == after.len()
        };
        (self.bits, self.misses) = (differ.bits, differ.misses);
        self.misses.clear();
        // Clients that have had the entry for a few ticks share its motion, and so its next change.
        let others = core::iter::successors(self.changes.get(link.last_change as usize), |it| {
            self.changes.get(it.earlier as usize)
        });
        let same = others
            .filter_map(|it| it.to.as_ref())
            .find(|other| ***other == differ.motion.new)
            .cloned();
        let to = (!differ.motion.new.is_empty())
            .then(|| same.unwrap_or_else(|| differ.motion.new.into()));
        let fate = Fate::of_kept(moving.iter().any(|it| it.step != 0), !link.is_same);
        let change = Change {
            from: old.moving.clone(),
            to,
            fate,
            record: start..self.bits.len(),
            earlier: link.last_change,
        };
        fits.then(|| self.changes.push(change))
    }
}
