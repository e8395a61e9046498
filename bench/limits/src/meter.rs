//! Time and peak heap, in a process that is capped in both.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::io;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

const ADDRESS_SPACE: u64 = 1 << 30;
const CPU_SECONDS: u64 = 120;

const ROUNDS: usize = 7;
const SHORTEST_BATCH: Duration = Duration::from_millis(10);

pub fn cap_process() -> io::Result<()> {
    for (resource, cap) in [(Resource::As, ADDRESS_SPACE), (Resource::Cpu, CPU_SECONDS)] {
        let cap = getrlimit(resource).current.unwrap_or(cap).min(cap);
        setrlimit(resource, Rlimit { current: Some(cap), maximum: Some(cap) })?;
    }
    Ok(())
}

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(bytes: isize) {
    HELD.set(HELD.get() + bytes);
    PEAK.set(PEAK.get().max(HELD.get()));
}

// SAFETY: each call goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.realloc(block, layout, size) }
    }
}

/// The result of `run`, and the most heap that it held at once.
pub fn peak_heap<T>(run: impl FnOnce() -> T) -> (T, usize) {
    let before = HELD.get();
    PEAK.set(before);
    let result = run();
    (result, (PEAK.get() - before) as usize)
}

/// The seconds of one call of each: the best of several batches, in which they take turns.
pub fn seconds<const N: usize, T>(runs: [impl Fn() -> T; N]) -> [f64; N] {
    let (mut calls, mut best) = ([1; N], [f64::INFINITY; N]);
    for _ in 0..ROUNDS {
        for (at, run) in runs.iter().enumerate() {
            let mut time = batch(calls[at], run);
            while time < SHORTEST_BATCH {
                calls[at] *= 2;
                time = batch(calls[at], run);
            }
            best[at] = best[at].min(time.as_secs_f64() / calls[at] as f64);
        }
    }
    best
}

fn batch<T>(calls: u64, run: impl Fn() -> T) -> Duration {
    let start = Instant::now();
    (0..calls).for_each(|_| drop(black_box(run())));
    start.elapsed()
}
