//! Applies the edits of a list or map.

use super::{Patched, Patcher};
use crate::sync::motion::was_changing;
use crate::sync::table::SyncShape;

impl Patcher<'_> {
    pub(super) fn list_edits(&mut self, list: &SyncShape) -> Patched {
        let (old_len, start) = self.item_count(list)?;
        let (count, mut old_left, mut new_len) = (self.pass_count(start), old_len, old_len);
        // Where the last item so far begins in the new state.
        let mut previous = None;
        let edits = self.bits.edit_count()?;
        self.spend_on(count.start);
        for _ in 0..edits {
            let kept = self.bits.count()?;
            self.spend_on(count.start);
            old_left =
                old_left.checked_sub(kept).ok_or_else(|| self.bits.past_the_end("list or map"))?;
            for _ in 0..kept {
                previous = Some(self.kept_item(list, false)?);
            }
            let is_added = self.bits.bit().then(|| self.bits.bit());
            self.spend_on(count.start);
            if is_added == Some(true) {
                self.copy_passed();
                self.full_item(list, previous.replace(self.out.len()))?;
                new_len += 1;
                continue;
            }
            old_left =
                old_left.checked_sub(1).ok_or_else(|| self.bits.past_the_end("list or map"))?;
            if is_added.is_none() {
                previous = Some(self.kept_item(list, true)?);
            } else {
                self.remove_until(self.item_bounds(list)?.1);
                new_len -= 1;
            }
        }
        (0..old_left).try_for_each(|_| self.kept_item(list, false).map(drop))?;
        if new_len == old_len { Ok(()) } else { self.set_count(list.number, &count, new_len) }
    }

    pub(super) fn item_count(&self, list: &SyncShape) -> Patched<(usize, usize)> {
        let found = self.table.item_count(list, &self.old[..self.end], self.at, self.depth);
        found.ok_or_else(|| self.misfit())
    }

    /// Where the baseline's next item has its value, and where it ends.
    #[inline]
    fn item_bounds(&self, list: &SyncShape) -> Patched<(usize, usize)> {
        let (key, value) = list.key_and_value();
        let start = key.map_or(Ok(self.at), |key| self.end_of(key, self.at))?;
        Ok((start, self.end_of(value, start)?))
    }

    /// An item changes if it did in the last step, unless it is a surprise. Returns where it now begins.
    #[inline]
    fn kept_item(&mut self, list: &SyncShape, is_surprise: bool) -> Patched<usize> {
        let (position, (value, end)) = (self.position(), self.item_bounds(list)?);
        if was_changing(&mut self.motion.old, self.at, end) == is_surprise {
            self.keep_until(end);
        } else {
            self.at = value;
            self.change(list.key_and_value().1)?;
        }
        Ok(position)
    }
}
