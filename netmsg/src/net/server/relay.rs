//! Slows a client whose messages the game relays to a reader that cannot keep up.
//!
//! What the game sends while it handles a client's message is charged to that client, if the reader is
//! lagging. The client pays for those bytes at the assured rate, and its further messages are held
//! until it has paid or the reader has caught up. Nobody else is slowed.

use alloc::sync::Arc;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use core::time::Duration;
use std::time::Instant;

use super::throttle::Throttle;

/// How long a reader may accept nothing before it counts as dead, and no longer slows anyone. TCP
/// shows progress in steps of 128 KiB or more, so this is three seconds rather than one.
pub(super) const READER_PATIENCE: Duration = Duration::from_secs(3);

/// The most relayed bytes that a sender is charged for each byte of its message, so that a short
/// request for a large download does not count as a flood.
const MAX_AMPLIFICATION: usize = 64;

/// How far a reader is behind, as the factor by which bytes relayed to it are charged.
///
/// It is 0 up to a quarter of the send queue, and then rises, so that several flooders together still
/// do not overflow the queue.
#[derive(Clone, Default)]
pub(super) struct Lag(Arc<AtomicU8>);

impl Lag {
    pub(super) fn update(&self, queued: usize, limit: usize) {
        let quarters = queued.saturating_sub(1) / (limit / 4).max(1);
        let factor = [0, 1, 4, 16][quarters.min(3)];
        if self.factor() != factor {
            self.0.store(factor, Relaxed);
        }
    }

    pub(super) fn factor(&self) -> u8 {
        self.0.load(Relaxed)
    }
}

/// What the game has sent to a lagging reader while it handled one message.
pub(super) struct RelayedBytes {
    reader: Lag,
    bytes: usize,
}

impl RelayedBytes {
    /// Adds a frame to `relayed`, which keeps the reader that was sent the most.
    #[cold]
    pub(super) fn add(relayed: &mut Option<Self>, reader: &Lag, bytes: usize) {
        match relayed {
            _ if reader.factor() == 0 => {}
            Some(relayed) if Arc::ptr_eq(&relayed.reader.0, &reader.0) => relayed.bytes += bytes,
            Some(relayed)
                if relayed.bytes >= bytes && relayed.reader.factor() >= reader.factor() => {}
            _ => *relayed = Some(Self { reader: reader.clone(), bytes }),
        }
    }
}

/// What one sender owes for its relayed messages.
pub(super) struct Debt {
    throttle: Throttle,
    /// The lagging reader that caused the sender's messages to be held.
    held_for: Option<Lag>,
}

impl Debt {
    pub(super) fn new(assured_rate: u32, now: Instant) -> Self {
        Self { throttle: Throttle::new(assured_rate, now), held_for: None }
    }

    pub(super) fn is_held(&self) -> bool {
        self.held_for.is_some()
    }

    /// Charges the sender of a message of `message_len` bytes. That may hold its next messages.
    pub(super) fn charge(&mut self, relayed: RelayedBytes, message_len: usize, now: Instant) {
        let bytes = relayed.bytes.min(message_len.saturating_mul(MAX_AMPLIFICATION));
        self.throttle.spend(bytes.saturating_mul(relayed.reader.factor().into()), now);
        self.held_for = (self.throttle.allowance(now) == 0).then_some(relayed.reader);
    }

    /// Ends the hold if it can. Otherwise returns when to try again.
    pub(super) fn try_release(&mut self, now: Instant) -> Option<Instant> {
        if self.held_for.as_ref()?.factor() == 0 {
            self.throttle.refill(now);
        }
        if self.throttle.allowance(now) == 0 {
            return Some(Throttle::retry_at(now));
        }
        self.held_for = None;
        None
    }
}
