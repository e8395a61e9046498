//! When to send a heartbeat, and when to give up on a peer. The time comes in as an argument.

use core::time::Duration;
use std::time::Instant;

/// Adds up the time spent waiting for a peer since it last showed life.
#[derive(Debug)]
pub(super) struct Watchdog {
    timeout: Duration,
    /// Waits that are over.
    waited: Duration,
    waiting_since: Option<Instant>,
}

impl Watchdog {
    pub(super) fn new(timeout: Duration) -> Self {
        Self { timeout, waited: Duration::ZERO, waiting_since: None }
    }

    pub(super) fn timeout(&self) -> Duration {
        self.timeout
    }

    /// The peer showed life. Time counts again from the next `wait`.
    #[inline]
    pub(super) fn feed(&mut self) {
        (self.waited, self.waiting_since) = (Duration::ZERO, None);
    }

    /// It is the peer's move.
    pub(super) fn wait(&mut self, now: Instant) {
        self.waiting_since.get_or_insert(now);
    }

    /// This side has stopped listening, which is not the peer's fault.
    #[cfg(feature = "tokio")]
    pub(super) fn pause(&mut self, now: Instant) {
        if let Some(since) = self.waiting_since.take() {
            self.waited += now.saturating_duration_since(since);
        }
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.waiting_since?.checked_add(self.timeout.saturating_sub(self.waited))
    }

    pub(super) fn has_expired(&self, now: Instant) -> bool {
        self.deadline().is_some_and(|deadline| deadline <= now)
    }
}

/// The schedule of heartbeats.
#[derive(Debug)]
pub(super) struct Pulse {
    interval: Duration,
    next: Option<Instant>,
}

impl Pulse {
    pub(super) fn new(config: &super::Config, now: Instant) -> Self {
        let interval = config.heartbeat_interval;
        Self { interval, next: config.heartbeat.as_ref().and_then(|_| now.checked_add(interval)) }
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.next
    }

    /// Whether to send a heartbeat now. Those that were missed are not made up for.
    pub(super) fn beat(&mut self, now: Instant) -> bool {
        let is_due = self.next.is_some_and(|next| next <= now);
        if is_due {
            self.next = now.checked_add(self.interval);
        }
        is_due
    }
}

pub(super) fn earliest<const N: usize>(deadlines: [Option<Instant>; N]) -> Option<Instant> {
    deadlines.into_iter().flatten().min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::UnknownFrame;
    use crate::net::Config;

    fn clock() -> impl Fn(u64) -> Instant {
        let start = Instant::now();
        move |seconds| start + Duration::from_secs(seconds)
    }

    #[test]
    fn only_feeding_moves_the_deadline() {
        let (at, mut watchdog) = (clock(), Watchdog::new(Config::DEFAULT_IDLE_TIMEOUT));
        (0..10).for_each(|second| watchdog.wait(at(second)));
        assert!(!watchdog.has_expired(at(9)));
        assert!(watchdog.has_expired(at(10)));
        watchdog.feed();
        watchdog.wait(at(10));
        assert_eq!(watchdog.deadline(), Some(at(20)));
    }

    #[test]
    #[cfg(feature = "tokio")]
    fn a_pause_neither_counts_nor_forgives() {
        let (at, mut watchdog) = (clock(), Watchdog::new(Config::DEFAULT_IDLE_TIMEOUT));
        watchdog.wait(at(0));
        watchdog.pause(at(4));
        assert!(!watchdog.has_expired(at(100)));
        watchdog.wait(at(100));
        assert_eq!(watchdog.deadline(), Some(at(106)));
    }

    #[test]
    fn the_longest_timeout_never_ends() {
        let (at, mut watchdog) = (clock(), Watchdog::new(Duration::MAX));
        watchdog.wait(at(0));
        assert_eq!(watchdog.deadline(), None);
    }

    #[test]
    fn beats_come_at_the_interval_and_never_in_a_burst() {
        let at = clock();
        let config = Config::new().with_heartbeat(UnknownFrame::new(0, 999, []));
        let mut pulse = Pulse::new(&config, at(0));
        let beats = [1, 2, 3, 4, 60, 60, 61, 62].map(|second| pulse.beat(at(second)));
        assert_eq!(beats, [false, true, false, true, true, false, false, true]);
        assert!(!Pulse::new(&Config::new(), at(0)).beat(at(60)));
    }
}
