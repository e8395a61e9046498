use alloc::vec::Vec;
use core::future::poll_fn;
use core::mem;
use core::pin::pin;
use core::task::{Context, Poll, Waker};
use std::time::Instant;

use tokio::task::unconstrained;

use crate::net::config::Config;
use crate::net::server::event::DisconnectReason;
use crate::net::server::frame_queue::FrameQueue;
use crate::net::server::outbox::Outbox;
use crate::net::server::relay::Debt;
use crate::net::server::stats::ClientStats;
use crate::net::transport::{BoxedStream, tcp};

/// The most unsent bytes that the system may hold for a client. Linux would take megabytes, which
/// `queued` could not count and `send_latest` could not replace.
const MAX_UNSENT: u32 = 2 << 10;

/// The same for a client that is closing. Bytes that the system holds outlive the process.
const MAX_UNSENT_WHEN_CLOSING: u32 = 256 << 10;

/// The part of a link that is behind its lock.
pub(in crate::net::server) struct State {
    /// `None` once the client's task has ended.
    pub(in crate::net::server) stream: Option<BoxedStream>,
    pub(in crate::net::server) phase: Phase,
    pub(in crate::net::server) outbox: Outbox,
    /// Whole frames for the game, still as bytes: decoded, they could be many times larger.
    pub(in crate::net::server) inbox: Vec<u8>,
    /// The task has stopped reading until the inbox is taken.
    pub(in crate::net::server) is_inbox_full: bool,
    pub(in crate::net::server) debt: Debt,
    /// The client has accepted nothing for so long that no sender is slowed for it.
    pub(in crate::net::server) is_stuck: bool,
    pub(in crate::net::server) bytes_received: u64,
    pub(in crate::net::server) frames_received: u64,
    /// Wakes the client's task.
    pub(in crate::net::server) waker: Waker,
    /// The task is woken when the lock is released.
    pub(super) must_wake: bool,
    /// Why the client is gone, until the game has been told.
    pub(super) reason: Option<DisconnectReason>,
    /// Whether the game loop has been notified that there is something to take.
    pub(super) is_announced: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::net::server) enum Phase {
    Open,
    /// Nothing more is read, but the game may still answer what was.
    Ending,
    /// The game has been told that the client is gone, so nothing more will be queued.
    Released,
    /// Nothing more can be delivered.
    Aborted,
}

impl State {
    pub(super) fn new(stream: BoxedStream, config: &Config, now: Instant) -> Self {
        if let Some(socket) = stream.socket() {
            tcp::limit_unsent(socket, MAX_UNSENT);
        }
        Self {
            stream: Some(stream),
            phase: Phase::Open,
            outbox: Outbox::new(config.max_send_queue),
            inbox: Vec::new(),
            is_inbox_full: false,
            debt: Debt::new(config.server.assured_rate, now),
            is_stuck: false,
            bytes_received: 0,
            frames_received: 0,
            waker: Waker::noop().clone(),
            must_wake: false,
            reason: None,
            is_announced: false,
        }
    }

    /// Queues frames. A client whose queue overflows is dropped.
    pub(in crate::net::server) fn push(&mut self, frames: FrameQueue) {
        if self.outbox.len() + frames.len() > self.outbox.limit() {
            self.write_from_any_thread();
        }
        if !self.outbox.push(frames) {
            self.end(DisconnectReason::SlowReader);
        }
    }

    /// Writes as much as the stream takes. The task is woken when it takes more.
    pub(in crate::net::server) fn write(&mut self) {
        let Some(stream) = self.stream.as_deref_mut().filter(|_| self.outbox.is_behind()) else {
            return;
        };
        // tokio's budget for the calling task must not make the stream look full.
        let write = poll_fn(|cx| {
            self.outbox.write(stream, cx);
            Poll::Ready(())
        });
        let _done = pin!(unconstrained(write)).poll(&mut Context::from_waker(&self.waker));
    }

    /// Writes, unless the stream is the game's own, which may need its runtime.
    pub(super) fn write_from_any_thread(&mut self) {
        if self.stream.as_ref().is_some_and(|stream| stream.socket().is_some()) {
            self.write();
        }
    }

    /// Stops reading. The game receives the frames in the inbox, and then the first reason given.
    pub(in crate::net::server) fn end(&mut self, reason: DisconnectReason) {
        let was_open = self.phase == Phase::Open;
        if !reason.is_orderly() {
            self.abort();
        } else if was_open {
            self.phase = Phase::Ending;
        }
        if was_open {
            self.reason = Some(reason);
        }
        self.must_wake = true;
    }

    /// Drops what is queued, and resets the connection, so that the system drops its part too.
    pub(in crate::net::server) fn abort(&mut self) {
        self.phase = Phase::Aborted;
        self.outbox.discard();
        if let Some(socket) = self.stream.as_ref().and_then(|stream| stream.socket()) {
            tcp::reset_on_drop(socket);
        }
    }

    /// Records that the game will send nothing more to this client.
    pub(super) fn release(&mut self) {
        if self.phase == Phase::Aborted {
            return;
        }
        (self.phase, self.must_wake) = (Phase::Released, true);
        self.outbox.seal();
        let socket = self.stream.as_ref().and_then(|stream| stream.socket());
        if let Some(socket) = socket.filter(|_| self.outbox.is_behind()) {
            tcp::limit_unsent(socket, MAX_UNSENT_WHEN_CLOSING);
            self.write();
        }
    }

    pub(in crate::net::server) fn stats(&self) -> ClientStats {
        let unflushed = self.stream.as_ref().map_or(0, |stream| stream.unflushed());
        ClientStats {
            bytes_received: self.bytes_received,
            frames_received: self.frames_received,
            bytes_sent: self.outbox.bytes_sent,
            frames_sent: self.outbox.frames_sent,
            bytes_queued: self.outbox.len() + unflushed,
        }
    }

    /// Whether the game must wait for this client's next messages.
    pub(super) fn is_held(&self) -> bool {
        self.phase == Phase::Open && self.debt.is_held()
    }

    /// Whether the game loop must now be told that there is something to take.
    pub(super) fn take_announcement(&mut self) -> bool {
        let has_news = !self.inbox.is_empty() || self.reason.is_some();
        has_news && !self.is_held() && !mem::replace(&mut self.is_announced, true)
    }
}
