use alloc::boxed::Box;
use core::future::poll_fn;
use core::mem;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};
use core::time::Duration;
use std::time::Instant;

use tokio::net::TcpStream;
use tokio::task::coop::unconstrained;

use super::presence::{Change, Presence};
use super::stream::{Duplex, polled, socket_of};
use crate::net::alarm::now;
use crate::net::core::{Charge, Core, FrameQueue, Received};
use crate::net::goodbye::Goodbye;
use crate::net::server::bucket::Bucket;
use crate::net::server::event::DisconnectReason;
use crate::net::server::pacing::{Sender, is_lagging};
use crate::net::server::peer::Peer;
use crate::net::server::shared::{Registration, Shared};
use crate::net::server::stats::ClientStats;
use crate::net::transport::{Link, tcp};

/// The most unsent bytes that the system may hold for a client. Linux would take megabytes, which
/// `queued` could not count and `send_latest` could not replace.
const MAX_UNSENT: u32 = 2 << 10;

/// The same once the server is closing. Bytes that the system holds outlive the process.
const MAX_UNSENT_WHEN_CLOSING: u32 = 256 << 10;

/// The part of a session that is behind its lock.
pub(in crate::net::server) struct State {
    pub(in crate::net::server) core: Core,
    pub(in crate::net::server) sender: Sender,
    pub(in crate::net::server) registration: Option<Registration>,
    /// `None` once the connection is closed, and while a managed client has no link.
    pub(super) stream: Option<Pin<Box<dyn Duplex>>>,
    pub(super) link: Link,
    pub(super) phase: Phase,
    pub(super) presence: Presence,
    /// The connection is closed, and no link can follow.
    pub(super) is_done: bool,
    /// Nothing more can be delivered, so the stream is dropped at once.
    pub(super) is_aborted: bool,
    /// The server is closing, so the close timeout also limits the sending of what is queued.
    pub(super) is_server_closing: bool,
    /// The task has stopped reading until the inbox is taken.
    pub(super) is_inbox_full: bool,
    pub(super) recv_rate: Bucket,
    /// Wakes the client's task.
    pub(super) waker: Waker,
    /// The task is woken when the lock is released.
    pub(super) must_wake: bool,
    /// Whether the game loop has been notified that there is something to take.
    is_announced: bool,
    /// The memory of the frames that the game loop has taken and is working through.
    lent: usize,
    memory: Charge,
    lag: Charge,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Open,
    /// No more frames are received, but the game may still answer those that were.
    Ending,
    /// The game has been told that the client is gone, so nothing more will be queued.
    Released,
}

impl State {
    pub(in crate::net::server) fn new(
        stream: Pin<Box<dyn Duplex>>,
        link: Link,
        peer: Peer,
        shared: &Shared,
    ) -> Self {
        if let Some(socket) = socket_of(&*stream) {
            tcp::limit_unsent(socket, MAX_UNSENT);
        }
        let (now, mut presence) = (now(), Presence::default());
        presence.peer = Some(Box::new(peer));
        Self {
            core: Core::server(shared.config.clone(), now),
            sender: Sender::new(now),
            registration: None,
            stream: Some(stream),
            link,
            phase: Phase::Open,
            presence,
            is_done: false,
            is_aborted: false,
            is_server_closing: false,
            is_inbox_full: false,
            recv_rate: Bucket::new(now),
            waker: Waker::noop().clone(),
            must_wake: false,
            is_announced: false,
            lent: 0,
            memory: shared.memory.charge(0),
            lag: shared.laggards.charge(0),
        }
    }

    pub(in crate::net::server) fn is_open(&self) -> bool {
        self.phase == Phase::Open
    }

