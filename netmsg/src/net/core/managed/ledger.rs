//! What one end has sent, and what the peer has acknowledged.

use core::mem;

use crate::Framing;
use crate::net::core::FrameQueue;
use crate::net::error::Error;

/// Positions count the bytes of the game's frames, from the start of the connection.
#[derive(Default)]
pub(super) struct Ledger {
    /// How far this link has been written. A resume moves it back.
    pub(super) sent: u64,
    /// The position that the last ping asked the peer to acknowledge.
    pub(super) asked: u64,
    acknowledged: u64,
    /// Whether written frames are kept, so that the connection can resume.
    pub(super) keeps: bool,
    /// The frames from `acknowledged` on, that have been written on this link.
    kept: FrameQueue,
    /// The frames that an earlier link lost. They leave before the outbox.
    pub(super) replay: FrameQueue,
}

impl Ledger {
    /// How many bytes wait for their acknowledgement.
    #[inline]
    pub(super) fn in_flight(&self) -> u64 {
        self.sent - self.acknowledged
    }

    /// How many bytes it holds.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.kept.len() + self.replay.len()
    }

    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.kept.capacity() + self.replay.capacity()
    }

    pub(super) fn share_of_shared(&self) -> usize {
        self.kept.share_of_shared() + self.replay.share_of_shared()
    }

    /// Bytes at the front of the outbox were written. Returns how many frames that finished.
    #[inline]
    pub(super) fn on_sent(&mut self, outbox: &mut FrameQueue, count: usize) -> usize {
        self.sent += count as u64;
        if self.keeps { outbox.advance_into(count, &mut self.kept) } else { outbox.advance(count) }
    }

    pub(super) fn on_replayed(&mut self, count: usize) {
        let mut replay = mem::take(&mut self.replay);
        self.on_sent(&mut replay, count);
        self.replay = replay;
    }

    /// Returns whether the peer has received more than was known. An old acknowledgement is harmless.
    pub(super) fn acknowledge(&mut self, position: u64) -> Result<bool, Error> {
        if position > self.asked {
            return Err(never_sent(position, self.asked));
        }
        let count = position.saturating_sub(self.acknowledged);
        self.acknowledged += count;
        if self.keeps && count > 0 {
            self.kept.advance(count as usize);
        }
        Ok(count > 0)
    }

    /// Goes back to the position that the peer has reached, and replays the rest.
    pub(super) fn rewind(&mut self, position: u64, framing: &Framing) -> Result<(), Error> {
        self.on_replayed(self.replay.len());
        self.asked = self.sent;
        if position < self.acknowledged {
            return Err(Error::violation(
                "the peer asked again for bytes that it had acknowledged",
            ));
        }
        self.acknowledge(position)?;
        if !self.kept.restart_at_frame(framing) {
            return Err(Error::violation("the peer asked to resume inside a frame"));
        }
        (self.sent, self.asked, self.replay) = (position, position, mem::take(&mut self.kept));
        Ok(())
    }

    /// Frees all but the rest of a frame that has begun to leave.
    pub(super) fn forget(&mut self, framing: &Framing) {
        (self.keeps, self.kept) = (false, FrameQueue::default());
        self.replay.drop_backlog(framing);
    }
}

fn never_sent(position: u64, sent: u64) -> Error {
    Error::violation(format_args!(
        "the peer acknowledged {position} bytes, but only {sent} were sent"
    ))
}
