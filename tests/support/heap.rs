//! An allocator that counts each thread's allocations.

#![allow(unsafe_code, reason = "an allocator that counts")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub calls: usize,
    /// The bytes allocated, less those freed.
    pub live: isize,
    pub peak: isize,
}

thread_local!(static USAGE: Cell<Usage> = const { Cell::new(Usage { calls: 0, live: 0, peak: 0 }) });

/// Make it the test's `#[global_allocator]`.
pub struct Counting;

fn record(calls: usize, bytes: isize) {
    let usage = USAGE.get();
    let live = usage.live + bytes;
    USAGE.set(Usage { calls: usage.calls + calls, live, peak: usage.peak.max(live) });
}

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(0, -(layout.size() as isize));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What `work` allocates on this thread.
pub fn usage_of(work: impl FnOnce()) -> Usage {
    USAGE.take();
    work();
    USAGE.get()
}
