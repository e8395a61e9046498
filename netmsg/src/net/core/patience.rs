use core::time::Duration;
use std::time::Instant;

use super::WakeAt;

/// How long a peer may be out of reach before it counts as dead, if no data waits for it.
pub(in crate::net) const DEAD_AFTER: Duration = Duration::from_secs(20);

/// After this many bytes the peer's receive buffer may be full, and the rest then waits in our socket.
const MAY_BE_WAITING: usize = 32 << 10;

/// How long a peer may be out of reach: [`DEAD_AFTER`], or the stall timeout where data may be waiting.
///
/// Neither the system nor a ping can tell a dead peer from one that has paused its reading with a full
/// buffer. So while the stream has refused bytes, or has accepted many, within the last stall timeout,
/// the peer is given that timeout.
pub(super) struct Patience {
    period_start: Instant,
    bytes_this_period: usize,
    was_busy_last_period: bool,
}

impl Patience {
    pub(super) fn new(now: Instant) -> Self {
        Self { period_start: now, bytes_this_period: 0, was_busy_last_period: false }
    }

    #[inline]
    pub(super) fn on_write(
        &mut self,
        accepted: usize,
        was_refused: bool,
        stall_timeout: Duration,
        now: Instant,
    ) {
        if now.saturating_duration_since(self.period_start) >= stall_timeout {
            let was_busy_last_period = self.bytes_this_period >= MAY_BE_WAITING;
            *self = Self { was_busy_last_period, ..Self::new(now) };
        }
        let bytes = if was_refused { MAY_BE_WAITING } else { accepted };
        self.bytes_this_period = self.bytes_this_period.saturating_add(bytes);
    }

    #[inline]
    pub(super) fn get(&self, stall_timeout: Duration) -> Duration {
        if self.is_busy() { stall_timeout.max(DEAD_AFTER) } else { DEAD_AFTER }
    }

    /// When a write, even of nothing, may shorten the patience.
    pub(super) fn next_review(&self, stall_timeout: Duration) -> WakeAt {
        self.period_start.checked_add(stall_timeout).filter(|_| self.is_busy())
    }

    #[inline]
    pub(super) fn is_busy(&self) -> bool {
        self.was_busy_last_period || self.bytes_this_period >= MAY_BE_WAITING
    }
}
