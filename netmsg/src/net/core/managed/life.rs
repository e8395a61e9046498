//! Pings, and the timers that find a dead link and give up on a connection.

use alloc::format;
use alloc::string::{String, ToString};
use core::mem;
use core::time::Duration;
use std::io;
use std::time::Instant;

use super::control::Control;
use super::greeting::{NO_GREETING, NO_WELCOME};
use super::{Managed, Stage};
use crate::net::config::{Config, Side};
use crate::net::core::{Core, TimedOut, WakeAt, Watchdog, earliest};
use crate::net::error::{Cause, Error};

/// How often a server pings, and how soon a client asks for the acknowledgement of what it has sent.
const PING_INTERVAL: Duration = Duration::from_secs(2);

/// A client pings when it has written nothing for this long, as when the server's pings are held up.
const CLIENT_QUIET: Duration = Duration::from_secs(3);

/// A link that is silent for this long counts as away.
pub(in crate::net) const AWAY_AFTER: Duration = Duration::from_secs(5);

/// How long a connection that does not resume may be away.
const WINDOW_WITHOUT_RESUMING: Duration = Duration::from_secs(10);

/// How many control frames a client earns with each ping: its pong, and some pings of its own.
const EARNED_BY_PING: u64 = 4;

/// The stamp of a ping or pong that measures nothing.
const NO_STAMP: u32 = 0;

pub(super) struct Pings {
    /// Stamps count microseconds from here, and wrap around.
    start: Instant,
    last_ping: Instant,
    last_write: Instant,
    pub(super) is_due: bool,
    /// The position and stamp of the peer's latest ping, until it is answered.
    unanswered: Option<(u64, u32)>,
    /// A stamp that has come back, until the time is known.
    returned: Option<u32>,
    pub(super) round_trip: Option<Duration>,
}

/// The time since the link failed or fell silent.
#[derive(Default)]
pub(super) struct Absence {
    watchdog: Watchdog,
    /// `None` for silence.
    pub(super) cause: Option<io::Error>,
    failed_dial: Option<String>,
}

impl Pings {
    pub(super) fn new(now: Instant) -> Self {
        let (is_due, unanswered, returned, round_trip) = Default::default();
        Self {
            start: now,
            last_ping: now,
            last_write: now,
            is_due,
            unanswered,
            returned,
            round_trip,
        }
    }

    #[inline]
    pub(super) fn has_output(&self) -> bool {
        self.is_due || self.unanswered.is_some()
    }

    pub(super) fn on_lost_link(&mut self) {
        (self.is_due, self.unanswered) = (false, None);
    }

    /// The client's ping tells the server that the welcome has arrived. The first welcome is also the
    /// client's first round trip.
    pub(super) fn on_welcome(&mut self, is_first: bool) {
        self.is_due = true;
        self.returned = is_first.then_some(0);
    }

    pub(super) fn on_ping(&mut self, sent: u64, stamp: u32, round_trip_us: u32, side: Side) {
        self.unanswered = Some((sent, stamp));
        if side == Side::Client && round_trip_us > 0 {
            (self.round_trip, self.returned) =
                (Some(Duration::from_micros(round_trip_us.into())), None);
        }
    }

    pub(super) fn on_pong(&mut self, stamp: u32) {
        self.returned = Some(stamp).filter(|_| stamp != NO_STAMP).or(self.returned);
    }

    fn stamp(&self, now: Instant) -> u32 {
        now.saturating_duration_since(self.start).as_micros() as u32
    }

    /// Each sample moves the average by an eighth of the difference, as in TCP.
    fn measure(&mut self, stamp: u32, now: Instant) {
        let micros = self.stamp(now).wrapping_sub(stamp) as i32;
        let sample = Duration::from_micros(micros.max(1) as u64);
        self.round_trip = Some(self.round_trip.map_or(sample, |old| (old * 7 + sample) / 8));
    }
}

impl Managed {
    /// Bytes have arrived, or this side has stopped listening for a while.
    #[inline]
    pub(in crate::net::core) fn reset_silence(&mut self) {
        // The first greeting has one timeout, however slowly it trickles in.
        if self.has_opened {
            self.silence.reset();
        }
    }

    #[inline]
    pub(in crate::net::core) fn on_sign_of_life(&mut self) {
        self.reset_silence();
        if self.absence.is_some() && self.is_linked() {
            self.farewell.on_return(self.absence.take().map(|it| it.watchdog), self.side);
        }
    }

    #[inline]
    pub(in crate::net::core) fn on_write(&mut self, now: Instant) {
        self.pings.last_write = now;
    }

    pub(in crate::net::core) fn silent_for(&self, now: Instant) -> Duration {
        self.silence.waited(now)
    }

    pub(super) fn begin_absence(&mut self) -> &mut Absence {
        self.absence.get_or_insert_default()
    }

