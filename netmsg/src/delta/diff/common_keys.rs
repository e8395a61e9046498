//! Finds the entries that stay where they are, in two maps whose keys may come in any order.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::iter;

use crate::wire::sorted::key_order;

/// The old and new positions of as many common keys as are in the same order in both maps.
pub(super) fn kept_in_order(old: &[&[u8]], new: &[&[u8]]) -> Vec<(usize, usize)> {
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let (old_by_key, new_by_key) = (positions_by_key(old), positions_by_key(new));
    let (mut old_left, mut new_left) = (&old_by_key[..], &new_by_key[..]);
    let mut common = Vec::with_capacity(new.len());
    while let ([from, old_rest @ ..], [to, new_rest @ ..]) = (old_left, new_left) {
        match key_order(old[*from], new[*to]) {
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
fn positions_by_key(keys: &[&[u8]]) -> Vec<usize> {
    let mut positions: Vec<_> = (0..keys.len()).collect();
    positions.sort_by(|a, b| key_order(keys[*a], keys[*b]));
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
