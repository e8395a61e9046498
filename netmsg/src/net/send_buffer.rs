use alloc::vec::Vec;
use core::fmt;
use std::io;
use std::time::Instant;

use super::config::Heartbeat;
use super::error::Cause;
use super::liveness::Pulse;
use super::{Config, Error};
use crate::{EncodeError, Framing, ToFrame};

/// A buffer larger than this is given back once it is empty.
const MAX_IDLE_CAPACITY: usize = 64 << 10;

/// What one connection has yet to write. Frames join it whole, so no write can tear one.
pub(super) struct SendBuffer {
    bytes: Vec<u8>,
    written: usize,
    framing: Framing,
    limit: usize,
    heartbeat: Option<Heartbeat>,
    pulse: Pulse,
    /// Why nothing more can be sent.
    closed: Option<io::ErrorKind>,
}

impl SendBuffer {
    pub(super) fn new(config: &Config, now: Instant) -> Self {
        Self {
            bytes: Vec::new(),
            written: 0,
            framing: config.send_framing,
            limit: config.max_send_queue,
            heartbeat: config.heartbeat.clone(),
            pulse: Pulse::new(config, now),
            closed: None,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, message: &impl ToFrame) -> Result<(), Error> {
        self.check_open()?;
        let start = self.bytes.len();
        self.framing.write(message, &mut self.bytes)?;
        if start > self.written && self.unwritten().len() > self.limit {
            self.bytes.truncate(start);
            return Err(Error(Cause::QueueFull { limit: self.limit }));
        }
        Ok(())
    }

    pub(super) fn next_heartbeat(&self) -> Option<Instant> {
        self.pulse.deadline().filter(|_| self.closed.is_none())
    }

    /// Queues the heartbeat if it is due, and the queue has room.
    pub(super) fn beat(&mut self, now: Instant) -> Result<(), EncodeError> {
        let is_wanted =
            self.pulse.beat(now) && self.closed.is_none() && self.unwritten().len() <= self.limit;
        match &self.heartbeat {
            Some(heartbeat) if is_wanted => heartbeat.write(&self.framing, &mut self.bytes),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn unwritten(&self) -> &[u8] {
        &self.bytes[self.written..]
    }

    /// Takes the result of writing `unwritten`.
    pub(super) fn advance(&mut self, result: io::Result<usize>) -> Result<(), Error> {
        match result {
            Ok(0) => return Err(self.fail(io::ErrorKind::WriteZero.into())),
            Ok(count) => self.written += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(self.fail(error)),
        }
        // No more bytes move than were written since the last move, which keeps the cost linear.
        if self.written >= self.unwritten().len() {
            self.bytes.drain(..core::mem::take(&mut self.written));
        }
        if self.bytes.is_empty() {
            self.bytes.shrink_to(MAX_IDLE_CAPACITY);
        }
        Ok(())
    }

    pub(super) fn fail(&mut self, error: io::Error) -> Error {
        self.close(error.kind());
        error.into()
    }

    /// Drops what is queued. Later messages get an error of this kind.
    pub(super) fn close(&mut self, kind: io::ErrorKind) {
        (self.bytes, self.written, self.closed) = (Vec::new(), 0, Some(kind));
    }

    #[inline]
    pub(super) fn check_open(&self) -> io::Result<()> {
        self.closed.map_or(Ok(()), |kind| Err(kind.into()))
    }
}

impl fmt::Debug for SendBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SendBuffer")
            .field("unwritten", &self.unwritten().len())
            .field("closed", &self.closed)
            .finish_non_exhaustive()
    }
}
