//! Writes changes: from the ordinary encodings of two values to bits.

mod common_keys;
mod matching;
mod short;

use alloc::vec::Vec;

use self::matching::{Entries, MapEdit, Matcher, start_alike};
use super::pack::{Packer, take, take_count, take_counted, take_length, take_number};
use crate::wire::shape::{Group, Kind, List, Map, Run, Shape, narrow_at};

impl Packer<'_> {
    /// Writes whether two states differ, and if they do, the change.
    pub(super) fn state_change(&mut self, root: &Shape, old: &[u8], new: &[u8]) {
        let flag = self.bits.reserve(1);
        let changed = self.change_if_any(root, &mut &old[..], &mut &new[..]);
        self.bits.set(flag, changed.into());
    }

    /// Writes the change from `old` to `new` if they differ, and returns whether they do.
    #[inline]
    pub(super) fn change_if_any<'b>(
        &mut self,
        shape: &Shape,
        old: &mut &'b [u8],
        new: &mut &'b [u8],
    ) -> bool {
        if let Kind::Text(_) = shape.kind {
            return self.replacement(shape, old, new);
        }
        let start = self.bits.len();
        let changed = self.change(shape, old, new);
        if !changed {
            self.bits.truncate(start);
        }
        changed
    }

    /// As `change_if_any`, but for equal values it may write bits that the caller must take back.
    fn change<'b>(&mut self, shape: &Shape, old: &mut &'b [u8], new: &mut &'b [u8]) -> bool {
        match &shape.kind {
            Kind::Flag => take(old, 1) != take(new, 1),
            &Kind::Narrow { len, width } => {
                let (from, to) = (narrow_at(old, len), narrow_at(new, len));
                (*old, *new) = (&old[len..], &new[len..]);
                self.bits.difference(from.into(), to.into(), width);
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
            Kind::Text(_) | Kind::Opaque(_) => self.replacement(shape, old, new),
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

    /// Writes the new value in full if it differs.
    #[inline(always)]
    fn replacement<'b>(&mut self, shape: &Shape, old: &mut &'b [u8], new: &mut &'b [u8]) -> bool {
        let mut value = *new;
        let changed = self.pass_both(shape, old, new);
        if changed {
            self.full(shape, &mut value);
        }
        changed
    }

    /// Advances past one value on each side, and returns whether they differ.
    #[inline(always)]
    fn pass_both<'b>(&self, shape: &Shape, old: &mut &'b [u8], new: &mut &'b [u8]) -> bool {
        let (from, to) = (*old, *new);
        let len = self.take_value(shape, new).len();
        let changed = !start_alike(from, to, len);
        if changed {
            self.take_value(shape, old)
        } else {
            take(old, len)
        };
        changed
    }

    fn group_change<'b>(&mut self, group: &Group, old: &mut &'b [u8], new: &mut &'b [u8]) -> bool {
        let mask = self.bits.reserve(group.parts.len());
        let mut changed_any = false;
        for run in &group.runs {
            let parts = &group.parts[run.parts.clone()];
            let changed = match run.fixed_len {
                Some(len @ ..=Run::MAX_SHORT_LEN) => {
                    let changed = self.run_change(parts, len, old, new);
                    (*old, *new) = (&old[len..], &new[len..]);
                    changed
                }
                _ => self.change_if_any(&parts[0].shape, old, new).into(),
            };
            self.bits.set(mask + run.parts.start, changed);
            changed_any |= changed != 0;
        }
        changed_any
    }

    fn option_change<'b>(&mut self, value: &Shape, old: &mut &'b [u8], new: &mut &'b [u8]) -> bool {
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

    fn list_change<'b>(&mut self, list: &List, old: &mut &'b [u8], new: &mut &'b [u8]) -> bool {
        let (old_len, new_len) = (take_length(list.length, old), take_length(list.length, new));
        let (common, item) = (old_len.min(new_len), &list.item);
        let (mut changed_items, mut kept) = (Vec::new(), 0);
        for _ in 0..common {
            let (from, to) = (*old, *new);
            if self.pass_both(item, old, new) {
                changed_items.push((core::mem::take(&mut kept), from, to));
            } else {
                kept += 1;
            }
        }
        self.raise_floor(new_len, item);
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

    fn map_change<'b>(&mut self, map: &Map, old: &mut &'b [u8], new: &mut &'b [u8]) -> bool {
        let [old_entries, new_entries] = [*old, *new].map(|mut bytes| {
            let left = take_count(map.count, &mut bytes);
            Entries { bytes, left }
        });
        self.raise_floor(new_entries.left, &map.value);
        let matched = Matcher::run(self, map, old_entries, new_entries);
        let edits = matched.edits;
        (*old, *new) = (matched.old.bytes, matched.new.bytes);

        self.bits.count(edits.len());
        for &(kept, edit) in &edits {
            self.bits.count(kept);
            match edit {
                MapEdit::Change { mut old_value, mut new_value } => {
                    self.bits.bit(false);
                    self.change(&map.value, &mut old_value, &mut new_value);
                }
                MapEdit::Remove => self.bits.bits(0b01, 2),
                MapEdit::Add { mut entry, previous } => {
                    self.bits.bits(0b11, 2);
                    self.entry(map, previous, &mut entry);
                }
            }
        }
        !edits.is_empty()
    }

    /// Counts a collection of the new state towards `whole_floor`.
    fn raise_floor(&mut self, len: usize, item: &Shape) {
        self.whole_floor += if len > 0 { len * self.shapes.min_bits(item) } else { 0 };
    }
}
