//! The core's sending direction.

use core::time::Duration;
use std::io::{self, IoSlice};
use std::time::Instant;

use super::frame_queue::Latest;
use super::{Core, FrameQueue, Output, WakeAt, earliest};
use crate::ToFrame;
use crate::net::error::{Cause, Error, copy_of};
use crate::net::goodbye::Goodbye;

/// How often a refused write is tried again. A socket reports room only once much of its buffer is
/// free, so only a write shows that a slow peer is still reading.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

impl Core {
    /// Queues a message, unless the outbox has no room for it. An empty outbox takes any frame.
    #[inline]
    pub(in crate::net) fn queue(&mut self, message: &impl ToFrame) -> Result<(), Error> {
        self.check_open()?;
        let (before, limit) = (self.outbox.len(), self.config.max_send_queue);
        let len = self.outbox.encode(&self.framer, message)?;
        if before > 0 && self.held_len() > limit {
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
        self.outbox.len() <= pushed || self.held_len() <= self.config.max_send_queue
    }

    /// How much of the send queue is taken, by frames that wait and by those that are kept for a resume.
    #[inline]
    pub(in crate::net) fn held_len(&self) -> usize {
        self.outbox.len()
            + self.managed.as_ref().map_or(0, |managed| managed.kept_len(&self.config))
    }

    /// Takes back a frame that has not begun to leave, if another can still follow it.
    pub(in crate::net) fn withdraw(&mut self, key: Latest) -> bool {
        matches!(self.output, Output::Open) && self.outbox.withdraw(key)
    }

    /// Replaces the frames that have not begun to leave by `last`, and accepts no more.
    pub(in crate::net) fn replace_backlog(&mut self, last: FrameQueue) {
        if matches!(self.output, Output::Open) {
            self.drop_backlog();
            self.outbox.append(last);
            self.seal();
        }
    }

    pub(super) fn drop_backlog(&mut self) {
        self.take_unacknowledged_states();
        self.outbox.drop_backlog(&self.config.send_framing);
    }

    /// Accepts no more frames. The stream is ended after those that are queued.
    pub(in crate::net) fn seal(&mut self) {
        if matches!(self.output, Output::Open) {
            self.take_unacknowledged_states().iter().for_each(|state| self.outbox.push(state));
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
            let frame = heartbeat.frame(&self.framer, self.shipped.as_deref())?;
            self.outbox.pack(&frame, usize::from(!frame.is_empty()));
        }
        Ok(())
    }

    #[inline]
    pub(in crate::net) fn next_heartbeat(&self) -> WakeAt {
        self.next_heartbeat
    }

    /// Whether the stream may be written to.
    #[inline]
    pub(in crate::net) fn can_write(&self) -> bool {
        !self.has_output_failed() && self.managed.as_ref().is_none_or(|managed| managed.can_write())
    }

    /// Returns whether `front` has anything to write.
    #[inline]
    pub(in crate::net) fn prepare_output(&mut self, now: Instant) -> bool {
        let is_sealed = matches!(self.output, Output::Sealed);
        match &mut self.managed {
            Some(managed) => managed.prepare(&self.outbox, is_sealed, &self.config, now),
            None => !self.outbox.is_empty() && self.has_opened(),
        }
    }

    /// Puts the next bytes to write in `slices`, and returns how many of them it used. Each slice ends
    /// where a frame ends.
    #[inline]
    pub(in crate::net) fn front<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        match &self.managed {
            Some(managed) => managed.front(&self.outbox, &self.config, slices),
            None => self.outbox.front(slices),
        }
    }

    /// This many bytes of `front` have been handed on.
    #[inline]
    pub(in crate::net) fn on_sent(&mut self, count: usize) {
        if self.tap.is_some() {
            self.tap_output(count);
        }
        let Some(managed) = &mut self.managed else {
            self.traffic.frames_sent += self.outbox.advance(count) as u64;
            self.traffic.bytes_sent += count as u64;
            return;
        };
        if managed.on_sent(count, &mut self.outbox, &mut self.traffic) {
            self.stall.reset();
        }
    }

    /// Records a write: how many bytes the stream accepted, and whether it refused the rest.
    #[inline]
    pub(in crate::net) fn on_write(&mut self, accepted: usize, was_refused: bool, now: Instant) {
        let is_held_back = self.holds_back();
        // Pings get through while frames are held back, and are no progress.
        if !is_held_back && (accepted > 0 || !was_refused) {
            self.stall.reset();
        }
        if let Some(managed) = self.managed.as_mut().filter(|_| accepted > 0) {
            managed.on_write(now);
        }
        self.is_behind = was_refused || is_held_back;
        self.patience.on_write(accepted, was_refused, self.config.stall_timeout, now);
    }

