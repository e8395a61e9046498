//! The operations of a client.
//!
//! Each does what it can without blocking, and says when to try again. All its state is kept here and
//! none in a future, which makes the async methods cancel safe.

use alloc::sync::Arc;
use core::fmt;
use core::task::Waker;
use core::time::Duration;
use std::sync::Mutex;
use std::time::Instant;

use super::call::Call;
use super::own_socket::OwnSocket;
#[cfg(feature = "tokio")]
use super::redial::Redial;
use crate::frame::{HasRequestId, Request};
use crate::net::config::Config;
use crate::net::core::{Abilities, Core, Received, Step, WakeAt, earliest};
use crate::net::error::{Cause, Error, ErrorKind};
use crate::net::transport::{ByteStream, Link, READ_SIZE};
use crate::{Frame, FromFrame, ToFrame};

/// The most bytes that a flush, a close or the background thread reads ahead and keeps for later calls of `recv`.
const MAX_READ_AHEAD: usize = 4 << 20;

/// The most reads before an operation lets others run.
const MAX_READS: usize = 16;

/// A managed client that only sends still reads this often, to find acknowledgements and a lost link.
const READ_INTERVAL: Duration = Duration::from_millis(100);

/// The halves of a connection share it, and so does the background thread.
pub(super) type SharedEndpoint = Arc<Mutex<Endpoint>>;

pub(super) struct Endpoint {
    pub(super) core: Core,
    pub(super) link: Link,
    /// The current socket, if the background thread may use it.
    pub(super) socket: Option<OwnSocket>,
    #[cfg(feature = "tokio")]
    pub(super) redial: Option<Redial>,
    /// The task that last used a managed connection. Others may read what it waits for.
    pub(super) waker: Waker,
    /// When the stream of a managed connection was last read.
    pub(super) last_read_at: Option<Instant>,
    /// Whether reading ahead has found bytes.
    pub(super) has_heard: bool,
    /// A message was refused for lack of room, so the next flush must make some.
    needs_room: bool,
    last_request_id: u32,
}

/// The frames that have arrived and that the game has not taken. They are outside the endpoint's lock,
/// so that the game can borrow them.
pub(super) struct Arrivals {
    frames: Received,
    config: Arc<Config>,
}

impl Arrivals {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    #[inline]
    pub(super) fn take_frame(&mut self) -> Option<Frame<'_>> {
        self.frames.next(&self.config)
    }

    fn check_backlog(&self) -> Result<(), Error> {
        let limit = self.config.max_recv_queue;
        if self.frames.skipped() > limit {
            Err(Error(Cause::BacklogFull { limit }))
        } else {
            Ok(())
        }
    }
}

impl Endpoint {
    /// `config` has this side's framings. A client that resumes must get a `redial`.
    pub(super) fn start(
        link: Link,
        config: Config,
        abilities: Abilities,
        now: Instant,
    ) -> (SharedEndpoint, Arrivals) {
        let config = Arc::new(config);
        let endpoint = Self {
            core: Core::client(config.clone(), abilities, now),
            link,
            socket: None,
            #[cfg(feature = "tokio")]
            redial: None,
            waker: Waker::noop().clone(),
            last_read_at: None,
            has_heard: false,
            needs_room: false,
            last_request_id: 0,
        };
        (Arc::new(Mutex::new(endpoint)), Arrivals { frames: Received::default(), config })
    }

    #[inline]
    pub(super) fn queue(&mut self, message: &impl ToFrame) -> Result<(), Error> {
        self.core
            .queue(message)
            .inspect_err(|error| self.needs_room |= error.kind() == ErrorKind::QueueFull)
    }