    /// Takes the frames that wait, or else the next change. After it returns neither, the next event
    /// notifies the game loop again.
    #[inline]
    pub(in crate::net::server) fn take(&mut self) -> Result<Received, Change> {
        if let Some(change) = self.presence.take(self.core.inbox.len() > 0) {
            self.lent = 0;
            return Err(change);
        }
        let frames = self.core.inbox.take();
        self.lent = frames.capacity();
        self.must_wake |= mem::take(&mut self.is_inbox_full);
        self.is_announced = !frames.is_empty();
        Ok(frames)
    }

    /// As `end`, but drops the frames that wait. If a lack of memory drops them, that replaces any
    /// earlier reason, since `Closed` would tell the game that it got every message.
    pub(super) fn expel(&mut self, reason: DisconnectReason) {
        if matches!(reason, DisconnectReason::OutOfMemory) && self.presence.reason.is_some() {
            self.presence.reason = Some(DisconnectReason::OutOfMemory);
        }
        self.end(reason);
        self.presence.mute();
        self.drop_input();
    }

    fn drop_input(&mut self) {
        drop(self.core.inbox.take());
        self.lent = 0;
    }

    /// Queues frames. A client whose queue overflows is dropped.
    #[inline]
    pub(super) fn send(&mut self, frames: FrameQueue, write_here: bool) {
        let timers = (self.core.is_behind(), self.core.patience());
        if self.core.held_len() + frames.len() > self.core.config.max_send_queue {
            self.write_from_any_thread();
        }
        if !self.core.push(frames) {
            self.end(DisconnectReason::SlowReader);
        } else if write_here {
            self.write_from_any_thread();
        }
        // Once the stream has refused bytes, it wakes the task itself.
        let must_write = !self.core.outbox.is_empty() && !self.core.is_behind();
        self.must_wake |= must_write || timers != (self.core.is_behind(), self.core.patience());
        self.must_wake |= self.core.is_away() && self.stream.is_some() && !self.core.can_write();
    }

    /// Writes as much as the stream takes. The task is woken when it takes more.
    #[inline]
    pub(super) fn write(&mut self, now: Instant) {
        let Self { stream: Some(stream), link, core, waker, .. } = self else { return };
        // tokio's budget for the calling task must not make the stream look full.
        let write = poll_fn(|cx| {
            link.write(&mut polled(stream, cx), core, now);
            Poll::Ready(())
        });
        let _done = pin!(unconstrained(write)).poll(&mut Context::from_waker(waker));
    }

    /// Writes, unless the stream is the game's own, which may need its runtime.
    #[inline]
    fn write_from_any_thread(&mut self) {
        if self.socket().is_some() {
            self.write(now());
        }
    }

    /// Stops receiving. The game gets the frames in the inbox, and then the first reason given.
    pub(in crate::net::server) fn end(&mut self, reason: DisconnectReason) {
        let goodbye = reason.goodbye();
        if let Some(goodbye) = goodbye.filter(|_| self.is_open()) {
            self.core.end_with(goodbye, "");
        }
        if !reason.is_orderly() {
            self.drop_output(&reason);
        }
        self.must_wake = true;
        if !self.is_open() {
            return;
        }
        #[cfg(feature = "websocket")]
        if let (Some(websocket), Some(goodbye)) = (&mut self.link.websocket, goodbye) {
            websocket.close_with(goodbye.close_code());
        }
        let _later_reason = self.core.stop_receiving();
        if matches!(reason, DisconnectReason::Idle) && self.core.is_away() {
            self.core.abandon();
        }
        (self.phase, self.presence.reason) = (Phase::Ending, Some(reason));
        if !self.is_player() {
            if !self.core.has_opened() {
                self.core.refuse(Goodbye::Shutdown, "");
            }
            self.release();
        }
    }

    /// A managed client can still learn why: after the frame that has begun to leave, or when it dials.
    fn drop_output(&mut self, reason: &DisconnectReason) {
        let is_short_of_memory = matches!(reason, DisconnectReason::OutOfMemory);
        if self.core.is_managed() && self.core.can_write() && !is_short_of_memory {
            self.core.abandon();
        } else if self.core.resumes() {
            self.core.abandon_link();
            self.drop_stream();
        } else {
            self.abort();
        }
    }

