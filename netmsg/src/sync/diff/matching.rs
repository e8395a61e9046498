//! Finds which items of a list stand for which items of its baseline.

use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::sync::table::{Kind, SyncShape, Table};
use crate::wire::sorted::{key_order, key_rank};

/// The places of a list's items in a state.
pub(super) struct Items<'a> {
    bytes: &'a [u8],
    pub(super) len: usize,
    start: usize,
    /// The size of every item, in a list with no keys.
    stride: usize,
    /// Empty if `stride` says where the items are.
    listed: Vec<Item>,
}

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) start: usize,
    /// Where its key ends.
    pub(super) value: usize,
    pub(super) end: usize,
    rank: u64,
}

impl<'a> Items<'a> {
    pub(super) fn of(
        table: &Table,
        list: &SyncShape,
        bytes: &'a [u8],
        at: usize,
        depth: usize,
    ) -> Option<Self> {
        let ((len, start), (key, value)) =
            (table.item_count(list, bytes, at, depth)?, list.key_and_value());
        // Each item takes a byte at least.
        bytes[start..].get(..len)?;
        let mut items = Self { bytes, len, start, stride: 0, listed: Vec::new() };
        if let (None, Some(stride)) = (key, table[value].size) {
            bytes[start..].get(..len.checked_mul(stride)?)?;
            return Some(Self { stride, ..items });
        }
        items.listed.reserve_exact(len);
        let mut start = start;
        for _ in 0..len {
            let key_end = key.map_or(Some(start), |key| table.end(key, bytes, start, depth))?;
            // Most items are structs, which are quicker to skip with no call.
            let end = match &table[value] {
                group if group.kind == Kind::Group && !group.is_sized() => {
                    table.parts_end(group, bytes, key_end, depth)
                }
                _ => table.end(value, bytes, key_end, depth),
            }?;
            items.listed.push(Item {
                start,
                value: key_end,
                end,
                rank: key_rank(&bytes[start..key_end]),
            });
            start = end;
        }
        Some(items)
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Item {
        self.listed.get(index).copied().unwrap_or_else(|| {
            let start = self.start + index * self.stride;
            Item { start, value: start, end: start + self.stride, rank: 0 }
        })
    }

    #[inline]
    pub(super) fn value(&self, item: Item) -> &'a [u8] {
        &self.bytes[item.value..item.end]
    }

    pub(super) fn end(&self) -> usize {
        self.len.checked_sub(1).map_or(self.start, |last| self.get(last).end)
    }

    #[inline]
    fn compare_keys(&self, own: usize, other: &Self, theirs: usize) -> Ordering {
        let (a, b) = (&self.listed[own], &other.listed[theirs]);
        match a.rank.cmp(&b.rank) {
            Ordering::Equal if a.rank == u64::MAX => {
                key_order(&self.bytes[a.start..a.value], &other.bytes[b.start..b.value])
            }
            order => order,
        }
    }

    /// The positions of the items, in the order of their keys. Empty if that is their own order.
    fn sorted(&self) -> Vec<usize> {
        if self.listed.is_sorted_by(|a, b| a.rank < b.rank) {
            return Vec::new();
        }
        let mut positions = Vec::from_iter(0..self.len);
        positions.sort_unstable_by(|a, b| self.compare_keys(*a, self, *b));
        positions
    }
}

/// Pairs the positions in two lists. If the length has changed, equal items at the end stay together, so
/// that taking one from a queue is one edit.
pub(super) fn by_position(
    old: &Items<'_>,
    new: &Items<'_>,
) -> impl Iterator<Item = (usize, usize)> {
    let (old_len, new_len, common) = (old.len, new.len, old.len.min(new.len));
    let is_same = |a: usize, b: usize| old.value(old.get(a)) == new.value(new.get(b));
    let head = match old_len == new_len {
        true => common,
        false => (0..common).take_while(|index| is_same(*index, *index)).count(),
    };
    let tail =
        (1..=common - head).take_while(|back| is_same(old_len - back, new_len - back)).count();
    let at_end = (1..=tail).rev().map(move |back| (old_len - back, new_len - back));
    (0..common - tail).map(|index| (index, index)).chain(at_end)
}

/// Pairs the positions of equal keys in two maps. Both ascend, so an entry that has moved is left out.
pub(super) fn by_key(old: &Items<'_>, new: &Items<'_>) -> Vec<(usize, usize)> {
    let (old_order, new_order) = (old.sorted(), new.sorted());
    let (mut pairs, mut a, mut b) = (Vec::with_capacity(new.len), 0, 0);
    while a < old.len && b < new.len {
        let (in_old, in_new) = (*old_order.get(a).unwrap_or(&a), *new_order.get(b).unwrap_or(&b));
        match old.compare_keys(in_old, new, in_new) {
            Ordering::Less => a += 1,
            Ordering::Greater => b += 1,
            Ordering::Equal => {
                pairs.push((in_old, in_new));
                (a, b) = (a + 1, b + 1);
            }
        }
    }
    if old_order.is_empty() && new_order.is_empty() {
        return pairs;
    }
    pairs.sort_unstable();
    ascending(pairs)
}

/// Of pairs that ascend in their first positions, keeps the most that ascend in their second too.
pub(super) fn ascending(pairs: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
    if pairs.is_sorted_by_key(|pair| pair.1) {
        return pairs;
    }
    // `ends[n]` is the pair that ends the best run of `n + 1`, and `before` links each to its run.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::with_capacity(pairs.len()));
    for (index, pair) in pairs.iter().enumerate() {
        let len = ends.partition_point(|end| pairs[*end].1 < pair.1);
        before.push(len.checked_sub(1).map(|last| ends[last]));
        match ends.get_mut(len) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let run = core::iter::successors(ends.last().copied(), |index| before[*index]);
    let mut run = Vec::from_iter(run.map(|index| pairs[index]));
    run.reverse();
    run
}
