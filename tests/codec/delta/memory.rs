//! The memory limit holds for the whole state, in one delta or over many.

use std::collections::{BTreeMap, HashMap};

use netmsg::prelude::*;
use netmsg::{DecodeErrorKind, Delta, DeltaDecoder, DeltaEncoder, Limits};
use support::arena;
use support::heap::{Counting, usage_of};

use crate::Link;
use crate::bits::{count, whole};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const LIMIT: usize = 1 << 18;

/// Applies deltas until one passes the limit, and returns how many did not. Between deltas the
/// decoder must be within the limit, and during one within about twice that.
#[track_caller]
fn accepted<T: NetData>(deltas: &[Delta<T>]) -> usize {
    let mut decoder = DeltaDecoder::new().with_limits(Limits::new().with_max_memory(LIMIT));
    let mut held = 0;
    for (index, delta) in deltas.iter().enumerate() {
        let mut error = None;
        let usage = usage_of(|| error = decoder.apply(delta).err().map(|error| error.kind()));
        assert!(
            held + usage.peak <= (2 * LIMIT + LIMIT / 8) as isize,
            "{held} + {} bytes",
            usage.peak
        );
        held += usage.live;
        assert!(held <= LIMIT as isize, "{held} bytes after delta {index}");
        if let Some(kind) = error {
            assert_eq!(kind, DecodeErrorKind::MemoryLimit);
            return index;
        }
    }
    deltas.len()
}

/// The deltas of a state that `step` changes at each tick.
fn deltas<T: NetData + Default>(ticks: u32, mut step: impl FnMut(&mut T, u32)) -> Vec<Delta<T>> {
    let (mut link, mut state) = (Link::new(), T::default());
    let next = |tick| {
        step(&mut state, tick);
        link.delta(&state)
    };
    (0..ticks).map(next).collect()
}

#[test]
fn a_state_that_grows_a_little_with_each_delta_is_stopped() {
    let text = || "x".repeat(1000);
    let counts = [
        accepted::<Vec<String>>(&deltas(300, |list: &mut Vec<_>, _| list.push(text()))),
        accepted(&deltas(300, |list: &mut Vec<Option<[u8; 1000]>>, _| list.push(None))),
        accepted(&deltas(300, |map: &mut BTreeMap<_, _>, key| drop(map.insert(key, text())))),
        accepted(&deltas(300, |map: &mut HashMap<_, _>, key| drop(map.insert(key, text())))),
        accepted(&deltas(300, |line: &mut String, _| *line += &text())),
    ];
    assert!(counts.iter().all(|count| (100..270).contains(count)), "{counts:?}");
}

#[test]
fn a_small_state_may_churn_for_ever() {
    let moving_bulge = |lists: &mut Vec<Vec<u8>>, tick| {
        *lists = vec![Vec::new(); 100];
        lists[tick as usize % 100] = vec![1; 10_000];
        lists.push(vec![2; 20_000]);
    };
    assert_eq!(accepted(&deltas(100, moving_bulge)), 100);

    let moving_text = |(lines, ballast): &mut (Vec<String>, String), tick| {
        *lines = vec![String::new(); 100];
        lines[tick as usize % 100] = "x".repeat(10_000);
        *ballast = "y".repeat(20_000);
    };
    assert_eq!(accepted(&deltas(100, moving_text)), 100);

    let new_keys = |map: &mut HashMap<u32, u64>, tick| {
        *map = (tick * 20..tick * 20 + 200).map(|key| (key, 0)).collect();
    };
    assert_eq!(accepted(&deltas(500, new_keys)), 500);
}

#[test]
fn one_delta_cannot_pass_the_limit() {
    #[derive(NetData, NetDelta)]
    struct Bits<T>(#[msg(len = u32)] Vec<T>);

    let nones = format!("{} {}", count(20_000), "0".repeat(20_000));
    assert_eq!(accepted::<Bits<Option<[u8; 1000]>>>(&[whole(&nones)]), 0);
    let empty_lists = format!("{} {}", count(500_000), "1".repeat(500_000));
    assert_eq!(accepted::<Bits<Vec<u8>>>(&[whole(&empty_lists)]), 0);
}

#[test]
fn a_change_to_every_item_needs_no_more_memory() {
    let flip = |list: &mut Vec<u16>, tick| *list = vec![tick as u16; 30_000];
    let deltas = deltas(4, flip);
    assert!(!deltas[1].is_whole());
    assert_eq!(accepted(&deltas), 4);
}

#[test]
fn players_with_one_baseline_share_the_bytes() {
    let (mut encoder, mut trace) = (DeltaEncoder::new(), arena::trace(1));
    let baseline = Some(encoder.push(&trace.next().unwrap()).unwrap().sequence());
    let mut latest = encoder.push(&trace.next().unwrap()).unwrap();
    let first = latest.delta_since(baseline);
    assert_eq!(usage_of(|| assert_eq!(latest.delta_since(baseline), first)).calls, 0);
}

#[test]
fn applying_movement_allocates_nothing() {
    let (mut link, mut world) = (Link::new(), arena::trace(1).next().unwrap());
    for tick in 0..4 {
        world.entities.values_mut().for_each(|entity| entity.position[0] += 0.1);
        let delta = link.delta(&world);
        let usage = usage_of(|| assert!(link.decoder.apply(&delta).is_ok()));
        assert!(tick < 2 || usage.calls == 0, "{} allocations", usage.calls);
    }
}
