//! The rules of a connection: when to send a heartbeat, when to give up on the peer, and when a
//! close is complete.
//!
//! `Server`, `Connection` and `BlockingClient` all follow these rules. Nothing here does I/O or reads
//! a clock. A driver reports what its stream did and what time it is, and is told when to look again.
//! The directions have separate types, because a connection can be split between two tasks.

mod closing;
mod sending;
mod watchdog;

use core::time::Duration;
use std::time::Instant;

pub(super) use self::closing::Closing;
pub(super) use self::sending::Sending;
pub(super) use self::watchdog::Watchdog;

/// What the operating system knows about a socket right now.
///
/// An async runtime's idea of a socket can be stale, for example after the process was paused. So
/// the rules ask the system before they blame the peer.
pub(super) trait Probe {
    /// Whether a read would return something. False if that is unknown.
    fn is_readable(&self) -> bool;

    /// How far the written bytes have come, or `None` if that is unknown.
    fn delivery(&self) -> Option<Delivery>;
}

/// The state of the bytes that were written to a socket.
#[derive(Clone, Copy, Debug)]
pub(super) struct Delivery {
    /// How many bytes the peer has acknowledged since the connection began.
    pub(super) acknowledged: u64,
    /// Some bytes have not left this machine.
    pub(super) has_unsent: bool,
    /// No byte is still waiting or on its way.
    pub(super) is_complete: bool,
}

/// A timeout of this length has run out.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct TimedOut(pub(super) Duration);

/// When to try again at the latest. With `None`, wait until the stream is ready.
pub(super) type WakeAt = Option<Instant>;

/// The outcome of an operation that never blocks.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Step {
    Done,
    Wait(WakeAt),
}

pub(super) fn earliest<const N: usize>(times: [WakeAt; N]) -> WakeAt {
    times.into_iter().flatten().min()
}

#[cfg(test)]
mod testing {
    use super::*;

    /// A socket whose state the test chooses.
    #[derive(Default)]
    pub(super) struct Socket {
        pub(super) is_readable: bool,
        pub(super) delivery: Option<Delivery>,
    }

    impl Socket {
        pub(super) fn delivering(acknowledged: u64, is_complete: bool) -> Self {
            let delivery = Delivery { acknowledged, has_unsent: !is_complete, is_complete };
            Self { is_readable: false, delivery: Some(delivery) }
        }
    }

    impl Probe for Socket {
        fn is_readable(&self) -> bool {
            self.is_readable
        }

        fn delivery(&self) -> Option<Delivery> {
            self.delivery
        }
    }

    /// Turns milliseconds since the test began into instants.
    pub(super) fn clock() -> impl Fn(u64) -> Instant {
        let start = Instant::now();
        move |millis| start + Duration::from_millis(millis)
    }
}
