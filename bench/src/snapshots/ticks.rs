//! Times contenders that each run through a trace.

use std::time::{Duration, Instant};

use crate::race::{Times, Timing};

/// Does the work of the tick with the given number, and returns how long it took. It is called for each tick in order.
pub type Run<'a> = Box<dyn FnMut(usize) -> Duration + 'a>;

/// A name, and what starts a run through the trace.
pub type Contender<'a> = (&'static str, &'a dyn Fn() -> Run<'a>);

pub fn timed<'a, T>(mut work: impl FnMut(usize) -> T + 'a) -> Run<'a> {
    Box::new(move |tick| {
        let start = Instant::now();
        drop(std::hint::black_box(work(tick)));
        start.elapsed()
    })
}

/// Contenders take turns to run the whole trace. Each tick is timed by itself, so that an
/// interruption spoils only that tick. The first, which sends a whole state, does not count.
pub fn mean_of_best_ticks(
    contenders: &[Contender],
    ticks: usize,
    rounds: usize,
    timing: Timing,
) -> Times {
    let (ticks, rounds) = if timing == Timing::On { (ticks, rounds) } else { (3, 1) };
    let mut best = vec![vec![Duration::MAX; ticks]; contenders.len()];
    for _ in 0..rounds {
        for ((_, start), best) in contenders.iter().zip(&mut best) {
            let mut run = start();
            best.iter_mut().enumerate().for_each(|(tick, best)| *best = run(tick).min(*best));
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
