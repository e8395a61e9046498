//! Each case is checked as it is added, and printed if the run is timed.

use std::fmt::Display;
use std::hint::black_box;

use crate::meter::{peak_heap, seconds};

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;

/// The largest growth in heap use that counts as linear. Ten times the items, in buffers that
/// double, may take twenty times the heap.
const MOST_LINEAR_GROWTH: usize = 20;

pub struct Refusals {
    is_timed: bool,
}

impl Refusals {
    pub fn begin(is_timed: bool) -> Self {
        if is_timed {
            println!("| limit | input | time | heap |\n| --- | --- | ---: | ---: |");
        }
        Self { is_timed }
    }

    /// `run` must fail with an error that has `words`, and hold no more heap than `most_heap`.
    pub fn add<T, E: Display>(
        &mut self,
        [limit, input, words]: [&str; 3],
        most_heap: usize,
        run: impl Fn() -> Result<T, E>,
    ) {
        let (result, heap) = peak_heap(&run);
        let said = result.err().map_or("it was accepted".into(), |error| format!("{error:#}"));
        assert!(said.contains(words), "{limit}, {input}: {said}");
        assert!(heap <= most_heap, "{limit}, {input}: {heap} bytes of heap");
        if self.is_timed {
            let [time] = seconds([run]);
            println!("| {limit} | {input} | {} | {} |", duration(time), bytes(heap));
        }
    }
}

#[derive(Clone, Copy)]
pub enum Heap {
    Flat,
    Linear,
}

pub struct Growth {
    is_timed: bool,
}

impl Growth {
    pub fn begin(is_timed: bool) -> Self {
        if is_timed {
            println!(
                "\n| what grows | usual | time | at ten times | ratio | heap | at ten times |"
            );
            println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
        }
        Self { is_timed }
    }

    /// `make` builds an input of a given size, and `run` must find that size in it.
    pub fn add<I>(
        &mut self,
        (what, usual, heap): (&str, usize, Heap),
        make: impl Fn(usize) -> I,
        run: impl Fn(&I) -> usize,
    ) {
        let inputs = [usual, 10 * usual].map(|size| (size, make(size)));
        let [small, large] = inputs.each_ref().map(|(size, input)| {
            let (found, heap) = peak_heap(|| run(input));
            assert_eq!(found, *size, "{what}");
            heap
        });
        let most = match heap {
            Heap::Flat => small + small / 4,
            Heap::Linear => small * MOST_LINEAR_GROWTH,
        };
        assert!(large <= most, "{what}: {small} bytes of heap grew to {large}");
        if self.is_timed {
            let times = seconds(inputs.each_ref().map(|(_, input)| || run(black_box(input))));
            let ([short, long], ratio) = (times.map(duration), times[1] / times[0]);
            let (usual, small, large) = (with_commas(usual), bytes(small), bytes(large));
            println!("| {what} | {usual} | {short} | {long} | {ratio:.1} | {small} | {large} |");
        }
    }
}

fn duration(seconds: f64) -> String {
    scaled(seconds * 1e9, 1000.0, &["ns", "µs", "ms", "s"])
}

fn bytes(count: usize) -> String {
    scaled(count as f64, 1024.0, &["B", "KiB", "MiB"])
}

fn scaled(value: f64, step: f64, units: &[&str]) -> String {
    match units {
        [_, larger @ ..] if value >= step && !larger.is_empty() => {
            scaled(value / step, step, larger)
        }
        _ if value.fract() > 0.0 && value < 9.95 => format!("{value:.1} {}", units[0]),
        _ => format!("{value:.0} {}", units[0]),
    }
}

fn with_commas(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), count % 1000),
    }
}
