//! The core's receiving direction.

use core::mem;
use core::time::Duration;
use std::io;
use std::time::Instant;

use super::{Core, Input, Output, TimedOut, WakeAt};
use crate::FrameError;
use crate::net::error::{Cause, Error, copy_of};

impl Core {
    /// Bytes of frames have arrived.
    #[inline]
    pub(in crate::net) fn on_bytes(&mut self, bytes: &[u8]) {
        if self.is_receiving() && !bytes.is_empty() {
            self.idle.reset();
            self.traffic.bytes_received += bytes.len() as u64;
            if let Err(error) = self.inbox.push(bytes, &self.config, &mut self.traffic) {
                self.input = Input::Ended(Err(self.explain(error)));
            }
        }
    }

    /// The peer has shown that it is not idle, or this side has stopped listening for a while.
    #[inline]
    pub(in crate::net) fn reset_idle(&mut self) {
        self.idle.reset();
    }

    /// No more frames will come. The first cause is kept.
    pub(in crate::net) fn on_input_end(&mut self, end: io::Result<()>) {
        if !self.is_receiving() {
            return;
        }
        self.input = Input::Ended(match (end, &self.output) {
            (_, Output::Stalled) => Err(self.stall_error()),
            (Err(error), _) if self.is_stall(&error) => Err(self.stall_error()),
            (Err(error), _) => Err(error.into()),
            // The system reports a reset once, perhaps to a write. A broken pipe follows a clean close.
            (Ok(()), Output::Failed(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(copy_of(error).into())
            }
            (Ok(()), _) => self.inbox.check_end(&self.config).map_err(|error| self.explain(error)),
        });
    }

    /// Nothing more can be read from the stream.
    pub(in crate::net) fn on_stream_end(&mut self, end: io::Result<()>) {
        let failure = end.as_ref().err().map(copy_of);
        self.on_input_end(end);
        self.has_stream_ended = true;
        // If the peer only broke a rule of TLS or WebSocket, the socket can still be written to.
        if let Some(error) = failure.filter(|error| error.kind() != io::ErrorKind::InvalidData) {
            self.on_write_error(error);
        }
    }

    pub(in crate::net) fn has_stream_ended(&self) -> bool {
        self.has_stream_ended
    }

    /// Whether more frames may arrive.
    #[inline]
    pub(in crate::net) fn is_receiving(&self) -> bool {
        matches!(self.input, Input::Open)
    }

    /// Drops whatever arrives from now on. Returns why the input ended, if it has, and only once.
    pub(in crate::net) fn stop_receiving(&mut self) -> Result<(), Error> {
        self.inbox.drop_partial_frame();
        match mem::replace(&mut self.input, Input::Discarding) {
            Input::Ended(end) => end,
            Input::Open | Input::Discarding => Ok(()),
        }
    }

    /// The stream was just tried, and had nothing. Fails at the idle timeout.
    pub(in crate::net) fn wait_for_input(&mut self, now: Instant) -> Result<WakeAt, Error> {
        let wake_at = self.idle.wait(self.config.idle_timeout, now);
        wake_at.map_err(|TimedOut(time)| Error(Cause::Idle(time)))
    }

    /// How long this side has listened without hearing from the peer.
    pub(in crate::net) fn silent_for(&self, now: Instant) -> Duration {
        self.idle.waited(now)
    }

    /// A bad first frame is often no frame at all, but a peer that speaks TLS or HTTP.
    fn explain(&self, error: FrameError) -> Error {
        match self.traffic.frames_received {
            0 => error.or_other_protocol(self.inbox.partial_frame()).into(),
            _ => error.into(),
        }
    }
}
