//! Moves written frames to a second queue, where they are kept in case they must be sent again.

use core::mem;

use super::encoded::MIN_SHARED_LEN;
use super::{Chunk, FrameQueue};
use crate::Framing;
use crate::net::frames::frame_sizes;

impl FrameQueue {
    /// Whether its first chunk is written in part, so that nothing else may be written before the rest.
    #[inline]
    pub(in crate::net::core) fn has_begun(&self) -> bool {
        self.written > 0
    }

    /// As `advance`, and appends each chunk that it finishes to `kept`.
    #[inline]
    pub(in crate::net::core) fn advance_into(&mut self, count: usize, kept: &mut Self) -> usize {
        self.advance_with(count, |chunk| kept.keep(chunk))
    }

    /// How many bytes are left of a chunk that has begun.
    pub(in crate::net::core) fn rest_of_begun(&self) -> usize {
        let begun = self.chunks.front().filter(|_| self.has_begun());
        begun.map_or(0, |chunk| chunk.bytes().len() - self.written)
    }

    /// Forgets the bytes that `advance` has passed. Returns false if those end inside a frame.
    #[must_use]
    pub(in crate::net::core) fn restart_at_frame(&mut self, framing: &Framing) -> bool {
        let Some(first) = self.chunks.front().filter(|_| self.has_begun()) else { return true };
        let add = |sum: usize, size| if sum < self.written { Ok(sum + size) } else { Err(sum) };
        let (Ok(end) | Err(end)) = frame_sizes(framing, first.bytes()).try_fold(0, add);
        if end != self.written {
            return false;
        }
        let mut rest = Self::default();
        rest.pack(&first.bytes()[end..], 0);
        self.advance(self.rest_of_begun());
        self.advance_into(self.len(), &mut rest);
        mem::swap(self, &mut rest);
        true
    }

    /// Short chunks, and those with much unused room, are packed, so that little memory is kept in vain.
    #[inline]
    fn keep(&mut self, chunk: Chunk) {
        if chunk.bytes().len() < MIN_SHARED_LEN.max(chunk.own_capacity() / 2) {
            self.pack(chunk.bytes(), 0);
        } else {
            self.push_chunk(chunk);
        }
    }
}
