//! The core's sending direction.

use core::time::Duration;
use std::io;
use std::time::Instant;

use super::{Core, FrameQueue, Output, WakeAt, earliest};
use crate::ToFrame;
use crate::net::error::{Cause, Error, copy_of};

/// How often a refused write is tried again. A socket reports room only once much of its buffer is
/// free, so only a write shows that a slow peer is still reading.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

impl Core {
    /// Queues a message, unless the outbox has no room for it. An empty outbox takes any frame.
    #[inline]
    pub(in crate::net) fn queue(&mut self, message: &impl ToFrame) -> Result<(), Error> {
        self.check_open()?;
        let (before, limit) = (self.outbox.len(), self.config.max_send_queue);
        let len = self.outbox.encode(&self.config.send_framing, message)?;
        if before > 0 && before + len > limit {
            self.outbox.drop_last_encoded(len);
            return Err(Error(Cause::QueueFull { limit }));
        }
        Ok(())
    }

    /// Queues frames, or drops them if sending is over. Returns whether the outbox is still within its
    /// limit. An empty outbox takes any amount.
    #[must_use]
    #[inline]
    pub(in crate::net) fn push(&mut self, frames: FrameQueue) -> bool {
        if !matches!(self.output, Output::Open) {
            return true;
        }
        let pushed = frames.len();
        self.outbox.append(frames);
        self.outbox.len() <= self.config.max_send_queue.max(pushed)
    }

    /// Replaces the frames that have not begun to leave by `last`, and accepts no more.
    pub(in crate::net) fn replace_backlog(&mut self, last: FrameQueue) {
        if matches!(self.output, Output::Open) {
            self.outbox.drop_backlog(&self.config.send_framing);
            self.outbox.append(last);
            self.seal();
        }
    }

    /// Accepts no more frames. The stream is ended after those that are queued.
    pub(in crate::net) fn seal(&mut self) {
        if matches!(self.output, Output::Open) {
            (self.output, self.next_heartbeat) = (Output::Sealed, None);
        }
    }

    /// Queues the heartbeat if it is due and there is room. Missed ones are not made up for.
    #[inline]
    pub(in crate::net) fn queue_heartbeat(&mut self, now: Instant) -> Result<(), Error> {
        if self.next_heartbeat.is_none_or(|next| now < next) {
            return Ok(());
        }
        self.next_heartbeat = now.checked_add(self.config.heartbeat_interval);
        if let Some(heartbeat) = &self.config.heartbeat
            && self.outbox.len() <= self.config.max_send_queue
        {
            self.outbox.pack(&heartbeat.frame(&self.config.send_framing)?, 1);
        }
        Ok(())
    }

    #[inline]
    pub(in crate::net) fn next_heartbeat(&self) -> WakeAt {
        self.next_heartbeat
    }

    /// This many bytes at the front of the outbox have been handed on.
    #[inline]
    pub(in crate::net) fn on_sent(&mut self, count: usize) {
        self.traffic.frames_sent += self.outbox.advance(count) as u64;
        self.traffic.bytes_sent += count as u64;
    }

    /// Records a write: how many bytes the stream accepted, and whether it refused the rest.
    #[inline]
    pub(in crate::net) fn on_write(&mut self, accepted: usize, was_refused: bool, now: Instant) {
        if accepted > 0 || !was_refused {
            self.stall.reset();
        }
        self.is_behind = was_refused;
        self.patience.on_write(accepted, was_refused, self.config.stall_timeout, now);
    }

    pub(in crate::net) fn on_write_error(&mut self, error: io::Error) {
        self.fail(if self.is_stall(&error) { Output::Stalled } else { Output::Failed(error) });
    }

    /// Drops what is queued, and sends nothing more.
    pub(in crate::net) fn discard_output(&mut self) {
        self.fail(Output::Failed(io::ErrorKind::ConnectionAborted.into()));
    }

    /// Whether the error is the system's own stall timeout, which can fire just before ours.
    pub(super) fn is_stall(&self, error: &io::Error) -> bool {
        error.kind() == io::ErrorKind::TimedOut && self.is_behind
    }

    /// Whether the end of the stream follows the frames that are queued.
    #[inline]
    pub(in crate::net) fn is_sealed(&self) -> bool {
        matches!(self.output, Output::Sealed)
    }

    /// The end of the stream has been written.
    pub(in crate::net) fn on_output_end(&mut self) {
        self.output = Output::Ended;
    }

    #[inline]
    pub(in crate::net) fn has_output_failed(&self) -> bool {
        matches!(self.output, Output::Stalled | Output::Failed(_))
    }

    /// Whether nothing more will be written.
    #[inline]
    pub(in crate::net) fn is_output_over(&self) -> bool {
        !matches!(self.output, Output::Open | Output::Sealed)
    }

    #[inline]
    pub(in crate::net) fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Whether sending is open, nothing waits, and little has left lately.
    #[inline]
    pub(in crate::net) fn is_at_rest(&self) -> bool {
        matches!(self.output, Output::Open) && self.outbox.is_empty() && !self.has_sent_much()
    }

    /// Whether so much was written lately that some may still wait in the system.
    #[inline]
    pub(in crate::net) fn has_sent_much(&self) -> bool {
        self.patience.is_busy()
    }

    /// How long the stream has accepted nothing.
    pub(in crate::net) fn refused_for(&self, now: Instant) -> Duration {
        self.stall.waited(now)
    }

    /// How long the peer may be out of reach before it counts as dead.
    #[inline]
    pub(in crate::net) fn patience(&self) -> Duration {
        self.patience.get(self.config.stall_timeout)
    }

    /// The stream was just written to. Returns when to write again, and fails once the peer has stalled.
    pub(in crate::net) fn wait_for_output(&mut self, now: Instant) -> Result<WakeAt, Error> {
        let mut retry_at = None;
        if self.is_behind {
            match self.stall.wait(self.config.stall_timeout, now) {
                Ok(deadline) => retry_at = earliest([deadline, Some(now + RETRY_INTERVAL)]),
                Err(_) => self.fail(Output::Stalled),
            }
        }
        match self.output {
            Output::Stalled => Err(self.stall_error()),
            Output::Ended | Output::Failed(_) => Ok(None),
            Output::Open | Output::Sealed => {
                let review_at = self.patience.next_review(self.config.stall_timeout);
                Ok(earliest([retry_at, self.next_heartbeat, review_at]))
            }
        }
    }

    /// Fails if frames are no longer accepted.
    #[inline]
    pub(in crate::net) fn check_open(&self) -> Result<(), Error> {
        match self.output {
            Output::Open => Ok(()),
            _ => self.check_output().and(Err(io::Error::from(io::ErrorKind::BrokenPipe).into())),
        }
    }

    /// Fails if frames that were queued may have been lost.
    pub(in crate::net) fn check_output(&self) -> Result<(), Error> {
        match &self.output {
            Output::Open | Output::Sealed | Output::Ended => Ok(()),
            Output::Stalled => Err(self.stall_error()),
            Output::Failed(error) => Err(copy_of(error).into()),
        }
    }

    pub(super) fn stall_error(&self) -> Error {
        Error(Cause::Stalled(self.config.stall_timeout))
    }

    fn fail(&mut self, failure: Output) {
        if !self.has_output_failed() {
            (self.outbox, self.output) = (FrameQueue::default(), failure);
            (self.is_behind, self.next_heartbeat) = (false, None);
        }
    }
}
