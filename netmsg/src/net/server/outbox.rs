use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::task::{Context, Poll};
use core::time::Duration;
use std::io::{self, IoSlice};
use std::time::Instant;

use tokio::net::tcp::OwnedWriteHalf;

use super::byte_queue::ByteQueue;
use crate::net::Config;
use crate::net::liveness::{Watchdog, earliest};

/// A reader that takes nothing for this long no longer slows the clients that flood.
const PATIENCE: Duration = Duration::from_secs(1);

const MAX_SLICES: usize = 64;

/// How many of a server's clients are still reading, but falling behind.
#[derive(Default)]
pub(super) struct Laggards(AtomicUsize);

impl Laggards {
    pub(super) fn any(&self) -> bool {
        self.0.load(Relaxed) > 0
    }
}

/// The bytes that the game has flushed to one client, and the socket that they go to.
pub(super) struct Outbox {
    /// `None` once nothing more will be written.
    socket: Option<OwnedWriteHalf>,
    queue: ByteQueue,
    limit: usize,
    /// A write's error is kept until the client's last messages have been read.
    pub(super) failure: Option<io::Error>,
    stall: Watchdog,
    patience: Watchdog,
    is_stuck: bool,
    is_laggard: bool,
    laggards: Arc<Laggards>,
}

impl Outbox {
    pub(super) fn new(socket: OwnedWriteHalf, config: &Config, laggards: Arc<Laggards>) -> Self {
        Self {
            socket: Some(socket),
            queue: ByteQueue::default(),
            limit: config.max_send_queue,
            failure: None,
            stall: Watchdog::new(config.stall_timeout),
            patience: Watchdog::new(PATIENCE),
            is_stuck: false,
            is_laggard: false,
            laggards,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.queue.len()
    }

    /// Queues `bytes`, and says whether the queue is still within its limit.
    #[must_use]
    pub(super) fn push(&mut self, bytes: ByteQueue) -> bool {
        if self.socket.is_none() {
            return true;
        }
        if self.len() + bytes.len() > self.limit {
            self.write();
        }
        let fits = self.queue.is_empty() || self.len() + bytes.len() <= self.limit;
        self.queue.append(bytes);
        self.recount();
        fits
    }

    /// Writes as much as the socket takes without waiting.
    pub(super) fn write(&mut self) {
        while let Some(socket) = self.socket.as_ref().filter(|_| !self.queue.is_empty()) {
            let mut slices = [IoSlice::new(&[]); MAX_SLICES];
            let written = match self.queue.front(&mut slices) {
                1 => socket.try_write(&slices[0]),
                used => socket.try_write_vectored(&slices[..used]),
            };
            match written {
                Ok(0) => self.fail(io::ErrorKind::WriteZero.into()),
                Ok(count) => self.advance(count),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) => self.fail(error),
            }
        }
        self.recount();
    }

    /// Writes, and has the task woken when more can be written.
    pub(super) fn drive(&mut self, cx: &mut Context<'_>, now: Instant) {
        while let Some(socket) = self.socket.as_ref().filter(|_| !self.queue.is_empty()) {
            match socket.as_ref().poll_write_ready(cx) {
                Poll::Ready(Ok(())) => self.write(),
                Poll::Ready(Err(error)) => self.fail(error),
                Poll::Pending => {
                    self.stall.wait(now);
                    self.patience.wait(now);
                    self.is_stuck = self.patience.has_expired(now);
                    return self.recount();
                }
            }
        }
    }

    /// When `drive` is next due, if the socket stays full.
    pub(super) fn deadline(&self) -> Option<Instant> {
        earliest([self.stall.deadline(), self.patience.deadline().filter(|_| !self.is_stuck)])
    }

    pub(super) fn has_stalled(&self, now: Instant) -> bool {
        self.stall.has_expired(now)
    }

    /// Ends the stream after what the system has taken, and drops the rest.
    pub(super) fn close(&mut self) {
        self.socket = None;
        self.advance(self.len());
        self.recount();
    }

    /// Resets the connection, so that the system does not go on holding bytes for it either.
    pub(super) fn abort(&mut self) {
        if let Some(socket) = self.socket.take() {
            let linger = socket2::SockRef::from(socket.as_ref()).set_linger(Some(Duration::ZERO));
            if let Err(error) = linger {
                tracing::debug!(%error, "cannot reset the connection");
            }
            socket.forget();
        }
        self.close();
    }

    fn advance(&mut self, count: usize) {
        self.queue.advance(count);
        self.stall.feed();
        self.patience.feed();
        self.is_stuck = false;
    }

    fn fail(&mut self, error: io::Error) {
        self.failure = Some(error);
        self.close();
    }

    fn recount(&mut self) {
        let is_laggard = self.len() > self.limit / 4 && !self.is_stuck;
        match (core::mem::replace(&mut self.is_laggard, is_laggard), is_laggard) {
            (false, true) => self.laggards.0.fetch_add(1, Relaxed),
            (true, false) => self.laggards.0.fetch_sub(1, Relaxed),
            _ => return,
        };
    }
}
