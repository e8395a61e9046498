//! Writes the values that a delta sends as changes, reading the baseline alongside.

use super::full::Builder;
use crate::codec::Step;
use crate::codec::compact::{ROTATION_PART, join_rotation, split_rotation};
use crate::codec::decode::Decoded;
use crate::model::{Count, DeltaNumber, DeltaShape, Endian, Type};

/// A map that is being edited.
struct MapEdit<'p> {
    key: &'p Type,
    value: &'p Type,
    /// The baseline's entries that have not been visited yet.
    old_left: usize,
    new_len: usize,
    /// The key of the last entry written, if keys are numbers.
    last_key: u128,
}

impl<'p> Builder<'p, '_> {
    /// Copies the baseline's next `count` values, which have the type `ty`.
    pub(super) fn keep(&mut self, ty: &'p Type, count: usize) -> Decoded<'p, ()> {
        let start = self.old.position;
        match self.old.protocol.size(ty).fixed_len() {
            Some(len) => _ = self.old.take(len.saturating_mul(count), start)?,
            None => (0..count).try_for_each(|_| self.old.node(ty).map(drop))?,
        }
        self.new.out.extend(&self.old.bytes[start..self.old.position]);
        Ok(())
    }

    /// Skips the baseline's next `count` values.
    fn discard(&mut self, ty: &'p Type, count: usize) -> Decoded<'p, ()> {
        let len = self.new.out.len();
        self.keep(ty, count)?;
        self.new.out.truncate(len);
        Ok(())
    }

    pub(super) fn change(&mut self, ty: &'p Type) -> Decoded<'p, ()> {
        self.limited(ty, Self::change_shape)
    }

    fn change_shape(&mut self, ty: &'p Type, shape: DeltaShape<'p>) -> Decoded<'p, ()> {
        match shape {
            DeltaShape::Flag => self.old.flag().map(|flag| self.new.out.push((!flag).into())),
            DeltaShape::Number(number) => self.change_number(ty, number),
            DeltaShape::Rotation => self.change_rotation(),
            DeltaShape::Group(parts) => self.change_group(ty, &parts),
            DeltaShape::Option(some) => self.change_option(some),
            DeltaShape::List { item, count } => self.change_list(item, count),
            DeltaShape::LongArray { item, count } => self.change_items(item, count, count),
            DeltaShape::Map { key, value, count } => self.change_map(key, value, count),
            DeltaShape::Text { .. } | DeltaShape::Opaque => {
                self.discard(ty, 1).and_then(|()| self.full_shape(ty, shape))
            }
        }
    }

    fn change_number(&mut self, ty: &'p Type, number: DeltaNumber) -> Decoded<'p, ()> {
        let old = self.old_number(ty, number)?;
        let new = self.bits.add_difference(old, number.bits())?;
        self.write_number(ty, number, new);
        Ok(())
    }

    /// Reads one bit for each of a group's parts, which says whether it changed.
    fn mask(&mut self, parts: usize) -> Decoded<'p, Vec<bool>> {
        (0..parts).map(|_| self.bits.flag()).collect()
    }

    fn change_rotation(&mut self) -> Decoded<'p, ()> {
        let (dropped, mut parts) = split_rotation(self.old.unsigned(4, Endian::Little)? as u32);
        if self.bits.flag()? {
            return self.full_rotation();
        }
        for (part, has_changed) in parts.iter_mut().zip(self.mask(3)?) {
            if has_changed {
                *part = self.bits.add_difference((*part).into(), ROTATION_PART.bits())? as u32;
            }
        }
        self.new.out.extend(join_rotation(dropped, parts).to_le_bytes());
        Ok(())
    }

    fn change_group(&mut self, ty: &Type, parts: &[&'p Type]) -> Decoded<'p, ()> {
        if let Some(count) = self.sized_count(ty) {
            self.old.count(count, "bytes")?;
        }
        let has_changed = self.mask(parts.len())?;
        self.group(ty, parts, |this, index, part| match has_changed[index] {
            true => this.change(part),
            false => this.keep(part, 1),
        })
    }

    fn change_option(&mut self, some: &'p Type) -> Decoded<'p, ()> {
        if !self.old.flag()? {
            self.new.out.push(1);
            return self.full(some);
        }
        if self.full_flag()? { self.change(some) } else { self.discard(some, 1) }
    }

    fn change_list(&mut self, item: &'p Type, count: Count) -> Decoded<'p, ()> {
        let (old_len, new_len) = (self.old.count(count, "items")?, self.bits.count()?);
        self.write_count(count, new_len, "items")?;
        self.change_items(item, old_len, new_len)
    }

    fn change_items(&mut self, item: &'p Type, old_len: usize, new_len: usize) -> Decoded<'p, ()> {
        let (shared, mut next) = (old_len.min(new_len), 0);
        for _ in 0..self.bits.count()? {
            let unchanged = self.bits.count()?;
            if unchanged >= shared - next {
                return Err(self.bits.fault("a change is past the end of its list"));
            }
            self.keep(item, unchanged)?;
            next += unchanged;
            self.change(item).map_err(|fault| fault.inside(Step::Item(next)))?;
            next += 1;
        }
        self.keep(item, shared - next)?;
        self.discard(item, old_len - shared)?;
        self.full_items(item, shared..new_len)
    }

    fn change_map(&mut self, key: &'p Type, value: &'p Type, count: Count) -> Decoded<'p, ()> {
        let (start, old_left) = (self.new.out.len(), self.old.count(count, "items")?);
        let mut map = MapEdit { key, value, old_left, new_len: 0, last_key: 0 };
        for _ in 0..self.bits.count()? {
            let unchanged = self.bits.count()?;
            self.keep_entries(&mut map, unchanged)?;
            let step = Step::Item(map.new_len);
            self.edit_map(&mut map).map_err(|fault| fault.inside(step))?;
        }
        let unchanged = map.old_left;
        self.keep_entries(&mut map, unchanged)?;
        self.insert_count(start, count, map.new_len, "items")
    }

    /// Reads one edit, which changes, removes or adds an entry.
    fn edit_map(&mut self, map: &mut MapEdit<'p>) -> Decoded<'p, ()> {
        let changes_value = !self.bits.flag()?;
        if changes_value {
            self.keep_key(map)?;
            return self.change(map.value).map_err(|fault| fault.inside(Step::Part(1)));
        }
        let adds_entry = self.bits.flag()?;
        if adds_entry {
            map.new_len += 1;
            return self.full_entry(map.key, map.value, &mut map.last_key);
        }
        self.pass_entry(map)?;
        self.discard(map.key, 1)?;
        self.discard(map.value, 1)
    }

    fn keep_entries(&mut self, map: &mut MapEdit<'p>, count: usize) -> Decoded<'p, ()> {
        (0..count).try_for_each(|_| self.keep_key(map).and_then(|()| self.keep(map.value, 1)))
    }

    /// Counts the baseline's next entry as visited.
    fn pass_entry(&self, map: &mut MapEdit<'p>) -> Decoded<'p, ()> {
        let past_end = || self.bits.fault("an edit is past the end of its map");
        map.old_left = map.old_left.checked_sub(1).ok_or_else(past_end)?;
        Ok(())
    }

    fn keep_key(&mut self, map: &mut MapEdit<'p>) -> Decoded<'p, ()> {
        self.pass_entry(map)?;
        map.new_len += 1;
        let DeltaShape::Number(number) = self.old.protocol.delta_shape(map.key) else {
            return self.keep(map.key, 1);
        };
        map.last_key = self.old_number(map.key, number)?;
        self.write_number(map.key, number, map.last_key);
        Ok(())
    }
}
