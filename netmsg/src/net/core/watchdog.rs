use core::time::Duration;
use std::time::Instant;

use super::WakeAt;

/// The last stretch of a timeout is a tenth of it, and at most this long.
const MAX_LAST_STRETCH: Duration = Duration::from_secs(1);

/// A timeout of this length has run out.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::net) struct TimedOut(pub(in crate::net) Duration);

/// A timeout that never blames the peer for a pause on this side.
///
/// After a pause, a runtime fires its timers before it has looked at every socket. So the last stretch
/// of the timeout begins only when this side is seen running, which leaves time to find waiting input.
#[derive(Debug, Default)]
pub(in crate::net) struct Watchdog {
    waiting_since: Option<Instant>,
    last_stretch_since: Option<Instant>,
}

impl Watchdog {
    /// The peer did what was expected. Time counts from zero at the next `wait`.
    #[inline]
    pub(in crate::net) fn reset(&mut self) {
        *self = Self::default();
    }

    /// The stream was just tried, in vain. Returns when to try again.
    pub(in crate::net) fn wait(
        &mut self,
        timeout: Duration,
        now: Instant,
    ) -> Result<WakeAt, TimedOut> {
        let since = *self.waiting_since.get_or_insert(now);
        let last_stretch = (timeout / 10).min(MAX_LAST_STRETCH);
        let last_stretch_at = since.checked_add(timeout - last_stretch);
        if last_stretch_at.is_none_or(|at| now < at) {
            return Ok(last_stretch_at);
        }
        let deadline = *self.last_stretch_since.get_or_insert(now) + last_stretch;
        if now < deadline { Ok(Some(deadline)) } else { Err(TimedOut(timeout)) }
    }

    /// How long the current wait has lasted.
    pub(in crate::net) fn waited(&self, now: Instant) -> Duration {
        self.waiting_since.map_or(Duration::ZERO, |since| now.saturating_duration_since(since))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(10);

    #[test]
    fn only_a_reset_moves_the_deadline() {
        let (start, mut watchdog) = (Instant::now(), Watchdog::default());
        let at = |seconds| start + Duration::from_secs(seconds);
        for (now, next_look) in [(0, 9), (5, 9), (9, 10)] {
            assert_eq!(watchdog.wait(TIMEOUT, at(now)), Ok(Some(at(next_look))));
        }
        assert_eq!(watchdog.wait(TIMEOUT, at(10)), Err(TimedOut(TIMEOUT)));
        watchdog.reset();
        assert_eq!(watchdog.wait(TIMEOUT, at(10)), Ok(Some(at(19))));
        assert_eq!(Watchdog::default().wait(Duration::MAX, at(0)), Ok(None));
    }

    #[test]
    fn after_a_pause_the_peer_still_gets_the_last_stretch() {
        let (start, mut watchdog) = (Instant::now(), Watchdog::default());
        let at = |seconds| start + Duration::from_secs(seconds);
        watchdog.wait(TIMEOUT, at(0)).unwrap();
        assert_eq!(watchdog.wait(TIMEOUT, at(60)), Ok(Some(at(61))));
        assert!(watchdog.wait(TIMEOUT, at(61)).is_err());
    }
}
