//! What a managed connection adds to a core: a greeting, pings, goodbyes and resuming.
//!
//! A connection outlives its *links*, which are the sockets that carry it, one after another. Each link
//! begins with a `greeting`. The `ledger` keeps what was sent until the peer acknowledges it, so that the
//! next link can go on where the last one stopped. `life` finds out that a link is dead. A link may also
//! have `datagrams`.

mod control;
mod datagrams;
mod ending;
mod greeting;
mod input;
mod ledger;
mod life;
mod output;
#[cfg(feature = "schema")]
mod states;

use alloc::boxed::Box;
use core::time::Duration;
use std::time::Instant;

#[cfg(all(feature = "schema", feature = "websocket"))]
pub use self::control::Control;
pub(in crate::net) use self::control::{Abilities, Token};
#[cfg(feature = "schema")]
pub(crate) use self::control::{CONTROL_ROOM, MAX_VERSION_LEN, is_version};
#[cfg(feature = "tokio")]
pub(in crate::net) use self::control::{TOKEN_RANGE, has_token};
#[cfg(feature = "webtransport")]
pub(in crate::net) use self::datagrams::DatagramRoom;
use self::datagrams::Datagrams;
#[cfg(feature = "tokio")]
pub(in crate::net) use self::datagrams::{Datagram, Route, StateId, StateReport};
use self::ending::Farewell;
pub(in crate::net) use self::greeting::Greeting;
use self::ledger::Ledger;
#[cfg(feature = "tokio")]
pub(in crate::net) use self::life::AWAY_AFTER;
use self::life::{Absence, Pings};
use super::{Core, FrameQueue, Watchdog};
use crate::net::config::Side;
use crate::net::goodbye::Goodbye;

pub(super) struct Managed {
    side: Side,
    stage: Stage,
    /// Control frames that are written next.
    control: FrameQueue,
    ledger: Ledger,
    /// How many bytes of the peer's game frames have arrived, in whole frames.
    received: u64,
    /// How long the connection waits for its next link. Zero if it does not resume.
    window: Duration,
    /// On a client, the token for its next link.
    token: Option<Token>,
    /// Whether any link has been welcomed.
    has_opened: bool,
    pings: Pings,
    silence: Watchdog,
    absence: Option<Absence>,
    farewell: Farewell,
    /// On a server, how many more control frames the client may send.
    allowance: u64,
    /// `None` unless the client has said that it may use them.
    datagrams: Option<Box<Datagrams>>,
    /// On a client, the states that the server has synced.
    #[cfg(feature = "schema")]
    states: Option<Box<crate::sync::Receiver>>,
}

/// How far the current link has come.
enum Stage {
    /// The server waits for the greeting, or the client for the welcome.
    Greeting,
    /// The server has the greeting, and has not answered yet. The driver takes it from here.
    Greeted(Option<Box<Greeting>>),
    /// The server has sent its welcome, and does not know yet that it arrived.
    Welcomed,
    Open,
    /// A write has failed. The link is read to its end, which may still bring a goodbye.
    Failing,
    Lost,
}

impl Managed {
    pub(super) fn new(side: Side, now: Instant) -> Self {
        Self {
            side,
            stage: Stage::Greeting,
            control: FrameQueue::default(),
            ledger: Ledger::default(),
            received: 0,
            window: Duration::ZERO,
            token: None,
            has_opened: false,
            pings: Pings::new(now),
            silence: Watchdog::default(),
            absence: None,
            farewell: Farewell::default(),
            allowance: input::FIRST_ALLOWANCE,
            datagrams: None,
            #[cfg(feature = "schema")]
            states: None,
        }
    }

    pub(super) fn is_client(&self) -> bool {
        self.side == Side::Client
    }

    fn resumes(&self) -> bool {
        !self.window.is_zero()
    }

    /// Whether the link carries the game's frames.
    #[inline]
    fn is_linked(&self) -> bool {
        matches!(self.stage, Stage::Welcomed | Stage::Open)
    }
}

impl Core {
    /// Only a schema makes a connection managed, so there are no synced states to expand.
    #[cfg(not(feature = "schema"))]
    #[inline]
    pub(in crate::net) fn take_frames(&mut self) -> super::Received {
        self.inbox.take()
    }

    #[cfg(not(feature = "schema"))]
    #[inline]
    pub(in crate::net) fn has_states(&self) -> bool {
        false
    }

    #[inline]
    pub(in crate::net) fn is_managed(&self) -> bool {
        self.managed.is_some()
    }

    /// Whether the link is lost. Its stream must be dropped, and a client must dial again.
    #[inline]
    pub(in crate::net) fn has_no_link(&self) -> bool {
        self.managed.as_ref().is_some_and(|managed| matches!(managed.stage, Stage::Lost))
    }

    /// Whether the greeting is behind this link, and both ends know it.
    #[inline]
    pub(in crate::net) fn is_link_open(&self) -> bool {
        self.managed.as_ref().is_none_or(|managed| matches!(managed.stage, Stage::Open))
    }

    /// Whether the connection has got past its first greeting.
    pub(in crate::net) fn has_opened(&self) -> bool {
        self.managed.as_ref().map_or(self.ungreeted.is_settled(), |managed| managed.has_opened)
    }

    /// Whether another link may follow this one.
    pub(in crate::net) fn resumes(&self) -> bool {
        self.managed.as_ref().is_some_and(|managed| managed.resumes())
    }

    /// Whether the link has failed or is silent.
    #[inline]
    pub(in crate::net) fn is_away(&self) -> bool {
        self.managed.as_ref().is_some_and(|managed| managed.absence.is_some())
    }

    pub(in crate::net) fn round_trip(&self) -> Option<Duration> {
        self.managed.as_ref()?.pings.round_trip
    }

    /// The reason that the server gave.
    pub(in crate::net) fn goodbye(&self) -> Option<Goodbye> {
        self.managed.as_ref()?.farewell.peers_reason()
    }

    /// The memory that the buffers of this connection alone hold.
    #[inline]
    pub(in crate::net) fn capacity(&self) -> usize {
        let kept = self.managed.as_ref().map_or(0, |managed| managed.ledger.capacity());
        self.inbox.capacity() + self.outbox.capacity() + kept
    }

    /// Its part of the memory that it shares with other connections.
    pub(in crate::net) fn share_of_shared(&self) -> usize {
        let kept = self.managed.as_ref().map_or(0, |managed| managed.ledger.share_of_shared());
        self.outbox.share_of_shared() + kept
    }
}
