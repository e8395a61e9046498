use core::time::Duration;
use std::time::Instant;

use super::{Probe, TimedOut, WakeAt};

/// How long after its deadline a check counts as late, which means that this side was paused or busy.
const LATE: Duration = Duration::from_millis(5);

/// The shortest delay before an expired timeout is checked again.
const MIN_GRACE: Duration = Duration::from_millis(10);

/// The longest extra time that a peer gets because this side was late.
const MAX_GRACE: Duration = Duration::from_secs(1);

/// How often one timeout can be put off. Without a limit, endless junk would keep a peer connected.
const MAX_EXTENSIONS: u8 = 100;

/// A timeout that counts only the time spent waiting for the peer.
///
/// It never expires while input waits in the socket, nor straight after this side was paused.
#[derive(Debug)]
pub(in crate::net) struct Watchdog {
    timeout: Duration,
    /// The time that was left when the current wait began.
    left: Duration,
    waiting_since: Option<Instant>,
    extensions: u8,
}

impl Watchdog {
    pub(in crate::net) fn new(timeout: Duration) -> Self {
        Self { timeout, left: timeout, waiting_since: None, extensions: 0 }
    }

    /// The peer did what was expected. Time counts from zero at the next `wait`.
    #[inline]
    pub(in crate::net) fn reset(&mut self) {
        *self = Self::new(self.timeout);
    }

    /// This side has stopped listening, so time stops counting until the next `wait`.
    #[cfg(feature = "tokio")]
    pub(in crate::net) fn pause(&mut self, now: Instant) {
        self.left = self.left.saturating_sub(self.waited(now));
        self.waiting_since = None;
    }

    /// The stream was just tried, and had nothing. Returns the deadline.
    pub(in crate::net) fn wait(
        &mut self,
        now: Instant,
        probe: &impl Probe,
    ) -> Result<WakeAt, TimedOut> {
        let since = *self.waiting_since.get_or_insert(now);
        let deadline = since.checked_add(self.left);
        let Some(lateness) = deadline.and_then(|at| now.checked_duration_since(at)) else {
            return Ok(deadline);
        };
        self.left = if self.extensions == 0 && lateness > LATE {
            lateness.clamp(MIN_GRACE, MAX_GRACE)
        } else if self.extensions < MAX_EXTENSIONS && probe.is_readable() {
            MIN_GRACE
        } else {
            return Err(TimedOut(self.timeout));
        };
        self.extensions += 1;
        self.waiting_since = Some(now);
        Ok(Some(now + self.left))
    }

    /// How long the current wait has lasted.
    #[cfg(feature = "tokio")]
    pub(super) fn waited(&self, now: Instant) -> Duration {
        self.waiting_since.map_or(Duration::ZERO, |since| now.saturating_duration_since(since))
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Socket, clock};
    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(10);

    #[test]
    fn only_a_reset_moves_the_deadline() {
        let (at, socket, mut watchdog) = (clock(), Socket::default(), Watchdog::new(TIMEOUT));
        for millis in [0, 5_000, 9_999] {
            assert_eq!(watchdog.wait(at(millis), &socket), Ok(Some(at(10_000))));
        }
        assert_eq!(watchdog.wait(at(10_000), &socket), Err(TimedOut(TIMEOUT)));
        watchdog.reset();
        assert_eq!(watchdog.wait(at(10_000), &socket), Ok(Some(at(20_000))));
        assert_eq!(Watchdog::new(Duration::MAX).wait(at(0), &socket), Ok(None));
    }

    #[test]
    #[cfg(feature = "tokio")]
    fn time_stands_still_during_a_pause() {
        let (at, socket, mut watchdog) = (clock(), Socket::default(), Watchdog::new(TIMEOUT));
        watchdog.wait(at(0), &socket).unwrap();
        watchdog.pause(at(4_000));
        assert_eq!(watchdog.wait(at(100_000), &socket), Ok(Some(at(106_000))));
    }

    #[test]
    fn a_late_check_gives_the_peer_one_more_chance() {
        let (at, socket, mut watchdog) = (clock(), Socket::default(), Watchdog::new(TIMEOUT));
        watchdog.wait(at(0), &socket).unwrap();
        assert_eq!(watchdog.wait(at(60_000), &socket), Ok(Some(at(61_000))));
        assert!(watchdog.wait(at(90_000), &socket).is_err());
    }

    #[test]
    fn unread_input_puts_the_timeout_off_but_not_for_ever() {
        let (at, mut watchdog) = (clock(), Watchdog::new(TIMEOUT));
        let (socket, mut now) = (Socket { is_readable: true, delivery: None }, at(0));
        while let Ok(deadline) = watchdog.wait(now, &socket) {
            now = deadline.unwrap();
        }
        assert_eq!(now, at(11_000));
    }
}