    /// Drops what is queued, and resets the connection, so that the system drops its part too.
    pub(in crate::net::server) fn abort(&mut self) {
        self.is_aborted = true;
        self.core.discard_output();
        if let Some(socket) = self.socket() {
            tcp::reset_on_drop(socket);
        }
    }

    /// The game will send nothing more to this client. If the client has closed already, the
    /// connection ends here, so that its slot is free by the time that the game hears of it.
    pub(super) fn release(&mut self) {
        self.end(DisconnectReason::Shutdown);
        (self.phase, self.presence.reason) = (Phase::Released, None);
        self.presence.mute();
        self.drop_input();
        self.core.seal();
        self.write_from_any_thread();
        if self.socket().is_some()
            && (self.is_aborted || self.core.is_closed() && !self.core.resumes())
        {
            self.finish();
        } else if self.core.is_away() {
            // It waits only to tell the client why, if that dials again.
            self.give_up_slot();
        }
    }

    /// Closes the connection for good.
    pub(super) fn finish(&mut self) {
        (self.is_done, self.must_wake) = (true, true);
        self.set_link(None);
        if !self.is_player() {
            self.phase = Phase::Released;
        }
    }

    pub(in crate::net::server) fn on_server_close(&mut self) {
        if !mem::replace(&mut self.is_server_closing, true)
            && let Some(socket) = self.socket()
        {
            tcp::limit_unsent(socket, MAX_UNSENT_WHEN_CLOSING);
        }
        if !self.presence.is_introduced {
            self.end(DisconnectReason::Shutdown);
        }
        self.must_wake = true;
    }

    /// How long the client has been silent, if it is connected.
    pub(in crate::net::server) fn silent_for(&self, now: Instant) -> Option<Duration> {
        self.is_open().then(|| self.core.silent_for(now))
    }

    /// The memory that dropping the client would free, with its part of shared frames.
    pub(in crate::net::server) fn memory_held(&self) -> usize {
        self.memory.get() + self.core.share_of_shared()
    }

    pub(in crate::net::server) fn stats(&self) -> ClientStats {
        let traffic = self.core.traffic;
        ClientStats {
            bytes_received: traffic.bytes_received,
            frames_received: traffic.frames_received,
            bytes_sent: traffic.bytes_sent,
            frames_sent: traffic.frames_sent,
            datagrams_received: traffic.datagrams_received,
            datagrams_sent: traffic.datagrams_sent,
            stream_fallbacks: traffic.stream_fallbacks,
            bytes_queued: self.core.outbox.len() + self.link.unflushed(),
            round_trip: self.core.round_trip(),
        }
    }

    /// Returns whether the server's memory may have grown.
    #[inline]
    pub(super) fn update_gauges(&mut self) -> bool {
        let before = self.memory.get();
        self.memory.set(self.core.capacity() + self.lent);
        self.lag.set(usize::from(self.is_open() && is_lagging(&self.core)));
        self.memory.get() > before || self.core.held_len() > 0
    }

    /// Whether the game loop must now be told that there is something to take.
    #[inline]
    pub(super) fn take_announcement(&mut self) -> bool {
        let has_news = self.core.inbox.len() > 0 || self.presence.has_news();
        has_news && self.presence.is_introduced && !mem::replace(&mut self.is_announced, true)
    }

    /// A client keeps its slot until its stream is closed and the game has heard that it is gone. So
    /// neither sockets nor events can pile up.
    #[inline]
    pub(super) fn take_finished_registration(&mut self) -> Option<Registration> {
        self.registration.take_if(|_| self.is_done && self.phase == Phase::Released)
    }

    #[inline]
    pub(super) fn socket(&self) -> Option<&TcpStream> {
        socket_of(self.stream.as_deref()?)
    }
}
