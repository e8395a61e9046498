//! After any series of states, the decoder holds what an ordinary encode and decode would give.

use std::collections::BTreeMap;

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::{DeltaDecoder, Limits, VecMap};
use support::arena;
use support::delta_zoo::{Evolve, Update, assert_same, session};

use crate::{Link, round_trip};

#[test]
fn the_zoo_arrives_through_skipped_ticks_and_changes_of_encoder() {
    let (mut whole, mut changes) = (0, 0);
    for seed in 0..12 {
        let mut decoder = DeltaDecoder::new();
        for (update, expected) in session(seed).take(100) {
            let update = Update::from_frame(&update.to_frame().unwrap()).unwrap();
            *if update.state.is_whole() { &mut whole } else { &mut changes } += 1;
            assert_same(decoder.apply(&update.state).unwrap(), &round_trip(&expected.state));
        }
    }
    assert!(whole > 50 && changes > 800, "{whole} whole states, {changes} changes");
}

#[test]
fn a_tight_memory_limit_changes_no_state() {
    let mut decoder = DeltaDecoder::new().with_limits(Limits::new().with_max_memory(60_000));
    for (update, expected) in session(99).take(200) {
        assert_same(decoder.apply(&update.state).unwrap(), &round_trip(&expected.state));
    }
}

#[test]
fn both_game_traces_arrive() {
    let mut link = Link::new();
    for world in arena::trace(4).take(100).chain(arena::tumbling_trace(4).take(100)) {
        link.send(&world);
    }
}

/// Sends a value that keeps changing, as the whole of a state.
fn evolves<T: Evolve + NetData + PartialEq + std::fmt::Debug>() {
    let (mut rng, mut link) = (Rng::with_seed(1), Link::<(T, [u8; 200])>::new());
    // The array makes the whole state too large to be sent in place of the changes.
    let mut state = (T::random(&mut rng), [0; 200]);
    for _ in 0..500 {
        state.0.evolve(&mut rng);
        link.send(&state);
    }
}

#[test]
fn any_type_can_be_a_state() {
    evolves::<bool>();
    evolves::<i128>();
    evolves::<Option<Option<Box<String>>>>();
    evolves::<Vec<Vec<Option<u8>>>>();
    evolves::<VecMap<i16, Vec<bool>>>();
    evolves::<BTreeMap<Box<i8>, BTreeMap<u64, ()>>>();
}

#[test]
fn floats_are_compared_by_their_bits() {
    let mut link = Link::<(f32, f64)>::new();
    for bits in [0, 1 << 31, 0x7fc0_0000, 0x7fc0_0001, 0x7fc0_0001, u32::MAX, 0] {
        let wide = u64::from(bits) << 32;
        let (single, double) =
            link.try_send(&(f32::from_bits(bits), f64::from_bits(wide))).unwrap();
        assert_eq!((single.to_bits(), double.to_bits()), (bits, wide));
    }
}

#[test]
fn a_varint_count_can_change_its_size() {
    #[derive(NetData, NetDelta, Debug, PartialEq)]
    #[msg(list_len = varint, string_len = varint)]
    struct Log {
        lines: Vec<String>,
        by_id: BTreeMap<u16, Vec<u8>>,
        last: u8,
    }

    let mut link = Link::new();
    for (tick, len) in [120, 127, 128, 140, 126, 129].into_iter().enumerate() {
        let mark = |index| if index % 50 == 0 { tick as u8 } else { 0 };
        let lines = (0..len).map(|index| format!("line {}", mark(index))).collect();
        let by_id =
            (0..len).map(|id| (id * 2 + len % 2 * u16::from(id == 9), vec![mark(id); 3])).collect();
        assert_eq!(link.send(&Log { lines, by_id, last: tick as u8 }).is_whole(), tick == 0);
    }
}
