mod encoded;

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;
use std::io::IoSlice;

use bytes::Bytes;

pub(super) use self::encoded::Encoded;
use self::encoded::MessageKey;
use crate::net::frames::frame_sizes;
use crate::{EncodeError, Framing, ToFrame};

/// The frames that wait for one client. It holds no memory when it is empty.
///
/// Small frames are packed together, so that the count of bytes is close to the memory they take.
#[derive(Default)]
pub(super) struct FrameQueue {
    chunks: VecDeque<Chunk>,
    /// How many bytes of the first chunk have been written.
    written: usize,
    unwritten_in_chunks: usize,
    /// Whole frames that follow the chunks.
    tail: Vec<u8>,
    tail_frames: usize,
}

/// One or more whole frames.
struct Chunk {
    bytes: Bytes,
    frames: usize,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Packed,
    Shared,
    Latest(MessageKey),
}

impl FrameQueue {
    pub(super) fn of(frame: &Encoded<'_>) -> Self {
        let mut queue = Self::default();
        queue.push(frame);
        queue
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.unwritten_in_chunks + self.tail.len()
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn reserve(&mut self, bytes: usize) {
        self.tail.reserve(bytes);
    }

    /// How many bytes are in the packed frames at the end.
    pub(super) fn tail_len(&self) -> usize {
        self.tail.len()
    }

    #[inline]
    pub(super) fn encode(
        &mut self,
        framing: &Framing,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        framing.write(message, &mut self.tail)?;
        self.tail_frames += 1;
        Ok(())
    }

    #[inline]
    pub(super) fn push(&mut self, frame: &Encoded<'_>) {
        match frame {
            Encoded::Copied { bytes, frames } => self.pack(bytes, *frames),
            Encoded::Shared { bytes, frames } => self.share(bytes, *frames, Kind::Shared),
            Encoded::Latest(bytes, key) => self.share(bytes, 1, Kind::Latest(*key)),
        }
    }

    /// Appends a queue of which nothing has been written.
    pub(super) fn append(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        other.chunks.iter().for_each(|chunk| self.drop_replaced_by(chunk.kind));
        for Chunk { bytes, frames, kind } in other.chunks {
            match kind {
                Kind::Packed => self.pack(&bytes, frames),
                Kind::Shared | Kind::Latest(_) => self.push_chunk(Chunk { bytes, frames, kind }),
            }
        }
        self.pack(&other.tail, other.tail_frames);
    }

    /// Puts the front of the queue in `slices`, and returns how many of them it used.
    pub(super) fn front<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        let mut skip = self.written;
        let chunks = self.chunks.iter().map(|chunk| &chunk.bytes[mem::take(&mut skip)..]);
        let parts = chunks.chain([&self.tail[..]]).filter(|part| !part.is_empty());
        slices.iter_mut().zip(parts).map(|(slice, part)| *slice = IoSlice::new(part)).count()
    }

    /// Removes bytes that were written. Returns the number of frames in the chunks that this finished.
    pub(super) fn advance(&mut self, count: usize) -> usize {
        if count == self.len() {
            let Self { chunks, tail_frames, .. } = mem::take(self);
            return tail_frames + chunks.iter().map(|chunk| chunk.frames).sum::<usize>();
        }
        if count > self.unwritten_in_chunks {
            self.seal_tail();
        }
        self.unwritten_in_chunks -= count;
        self.written += count;
        let mut frames = 0;
        while let Some(chunk) = self.chunks.front().filter(|c| c.bytes.len() <= self.written) {
            self.written -= chunk.bytes.len();
            frames += chunk.frames;
            self.chunks.pop_front();
        }
        frames
    }

    /// Drops every frame that has not begun to be written.
    pub(super) fn drop_backlog(&mut self, framing: &Framing) {
        let Self { mut chunks, written, .. } = mem::take(self);
        let Some(mut chunk) = chunks.pop_front().filter(|_| written > 0) else { return };
        let mut end = 0;
        let begun = frame_sizes(framing, &chunk.bytes).take_while(|size| {
            let has_begun = end < written;
            end += if has_begun { *size } else { 0 };
            has_begun
        });
        chunk.frames = begun.count();
        chunk.bytes.truncate(end);
        self.push_chunk(chunk);
        self.advance(written);
    }

    #[inline]
    fn pack(&mut self, bytes: &[u8], frames: usize) {
        self.tail.extend_from_slice(bytes);
        self.tail_frames += frames;
    }

    fn share(&mut self, bytes: &Bytes, frames: usize, kind: Kind) {
        self.drop_replaced_by(kind);
        self.push_chunk(Chunk { bytes: bytes.clone(), frames, kind });
    }

    fn push_chunk(&mut self, chunk: Chunk) {
        self.seal_tail();
        self.unwritten_in_chunks += chunk.bytes.len();
        self.chunks.push_back(chunk);
    }

    fn seal_tail(&mut self) {
        if !self.tail.is_empty() {
            let (tail, frames) = (mem::take(&mut self.tail), mem::take(&mut self.tail_frames));
            self.push_chunk(Chunk { bytes: tail.into(), frames, kind: Kind::Packed });
        }
    }

    fn drop_replaced_by(&mut self, kind: Kind) {
        let Kind::Latest(_) = kind else { return };
        let first_unbegun = usize::from(self.written > 0);
        let found = self.chunks.iter().rposition(|chunk| chunk.kind == kind);
        let found = found.filter(|&index| index >= first_unbegun);
        let Some(replaced) = found.and_then(|index| self.chunks.remove(index)) else { return };
        self.unwritten_in_chunks -= replaced.bytes.len();
        // Reopen the packed frames before it, or each tick would leave a tiny chunk behind.
        let can_reopen = self.tail.is_empty()
            && self.chunks.len() > first_unbegun
            && self.chunks.back().is_some_and(|chunk| chunk.kind == Kind::Packed);
        if can_reopen && let Some(chunk) = self.chunks.pop_back() {
            self.unwritten_in_chunks -= chunk.bytes.len();
            (self.tail, self.tail_frames) = (chunk.bytes.into(), chunk.frames);
        }
    }
}

#[cfg(test)]
mod tests;
