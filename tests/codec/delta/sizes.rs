//! How many bytes deltas take.

use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::{DeltaEncoder, VecMap};
use support::arena;
use support::delta_zoo::series;

use crate::Link;

/// The most that the count, the header and the path to a change take in these tests.
const OVERHEAD: usize = 16;

/// The mean size of the arena's whole state, and of its deltas from 1 and 6 ticks before.
fn mean_sizes(seed: u64) -> [usize; 3] {
    let (mut encoder, mut sequences) = (DeltaEncoder::new(), Vec::new());
    let mut sizes = [const { Vec::new() }; 3];
    for world in arena::trace(seed).take(300) {
        let mut latest = encoder.push(&world).unwrap();
        sizes[0].push(latest.delta_since(None).encoded_len());
        for (sizes, age) in sizes[1..].iter_mut().zip([1, 6]) {
            let baseline = sequences.iter().rev().nth(age - 1);
            sizes.extend(baseline.map(|old| latest.delta_since(Some(*old)).encoded_len()));
        }
        sequences.push(latest.sequence());
    }
    sizes.map(|sizes| sizes.iter().sum::<usize>() / sizes.len())
}

#[test]
fn the_arena_stays_within_its_budget() {
    let budgets = [(1, [6200, 543, 867]), (2, [6200, 578, 918]), (3, [6200, 584, 930])];
    for (seed, budget) in budgets {
        let sizes = mean_sizes(seed);
        assert!(sizes.iter().zip(budget).all(|(size, most)| *size <= most), "{seed}: {sizes:?}");
    }
}

#[test]
fn a_delta_is_never_larger_than_the_whole_state() {
    let mut encoder = DeltaEncoder::new();
    let mut baseline = None;
    for state in (0..30).flat_map(|seed| series(seed).take(3)) {
        let mut latest = encoder.push(&state).unwrap();
        assert!(
            latest.delta_since(baseline).encoded_len() <= latest.delta_since(None).encoded_len()
        );
        baseline = Some(latest.sequence());
    }

    let (mut link, mut rng) = (Link::new(), Rng::with_seed(1));
    for len in [5000, 5000, 10] {
        let noise: BTreeMap<u16, u8> = (0..len).map(|key| (key, rng.u8(..))).collect();
        assert!(link.send(&noise).is_whole());
    }
}

#[test]
fn the_order_of_a_hash_table_is_no_change() {
    #[derive(NetData, Debug, PartialEq)]
    enum Whole {
        Holds(HashMap<String, HashSet<u8>>),
    }

    let state = || {
        let sets = (0..50).map(|key| (format!("key {key}"), (0..20).collect()));
        let ids: HashMap<u64, u8> = (0..500).map(|key| (key, 0)).collect();
        (ids, (0..500u32).collect::<HashSet<_>>(), Whole::Holds(sets.collect()))
    };
    let mut link = Link::new();
    link.send(&state());
    assert!(link.send(&state()).encoded_len() <= OVERHEAD);
}

#[test]
fn a_map_pays_only_for_the_keys_that_came_went_or_moved() {
    let mut by_name: BTreeMap<_, _> = (0..2000).map(|key| (key.to_string(), key)).collect();
    let mut link = Link::new();
    link.send(&by_name);
    by_name.remove("1");
    by_name.insert("50x".into(), 0);
    assert!(link.send(&by_name).encoded_len() <= OVERHEAD + 10);

    let mut listed: VecMap<u32, u64> = (0..2000).map(|key| (key * 7919 % 2003, 0)).collect();
    let mut link = Link::new();
    link.send(&listed);
    listed.swap_remove(3);
    listed.rotate_left(1);
    assert!(link.send(&listed).encoded_len() <= OVERHEAD + 30);
}
