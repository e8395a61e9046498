//! The encoder remembers a player's baseline for longer than it remembers the others.

use netmsg::prelude::*;
use netmsg::{DeltaDecoder, DeltaEncoder};
use support::delta_zoo::{State, assert_same, series};
use support::heap::usage_of;

use crate::round_trip;

#[derive(NetData, NetDelta, Debug, PartialEq)]
struct World {
    chat: String,
    cells: Vec<u32>,
}

const WORLD_LEN: usize = 4000;

/// The first `moving` cells change in each tick, and the text before them changes its length.
fn world(tick: u32, moving: u32) -> World {
    let cell = |index| if index < moving { tick.wrapping_mul(0x9e37_79b9) } else { index };
    World {
        chat: "x".repeat(tick as usize % 7),
        cells: (0..WORLD_LEN as u32 / 4).map(cell).collect(),
    }
}

#[derive(Default)]
struct Player {
    decoder: DeltaDecoder<World>,
    baseline: Option<u32>,
    behind_until: u32,
    whole_states: u32,
    deltas: u32,
}

#[test]
fn each_of_many_slow_players_gets_one_whole_state() {
    // One joins in each tick, and a whole state takes 200 ticks to arrive.
    let (mut encoder, mut players) = (DeltaEncoder::new(), Vec::<Player>::new());
    for tick in 0..450 {
        players.extend((tick < 200).then(Player::default));
        let world = world(tick, 5);
        let mut latest = encoder.push(&world).unwrap();
        let _ = latest.delta_since(None); // for a player who leaves at once
        for player in players.iter_mut().filter(|player| player.behind_until <= tick) {
            let delta = latest.delta_since(player.baseline.replace(latest.sequence()));
            assert_eq!(player.decoder.apply(&delta), Ok(&world));
            player.behind_until = tick + if delta.is_whole() { 200 } else { 40 };
            *(if delta.is_whole() { &mut player.whole_states } else { &mut player.deltas }) += 1;
        }
    }
    assert!(players.iter().all(|player| player.whole_states == 1 && player.deltas >= 2));
}

#[test]
fn a_state_is_kept_until_its_last_player_has_moved_on() {
    let mut encoder = DeltaEncoder::new();
    let mut first = encoder.push(&world(0, 1)).unwrap();
    let (baseline, _) = (first.sequence(), [(); 3].map(|()| first.delta_since(None)));
    for tick in 1..=200 {
        let mut latest = encoder.push(&world(tick, 1)).unwrap();
        if [1, 100, 150, 200].contains(&tick) {
            assert_eq!(latest.delta_since(Some(baseline)).is_whole(), tick == 200, "{tick}");
        }
    }
}

#[test]
fn an_old_baseline_of_any_shape_gives_the_right_state() {
    let mut changes = 0;
    for seed in 0..5 {
        let mut encoder = DeltaEncoder::new().with_history(4);
        let mut players = [(); 7].map(|()| (DeltaDecoder::<State>::new(), None));
        for (tick, state) in series(seed).take(60).enumerate() {
            let (decoder, baseline) = &mut players[tick % 7];
            let mut latest = encoder.push(&state).unwrap();
            let delta = latest.delta_since(baseline.replace(latest.sequence()));
            assert_same(decoder.apply(&delta).unwrap(), &round_trip(&state));
            changes += usize::from(!delta.is_whole());
        }
    }
    assert!(changes > 150, "{changes}");
}

#[test]
fn players_who_leave_at_most_double_the_memory() {
    for moving in [0, 100, 1000] {
        let (mut encoder, mut held) = (DeltaEncoder::new(), 0);
        for tick in 0..300 {
            let join = || drop(encoder.push(&world(tick, moving)).unwrap().delta_since(None));
            held += usage_of(join).live;
            // Twice 32 states, and the room that their buffers have to spare.
            assert!(held < 72 * WORLD_LEN as isize, "{held} bytes in tick {tick}");
        }
    }
}
