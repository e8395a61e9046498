use core::time::Duration;
use std::io::{self, Read};
use std::time::Instant;

use crate::net::config::Config;
use crate::net::error::{Cause, Error};
use crate::net::frames::first_frame;
use crate::net::probe::SocketProbe;
use crate::net::state::{Step, TimedOut, Watchdog};
use crate::{Frame, Framing, Limits, Splitter};

/// The most bytes that a close reads ahead and keeps for later calls of `recv`.
const MAX_READ_AHEAD: usize = 4 << 20;

/// The receiving direction of an endpoint.
#[derive(Debug)]
pub(in crate::net) struct Incoming {
    splitter: Splitter,
    /// Whole frames that came while a call waited for its reply. They precede those of `splitter`.
    backlog: Splitter,
    max_backlog: usize,
    framing: Framing,
    limits: Limits,
    idle: Watchdog,
    probe: SocketProbe,
    /// How the stream ended. It is reported after the frames that came before it.
    stream_end: Option<io::Result<()>>,
    /// The end, or a fatal error, has been reported.
    is_finished: bool,
}

impl Incoming {
    pub(super) fn new(config: &Config, probe: SocketProbe) -> Self {
        let splitter = Splitter::with_framing(config.recv_framing).with_limits(config.limits);
        Self {
            backlog: splitter.clone(),
            splitter,
            max_backlog: config.max_recv_queue,
            framing: config.recv_framing,
            limits: config.limits,
            idle: Watchdog::new(config.idle_timeout.unwrap_or(Duration::MAX)),
            probe,
            stream_end: None,
            is_finished: false,
        }
    }

    /// Whether `take_frame` has a frame, without any reading.
    #[inline]
    pub(in crate::net) fn has_frame(&self) -> bool {
        self.has_backlog() || self.splitter.has_frame() == Ok(true)
    }

    /// Reads from the stream. Done once `take_frame` has a frame, the end or an error to return.
    pub(in crate::net) fn receive(
        &mut self,
        stream: &mut impl Read,
        now: Instant,
    ) -> Result<Step, Error> {
        if self.has_backlog() { Ok(Step::Done) } else { self.read_frame(stream, now) }
    }

    /// The next frame, or `None` at the end of the stream.
    #[inline]
    pub(in crate::net) fn take_frame(&mut self) -> Option<Frame<'_>> {
        self.idle.reset();
        let source = if self.has_backlog() { &mut self.backlog } else { &mut self.splitter };
        source.next_frame().ok().flatten()
    }

    /// Reads until `is_wanted` accepts a frame, or the stream ends. Other frames join the backlog.
    pub(super) fn find(
        &mut self,
        stream: &mut impl Read,
        now: Instant,
        mut is_wanted: impl FnMut(&Frame<'_>) -> bool,
    ) -> Result<Step, Error> {
        loop {
            let step = self.read_frame(stream, now)?;
            let bytes = self.splitter.pending();
            let Ok(Some((frame, len))) = first_frame(&self.framing, &self.limits, bytes) else {
                return Ok(step);
            };
            let is_found = is_wanted(&frame);
            if !is_found {
                self.backlog.push(&bytes[..len]);
            }
            self.splitter.next_frame()?;
            self.idle.reset();
            if is_found {
                return Ok(Step::Done);
            }
            self.check_backlog()?;
        }
    }

    pub(super) fn check_backlog(&self) -> Result<(), Error> {
        if self.backlog.pending().len() > self.max_backlog {
            return Err(Error(Cause::BacklogFull { limit: self.max_backlog }));
        }
        Ok(())
    }

    /// Reads what the stream has, without looking at it. Returns whether any bytes came.
    pub(super) fn read_ahead(&mut self, stream: &mut impl Read) -> bool {
        let before = self.splitter.pending().len();
        while self.stream_end.is_none()
            && self.splitter.pending().len() < MAX_READ_AHEAD
            && self.read_once(stream)
        {}
        self.splitter.pending().len() > before
    }

    pub(super) fn has_stream_ended(&self) -> bool {
        self.stream_end.is_some()
    }

    pub(super) fn stream_failure(&self) -> Option<io::ErrorKind> {
        self.stream_end.as_ref()?.as_ref().err().map(io::Error::kind)
    }

    /// Records an error that the stream reported outside a read.
    pub(in crate::net) fn fail(&mut self, error: io::Error) {
        self.stream_end.get_or_insert(Err(error));
    }

    /// Reads no more frames.
    pub(in crate::net) fn finish(&mut self) {
        self.is_finished = true;
    }

    #[inline]
    fn has_backlog(&self) -> bool {
        !self.backlog.pending().is_empty()
    }

    /// Done once `splitter` has a frame, or never will.
    fn read_frame(&mut self, stream: &mut impl Read, now: Instant) -> Result<Step, Error> {
        if self.is_finished {
            return Ok(Step::Done);
        }
        self.fill(stream, now).inspect_err(|_error| {
            #[cfg(feature = "tokio")]
            tracing::debug!(error = %_error, "the connection is lost");
            self.finish();
        })
    }

    fn fill(&mut self, stream: &mut impl Read, now: Instant) -> Result<Step, Error> {
        while !self.splitter.has_frame()? {
            if let Some(end) = &mut self.stream_end {
                self.is_finished = true;
                core::mem::replace(end, Ok(()))?;
                self.splitter.finish()?;
                break;
            }
            if !self.read_once(stream) {
                let wake_at = self.idle.wait(now, &self.probe);
                return wake_at.map(Step::Wait).map_err(|TimedOut(time)| Error(Cause::Idle(time)));
            }
        }
        Ok(Step::Done)
    }

    /// Returns false if the stream would block.
    fn read_once(&mut self, stream: &mut impl Read) -> bool {
        match stream.read(self.splitter.read_room()) {
            Ok(0) => self.stream_end = Some(Ok(())),
            Ok(count) => self.splitter.advance(count),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return false,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.fail(error),
        }
        true
    }
}
