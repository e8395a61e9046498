//! One end of a connection: what has arrived, what waits to leave, the timers, and closing.
//!
//! The server and every client drive this one type. It does no I/O and reads no clock: a
//! [`Link`](super::transport::Link) tells it what the stream did, and the driver passes the time in
//! and is told when to look again.

#![cfg_attr(not(feature = "tokio"), allow(dead_code, reason = "the server uses the rest"))]

mod charge;
mod frame_queue;
mod inbox;
mod managed;
mod patience;
mod receiving;
mod sending;
#[cfg(test)]
mod simulation;
mod tap;
mod ungreeted;
mod watchdog;

use alloc::boxed::Box;
use alloc::sync::Arc;
use std::io;
use std::time::Instant;

#[cfg(feature = "tokio")]
pub(super) use self::charge::{Charge, Gauge};
#[cfg(feature = "tokio")]
pub(super) use self::frame_queue::Latest;
pub(super) use self::frame_queue::{Encoded, FrameQueue};
use self::inbox::Inbox;
pub(super) use self::inbox::Received;
pub(super) use self::managed::Abilities;
#[cfg(all(feature = "schema", feature = "websocket"))]
pub use self::managed::Control;
#[cfg(feature = "webtransport")]
pub(super) use self::managed::DatagramRoom;
use self::managed::Managed;
#[cfg(feature = "tokio")]
pub(super) use self::managed::{
    AWAY_AFTER, Datagram, Greeting, Route, StateId, StateReport, TOKEN_RANGE, Token, has_token,
};
#[cfg(feature = "schema")]
pub(crate) use self::managed::{CONTROL_ROOM, MAX_VERSION_LEN, is_version};
#[cfg(feature = "tokio")]
pub(super) use self::patience::DEAD_AFTER;
use self::patience::Patience;
pub(super) use self::tap::Tap;
use self::ungreeted::Ungreeted;
pub(super) use self::ungreeted::may_have_greeted_late;
pub(super) use self::watchdog::{TimedOut, Watchdog};
use super::config::{Config, Shipped, Side};
use super::error::Error;
use super::frames::Framer;

/// When to try again at the latest. With `None`, wait until the stream is ready.
pub(super) type WakeAt = Option<Instant>;

pub(super) fn earliest<const N: usize>(times: [WakeAt; N]) -> WakeAt {
    times.into_iter().flatten().min()
}

/// The outcome of an operation that never blocks, and does a bounded amount of work.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Step {
    Done,
    /// There is more to do at once. Let others run first.
    Again,
    Wait(WakeAt),
}

impl Step {
    /// The same step, but a wait ends by `deadline` at the latest.
    pub(super) fn by(self, deadline: WakeAt) -> Self {
        if let Self::Wait(wake_at) = self {
            Self::Wait(earliest([wake_at, deadline]))
        } else {
            self
        }
    }
}

pub(super) struct Core {
    pub(super) config: Arc<Config>,
    pub(super) inbox: Inbox,
    pub(super) outbox: FrameQueue,
    pub(super) traffic: Traffic,
    /// On a server, the client's version if it is not the current one. The queues hold that version's bytes.
    pub(super) shipped: Option<Arc<Shipped>>,
    /// On a server that records. It belongs to the current link.
    pub(super) tap: Option<Box<dyn Tap>>,
    framer: Framer,
    ungreeted: Ungreeted,
    /// `None` on a raw connection.
    managed: Option<Box<Managed>>,
    input: Input,
    /// Nothing more can be read from the stream, not even bytes to discard.
    has_stream_ended: bool,
    output: Output,
    /// The stream refused bytes at the last write, or a managed connection held them back.
    is_behind: bool,
    next_heartbeat: WakeAt,
    patience: Patience,
    idle: Watchdog,
    stall: Watchdog,
    closing: Watchdog,
}

/// Counts of the game's frames and their bytes, without control frames and what TLS and WebSocket add.
#[derive(Clone, Copy, Default)]
pub(super) struct Traffic {
    pub(super) bytes_received: u64,
    pub(super) frames_received: u64,
    pub(super) bytes_sent: u64,
    pub(super) frames_sent: u64,
    pub(super) datagrams_received: u64,
    pub(super) datagrams_sent: u64,
    pub(super) stream_fallbacks: u64,
}

enum Input {
    Open,
    /// No more frames will come, for this reason. The driver has not taken it yet.
    Ended(Result<(), Error>),
    /// Whatever still arrives is dropped.
    Discarding,
}

enum Output {
    Open,
    /// No more frames are accepted. The stream is ended once the outbox is empty.
    Sealed,
    Ended,
    Stalled,
    Failed(io::Error),
}

impl Core {
    /// A server's end. If the protocol is managed, it waits for a greeting.
    pub(super) fn server(config: Arc<Config>, now: Instant) -> Self {
        Self::new(config, Side::Server, now)
    }

    fn new(config: Arc<Config>, side: Side, now: Instant) -> Self {
        let first_heartbeat = now.checked_add(config.heartbeat_interval);
        Self {
            inbox: Inbox::default(),
            outbox: FrameQueue::default(),
            traffic: Traffic::default(),
            shipped: None,
            tap: None,
            framer: config.framer(),
            ungreeted: Ungreeted::new(&config, side),
            managed: config.identity().map(|_| Box::new(Managed::new(side, now))),
            input: Input::Open,
            has_stream_ended: false,
            output: Output::Open,
            is_behind: false,
            next_heartbeat: first_heartbeat.filter(|_| config.heartbeat.is_some()),
            patience: Patience::new(now),
            idle: Watchdog::default(),
            stall: Watchdog::default(),
            closing: Watchdog::default(),
            config,
        }
    }

    /// Waits until both ends have ended their streams, within the close timeout.
    ///
    /// Dropping a socket that has unread input, or gets input later, resets the connection and loses
    /// what was not delivered yet. So a driver that closes keeps reading until this is done.
    pub(super) fn wait_for_close(&mut self, now: Instant) -> Result<Step, TimedOut> {
        if self.is_closed() {
            return Ok(Step::Done);
        }
        self.closing.wait(self.config.close_timeout, now).map(Step::Wait)
    }

    /// Waits until the server has acknowledged all that was sent. Fails if that stalls.
    pub(super) fn wait_for_delivery(&mut self, now: Instant) -> Result<WakeAt, Error> {
        self.closing.wait(self.config.stall_timeout, now).map_err(|_| self.stall_error())
    }

    /// Whether the stream has ended in both directions.
    pub(super) fn is_closed(&self) -> bool {
        self.has_stream_ended && self.is_output_over()
    }

    /// Counts the close timeout from zero again.
    pub(super) fn restart_close_timeout(&mut self) {
        self.closing.reset();
    }
}
