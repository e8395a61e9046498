use core::time::Duration;
use std::time::Instant;

use super::{Delivery, Probe, TimedOut, WakeAt, Watchdog, earliest};
use crate::net::config::Config;

/// The default stall timeout where the peer's progress is seen through TCP.
///
/// A receiving system at first makes room in steps of up to 128 KiB, so a peer that reads a steady
/// 10 KiB/s shows no progress for 13 s at a time.
const DEFAULT_TCP_STALL_TIMEOUT: Duration = Duration::from_secs(15);

/// How many bytes a peer must have accepted before its receive buffer may have grown. A grown buffer
/// makes room in steps about four times as large, so such a peer is given more time.
const GROWN_BUFFER_AFTER: u64 = 512 << 10;
const GROWN_BUFFER_TIME_FACTOR: u32 = 4;

/// How often the system is asked for progress while writes are blocked.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// The timers of the sending direction: the heartbeat and the stall timeout.
#[derive(Debug)]
pub(in crate::net) struct Sending {
    heartbeat_interval: Duration,
    next_heartbeat: Option<Instant>,
    stall: Watchdog,
    /// The game set no stall timeout, so it may be lengthened.
    has_default_timeout: bool,
    /// How many bytes the peer had acknowledged at the last look.
    acknowledged: u64,
}

/// Hides a socket's waiting input from the stall timeout, since input does not show that the peer
/// is reading.
struct IgnoreInput;

impl Probe for IgnoreInput {
    fn is_readable(&self) -> bool {
        false
    }

    fn delivery(&self) -> Option<Delivery> {
        None
    }
}

impl Sending {
    pub(in crate::net) fn new(config: &Config, now: Instant, is_tcp: bool) -> Self {
        let default =
            if is_tcp { DEFAULT_TCP_STALL_TIMEOUT } else { Config::DEFAULT_STALL_TIMEOUT };
        let heartbeat_interval = config.heartbeat_interval;
        Self {
            heartbeat_interval,
            next_heartbeat: now
                .checked_add(heartbeat_interval)
                .filter(|_| config.heartbeat.is_some()),
            stall: Watchdog::new(config.stall_timeout.unwrap_or(default)),
            has_default_timeout: config.stall_timeout.is_none(),
            acknowledged: 0,
        }
    }

    #[inline]
    pub(in crate::net) fn next_heartbeat(&self) -> WakeAt {
        self.next_heartbeat
    }

    /// Whether to send a heartbeat now. Missed ones are not made up for.
    #[inline]
    pub(in crate::net) fn take_heartbeat(&mut self, now: Instant) -> bool {
        let is_due = self.next_heartbeat.is_some_and(|next| next <= now);
        if is_due {
            self.next_heartbeat = now.checked_add(self.heartbeat_interval);
        }
        is_due
    }

    /// No more frames can be sent, so no more heartbeats are due.
    pub(in crate::net) fn stop_heartbeats(&mut self) {
        self.next_heartbeat = None;
    }

    /// The stream took some bytes.
    #[inline]
    pub(in crate::net) fn on_progress(&mut self) {
        self.stall.reset();
    }

    /// The stream takes no more bytes for now. Fails once the peer has stalled.
    pub(in crate::net) fn on_blocked(
        &mut self,
        now: Instant,
        probe: &impl Probe,
    ) -> Result<WakeAt, TimedOut> {
        // A socket becomes writable only once much of its buffer is free, so ask the system too.
        let delivery = probe.delivery();
        if let Some(Delivery { acknowledged, is_complete, .. }) = delivery
            && (is_complete || acknowledged != self.acknowledged)
        {
            self.acknowledged = acknowledged;
            if self.has_default_timeout {
                self.stall = Watchdog::new(self.allow_for_buffer(DEFAULT_TCP_STALL_TIMEOUT));
            }
            self.on_progress();
        }
        let next_look = delivery.map(|_| now + PROGRESS_INTERVAL);
        Ok(earliest([self.stall.wait(now, &IgnoreInput)?, next_look]))
    }

    /// Lengthens a time without progress, if the peer's receive buffer may have grown.
    pub(in crate::net) fn allow_for_buffer(&self, time: Duration) -> Duration {
        if self.acknowledged > GROWN_BUFFER_AFTER { time * GROWN_BUFFER_TIME_FACTOR } else { time }
    }

    /// How long the peer has accepted nothing.
    #[cfg(feature = "tokio")]
    pub(in crate::net) fn blocked_for(&self, now: Instant) -> Duration {
        self.stall.waited(now)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Socket, clock};
    use super::*;
    use crate::UnknownFrame;

    #[test]
    fn heartbeats_come_at_the_interval_and_never_in_a_burst() {
        let at = clock();
        let config = Config::new().with_heartbeat(UnknownFrame::new(0, 999, []));
        let mut sending = Sending::new(&config, at(0), false);
        let beats = [1, 2, 3, 4, 60, 60, 61, 62].map(|s| sending.take_heartbeat(at(s * 1_000)));
        assert_eq!(beats, [false, true, false, true, true, false, false, true]);
        assert!(!Sending::new(&Config::new(), at(0), false).take_heartbeat(at(60_000)));
    }

    #[test]
    fn a_peer_that_acknowledges_128_kib_every_13_s_has_not_stalled() {
        let at = clock();
        let mut sending = Sending::new(&Config::new(), at(0), true);
        let stalled_at = (0..100).find(|&second| {
            let socket = Socket::delivering((second.min(52) / 13) << 17, false);
            sending.on_blocked(at(second * 1_000), &socket).is_err()
        });
        assert_eq!(stalled_at, Some(52 + 15));
    }

    #[test]
    fn a_peer_whose_buffer_has_grown_gets_a_minute_unless_the_game_set_the_timeout() {
        let stalled_at = |config: &Config| {
            let (at, socket) = (clock(), Socket::delivering(3 << 20, false));
            let mut sending = Sending::new(config, at(0), true);
            (0..100).find(|&second| sending.on_blocked(at(second * 1_000), &socket).is_err())
        };
        assert_eq!(stalled_at(&Config::new()), Some(60));
        assert_eq!(stalled_at(&Config::new().with_stall_timeout(Duration::from_secs(5))), Some(5));
    }
}
