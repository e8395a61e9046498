//! One end of a connection, as `Connection` and `BlockingClient` share it.
//!
//! Each operation does what it can without blocking, and says when to try again. All its state is
//! kept here and none in a future, which makes the async methods cancel safe.

mod incoming;
mod outgoing;

use core::time::Duration;
use std::io::{self, Read};
use std::time::Instant;

pub(super) use self::incoming::Incoming;
pub(super) use self::outgoing::{Outgoing, Shutdown};
use super::config::Config;
use super::error::{Cause, Error, ErrorKind};
use super::probe::SocketProbe;
use super::state::{Step, TimedOut, Watchdog, earliest};
use crate::frame::{HasRequestId, Request};
use crate::{FromFrame, ToFrame};

#[derive(Debug)]
pub(super) struct Endpoint {
    pub(super) incoming: Incoming,
    pub(super) outgoing: Outgoing,
    probe: SocketProbe,
    /// A failure to send, which is reported after the messages that have arrived.
    send_failure: Option<Error>,
    last_request_id: u32,
}

/// A request that waits for its reply.
pub(super) struct Call<Reply> {
    id: u32,
    timeout: Watchdog,
    reply: Option<Reply>,
}

impl<Reply> Call<Reply> {
    /// The reply, once [`Endpoint::await_reply`] is done.
    pub(super) fn finish(self) -> Result<Reply, Error> {
        let cause = "the connection closed before the reply came";
        self.reply.ok_or_else(|| io::Error::new(io::ErrorKind::UnexpectedEof, cause).into())
    }
}

impl Endpoint {
    pub(super) fn new(config: &Config, probe: SocketProbe, now: Instant) -> Self {
        Self {
            incoming: Incoming::new(config, probe),
            outgoing: Outgoing::new(config, probe, now),
            probe,
            send_failure: None,
            last_request_id: 0,
        }
    }

    /// Writes what is queued, and reads. Done once `Incoming::take_frame` has its answer.
    pub(super) fn receive(
        &mut self,
        stream: &mut (impl Read + Shutdown),
        now: Instant,
    ) -> Result<Step, Error> {
        self.write_and(stream, now, |incoming, stream| incoming.receive(stream, now))
    }

    /// Sets the next request id in `request`, and queues it.
    pub(super) fn begin_call<R: Request + ToFrame>(
        &mut self,
        mut request: R,
        timeout: Duration,
    ) -> Result<Call<R::Reply>, Error> {
        self.incoming.check_backlog()?;
        let id = self.last_request_id.checked_add(1).unwrap_or(1);
        request.set_request_id(id);
        self.outgoing.queue(&request)?;
        self.last_request_id = id;
        Ok(Call { id, timeout: Watchdog::new(timeout), reply: None })
    }

    /// Writes and reads. Done once the reply has come or the stream has ended.
    pub(super) fn await_reply<Reply: for<'de> FromFrame<'de> + HasRequestId>(
        &mut self,
        call: &mut Call<Reply>,
        stream: &mut (impl Read + Shutdown),
        now: Instant,
    ) -> Result<Step, Error> {
        let step = self.write_and(stream, now, |incoming, stream| {
            incoming.find(stream, now, |frame| {
                // Decoding checks the message's id. Whatever fails is left for `recv` to report.
                call.reply =
                    frame.decode().ok().filter(|reply: &Reply| reply.request_id() == call.id);
                call.reply.is_some()
            })
        })?;
        let Step::Wait(wake_at) = step else { return Ok(Step::Done) };
        match call.timeout.wait(now, &self.probe) {
            Ok(deadline) => Ok(Step::Wait(earliest([wake_at, deadline]))),
            Err(TimedOut(timeout)) => Err(Error(Cause::NoReply(timeout))),
        }
    }

    /// Sends what is queued and the end of the stream. Done once it is safe to drop the stream.
    /// Whatever arrives meanwhile is kept for `receive`.
    pub(super) fn close(
        &mut self,
        stream: &mut (impl Read + Shutdown),
        now: Instant,
    ) -> Result<Step, Error> {
        let had_ended = self.incoming.has_stream_ended();
        let has_input = self.incoming.read_ahead(stream);
        if let Step::Wait(wake_at) = self.outgoing.shut_down(stream, now)? {
            return Ok(Step::Wait(wake_at));
        }
        if let Some(kind) = self.incoming.stream_failure().filter(|_| !had_ended) {
            return Err(io::Error::from(kind).into());
        }
        if self.incoming.has_stream_ended() {
            return Ok(Step::Done);
        }
        self.outgoing.await_delivery(now, has_input)
    }

    fn write_and<S: Shutdown>(
        &mut self,
        stream: &mut S,
        now: Instant,
        read: impl FnOnce(&mut Incoming, &mut S) -> Result<Step, Error>,
    ) -> Result<Step, Error> {
        let write_at = match self.outgoing.keep_alive(stream, now) {
            Ok(wake_at) => wake_at,
            // Reading finds a broken stream too, and the next send reports it.
            Err(error) if error.kind() == ErrorKind::Io => None,
            Err(error) => {
                self.send_failure = Some(error);
                None
            }
        };
        match read(&mut self.incoming, stream)? {
            Step::Done => Ok(Step::Done),
            Step::Wait(read_at) => {
                self.send_failure.take().map_or(Ok(Step::Wait(earliest([read_at, write_at]))), Err)
            }
        }
    }
}
