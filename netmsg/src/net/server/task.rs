//! The task that serves one client's socket.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::future::poll_fn;
use core::mem::{self, MaybeUninit};
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;
use std::time::Instant;

use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;
use tokio::sync::OwnedSemaphorePermit;

use super::DisconnectReason;
use super::acceptor::Shared;
use super::byte_queue::ByteQueue;
use super::link::{Link, Phase};
use super::throttle::Throttle;
use crate::net::Config;
use crate::net::alarm::{Alarm, now};
use crate::net::codec::first_frame;
use crate::net::liveness::{Pulse, Watchdog, earliest};

/// Reads go to the stack, so that a quiet client holds no buffer.
const READ_SIZE: usize = 32 << 10;

pub(super) struct Task {
    socket: OwnedReadHalf,
    link: Arc<Link>,
    shared: Arc<Shared>,
    /// The start of a frame that has not all come.
    partial: Vec<u8>,
    idle: Watchdog,
    pulse: Pulse,
    throttle: Throttle,
    alarm: Alarm,
    _socket_permit: OwnedSemaphorePermit,
}

impl Task {
    pub(super) fn new(
        socket: OwnedReadHalf,
        link: Arc<Link>,
        shared: Arc<Shared>,
        socket_permit: OwnedSemaphorePermit,
    ) -> Self {
        let (config, now) = (&shared.config, now());
        Self {
            socket,
            link,
            partial: Vec::new(),
            idle: Watchdog::new(config.idle_timeout.unwrap_or(Config::DEFAULT_IDLE_TIMEOUT)),
            pulse: Pulse::new(config, now),
            throttle: Throttle::new(config.server.assured_rate, now),
            alarm: Alarm::default(),
            shared,
            _socket_permit: socket_permit,
        }
    }

    pub(super) async fn run(mut self) {
        if let Some(reason) = poll_fn(|cx| self.poll_serve(cx)).await {
            self.link.end(reason);
        }
        self.partial = Vec::new();
        let mut closing = Closing::default();
        poll_fn(|cx| self.poll_close(cx, &mut closing)).await;
    }

    /// Ready when reading is over, with the reason unless the game loop gave it.
    fn poll_serve(&mut self, cx: &mut Context<'_>) -> Poll<Option<DisconnectReason>> {
        let mut alarm_rang = false;
        loop {
            let now = now();
            if self.pulse.beat(now) {
                let mut heartbeat = ByteQueue::default();
                heartbeat.tail.clone_from(&self.shared.heartbeat);
                self.link.send(heartbeat, true);
            }
            let mut state = self.link.lock();
            if state.phase != Phase::Open {
                return Poll::Ready(None);
            }
            state.waker.clone_from(cx.waker());
            state.outbox.drive(cx, now);
            if alarm_rang && state.outbox.has_stalled(now) {
                return Poll::Ready(Some(DisconnectReason::SlowReader));
            }
            let (write_deadline, inbox_len) = (state.outbox.deadline(), state.inbox.len());
            drop(state);

            let read_deadline = match self.read(cx, inbox_len, now) {
                Ok(deadline) => deadline,
                Err(reason) => return Poll::Ready(Some(reason)),
            };
            if alarm_rang && self.idle.has_expired(now) {
                return Poll::Ready(Some(DisconnectReason::Idle));
            }
            let deadline = earliest([read_deadline, write_deadline, self.pulse.deadline()]);
            ready!(self.alarm.poll(cx, deadline));
            alarm_rang = true;
        }
    }

    /// Reads until it must wait, and gives when to look again if nothing else wakes it.
    fn read(
        &mut self,
        cx: &mut Context<'_>,
        mut inbox_len: usize,
        now: Instant,
    ) -> Result<Option<Instant>, DisconnectReason> {
        // The other half of the queue is the batch that the game loop is working through.
        let inbox_limit = (self.shared.config.server.max_recv_queue / 2).max(1);
        let mut buffer = [MaybeUninit::uninit(); READ_SIZE];
        loop {
            let mut room = inbox_limit.saturating_sub(inbox_len).min(READ_SIZE);
            if room == 0 {
                self.idle.pause(now);
                self.link.wake_when_taken();
                return Ok(None);
            }
            let is_throttled = self.shared.laggards.any();
            if is_throttled {
                room = room.min(self.throttle.allowance(now));
            }
            if room == 0 {
                self.idle.pause(now);
                return Ok(Some(Throttle::retry_at(now)));
            }
            let mut bytes = ReadBuf::uninit(&mut buffer[..room]);
            let read = Pin::new(&mut self.socket).poll_read(cx, &mut bytes);
            if read.map_err(DisconnectReason::Io)?.is_pending() {
                self.idle.wait(now);
                return Ok(self.idle.deadline());
            }
            if is_throttled {
                self.throttle.spend(bytes.filled().len(), now);
            }
            inbox_len = self.absorb(bytes.filled())?.unwrap_or(inbox_len);
        }
    }

