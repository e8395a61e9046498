//! Applies the changes of lists and maps.

use super::Patcher;
use crate::wire::DecodeError;
use crate::wire::shape::{EditKind, Length, List, Map, Shape};

impl Patcher<'_> {
    pub(super) fn list_change(&mut self, list: &List) -> Result<(), DecodeError> {
        let count = match list.length {
            Length::Fixed(len) => return self.items_change(&list.item, len),
            Length::Counted(count) => self.open_count(count)?,
        };
        let (old_len, new_len) = (count.value, self.unpacker.bits.count()?);
        let common = old_len.min(new_len);
        self.nested(|this| {
            this.items_change(&list.item, common)?;
            if new_len != old_len {
                this.copy_passed()?;
                this.skip_items(&list.item, old_len - common)?;
                this.copied = this.at;
                let edit = this.log.open(EditKind::Resized, new_len, this.position());
                this.unpacker.items(&list.item, common..new_len)?;
                this.log.close(edit, this.position());
            }
            Ok(())
        })?;
        self.close_count(&count, new_len)
    }

    /// Advances past the next `len` items, and changes some of them.
    fn items_change(&mut self, item: &Shape, len: usize) -> Result<(), DecodeError> {
        let mut next = 0;
        for _ in 0..self.unpacker.bits.edit_count()? {
            let index = self.unpacker.bits.changed_position(next, len)?;
            self.skip_items(item, index - next)?;
            self.logged_change(item, index).map_err(|error| error.in_item(index))?;
            next = index + 1;
        }
        self.skip_items(item, len - next)
    }

    #[inline]
    fn skip_items(&mut self, item: &Shape, count: usize) -> Result<(), DecodeError> {
        match item.fixed_len {
            Some(len) => self.at += count * len,
            None => (0..count).try_for_each(|_| self.skip(item))?,
        }
        Ok(())
    }

    pub(super) fn map_change(&mut self, map: &Map) -> Result<(), DecodeError> {
        let count = self.open_count(map.count)?;
        let (mut old_left, mut new_len) = (count.value, 0);
        // Where the new map's last entry so far starts.
        let mut previous = None;
        for _ in 0..self.unpacker.bits.edit_count()? {
            let kept = self.unpacker.bits.count()?;
            let kind = match self.unpacker.bits.bit().then(|| self.unpacker.bits.bit()) {
                None => EditKind::Changed,
                Some(false) => EditKind::Removed,
                Some(true) => EditKind::Added,
            };
            let passed = kept.saturating_add(usize::from(kind != EditKind::Added));
            old_left = old_left
                .checked_sub(passed)
                .ok_or_else(|| self.unpacker.bits.past_the_end("map"))?;
            previous = self.skip_entries(map, kept)?.or(previous);
            new_len += kept;

            let start = self.position();
            self.entry_edit(map, kind, previous).map_err(|error| error.in_item(new_len))?;
            if kind != EditKind::Removed {
                (previous, new_len) = (Some(start), new_len + 1);
            }
        }
        self.skip_entries(map, old_left)?;
        self.close_count(&count, new_len + old_left)
    }

    #[inline]
    fn entry_edit(
        &mut self,
        map: &Map,
        kind: EditKind,
        previous: Option<usize>,
    ) -> Result<(), DecodeError> {
        let old_start = self.at;
        if kind == EditKind::Changed {
            self.skip(&map.key)?;
            return self.logged_change(&map.value, self.at - old_start);
        }
        if kind == EditKind::Removed {
            let edit = self.log.open(kind, 0, old_start);
            self.remove(&map.key)?;
            self.log.close(edit, self.at);
            return self.remove(&map.value);
        }
        self.copy_passed()?;
        let edit = self.log.open(kind, 0, self.position());
        self.unpacker.entry(map, previous)?;
        self.log.close(edit, self.position());
        Ok(())
    }

    /// Returns where the last of the entries starts in the new state.
    #[inline]
    fn skip_entries(&mut self, map: &Map, count: usize) -> Result<Option<usize>, DecodeError> {
        let mut last = None;
        for _ in 0..count {
            last = Some(self.position());
            self.skip(&map.key)?;
            self.skip(&map.value)?;
        }
        Ok(last)
    }
}