    /// Queues a message that may be lost, and writes what the stream takes at once.
    pub(super) fn send_unreliable(
        &mut self,
        message: &impl ToFrame,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<(), Error> {
        self.link.update_datagram_room(&mut self.core);
        self.core.queue_unreliable(message)?;
        self.flush(stream, now).map(drop)
    }

    pub(super) fn is_over(&self) -> bool {
        self.core.is_closed() || self.core.is_managed() && self.core.has_output_failed()
    }

    pub(super) fn wake(&self) {
        self.waker.wake_by_ref();
    }

    pub(super) fn is_heartbeat_due(&self, now: impl FnOnce() -> Instant) -> bool {
        self.core.next_heartbeat().is_some_and(|due| due <= now())
    }

    /// The code with which a WebSocket's peer closed.
    #[cfg(feature = "websocket")]
    pub(super) fn close_code(&self) -> Option<u16> {
        let websocket = self.link.websocket.as_ref()?;
        self.core.goodbye().map(|goodbye| goodbye.close_code()).or(websocket.peer_code())
    }

    /// Writes what is queued, and the heartbeat if it is due. Returns when to do so again.
    pub(super) fn write(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<WakeAt, Error> {
        self.core.queue_heartbeat(now)?;
        self.link.write(stream, &mut self.core, now);
        self.core.wait_for_output(now)
    }

    /// As `write`. A managed connection also reads, since what it writes may wait for the server's word.
    pub(super) fn keep_alive(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        if !self.core.is_managed() {
            return self.write(stream, now).map(Step::Wait);
        }
        let step = self.read_ahead(stream, now);
        let wake_at = self.write(stream, now)?;
        Ok(step.by(wake_at).by(self.dial_if_needed(now)))
    }

    /// Done once the server has welcomed the client.
    pub(super) fn greet(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        let step = self.keep_alive(stream, now);
        if self.core.has_opened() {
            return Ok(Step::Done);
        }
        if !self.core.is_receiving() {
            self.core.stop_receiving()?;
        }
        step
    }

    /// Done once the stream has taken all that is queued. While the client resumes it is done at once,
    /// unless the queue is filling up: the messages then leave with the next link.
    pub(super) fn flush(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        let mut step = Step::Wait(self.write(stream, now)?);
        let is_read_due = |at: Instant| now.saturating_duration_since(at) >= READ_INTERVAL;
        if self.core.is_managed() && (self.must_wait() || self.last_read_at.is_none_or(is_read_due))
        {
            step = self.keep_alive(stream, now)?;
        }
        self.core.check_output()?;
        if self.must_wait() {
            return Ok(step);
        }
        self.needs_room = false;
        Ok(Step::Done)
    }

    fn must_wait(&self) -> bool {
        let core = &self.core;
        if core.is_away() && core.resumes() {
            return self.needs_room || core.outbox.len() >= core.config.max_send_queue / 4;
        }
        core.is_behind()
    }

    /// Does for a managed connection what a `recv` would, on the background thread.
    pub(super) fn tend(&mut self, now: Instant) {
        let Some(socket) = self.socket.clone() else { return };
        let _failure_is_kept = socket.with(&self.waker.clone(), |stream| {
            self.read_ahead(stream, now);
            self.core.answer_late();
            self.write(stream, now)
        });
        self.dial_if_needed(now);
        // Writing may have made the room that a flush waits for.
        self.wake();
    }

    /// Writes and reads. Done once there is a frame, or there never will be.
    pub(super) fn exchange(
        &mut self,
        arrivals: &mut Arrivals,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        let sending = self.write(stream, now);
        self.await_frames(arrivals, stream, now, sending)
    }

    /// As `exchange`, but it leaves the queue and the heartbeats to the sending half.
    #[cfg(feature = "tokio")]
    pub(super) fn receive(
        &mut self,
        arrivals: &mut Arrivals,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        self.await_frames(arrivals, stream, now, Ok(None))
    }

    /// Sets the next request id in `request`, and queues it.
    pub(super) fn begin_call<R: Request + ToFrame>(
        &mut self,
        arrivals: &Arrivals,
        mut request: R,
        timeout: Duration,
    ) -> Result<Call<R::Reply>, Error> {
        arrivals.check_backlog()?;
        let id = self.last_request_id.checked_add(1).unwrap_or(1);
        request.set_request_id(id);
        self.queue(&request)?;
        self.last_request_id = id;
        Ok(Call::new(id, timeout))
    }

    /// Writes and reads. Done once the reply has come or the stream has ended.
    pub(super) fn await_reply<Reply: for<'de> FromFrame<'de> + HasRequestId>(
        &mut self,
        call: &mut Call<Reply>,
        arrivals: &mut Arrivals,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        let sending = self.write(stream, now);
        let find_reply =
            |core: &mut Core| call.find_reply(core, &mut arrivals.frames, MAX_READ_AHEAD);
        match self.read_until(stream, now, sending, find_reply)? {
            Step::Done => Ok(Step::Done),
            step => Ok(step.by(call.wait(now)?)),
        }
    }

    /// Sends what is queued and the end of the stream, and reads until the peer ends its own or the
    /// close timeout passes. Whatever arrives meanwhile is kept for `exchange`.
    pub(super) fn close(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        self.core.seal_and_confirm();
        let reading = self.read_ahead(stream, now);
        let write_at = self.write(stream, now)?;
        let dial_at = self.dial_if_needed(now);
        if !self.core.has_delivered() {
            self.core.check_output()?;
        }
        let deadline = if !self.core.is_delivered() {
            self.core.wait_for_delivery(now)?
        } else if self.core.is_behind() {
            None
        } else if let Ok(Step::Wait(deadline)) = self.core.wait_for_close(now) {
            deadline
        } else {
            return Ok(Step::Done);
        };
        Ok(reading.by(earliest([write_at, dial_at, deadline])))
    }

    /// Lets a managed connection read its control frames, however many messages nobody takes.
    pub(super) fn drop_later_messages(&mut self) {
        if self.core.is_managed() && self.core.is_receiving() {
            let _was_open = self.core.stop_receiving();
        }
    }

    /// Reads until the inbox is full, for an operation that does not take the frames.
    fn read_ahead(&mut self, stream: &mut impl ByteStream, now: Instant) -> Step {
        for _ in 0..MAX_READS {
            // The answer that a close waits for may be behind more messages than can be kept.
            if self.core.inbox.len() >= MAX_READ_AHEAD && self.core.check_open().is_err() {
                self.drop_later_messages();
            }
            // A link that has failed must be read to its end, and a new one up to its welcome.
            if self.core.inbox.len() >= MAX_READ_AHEAD
                && self.core.is_receiving()
                && !self.core.is_away()
            {
                self.core.reset_silence();
            } else if !self.core.has_stream_ended() && self.read(stream, now) {
                self.has_heard = true;
                if self.core.inbox.len() > 0 || !self.core.is_receiving() {
                    self.wake();
                }
                continue;
            }
            return Step::Wait(self.core.watch_link(now));
        }
        Step::Again
    }

    /// Reads once. Returns false if there is nothing to read.
    #[inline]
    fn read(&mut self, stream: &mut impl ByteStream, now: Instant) -> bool {
        self.last_read_at = Some(now);
        !self.core.has_no_link() && self.link.read(stream, &mut self.core, READ_SIZE).is_some()
    }

    /// Starts to resume if the link is lost. Returns when to look at the connection again.
    fn dial_if_needed(&mut self, now: Instant) -> WakeAt {
        #[cfg(feature = "tokio")]
        if let Some(redial) = &mut self.redial {
            if !self.core.resumes() && self.core.has_opened() || self.core.has_output_failed() {
                self.redial = None;
            } else if self.core.has_no_link() {
                redial.start(&self.core.config);
                if let Some(OwnSocket::Shared(socket)) = &self.socket {
                    socket.close();
                }
            } else if self.core.is_link_open() {
                redial.on_open_link();
            }
        }
        self.core.has_no_link().then(|| self.core.watch_link(now)).flatten()
    }

    fn await_frames(
        &mut self,
        arrivals: &mut Arrivals,
        stream: &mut impl ByteStream,
        now: Instant,
        mut sending: Result<WakeAt, Error>,
    ) -> Result<Step, Error> {
        if self.core.has_states() {
            self.read_backlog(stream, now, &mut sending);
        }
        self.read_until(stream, now, sending, |core| {
            arrivals.frames.append(core.take_frames());
            Ok(!arrivals.is_empty())
        })
    }

    /// Reads all that has arrived, since a state can be skipped only once the later ones are in the inbox.
    fn read_backlog(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
        sending: &mut Result<WakeAt, Error>,
    ) {
        for _ in 0..MAX_READS {
            let has_room = self.core.inbox.len() < MAX_READ_AHEAD && self.core.is_receiving();
            if !has_room || !self.read_and_answer(stream, now, sending).0 {
                break;
            }
        }
    }

    /// Returns whether there was something to read, and when to look at the link again.
    #[inline]
    fn read_and_answer(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
        sending: &mut Result<WakeAt, Error>,
    ) -> (bool, WakeAt) {
        let (has_read, mut watch_at) = (self.read(stream, now), None);
        if self.core.is_managed() {
            // Frames that keep coming must not put off the pings.
            watch_at = self.core.watch_link(now);
            if self.core.has_answers() {
                *sending = self.write(stream, now);
            }
            watch_at = earliest([watch_at, self.dial_if_needed(now)]);
        }
        if self.link.has_output() && !self.core.is_behind() {
            self.link.write(stream, &mut self.core, now);
        }
        (has_read, watch_at)
    }

    /// A failure in `sending` is reported only after the messages that have arrived.
    fn read_until(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
        mut sending: Result<WakeAt, Error>,
        mut is_done: impl FnMut(&mut Core) -> Result<bool, Error>,
    ) -> Result<Step, Error> {
        for _ in 0..MAX_READS {
            if is_done(&mut self.core)? {
                return Ok(Step::Done);
            }
            if !self.core.is_receiving() {
                return self.core.stop_receiving().map(|()| Step::Done);
            }
            let (has_read, watch_at) = self.read_and_answer(stream, now, &mut sending);
            if !has_read && self.core.is_receiving() {
                let step = self.core.wait_for_input(now).and_then(|read_at| {
                    sending.map(|write_at| Step::Wait(earliest([read_at, write_at, watch_at])))
                });
                if step.as_ref().is_err_and(Error::is_fatal) {
                    self.core.stop_receiving()?;
                }
                return step;
            }
        }
        Ok(Step::Again)
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint").field("queued", &self.core.outbox.len()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Arrivals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arrivals").field("len", &self.frames.rest().len()).finish()
    }
}
