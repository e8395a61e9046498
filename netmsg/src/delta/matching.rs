//! Compares two maps by key, and lists the edits that turn the first into the second.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::{iter, mem};

use crate::wire::shape::key_order;

/// One entry in the ordinary encoding of a map.
pub(super) struct Entry<'a> {
    /// The bytes from the entry's start. They go on past its end, so that a number can be loaded
    /// as a whole word.
    pub(super) onwards: &'a [u8],
    pub(super) key_len: usize,
    pub(super) len: usize,
}

impl<'a> Entry<'a> {
    pub(super) fn value_onwards(&self) -> &'a [u8] {
        &self.onwards[self.key_len..]
    }

    fn key(&self) -> &[u8] {
        &self.onwards[..self.key_len]
    }

    fn bytes(&self) -> &[u8] {
        &self.onwards[..self.len]
    }
}

/// The numbers are positions in the old map (`from`) and in the new one.
#[derive(Clone, Copy)]
pub(super) enum MapEdit {
    Change { from: usize, to: usize },
    Remove,
    Add(usize),
}

/// The edits in order, each with the number of unchanged entries before it.
pub(super) fn edits(old: &[Entry<'_>], new: &[Entry<'_>]) -> Vec<(usize, MapEdit)> {
    let same_key = |(old, new): &(&Entry<'_>, &Entry<'_>)| old.key() == new.key();
    let start = iter::zip(old, new).take_while(same_key).count();
    let later = kept_in_order(&old[start..], &new[start..]);
    let later = later.iter().map(|(from, to)| (start + from, start + to));
    let ends = (old.len(), new.len());

    let (mut edits, mut unchanged) = (Vec::with_capacity(new.len()), 0);
    let (mut next_old, mut next_new) = (0, 0);
    for (from, to) in (0..start).map(|index| (index, index)).chain(later).chain([ends]) {
        let mut push = |edit| edits.push((mem::take(&mut unchanged), edit));
        (next_old..from).for_each(|_| push(MapEdit::Remove));
        (next_new..to).for_each(|index| push(MapEdit::Add(index)));
        if (from, to) != ends && old[from].bytes() != new[to].bytes() {
            push(MapEdit::Change { from, to });
        } else {
            unchanged += 1;
        }
        (next_old, next_new) = (from + 1, to + 1);
    }
    edits
}

/// The old and new positions of as many common keys as are in the same order in both maps.
fn kept_in_order(old: &[Entry<'_>], new: &[Entry<'_>]) -> Vec<(usize, usize)> {
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let (old_by_key, new_by_key) = (positions_by_key(old), positions_by_key(new));
    let (mut old_left, mut new_left) = (&old_by_key[..], &new_by_key[..]);
    let mut common = Vec::with_capacity(new.len());
    while let ([from, old_rest @ ..], [to, new_rest @ ..]) = (old_left, new_left) {
        match key_order(old[*from].key(), new[*to].key()) {
            Ordering::Less => old_left = old_rest,
            Ordering::Greater => new_left = new_rest,
            Ordering::Equal => {
                common.push((*from, *to));
                (old_left, new_left) = (old_rest, new_rest);
            }
        }
    }
    common.sort_unstable();
    if common.is_sorted_by_key(|(_, to)| to) { common } else { longest_ascending(&common) }
}

/// Sorting takes linear time for hash maps and for ascending unsigned keys, which are sorted already.
fn positions_by_key(entries: &[Entry<'_>]) -> Vec<usize> {
    let mut positions: Vec<_> = (0..entries.len()).collect();
    positions.sort_by(|a, b| key_order(entries[*a].key(), entries[*b].key()));
    positions
}

/// The longest subsequence whose second numbers ascend, by patience sorting.
fn longest_ascending(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // `ends[n]` is the pair that ends the best subsequence of `n + 1` pairs so far.
    let mut ends: Vec<usize> = Vec::new();
    let mut predecessors = Vec::with_capacity(pairs.len());
    for (index, (_, to)) in pairs.iter().enumerate() {
        let shorter = ends.partition_point(|end| pairs[*end].1 < *to);
        predecessors.push(ends[..shorter].last().copied());
        match ends.get_mut(shorter) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = iter::successors(ends.last().copied(), |index| predecessors[*index]);
    let mut longest: Vec<_> = backwards.map(|index| pairs[index]).collect();
    longest.reverse();
    longest
}