    pub(in crate::net) fn on_write_error(&mut self, error: io::Error) {
        if !self.survive_write_error(&error) {
            self.fail(if self.is_stall(&error) { Output::Stalled } else { Output::Failed(error) });
        }
    }

    /// Whether frames wait for a link, a welcome or an acknowledgement.
    #[inline]
    fn holds_back(&self) -> bool {
        self.managed.as_ref().is_some_and(|managed| managed.holds_back(&self.outbox, &self.config))
    }

    /// Drops what is queued, and sends nothing more.
    pub(in crate::net) fn discard_output(&mut self) {
        self.fail(Output::Failed(io::ErrorKind::ConnectionAborted.into()));
    }

    /// Whether the error is the system's own stall timeout, which can fire just before ours.
    pub(super) fn is_stall(&self, error: &io::Error) -> bool {
        error.kind() == io::ErrorKind::TimedOut && self.is_behind
    }

    /// Whether the end of the stream is the next thing to write.
    #[inline]
    pub(in crate::net) fn must_end_stream(&self) -> bool {
        matches!(self.output, Output::Sealed)
            && self.outbox.is_empty()
            && self.managed.as_ref().is_none_or(|managed| managed.is_finished())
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
        if self.can_write() { self.is_behind } else { self.holds_back() }
    }

    /// Whether sending is open, nothing waits, and little has left lately.
    #[inline]
    pub(in crate::net) fn is_at_rest(&self) -> bool {
        matches!(self.output, Output::Open)
            && self.outbox.is_empty()
            && !self.has_sent_much()
            && self.managed.as_ref().is_none_or(|managed| !managed.has_output())
    }

    /// Whether reading has given a managed connection something to write: a pong, its goodbye, or frames
    /// that had waited for a welcome or an acknowledgement.
    #[inline]
    pub(in crate::net) fn has_answers(&self) -> bool {
        let is_waiting = self.is_behind || !matches!(self.output, Output::Open);
        self.managed.as_ref().is_some_and(|managed| is_waiting || managed.has_output())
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
        if self.is_behind && self.can_write() {
            match self.stall.wait(self.config.stall_timeout, now) {
                Ok(deadline) => retry_at = earliest([deadline, Some(now + RETRY_INTERVAL)]),
                Err(_) => self.fail(Output::Stalled),
            }
        }
        match self.output {
            Output::Stalled => Err(self.stall_error()),
            Output::Ended | Output::Failed(_) => Ok(None),
            Output::Open | Output::Sealed => {
                // Only a write reviews the patience, so without a link that time would stay in the past.
                let review_at = self.patience.next_review(self.config.stall_timeout);
                let review_at = review_at.filter(|_| self.can_write());
                Ok(earliest([retry_at, self.next_heartbeat, review_at]))
            }
        }
    }

    /// Fails if frames are no longer accepted.
    #[inline]
    pub(in crate::net) fn check_open(&self) -> Result<(), Error> {
        match self.output {
            Output::Open => Ok(()),
            _ => Err(self.closed_error()),
        }
    }

    #[cold]
    fn closed_error(&self) -> Error {
        let error = self.peers_error().or(self.check_output().err());
        error.unwrap_or_else(|| io::Error::from(io::ErrorKind::BrokenPipe).into())
    }

    /// Fails if frames that were queued may have been lost.
    pub(in crate::net) fn check_output(&self) -> Result<(), Error> {
        match &self.output {
            Output::Open => Ok(()),
            Output::Sealed | Output::Ended => {
                let is_loss = |error: &Error| !error.goodbye().is_some_and(Goodbye::is_orderly);
                self.peers_error().filter(is_loss).map_or(Ok(()), Err)
            }
            Output::Stalled => Err(self.stall_error()),
            Output::Failed(error) => Err(copy_of(error).into()),
        }
    }

    fn peers_error(&self) -> Option<Error> {
        self.managed.as_ref()?.peers_error()
    }

    pub(super) fn stall_error(&self) -> Error {
        let is_client = self.managed.as_ref().is_some_and(|managed| managed.is_client());
        match self.inbox.len() {
            unread if is_client && unread > self.config.max_recv_queue => {
                Error(Cause::StalledUnread(self.config.stall_timeout, unread))
            }
            _ => Error(Cause::Stalled(self.config.stall_timeout)),
        }
    }

    pub(super) fn fail(&mut self, failure: Output) {
        if !self.has_output_failed() {
            self.take_unacknowledged_states();
            (self.outbox, self.output) = (FrameQueue::default(), failure);
            (self.is_behind, self.next_heartbeat) = (false, None);
        }
    }
}