    /// Takes what one read gave. If that completes any frames, gives the inbox's new size.
    fn absorb(&mut self, bytes: &[u8]) -> Result<Option<usize>, DisconnectReason> {
        if bytes.is_empty() {
            return Err(self.reason_at_end_of_stream());
        }
        self.partial.extend_from_slice(bytes);
        let (config, mut whole) = (&self.shared.config, 0);
        let fault = loop {
            match first_frame(&config.recv_framing, &config.limits, &self.partial[whole..]) {
                Ok(Some((_, len))) => whole += len,
                rest => break rest.err(),
            }
        };
        let inbox_len = (whole > 0).then(|| {
            self.idle.feed();
            let rest = self.partial.split_off(whole);
            self.link.deliver(mem::replace(&mut self.partial, rest))
        });
        fault.map_or(Ok(inbox_len), |error| Err(DisconnectReason::Frame(error)))
    }

    fn reason_at_end_of_stream(&self) -> DisconnectReason {
        // The system reports a reset once, perhaps to a write. A broken pipe follows a close.
        let failure = self.link.lock().outbox.failure.take();
        if let Some(error) = failure.filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            return DisconnectReason::Io(error);
        }
        let cut = self.shared.config.recv_framing.frames(&self.partial).find_map(Result::err);
        cut.map_or(DisconnectReason::Closed, DisconnectReason::Frame)
    }

    /// Delivers what is queued, then waits for the client to close too: closing a socket that has
    /// unread bytes resets it, and the client could lose the last messages.
    fn poll_close(&mut self, cx: &mut Context<'_>, closing: &mut Closing) -> Poll<()> {
        let now = now();
        let mut state = self.link.lock();
        state.waker.clone_from(cx.waker());
        state.outbox.drive(cx, now);
        let (phase, unsent) = (state.phase, state.outbox.len());
        if phase == Phase::Released && unsent == 0 {
            state.outbox.close();
        }
        drop(state);
        match phase {
            Phase::Open | Phase::Ending => return Poll::Pending,
            Phase::Aborted => return Poll::Ready(()),
            Phase::Released => {}
        }
        closing.is_input_over = closing.is_input_over || self.poll_discard(cx).is_ready();
        if closing.is_input_over && unsent == 0 {
            return Poll::Ready(());
        }
        let since = *closing.since.get_or_insert(now);
        // A client that floods uses up the task's budget, and the alarm would never be looked at.
        let deadline = since.checked_add(self.shared.config.server.close_timeout);
        if deadline.is_none_or(|deadline| now < deadline) {
            ready!(self.alarm.poll(cx, deadline));
        }
        if unsent > 0 {
            tracing::warn!(client = %self.link.id, unsent, "closed before all was delivered");
            self.link.lock().outbox.abort();
        }
        Poll::Ready(())
    }

    fn poll_discard(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let mut buffer = [MaybeUninit::uninit(); READ_SIZE];
        loop {
            let mut bytes = ReadBuf::uninit(&mut buffer);
            let read = ready!(Pin::new(&mut self.socket).poll_read(cx, &mut bytes));
            if read.is_err() || bytes.filled().is_empty() {
                return Poll::Ready(());
            }
        }
    }
}

#[derive(Default)]
struct Closing {
    since: Option<Instant>,
    is_input_over: bool,
}

impl Drop for Task {
    /// Also runs if the runtime stops first, and the game must still hear that the client is gone.
    fn drop(&mut self) {
        self.link.end(DisconnectReason::Shutdown);
        self.link.lock().outbox.close();
    }
}
