//! Decides what a managed connection writes next: control frames, then the replay, then the outbox.

use std::io::IoSlice;
use std::time::Instant;

use super::control::Control;
use super::{Managed, Stage};
use crate::net::config::Config;
use crate::net::core::{FrameQueue, Traffic};

/// After this many bytes a ping asks for an acknowledgement, so that little must be kept.
const ASK_EVERY: u64 = 64 << 10;

/// How many bytes may wait for their acknowledgement. The other half of the send queue is for those that
/// wait to be written, so a sender that keeps its backlog short never overflows.
#[inline]
fn max_in_flight(config: &Config) -> usize {
    (config.max_send_queue / 2).max(1)
}

impl Managed {
    pub(super) fn queue(&mut self, control: &Control<'_>, config: &Config) {
        self.control.pack(&control.to_frame(config), 1);
    }

    /// How much of the send queue is taken by frames that are kept for a resume.
    #[inline]
    pub(in crate::net::core) fn kept_len(&self, config: &Config) -> usize {
        self.ledger.len().min(max_in_flight(config))
    }

    #[inline]
    pub(in crate::net::core) fn can_write(&self) -> bool {
        !matches!(self.stage, Stage::Failing | Stage::Lost)
    }

    /// Whether there is something to write besides the outbox.
    #[inline]
    pub(in crate::net::core) fn has_output(&self) -> bool {
        !self.control.is_empty()
            || !self.ledger.replay.is_empty()
            || self.pings.has_output()
            || self.datagrams.as_ref().is_some_and(|datagrams| datagrams.has_output())
    }

    /// Whether the game's frames wait for a link, a welcome or an acknowledgement.
    #[inline]
    pub(in crate::net::core) fn holds_back(&self, outbox: &FrameQueue, config: &Config) -> bool {
        !self.next_frames(outbox).is_empty() && self.room(outbox, config) == 0
    }

    /// Queues the control frames that are due. Returns whether there is anything to write.
    #[inline]
    pub(in crate::net::core) fn prepare(
        &mut self,
        outbox: &FrameQueue,
        is_sealed: bool,
        config: &Config,
        now: Instant,
    ) -> bool {
        let frames = self.next_frames(outbox);
        let (has_frames, has_begun) = (!frames.is_empty(), frames.has_begun());
        let can_send = has_frames && self.room(outbox, config) > 0;
        if self.control.is_empty() && !has_begun {
            let is_ending = is_sealed && !has_frames && self.may_say_goodbye();
            if self.is_linked() {
                // A ping that goes out in front of frames needs no write of its own.
                let unasked = self.ledger.sent - self.ledger.asked;
                let is_waiting = is_ending || has_frames && !can_send;
                self.pings.is_due |=
                    unasked >= ASK_EVERY && has_frames || unasked > 0 && is_waiting;
                self.queue_pings(config, now);
            }
            if is_ending {
                self.say_goodbye(config);
            }
        }
        can_send || !self.control.is_empty()
    }

    #[inline]
    pub(in crate::net::core) fn front<'a>(
        &'a self,
        outbox: &'a FrameQueue,
        config: &Config,
        slices: &mut [IoSlice<'a>],
    ) -> usize {
        let controls = self.control.front(slices);
        let (frames, mut room) = (self.next_frames(outbox), self.room(outbox, config));
        // Waiting control frames go right after a chunk that has begun.
        if frames.has_begun() && self.pings.has_output() {
            room = room.min(1);
        }
        let offered = frames.front(&mut slices[controls..]);
        let fitting = slices[controls..][..offered].iter().take_while(|slice| {
            let has_room = room > 0;
            room = room.saturating_sub(slice.len());
            has_room
        });
        controls + fitting.count()
    }

    /// Returns whether any of the bytes were the game's.
    #[inline]
    pub(in crate::net::core) fn on_sent(
        &mut self,
        count: usize,
        outbox: &mut FrameQueue,
        traffic: &mut Traffic,
    ) -> bool {
        let of_control = count.min(self.control.len());
        if of_control > 0 {
            self.control.advance(of_control);
        }
        let count = count - of_control;
        if count == 0 {
            return false;
        }
        if self.ledger.replay.is_empty() {
            traffic.frames_sent += self.ledger.on_sent(outbox, count) as u64;
            traffic.bytes_sent += count as u64;
        } else {
            self.ledger.on_replayed(count);
        }
        true
    }

    #[inline]
    fn next_frames<'a>(&'a self, outbox: &'a FrameQueue) -> &'a FrameQueue {
        if self.ledger.replay.is_empty() { outbox } else { &self.ledger.replay }
    }

    /// How many bytes of the game's frames may begin to leave. A chunk that has begun is always finished.
    #[inline]
    fn room(&self, outbox: &FrameQueue, config: &Config) -> usize {
        match (self.is_linked(), self.ledger.keeps) {
            (false, _) => 0,
            (true, false) => usize::MAX,
            (true, true) => {
                let room = max_in_flight(config).saturating_sub(self.ledger.in_flight() as usize);
                room.max(self.next_frames(outbox).has_begun().into())
            }
        }
    }
}
