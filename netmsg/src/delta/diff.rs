//! Writes changes: from the ordinary encodings of two values to bits.

use alloc::vec::Vec;

use super::codes::{COMPONENT_MASK, COMPONENT_SHIFTS, COMPONENT_WIDTH, INDEX_SHIFT};
use super::matching::{Entry, MapEdit, edits};
use super::pack::{Packer, take, take_count, take_counted, take_length, take_number};
use crate::wire::shape::{Group, Kind, List, Map, Part, Shape, narrow_at};

impl Packer<'_> {
    /// Writes the change from `old` to `new` if they differ, and returns whether they do.
    #[inline]
    pub(super) fn change_if_any(
        &mut self,
        shape: &Shape,
        old: &mut &[u8],
        new: &mut &[u8],
    ) -> bool {
        let start = self.bits.len();
        let changed = self.change(shape, old, new);
        if !changed {
            self.bits.truncate(start);
        }
        changed
    }

    /// As `change_if_any`, but for equal values it may write bits that the caller must take back.
    fn change(&mut self, shape: &Shape, old: &mut &[u8], new: &mut &[u8]) -> bool {
        match &shape.kind {
            Kind::Flag => take(old, 1) != take(new, 1),
            &Kind::Narrow { len, width } => {
                let (from, to) = (narrow_at(old, len), narrow_at(new, len));
                (*old, *new) = (&old[len..], &new[len..]);
                self.bits.narrow_difference(from, to, width);
                from != to
            }
            &Kind::Number(number) => {
                let (from, to) = (take_number(number, old), take_number(number, new));
                self.bits.difference(from, to, number.width);
                from != to
            }
            Kind::Rotation => {
                let (from, to) = (narrow_at(take(old, 4), 4), narrow_at(take(new, 4), 4));
                self.rotation_change(from, to);
                from != to
            }
            Kind::Text(_) | Kind::Opaque(_) => {
                let (from, mut to) = (self.take_value(shape, old), self.take_value(shape, new));
                let changed = from != to;
                if changed {
                    self.full(shape, &mut to);
                }
                changed
            }
            &Kind::Group(id) => {
                let group = self.shapes.group(id);
                let Some(count) = group.sized else { return self.group_change(group, old, new) };
                self.group_change(
                    group,
                    &mut take_counted(count, old),
                    &mut take_counted(count, new),
                )
            }
            Kind::Option(value) => self.option_change(value, old, new),
            Kind::Pointer(target) => self.change(target, old, new),
            Kind::List(list) => self.list_change(list, old, new),
            Kind::Map(map) => self.map_change(map, old, new),
        }
    }

    fn rotation_change(&mut self, old: u32, new: u32) {
        let new_index = old >> INDEX_SHIFT != new >> INDEX_SHIFT;
        self.bits.bit(new_index);
        if new_index {
            return self.bits.bits(new.into(), 32);
        }
        let components =
            COMPONENT_SHIFTS.map(|shift| [old, new].map(|it| it >> shift & COMPONENT_MASK));
        components.iter().for_each(|[from, to]| self.bits.bit(from != to));
        for [from, to] in components.into_iter().filter(|[from, to]| from != to) {
            self.bits.narrow_difference(from, to, COMPONENT_WIDTH);
        }
    }

    fn group_change(&mut self, group: &Group, old: &mut &[u8], new: &mut &[u8]) -> bool {
        let mask = self.bits.reserve(group.parts.len());
        let mut changed = false;
        for run in &group.runs {
            let (parts, mask) = (&group.parts[run.parts.clone()], mask + run.parts.start);
            if let Some(len) = run.fixed_len {
                changed |= self.run_change(parts, mask, old, new);
                (*old, *new) = (&old[len..], &new[len..]);
            } else if self.change_if_any(&parts[0].shape, old, new) {
                self.bits.set(mask);
                changed = true;
            }
        }
        changed
    }

    /// The change of parts of fixed size, whose bits of the group's mask start at `mask`. They are
    /// all compared first, with no branch, because the CPU cannot predict which of them changed.
    #[inline]
    fn run_change(&mut self, parts: &[Part], mask: usize, old: &[u8], new: &[u8]) -> bool {
        let changed = parts.iter().rev().fold(0u32, |changed, part| {
            changed << 1
                | u32::from(differ(old, new, part.offset, part.shape.fixed_len.unwrap_or(0)))
        });
        let mut left = changed;
        while left != 0 {
            let index = left.trailing_zeros() as usize;
            left &= left - 1;
            self.bits.set(mask + index);
            let Part { shape, offset, .. } = &parts[index];
            let (mut from, mut to) = (&old[*offset..], &new[*offset..]);
            if let Kind::Narrow { len, width } = shape.kind {
                self.bits.narrow_difference(narrow_at(from, len), narrow_at(to, len), width);
            } else {
                self.change(shape, &mut from, &mut to);
            }
        }
        changed != 0
    }

    fn option_change(&mut self, value: &Shape, old: &mut &[u8], new: &mut &[u8]) -> bool {
        match (take(old, 1) != [0], take(new, 1) != [0]) {
            (false, false) => return false,
            (false, true) => self.full(value, new),
            (true, false) => {
                self.bits.bit(false);
                self.take_value(value, old);
            }
            (true, true) => {
                self.bits.bit(true);
                return self.change(value, old, new);
            }
        }
        true
    }

    fn list_change(&mut self, list: &List, old: &mut &[u8], new: &mut &[u8]) -> bool {
        let (old_len, new_len) = (take_length(list.length, old), take_length(list.length, new));
        let (common, item) = (old_len.min(new_len), &list.item);
        let (mut changed_items, mut kept) = (Vec::new(), 0);
        for _ in 0..common {
            let (from, to) = (*old, *new);
            let (from_len, to_len) =
                (self.take_value(item, old).len(), self.take_value(item, new).len());
            if from_len != to_len || differ(from, to, 0, to_len) {
                changed_items.push((core::mem::take(&mut kept), from, to));
            } else {
                kept += 1;
            }
        }
        self.length(list.length, new_len);
        self.bits.count(changed_items.len());
        for &(kept, mut from, mut to) in &changed_items {
            self.bits.count(kept);
            self.change(item, &mut from, &mut to);
        }
        (common..new_len).for_each(|_| self.full(item, new));
        for _ in common..old_len {
            self.take_value(item, old);
        }
        old_len != new_len || !changed_items.is_empty()
    }

    fn map_change(&mut self, map: &Map, old: &mut &[u8], new: &mut &[u8]) -> bool {
        let (old, new) = (self.take_entries(map, old), self.take_entries(map, new));
        let edits = edits(&old, &new);
        self.bits.count(edits.len());
        for &(kept, edit) in &edits {
            self.bits.count(kept);
            match edit {
                MapEdit::Change { from, to } => {
                    self.bits.bit(false);
                    self.change(
                        &map.value,
                        &mut old[from].value_onwards(),
                        &mut new[to].value_onwards(),
                    );
                }
                MapEdit::Remove => self.bits.bits(0b01, 2),
                MapEdit::Add(index) => {
                    self.bits.bits(0b11, 2);
                    let previous = new[..index].last().map(|entry| entry.onwards);
                    self.entry(map, previous, &mut { new[index].onwards });
                }
            }
        }
        !edits.is_empty()
    }

    fn take_entries<'b>(&self, map: &Map, bytes: &mut &'b [u8]) -> Vec<Entry<'b>> {
        let count = take_count(map.count, bytes);
        let take_entry = |_| {
            let onwards = *bytes;
            let key_len = self.take_value(&map.key, bytes).len();
            Entry { onwards, key_len, len: key_len + self.take_value(&map.value, bytes).len() }
        };
        (0..count).map(take_entry).collect()
    }
}

/// Whether the `len` bytes at `offset` differ. Short ones are compared without a call or a branch.
#[inline]
fn differ(old: &[u8], new: &[u8], offset: usize, len: usize) -> bool {
    let (old, new) = (&old[offset..], &new[offset..]);
    match (old.first_chunk(), new.first_chunk()) {
        (Some(old), Some(new)) if len <= 16 => {
            (u128::from_le_bytes(*old) ^ u128::from_le_bytes(*new)).trailing_zeros()
                < 8 * len as u32
        }
        _ => old[..len] != new[..len],
    }
}
