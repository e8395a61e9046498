use alloc::vec::Vec;
use core::time::Duration;
use core::{fmt, mem};
use std::io::{self, Write};
use std::time::Instant;

use crate::net::config::{Config, Heartbeat};
use crate::net::error::{Cause, Error};
use crate::net::probe::SocketProbe;
use crate::net::state::{Closing, Sending, Step, TimedOut, WakeAt};
use crate::{Framing, ToFrame};

/// The most memory that an empty send buffer keeps.
const MAX_IDLE_CAPACITY: usize = 64 << 10;

/// A stream whose sending side can be ended. Like its writes, that may fail with `WouldBlock`.
pub(in crate::net) trait Shutdown: Write {
    fn shutdown(&mut self) -> io::Result<()>;
}

/// The sending direction of an endpoint. Frames are added to its buffer whole, so an interrupted
/// write never leaves half a frame.
pub(in crate::net) struct Outgoing {
    bytes: Vec<u8>,
    written: usize,
    /// Bytes were written, and a stream such as TLS may still hold them.
    needs_flush: bool,
    framing: Framing,
    limit: usize,
    heartbeat: Option<Heartbeat>,
    close_timeout: Duration,
    timers: Sending,
    probe: SocketProbe,
    phase: Phase,
}

#[derive(Debug)]
enum Phase {
    Open,
    /// Every frame is written, and the end of the stream is not.
    ShuttingDown,
    Closing(Closing),
    Failed(io::ErrorKind),
}

impl Outgoing {
    pub(super) fn new(config: &Config, probe: SocketProbe, now: Instant) -> Self {
        Self {
            bytes: Vec::new(),
            written: 0,
            needs_flush: false,
            framing: config.send_framing,
            limit: config.max_send_queue,
            heartbeat: config.heartbeat.clone(),
            close_timeout: config.close_timeout,
            timers: Sending::new(config, now, probe.is_tcp()),
            probe,
            phase: Phase::Open,
        }
    }

    #[inline]
    pub(in crate::net) fn queue(&mut self, message: &impl ToFrame) -> Result<(), Error> {
        self.check_open()?;
        let start = self.bytes.len();
        self.framing.write(message, &mut self.bytes)?;
        if start > self.written && self.queued() > self.limit {
            self.bytes.truncate(start);
            return Err(Error(Cause::QueueFull { limit: self.limit }));
        }
        Ok(())
    }

    #[inline]
    pub(in crate::net) fn queued(&self) -> usize {
        self.bytes.len() - self.written
    }

    /// Reads `clock` only if there is a heartbeat.
    #[inline]
    pub(in crate::net) fn is_heartbeat_due(&self, clock: impl FnOnce() -> Instant) -> bool {
        self.timers.next_heartbeat().is_some_and(|next| next <= clock())
    }

    /// Writes what is queued, and the heartbeat if it is due.
    pub(in crate::net) fn flush(
        &mut self,
        stream: &mut impl Write,
        now: Instant,
    ) -> Result<Step, Error> {
        self.check_open()?;
        if self.timers.take_heartbeat(now)
            && self.queued() <= self.limit
            && let Some(heartbeat) = &self.heartbeat
        {
            heartbeat.write(&self.framing, &mut self.bytes)?;
        }
        let result = self.write_all(stream);
        self.step_of(result, now)
    }

    /// Flushes, and returns when to do so again.
    pub(in crate::net) fn keep_alive(
        &mut self,
        stream: &mut impl Write,
        now: Instant,
    ) -> Result<WakeAt, Error> {
        Ok(match self.flush(stream, now)? {
            Step::Done => self.timers.next_heartbeat(),
            Step::Wait(wake_at) => wake_at,
        })
    }

    /// Flushes, and then ends the stream.
    pub(in crate::net) fn shut_down(
        &mut self,
        stream: &mut impl Shutdown,
        now: Instant,
    ) -> Result<Step, Error> {
        if matches!(self.phase, Phase::Open | Phase::Failed(_)) {
            if let Step::Wait(wake_at) = self.flush(stream, now)? {
                return Ok(Step::Wait(wake_at));
            }
            self.stop(Phase::ShuttingDown);
        }
        if matches!(self.phase, Phase::ShuttingDown) {
            if let Step::Wait(wake_at) = self.step_of(stream.shutdown(), now)? {
                return Ok(Step::Wait(wake_at));
            }
            self.phase = Phase::Closing(Closing::new(self.close_timeout, now));
        }
        Ok(Step::Done)
    }

    /// After `shut_down`, waits until dropping the stream would lose nothing.
    pub(super) fn await_delivery(&mut self, now: Instant, has_input: bool) -> Result<Step, Error> {
        let Phase::Closing(closing) = &mut self.phase else { return Ok(Step::Done) };
        if has_input {
            closing.on_input(now);
        }
        let step = closing.wait_for_delivery(now, &self.probe);
        step.map_err(|TimedOut(time)| Error(Cause::Undelivered(time)))
    }

    /// A close for a sending half, which cannot read: it waits only if the system shows the delivery.
    #[cfg(feature = "tokio")]
    pub(in crate::net) fn close_without_reading(
        &mut self,
        stream: &mut impl Shutdown,
        now: Instant,
    ) -> Result<Step, Error> {
        use crate::net::state::Probe;
        match self.shut_down(stream, now)? {
            Step::Done if self.probe.delivery().is_some_and(|delivery| !delivery.is_complete) => {
                self.await_delivery(now, false)
            }
            step => Ok(step),
        }
    }

    fn write_all(&mut self, stream: &mut impl Write) -> io::Result<()> {
        while self.queued() > 0 {
            match stream.write(&self.bytes[self.written..]) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => self.advance(count),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        if self.needs_flush {
            stream.flush()?;
            self.needs_flush = false;
            self.timers.on_progress();
        }
        Ok(())
    }

    fn advance(&mut self, count: usize) {
        self.written += count;
        self.needs_flush = true;
        self.timers.on_progress();
        // Unsent bytes are moved only if at least as many have been written since the last move, so
        // the total cost stays linear.
        if self.written >= self.queued() {
            self.bytes.drain(..mem::take(&mut self.written));
        }
        if self.bytes.is_empty() {
            self.bytes.shrink_to(MAX_IDLE_CAPACITY);
        }
    }

    /// Turns `WouldBlock` into a wait under the stall timeout. Other errors end the sending.
    fn step_of(&mut self, result: io::Result<()>, now: Instant) -> Result<Step, Error> {
        let Err(error) = result else { return Ok(Step::Done) };
        if error.kind() != io::ErrorKind::WouldBlock {
            self.stop(Phase::Failed(error.kind()));
            return Err(error.into());
        }
        self.timers.on_blocked(now, &self.probe).map(Step::Wait).map_err(|TimedOut(time)| {
            self.stop(Phase::Failed(io::ErrorKind::TimedOut));
            Error(Cause::Stalled(time))
        })
    }

    /// Drops what is queued, and refuses later messages.
    fn stop(&mut self, phase: Phase) {
        (self.bytes, self.written, self.phase) = (Vec::new(), 0, phase);
        self.timers.stop_heartbeats();
    }

    #[inline]
    fn check_open(&self) -> io::Result<()> {
        match self.phase {
            Phase::Open => Ok(()),
            Phase::ShuttingDown | Phase::Closing(_) => Err(io::ErrorKind::BrokenPipe.into()),
            Phase::Failed(kind) => Err(kind.into()),
        }
    }
}

impl fmt::Debug for Outgoing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outgoing")
            .field("queued", &self.queued())
            .field("phase", &self.phase)
            .finish_non_exhaustive()
    }
}
