//! The time for a tick, beside the ordinary encoding of the same world.

use std::hint::black_box;
use std::time::{Duration, Instant};

use netmsg::{Delta, DeltaDecoder, DeltaEncoder, from_slice, to_vec};
use support::arena::World;

use super::{Trace, floats};
use crate::race::{Times, Timing};
use crate::report::{figure, row, table};

const ROUNDS: usize = 30;

const TO_VEC: &str = "`to_vec`, floats";
const ONE_PLAYER: &str = "`push` and one delta (over `to_vec`)";
const MANY_PLAYERS: &str = "`push` and deltas for 64 players (over one)";
const FROM_SLICE: &str = "`from_slice`, floats";
const APPLY: &str = "`apply` (over `from_slice`)";

/// Each row, and the one that it is compared with.
const ROWS: [(&str, Option<&str>); 5] = [
    (TO_VEC, None),
    (ONE_PLAYER, Some(TO_VEC)),
    (MANY_PLAYERS, Some(ONE_PLAYER)),
    (FROM_SLICE, None),
    (APPLY, Some(FROM_SLICE)),
];

pub fn report(traces: &[&Trace], timing: Timing) {
    let columns: Vec<_> = traces.iter().filter_map(|(_, worlds)| race(worlds, timing)).collect();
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

/// Does the work of the tick with the given number. It is called for each tick in order.
type Contender<'a> = (&'static str, Box<dyn FnMut(usize) + 'a>);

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

fn race(worlds: &[World], timing: Timing) -> Option<Times> {
    let unquantized: Vec<_> = worlds.iter().map(floats::World::from).collect();
    let bodies: Vec<_> = unquantized.iter().map(|world| to_vec(world).unwrap()).collect();
    let (mut deltas, mut decoder) = (Vec::new(), DeltaDecoder::new());
    (0..worlds.len()).for_each(server(worlds, 1, |delta| deltas.push(delta)));
    for (delta, world) in deltas.iter().zip(worlds) {
        let expected: World = from_slice(&to_vec(world).unwrap()).unwrap();
        assert_eq!(decoder.apply(delta), Ok(&expected));
    }

    let mut contenders: [Contender; 5] = [
        (TO_VEC, Box::new(|tick| discard(to_vec(&unquantized[tick])))),
        (ONE_PLAYER, Box::new(server(worlds, 1, discard))),
        (MANY_PLAYERS, Box::new(server(worlds, 64, discard))),
        (FROM_SLICE, Box::new(|tick| discard(from_slice::<floats::World>(&bodies[tick])))),
        (APPLY, Box::new(|tick| discard(decoder.apply(&deltas[tick])))),
    ];
    (timing == Timing::On).then(|| mean_of_best_ticks(&mut contenders, worlds.len()))
}

fn discard<T>(value: T) {
    black_box(value);
}

/// Contenders take turns to run the whole trace. Each tick is timed by itself, so that an
/// interruption spoils only that tick. The first, whose delta is a whole state, does not count.
fn mean_of_best_ticks(contenders: &mut [Contender], ticks: usize) -> Times {
    let mut best = vec![vec![Duration::MAX; ticks]; contenders.len()];
    for _ in 0..ROUNDS {
        for ((_, run), best) in contenders.iter_mut().zip(&mut best) {
            for (tick, best) in best.iter_mut().enumerate() {
                let start = Instant::now();
                run(tick);
                *best = start.elapsed().min(*best);
            }
        }
    }
    let mean =
        |best: &[Duration]| best.iter().sum::<Duration>().as_nanos() as f64 / best.len() as f64;
    Times(
        contenders
            .iter()
            .zip(best)
            .map(|((name, _), best)| (name.to_string(), mean(&best[1..])))
            .collect(),
    )
}
