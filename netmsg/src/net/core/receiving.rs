//! The core's receiving direction.

use core::mem;
use core::time::Duration;
use std::io;
use std::time::Instant;

use super::{Core, Input, Output, TimedOut, WakeAt};
use crate::FrameError;
use crate::net::config::Side;
use crate::net::error::{Cause, Error, copy_of};

impl Core {
    /// Bytes of frames have arrived.
    #[inline]
    pub(in crate::net) fn on_bytes(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        if let Some(tap) = &mut self.tap {
            tap.on_stream(Side::Client, bytes);
        }
        if self.ungreeted.is_possible {
            self.look_for_greeting(bytes);
        }
        if self.is_managed() {
            self.on_managed_bytes(bytes);
        } else if self.is_receiving() {
            self.idle.reset();
            self.traffic.bytes_received += bytes.len() as u64;
            if let Err(error) = self.inbox.push(bytes, &self.config, &mut self.traffic) {
                self.input = Input::Ended(Err(self.explain(error)));
            }
        }
    }

    /// Bytes have arrived that hold no part of a frame yet, such as half a record of TLS.
    #[inline]
    pub(in crate::net) fn on_sign_of_life(&mut self) {
        match &mut self.managed {
            Some(managed) => managed.on_sign_of_life(),
            None => self.idle.reset(),
        }
    }

    /// This side has stopped listening for a while, so the peer's silence counts from zero again.
    #[inline]
    pub(in crate::net) fn reset_silence(&mut self) {
        self.idle.reset();
        if let Some(managed) = &mut self.managed {
            managed.reset_silence();
            // The acknowledgement that the output waits for may be among the unread bytes. A server
            // reads on by itself, but a client that only sends would wait for ever.
            if !managed.is_client() && managed.holds_back(&self.outbox, &self.config) {
                self.stall.reset();
            }
        }
    }

    /// No more frames will come. The first cause is kept.
    pub(in crate::net) fn on_input_end(&mut self, end: io::Result<()>) {
        if self.awaits_goodbye() {
            return self.on_link_end(end);
        }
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
        if self.awaits_goodbye() {
            return self.on_link_end(end);
        }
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
        if !self.awaits_goodbye() {
            self.inbox.drop_partial_frame();
        }
        match mem::replace(&mut self.input, Input::Discarding) {
            Input::Ended(end) => end,
            Input::Open | Input::Discarding => Ok(()),
        }
    }

    /// The stream was just tried, and had nothing. Fails at the idle timeout.
    pub(in crate::net) fn wait_for_input(&mut self, now: Instant) -> Result<WakeAt, Error> {
        // A managed peer that cannot reach this side is not idle. The resume window limits that wait.
        if self.is_away() {
            self.idle.reset();
        }
        let wake_at = self.idle.wait(self.config.idle_timeout, now);
        wake_at.map_err(|TimedOut(time)| Error(Cause::Idle(time)))
    }

    /// How long this side has listened without hearing from the peer.
    pub(in crate::net) fn silent_for(&self, now: Instant) -> Duration {
        self.managed.as_ref().map_or(self.idle.waited(now), |managed| managed.silent_for(now))
    }

    /// Whether the connection is managed, and its control frames are still read.
    #[inline]
    pub(in crate::net) fn awaits_goodbye(&self) -> bool {
        self.managed.as_ref().is_some_and(|managed| !managed.is_peer_done())
    }

    /// A bad first frame is often no frame at all, but a peer that speaks TLS or HTTP.
    pub(super) fn explain(&self, error: FrameError) -> Error {
        match self.traffic.frames_received {
            0 => error.or_other_protocol(self.inbox.partial_frame()).into(),
            _ => error.into(),
        }
    }
}
