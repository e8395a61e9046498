use core::time::Duration;
use std::time::Instant;

use super::{Probe, Step, TimedOut, WakeAt, Watchdog, earliest};

/// How long a peer that has acknowledged everything must be silent before a close is complete.
const QUIET_AFTER_DELIVERY: Duration = Duration::from_millis(100);

/// How long a peer must be silent before a close is complete, where delivery cannot be observed.
/// It is longer than the default heartbeat interval, since a heartbeat would reset a dropped socket.
const QUIET_WITHOUT_PROOF: Duration = Duration::from_secs(3);

/// How often the system is asked whether everything has been delivered.
const DELIVERY_INTERVAL: Duration = Duration::from_millis(5);

/// A connection that has sent its last frame, and waits until it is safe to drop the socket.
///
/// Dropping a socket that has unread input, or that gets input later, resets the connection, and the
/// bytes that were not delivered yet are lost. So the driver reads on, until the peer's stream ends.
#[derive(Debug)]
pub(in crate::net) struct Closing {
    timeout: Watchdog,
    last_input: Instant,
}

impl Closing {
    pub(in crate::net) fn new(timeout: Duration, now: Instant) -> Self {
        Self { timeout: Watchdog::new(timeout), last_input: now }
    }

    /// Bytes arrived from the peer.
    pub(in crate::net) fn on_input(&mut self, now: Instant) {
        self.last_input = now;
    }

    /// Waits for the peer to end its stream, within the close timeout.
    pub(in crate::net) fn wait_for_end(
        &mut self,
        now: Instant,
        probe: &impl Probe,
    ) -> Result<WakeAt, TimedOut> {
        self.timeout.wait(now, probe)
    }

    /// As `wait_for_end`, but also done once the peer has everything and is silent. A caller waits
    /// for this, and the peer may not close until that caller has gone on.
    ///
    /// Fails only if the timeout runs out while bytes are known to be unsent.
    pub(in crate::net) fn wait_for_delivery(
        &mut self,
        now: Instant,
        probe: &impl Probe,
    ) -> Result<Step, TimedOut> {
        let delivery = probe.delivery();
        let quiet_at = match delivery {
            Some(delivery) if !delivery.is_complete => None,
            Some(_) => Some(self.last_input + QUIET_AFTER_DELIVERY),
            None => Some(self.last_input + QUIET_WITHOUT_PROOF),
        };
        if quiet_at.is_some_and(|at| at <= now) {
            return Ok(Step::Done);
        }
        match self.wait_for_end(now, probe) {
            Ok(deadline) => {
                let next_look = quiet_at.unwrap_or(now + DELIVERY_INTERVAL);
                Ok(Step::Wait(earliest([deadline, Some(next_look)])))
            }
            Err(timeout) if delivery.is_some_and(|delivery| delivery.has_unsent) => Err(timeout),
            Err(_) => Ok(Step::Done),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Socket, clock};
    use super::*;

    /// When and how a close ends, if the peer sends until `talks_until` milliseconds have passed.
    fn outcome(socket: &Socket, talks_until: u64) -> (u64, bool) {
        let at = clock();
        let mut closing = Closing::new(Duration::from_secs(5), at(0));
        let ends = (0..).find_map(|millis| {
            closing.on_input(at(millis.min(talks_until)));
            let step = closing.wait_for_delivery(at(millis), socket);
            (!matches!(step, Ok(Step::Wait(_)))).then_some((millis, step.is_ok()))
        });
        ends.unwrap()
    }

    #[test]
    fn a_close_ends_after_delivery_and_silence_or_at_the_timeout() {
        assert_eq!(outcome(&Socket::delivering(9, true), 0), (100, true));
        assert_eq!(outcome(&Socket::delivering(9, true), 700), (800, true));
        assert_eq!(outcome(&Socket::delivering(9, false), 0), (5_000, false));
        assert_eq!(outcome(&Socket::default(), 700), (3_700, true));
        assert_eq!(outcome(&Socket::default(), 60_000), (5_000, true));
    }
}
