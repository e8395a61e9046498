//! The time for a tick, beside the ordinary encoding of the same world.

use std::hint::black_box;

use netmsg::{Delta, DeltaDecoder, DeltaEncoder, from_slice, to_vec};
use support::arena::World;
use support::sync::Arena;

use super::room::Room;
use super::ticks::{Run, mean_of_best_ticks, timed};
use super::{Trace, floats};
use crate::race::{Times, Timing};
use crate::report::{figure, row, table};

const ROUNDS: usize = 30;

const TO_VEC: &str = "`to_vec`, floats";
const SYNC_ONE: &str = "`sync` to one client (over `to_vec`)";
const SYNC_MANY: &str = "`sync` to 64 clients (over one)";
const ONE_PLAYER: &str = "`push` and one delta (over `to_vec`)";
const MANY_PLAYERS: &str = "`push` and deltas for 64 players (over one)";
const FROM_SLICE: &str = "`from_slice`, floats";
const APPLY: &str = "`apply` (over `from_slice`)";

/// Each row, and the one that it is compared with.
const ROWS: [(&str, Option<&str>); 7] = [
    (TO_VEC, None),
    (SYNC_ONE, Some(TO_VEC)),
    (SYNC_MANY, Some(SYNC_ONE)),
    (ONE_PLAYER, Some(TO_VEC)),
    (MANY_PLAYERS, Some(ONE_PLAYER)),
    (FROM_SLICE, None),
    (APPLY, Some(FROM_SLICE)),
];

pub fn report(traces: &[&Trace], timing: Timing) {
    let columns: Vec<_> = traces.iter().map(|(_, worlds)| race(worlds, timing)).collect();
    let cell = |times: &Times, name, base: Option<&str>| {
        let ratio = base.map(|base| format!(" ({:.2})", times.of(name) / times.of(base)));
        figure(times.of(name) / 1000.0) + &ratio.unwrap_or_default()
    };
    if timing == Timing::On {
        let names: Vec<_> = traces.iter().map(|(name, _)| &**name).collect();
        let rows =
            ROWS.map(|(name, base)| row(name, columns.iter().map(|it| cell(it, name, base))));
        table("µs a tick", &names, rows);
    }
}

/// Pushes a world, and hands `send` the delta of each player.
fn server<'a>(
    worlds: &'a [World],
    players: usize,
    mut send: impl FnMut(Delta<World>) + 'a,
) -> impl FnMut(usize) + 'a {
    let (mut encoder, mut baseline) = (DeltaEncoder::new(), None);
    move |tick| {
        let mut latest = encoder.push(&worlds[tick]).unwrap();
        (0..players).for_each(|_| send(latest.delta_since(black_box(baseline))));
        baseline = Some(latest.sequence());
    }
}

fn race(worlds: &[World], timing: Timing) -> Times {
    let unquantized: Vec<_> = worlds.iter().map(floats::World::from).collect();
    let bodies: Vec<_> = unquantized.iter().map(|world| to_vec(world).unwrap()).collect();
    let (mut deltas, mut decoder) = (Vec::new(), DeltaDecoder::new());
    (0..worlds.len()).for_each(server(worlds, 1, |delta| deltas.push(delta)));
    for (delta, world) in deltas.iter().zip(worlds) {
        let expected: World = from_slice(&to_vec(world).unwrap()).unwrap();
        assert_eq!(decoder.apply(delta), Ok(&expected));
    }

    let (messages, deltas) = (&Vec::from_iter(worlds.iter().cloned().map(Arena)), &deltas);
    let syncing = |players| -> Run {
        let mut room = Room::of(players);
        Box::new(move |tick| {
            room.tick(|server, clients| server.to_group(clients).sync(&messages[tick]).unwrap())
        })
    };
    let applying = || {
        let mut decoder = DeltaDecoder::new();
        timed(move |tick| discard(decoder.apply(&deltas[tick])))
    };
    mean_of_best_ticks(
        &[
            (TO_VEC, &|| timed(|tick| to_vec(&unquantized[tick]))),
            (SYNC_ONE, &|| syncing(1)),
            (SYNC_MANY, &|| syncing(64)),
            (ONE_PLAYER, &|| timed(server(worlds, 1, discard))),
            (MANY_PLAYERS, &|| timed(server(worlds, 64, discard))),
            (FROM_SLICE, &|| timed(|tick| from_slice::<floats::World>(&bodies[tick]))),
            (APPLY, &applying),
        ],
        worlds.len(),
        ROUNDS,
        timing,
    )
}

fn discard<T>(value: T) {
    black_box(value);
}