    #[inline]
    pub(super) fn queue_pings(&mut self, config: &Config, now: Instant) {
        if let Some((received, stamp)) = self.pings.unanswered.take() {
            self.queue(&Control::Pong { received, stamp }, config);
        }
        if mem::take(&mut self.pings.is_due) {
            let (stamp, round_trip) = match self.side {
                Side::Server => (self.pings.stamp(now).max(1), self.pings.round_trip),
                Side::Client => (NO_STAMP, None),
            };
            let round_trip_us = round_trip.map_or(0, |time| time.as_micros() as u32);
            self.queue(&Control::Ping { sent: self.ledger.sent, stamp, round_trip_us }, config);
            (self.ledger.asked, self.pings.last_ping) = (self.ledger.sent, now);
            self.allowance += EARNED_BY_PING;
        }
    }

    /// Marks a ping as due if it is, and returns when to look again.
    #[inline]
    fn schedule_ping(&mut self, now: Instant) -> WakeAt {
        if !self.is_linked() || self.farewell.is_complete() {
            return None;
        }
        let pings = &mut self.pings;
        let mut due = pings.last_ping + PING_INTERVAL;
        if self.side == Side::Client && self.ledger.sent == self.ledger.asked {
            due = pings.last_ping.max(pings.last_write) + CLIENT_QUIET;
        }
        if now < due {
            return Some(due);
        }
        (pings.is_due, pings.last_ping) = (true, now);
        self.allowance += EARNED_BY_PING;
        Some(now + PING_INTERVAL)
    }
}

impl Core {
    /// Looks at the timers, after the stream has been read. Returns when to do so again. If one has run
    /// out, the input ends with an error.
    #[inline]
    pub(in crate::net) fn watch_link(&mut self, now: Instant) -> WakeAt {
        let managed = self.managed.as_mut()?;
        if let Some(stamp) = managed.pings.returned.take() {
            managed.pings.measure(stamp, now);
        }
        managed.farewell.count_time_away(now);
        let ping_at = managed.schedule_ping(now);
        if managed.farewell.is_peer_done() {
            return ping_at;
        }
        if self.ungreeted.is_possible && self.inbox.partial_frame().is_empty() {
            let waiting = managed
                .silence
                .wait(self.ungreeted.raw_after.min(self.config.handshake_timeout), now);
            return waiting.map_err(|_| self.become_raw()).unwrap_or(Some(now));
        }
        if !managed.has_opened {
            let waiting = managed.silence.wait(self.config.handshake_timeout, now);
            return waiting
                .map_err(|TimedOut(time)| self.on_no_greeting(time))
                .unwrap_or(Some(now));
        }
        match managed.silence.wait(AWAY_AFTER, now) {
            Ok(silent_at) if managed.absence.is_none() => earliest([ping_at, silent_at]),
            silence => earliest([ping_at, self.watch_absence(silence.ok(), now)]),
        }
    }

    /// An attempt to dial again has failed, which is the best thing to report if no other works.
    pub(in crate::net) fn on_failed_dial(&mut self, error: io::Error) {
        if let Some(absence) = self.managed.as_mut().and_then(|managed| managed.absence.as_mut()) {
            absence.failed_dial = Some(error.to_string());
        }
    }

    /// Keeps a late answer out of the round-trip time, which is meant to be the network's.
    pub(in crate::net) fn answer_late(&mut self) {
        let ping = self.managed.as_mut().and_then(|managed| managed.pings.unanswered.as_mut());
        if let Some((_, stamp)) = ping {
            *stamp = NO_STAMP;
        }
    }

    /// `silent_at` is `None` if the link is silent already.
    #[cold]
    fn watch_absence(&mut self, silent_at: Option<WakeAt>, now: Instant) -> WakeAt {
        let managed = self.managed.as_mut()?;
        let window = if managed.resumes() { managed.window } else { WINDOW_WITHOUT_RESUMING };
        let must_dial = silent_at.is_none() && managed.side == Side::Client && managed.resumes();
        let time_left = window.saturating_sub(managed.farewell.time_away);
        let absence = managed.begin_absence();
        let Ok(deadline) = absence.watchdog.wait(time_left, now) else {
            let error = match absence.cause.take() {
                Some(cause) => {
                    let text = format!("{cause}, and it was not resumed within {window:?}");
                    let text = absence.failed_dial.iter().fold(text, |text, it| text + ": " + it);
                    io::Error::new(cause.kind(), text).into()
                }
                None => Error(Cause::Idle(AWAY_AFTER.saturating_add(window))),
            };
            self.give_up(error);
            return Some(now);
        };
        if must_dial && !matches!(managed.stage, Stage::Lost) {
            self.drop_link();
        }
        // The window limits this wait, whatever the stall timeout is.
        self.stall.reset();
        earliest([deadline, silent_at.flatten()])
    }

    #[cold]
    fn on_no_greeting(&mut self, time: Duration) {
        let is_server = self.managed.as_ref().is_some_and(|managed| managed.side == Side::Server);
        let cause = format!("after {time:?}, {}", if is_server { NO_GREETING } else { NO_WELCOME });
        self.give_up(io::Error::new(io::ErrorKind::TimedOut, cause).into());
    }
}
