//! Synced states and deltas on the two game traces. docs/performance-sync.md has the method.

mod bytes;
mod floats;
mod protobuf;
mod room;
mod ticks;
mod times;
mod views;

use support::arena;

use crate::race::Timing;

const TICKS: usize = 300;

/// Fewer, so that the largest world fits in memory.
const GROWTH_TICKS: usize = 40;

pub fn run(timing: Timing) {
    let arena = |seed| (format!("arena {seed}"), arena::trace(seed).take(TICKS).collect());
    let tumbling = ("tumbling".into(), arena::tumbling_trace(1).take(TICKS).collect());
    let traces: [Trace; 4] = [arena(1), arena(2), arena(3), tumbling];
    bytes::report(&traces, timing);
    times::report(&[&traces[0], &traces[3]], timing);

    let scaled = [1, 10, 100].map(|scale| -> Trace {
        (
            format!("{} entities", 200 * scale),
            arena::scaled_trace(1, scale).take(GROWTH_TICKS).collect(),
        )
    });
    times::report(&scaled.each_ref(), timing);
    views::report(timing);
}

/// A name, and the world at each tick.
type Trace = (String, Vec<arena::World>);
