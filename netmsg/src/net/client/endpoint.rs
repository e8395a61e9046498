//! The operations of a client.
//!
//! Each does what it can without blocking, and says when to try again. All its state is kept here and
//! none in a future, which makes the async methods cancel safe.

use alloc::sync::Arc;
use core::fmt;
use core::time::Duration;
use std::io;
use std::sync::Mutex;
use std::time::Instant;

use crate::frame::{HasRequestId, Request};
use crate::net::config::Config;
use crate::net::core::{Core, Received, Step, TimedOut, WakeAt, Watchdog, earliest};
use crate::net::error::{Cause, Error};
use crate::net::transport::{ByteStream, Link, READ_SIZE};
use crate::{Frame, FromFrame, ToFrame};

/// The most bytes that a close reads ahead and keeps for later calls of `recv`.
const MAX_READ_AHEAD: usize = 4 << 20;

/// The most reads before an operation lets others run.
const MAX_READS: usize = 16;

/// The halves of a connection share it, and so does the background thread.
pub(super) type SharedEndpoint = Arc<Mutex<Endpoint>>;

pub(super) struct Endpoint {
    pub(super) core: Core,
    pub(super) link: Link,
    last_request_id: u32,
}

/// The frames that have arrived and that the game has not taken. They are outside the endpoint's lock,
/// so that the game can borrow them.
pub(super) struct Arrivals {
    frames: Received,
    config: Arc<Config>,
}

/// A request that waits for its reply.
pub(super) struct Call<Reply> {
    id: u32,
    timeout: Duration,
    watchdog: Watchdog,
    reply: Option<Reply>,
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

impl<Reply> Call<Reply> {
    /// The reply, once [`Endpoint::await_reply`] is done.
    pub(super) fn finish(self) -> Result<Reply, Error> {
        let cause = "the connection closed before the reply came";
        self.reply.ok_or_else(|| io::Error::new(io::ErrorKind::UnexpectedEof, cause).into())
    }
}

impl Endpoint {
    pub(super) fn start(link: Link, config: &Config, now: Instant) -> (SharedEndpoint, Arrivals) {
        let config = Arc::new(config.clone());
        let endpoint = Self { core: Core::new(config.clone(), now), link, last_request_id: 0 };
        (Arc::new(Mutex::new(endpoint)), Arrivals { frames: Received::default(), config })
    }

    pub(super) fn is_heartbeat_due(&self, now: impl FnOnce() -> Instant) -> bool {
        self.core.next_heartbeat().is_some_and(|due| due <= now())
    }

    /// The code with which a WebSocket's peer closed.
    #[cfg(feature = "websocket")]
    pub(super) fn close_code(&self) -> Option<u16> {
        self.link.websocket.as_ref()?.peer_code()
    }

    /// Writes what is queued, and the heartbeat if it is due. Returns when to do so again.
    pub(super) fn keep_alive(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<WakeAt, Error> {
        self.core.queue_heartbeat(now)?;
        self.link.write(stream, &mut self.core, now);
        self.core.wait_for_output(now)
    }

    /// Done once the stream has taken all that is queued.
    pub(super) fn flush(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        let wake_at = self.keep_alive(stream, now)?;
        self.core.check_output()?;
        Ok(if self.core.is_behind() { Step::Wait(wake_at) } else { Step::Done })
    }

    /// Writes and reads. Done once there is a frame, or there never will be.
    pub(super) fn exchange(
        &mut self,
        arrivals: &mut Arrivals,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        let sending = self.keep_alive(stream, now);
        self.read_until(arrivals, stream, now, sending, |arrivals| Ok(!arrivals.is_empty()))
    }

    /// As `exchange`, but it leaves the queue and the heartbeats to the sending half.
    #[cfg(feature = "tokio")]
    pub(super) fn receive(
        &mut self,
        arrivals: &mut Arrivals,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        self.read_until(arrivals, stream, now, Ok(None), |arrivals| Ok(!arrivals.is_empty()))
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
        self.core.queue(&request)?;
        self.last_request_id = id;
        Ok(Call { id, timeout, watchdog: Watchdog::default(), reply: None })
    }

    /// Writes and reads. Done once the reply has come or the stream has ended.
    pub(super) fn await_reply<Reply: for<'de> FromFrame<'de> + HasRequestId>(
        &mut self,
        call: &mut Call<Reply>,
        arrivals: &mut Arrivals,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        let sending = self.keep_alive(stream, now);
        let step = self.read_until(arrivals, stream, now, sending, |arrivals| {
            // Decoding checks the message's id. Whatever fails is left for `recv` to report.
            call.reply = arrivals.frames.extract(&arrivals.config, |frame| {
                frame.decode().ok().filter(|reply: &Reply| reply.request_id() == call.id)
            });
            arrivals.check_backlog().map(|()| call.reply.is_some())
        })?;
        if step == Step::Done {
            return Ok(step);
        }
        let deadline = call.watchdog.wait(call.timeout, now);
        Ok(step.by(deadline.map_err(|TimedOut(timeout)| Error(Cause::NoReply(timeout)))?))
    }

    /// Sends what is queued and the end of the stream, and reads until the peer ends its own or the
    /// close timeout passes. Whatever arrives meanwhile is kept for `exchange`.
    pub(super) fn close(
        &mut self,
        stream: &mut impl ByteStream,
        now: Instant,
    ) -> Result<Step, Error> {
        self.core.seal();
        let has_more_input = (0..MAX_READS).all(|_| {
            !self.core.has_stream_ended()
                && self.core.inbox.len() < MAX_READ_AHEAD
                && self.link.read(stream, &mut self.core, READ_SIZE).is_some()
        });
        let mut step = self.flush(stream, now)?;
        if step == Step::Done {
            step = self.core.wait_for_close(now).unwrap_or(Step::Done);
        }
        Ok(if has_more_input && step != Step::Done { Step::Again } else { step })
    }

    /// A failure in `sending` is reported only after the messages that have arrived.
    fn read_until(
        &mut self,
        arrivals: &mut Arrivals,
        stream: &mut impl ByteStream,
        now: Instant,
        sending: Result<WakeAt, Error>,
        mut is_done: impl FnMut(&mut Arrivals) -> Result<bool, Error>,
    ) -> Result<Step, Error> {
        for _ in 0..MAX_READS {
            arrivals.frames.append(self.core.inbox.take());
            if is_done(arrivals)? {
                return Ok(Step::Done);
            }
            if !self.core.is_receiving() {
                return self.core.stop_receiving().map(|()| Step::Done);
            }
            let read = self.link.read(stream, &mut self.core, READ_SIZE);
            if self.link.has_output() && !self.core.is_behind() {
                self.link.write(stream, &mut self.core, now);
            }
            if read.is_none() {
                let step = self.core.wait_for_input(now).and_then(|read_at| {
                    sending.map(|write_at| Step::Wait(earliest([read_at, write_at])))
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
