//! Compares two maps by key, and lists the edits that turn the first into the second.

use alloc::vec::Vec;
use core::mem;

use super::common_keys::kept_in_order;
use crate::delta::pack::{Packer, take};
use crate::wire::shape::Map;

/// Its slices run on past the end of what they point at, so that numbers can be loaded as words.
#[derive(Clone, Copy)]
pub(super) enum MapEdit<'a> {
    Change { old_value: &'a [u8], new_value: &'a [u8] },
    Remove,
    Add { entry: &'a [u8], previous: Option<&'a [u8]> },
}

/// The entries of an encoded map that have not been visited yet.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) left: usize,
}

impl Entries<'_> {
    /// Whether the next entry begins with the first `len` of `other`'s bytes. An encoding shows
    /// where it ends, so this compares whole keys or entries without measuring both.
    #[inline(always)]
    fn starts_like(&self, other: &Self, len: usize) -> bool {
        self.left > 0 && start_alike(self.bytes, other.bytes, len)
    }

    #[inline(always)]
    fn after(self, len: usize) -> Self {
        Self { bytes: &self.bytes[len..], left: self.left - 1 }
    }
}

/// Whether both have the same first `len` bytes. A few are compared without a call or a branch.
#[inline(always)]
pub(super) fn start_alike(a: &[u8], b: &[u8], len: usize) -> bool {
    match (a.first_chunk(), b.first_chunk()) {
        (Some(a), Some(b)) if len <= 8 => {
            (u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b)).trailing_zeros() >= 8 * len as u32
        }
        _ => a.starts_with(&b[..len]),
    }
}

pub(super) struct Matcher<'p, 'a> {
    packer: &'p Packer<'p>,
    map: &'p Map,
    pub(super) old: Entries<'a>,
    pub(super) new: Entries<'a>,
    /// Each edit, with the number of unchanged entries before it.
    pub(super) edits: Vec<(usize, MapEdit<'a>)>,
    unchanged: usize,
    /// The new map's last entry so far.
    previous: Option<&'a [u8]>,
}

/// The sizes of an entry's key, and of all of it.
#[derive(Clone, Copy)]
struct Extent {
    key_len: usize,
    len: usize,
}

impl<'p, 'a> Matcher<'p, 'a> {
    /// Walks through all entries of both maps.
    pub(super) fn run(
        packer: &'p Packer<'p>,
        map: &'p Map,
        old: Entries<'a>,
        new: Entries<'a>,
    ) -> Self {
        let mut matcher =
            Self { packer, map, old, new, edits: Vec::new(), unchanged: 0, previous: None };
        while matcher.old.left > 0 && matcher.new.left > 0 && matcher.match_nearby() {}
        matcher.match_by_search();
        matcher
    }

    /// The fast path. Entries mostly stay, or are added and removed one at a time, which looking
    /// one entry ahead detects. Returns false if that is not enough.
    #[inline(always)]
    fn match_nearby(&mut self) -> bool {
        let (old, new, extent) = (self.old, self.new, self.extent(self.new));
        if old.starts_like(&new, extent.key_len) {
            self.keep(extent);
            return true;
        }
        let old_extent = self.extent(old);
        if old.after(old_extent.len).starts_like(&new, extent.key_len) {
            self.remove();
        } else if new.after(extent.len).starts_like(&old, old_extent.key_len) {
            self.add();
        } else {
            return false;
        }
        true
    }

    fn match_by_search(&mut self) {
        let (old_len, new_len) = (self.old.left, self.new.left);
        if old_len > 0 && new_len > 0 {
            for (from, to) in kept_in_order(&self.keys(self.old), &self.keys(self.new)) {
                self.replace_until(old_len - from, new_len - to);
                self.keep(self.extent(self.new));
            }
        }
        self.replace_until(0, 0);
    }

    /// Removes and adds entries until that many are left.
    fn replace_until(&mut self, old_left: usize, new_left: usize) {
        (old_left..self.old.left).for_each(|_| self.remove());
        (new_left..self.new.left).for_each(|_| self.add());
    }

    fn keys(&self, mut entries: Entries<'a>) -> Vec<&'a [u8]> {
        let count = entries.left;
        let next_key = |_| {
            let Extent { key_len, len } = self.extent(entries);
            &take(&mut entries.bytes, len)[..key_len]
        };
        (0..count).map(next_key).collect()
    }

    #[inline(always)]
    fn extent(&self, Entries { mut bytes, .. }: Entries<'a>) -> Extent {
        let key_len = self.packer.take_value(&self.map.key, &mut bytes).len();
        Extent { key_len, len: key_len + self.packer.take_value(&self.map.value, &mut bytes).len() }
    }

    /// Advances past one entry of each map. They have the same key, and the extent is the new
    /// one's.
    #[inline(always)]
    fn keep(&mut self, Extent { key_len, len }: Extent) {
        let (old, new) = (self.old, self.new);
        if old.starts_like(&new, len) {
            self.unchanged += 1;
            self.old = old.after(len);
        } else {
            self.push(MapEdit::Change {
                old_value: &old.bytes[key_len..],
                new_value: &new.bytes[key_len..],
            });
            self.old = old.after(self.extent(old).len);
        }
        (self.previous, self.new) = (Some(new.bytes), new.after(len));
    }

    fn remove(&mut self) {
        self.push(MapEdit::Remove);
        self.old = self.old.after(self.extent(self.old).len);
    }

    fn add(&mut self) {
        let (entry, previous) = (self.new.bytes, self.previous);
        self.push(MapEdit::Add { entry, previous });
        (self.previous, self.new) = (Some(entry), self.new.after(self.extent(self.new).len));
    }

    #[inline(always)]
    fn push(&mut self, edit: MapEdit<'a>) {
        if self.edits.is_empty() {
            self.edits.reserve(self.new.left);
        }
        self.edits.push((mem::take(&mut self.unchanged), edit));
    }
}
