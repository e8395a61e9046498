mod encoded;
mod keeping;

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;
use std::io::IoSlice;

use self::encoded::SharedFrames;
pub(in crate::net) use self::encoded::{Encoded, Latest};
use crate::net::frames::{Framer, frame_sizes};
use crate::{EncodeError, Framing, ToFrame};

/// The size at which packed frames become a chunk, so that their memory is freed as they leave.
const FULL_TAIL: usize = 64 << 10;

/// With this many chunks, short frames are copied and not shared, so that a batch still fits in one write.
const MANY_CHUNKS: usize = 16;

/// The frames that wait for one peer. It holds no memory when it is empty.
///
/// Small frames are packed together, so that the count of bytes is close to the memory they take.
#[derive(Default)]
pub(in crate::net) struct FrameQueue {
    chunks: VecDeque<Chunk>,
    /// How many bytes of the first chunk have been written.
    written: usize,
    bytes_in_chunks: usize,
    capacity_of_packed_chunks: usize,
    /// Whole frames that follow the chunks.
    tail: Vec<u8>,
    tail_frames: usize,
}

/// One or more whole frames.
enum Chunk {
    Packed { bytes: Vec<u8>, frames: usize },
    Shared(Arc<SharedFrames>),
}

impl FrameQueue {
    pub(in crate::net) fn of(frames: &Encoded<'_>) -> Self {
        let mut queue = Self::default();
        queue.push(frames);
        queue
    }

    #[inline]
    pub(in crate::net) fn len(&self) -> usize {
        self.bytes_in_chunks - self.written + self.tail.len()
    }

    #[inline]
    pub(in crate::net) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The memory that this queue alone holds.
    #[inline]
    pub(in crate::net) fn capacity(&self) -> usize {
        let list = self.chunks.capacity() * size_of::<Chunk>();
        list + self.capacity_of_packed_chunks + self.tail.capacity()
    }

    /// This queue's part of the memory that it shares with others.
    pub(in crate::net) fn share_of_shared(&self) -> usize {
        let share = |chunk: &Chunk| match chunk {
            Chunk::Packed { .. } => 0,
            Chunk::Shared(shared) => shared.bytes.capacity().div_ceil(Arc::strong_count(shared)),
        };
        self.chunks.iter().map(share).sum()
    }

    pub(in crate::net) fn reserve(&mut self, bytes: usize) {
        self.tail.reserve(bytes);
    }

    /// How many bytes are in the packed frames at the end.
    pub(in crate::net) fn tail_len(&self) -> usize {
        self.tail.len()
    }

    /// Appends a message, and returns the size of its frame.
    #[inline]
    pub(in crate::net) fn encode(
        &mut self,
        framer: &Framer,
        message: &impl ToFrame,
    ) -> Result<usize, EncodeError> {
        self.seal_full_tail();
        let before = self.tail.len();
        framer.write(message, &mut self.tail)?;
        self.tail_frames += 1;
        Ok(self.tail.len() - before)
    }

    /// Undoes an `encode` that returned `len`.
    pub(super) fn drop_last_encoded(&mut self, len: usize) {
        self.tail.truncate(self.tail.len() - len);
        self.tail_frames -= 1;
    }

    #[inline]
    pub(in crate::net) fn push(&mut self, frames: &Encoded<'_>) {
        match frames {
            Encoded::Copied { bytes, frames } => self.pack(bytes, *frames),
            Encoded::Shared(shared)
                if shared.is_cheap_to_copy() && self.chunks.len() >= MANY_CHUNKS =>
            {
                self.pack(&shared.bytes, shared.frames);
            }
            Encoded::Shared(shared) => {
                self.drop_replaced_by(shared.latest_of);
                self.push_chunk(Chunk::Shared(shared.clone()));
            }
        }
    }

    /// Appends a queue of which nothing has been written.
    #[inline]
    pub(super) fn append(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        other.chunks.iter().for_each(|chunk| self.drop_replaced_by(chunk.latest_of()));
        let tail = Chunk::Packed { bytes: other.tail, frames: other.tail_frames };
        for chunk in other.chunks.into_iter().chain([tail]) {
            match chunk {
                Chunk::Packed { bytes, frames } if bytes.len() < FULL_TAIL => {
                    self.pack(&bytes, frames);
                }
                chunk => self.push_chunk(chunk),
            }
        }
    }

    /// Puts the front of the queue in `slices`, and returns how many of them it used. Each slice ends
    /// where a frame ends.
    #[inline]
    pub(in crate::net) fn front<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        let mut skip = self.written;
        let chunks = self.chunks.iter().map(|chunk| &chunk.bytes()[mem::take(&mut skip)..]);
        let parts = chunks.chain([&self.tail[..]]).filter(|part| !part.is_empty());
        slices.iter_mut().zip(parts).map(|(slice, part)| *slice = IoSlice::new(part)).count()
    }

    /// All that is in a queue of which nothing has been written.
    pub(in crate::net) fn into_encoded(self) -> Encoded<'static> {
        let frames = self.chunks.iter().map(Chunk::frames).sum::<usize>() + self.tail_frames;
        let parts = Vec::from_iter(self.chunks.iter().map(Chunk::bytes).chain([&self.tail[..]]));
        Encoded::Copied { bytes: parts.concat().into(), frames }
    }

    /// Removes bytes that were written. Returns the number of frames in the chunks that this finished.
    #[inline]
    pub(super) fn advance(&mut self, count: usize) -> usize {
        self.advance_with(count, drop)
    }

    /// As `advance`, and passes on each chunk that it finishes.
    #[inline]
    fn advance_with(&mut self, count: usize, mut finish: impl FnMut(Chunk)) -> usize {
        let mut frames = 0;
        let mut finish = |chunk: Chunk| {
            frames += chunk.frames();
            finish(chunk);
        };
        if count == self.len() {
            let Self { chunks, tail, tail_frames, .. } = mem::take(self);
            chunks.into_iter().for_each(&mut finish);
            finish(Chunk::Packed { bytes: tail, frames: tail_frames });
            return frames;
        }
        if self.written + count > self.bytes_in_chunks {
            self.seal_tail();
        }
        self.written += count;
        while self.chunks.front().is_some_and(|chunk| chunk.bytes().len() <= self.written)
            && let Some(chunk) = self.remove_chunk(0)
        {
            self.written -= chunk.bytes().len();
            finish(chunk);
        }
        frames
    }

    /// Drops every frame that has not begun to be written.
    pub(super) fn drop_backlog(&mut self, framing: &Framing) {
        let Self { chunks, written, .. } = mem::take(self);
        let Some(chunk) = chunks.front().filter(|_| written > 0) else { return };
        let mut end = 0;
        let begun = frame_sizes(framing, chunk.bytes()).take_while(|size| {
            let has_begun = end < written;
            end += if has_begun { *size } else { 0 };
            has_begun
        });
        let frames = begun.count();
        self.pack(&chunk.bytes()[..end], frames);
        self.advance(written);
    }

    #[inline]
    pub(super) fn pack(&mut self, bytes: &[u8], frames: usize) {
        self.seal_full_tail();
        self.tail.extend_from_slice(bytes);
        self.tail_frames += frames;
    }

    fn push_chunk(&mut self, chunk: Chunk) {
        self.seal_tail();
        self.bytes_in_chunks += chunk.bytes().len();
        self.capacity_of_packed_chunks += chunk.own_capacity();
        self.chunks.push_back(chunk);
    }

    fn remove_chunk(&mut self, index: usize) -> Option<Chunk> {
        let chunk = self.chunks.remove(index)?;
        self.bytes_in_chunks -= chunk.bytes().len();
        self.capacity_of_packed_chunks -= chunk.own_capacity();
        Some(chunk)
    }

    #[inline]
    fn seal_full_tail(&mut self) {
        if self.tail.len() >= FULL_TAIL {
            self.tail.shrink_to_fit();
            self.seal_tail();
        }
    }

    fn seal_tail(&mut self) {
        if !self.tail.is_empty() {
            let (bytes, frames) = (mem::take(&mut self.tail), mem::take(&mut self.tail_frames));
            self.push_chunk(Chunk::Packed { bytes, frames });
        }
    }

    fn drop_replaced_by(&mut self, key: Option<Latest>) {
        if let Some(key @ Latest::Message(_)) = key {
            self.withdraw(key);
        }
    }

    /// Drops the last frame with this key, unless it has begun to leave. Returns whether it did.
    pub(in crate::net) fn withdraw(&mut self, key: Latest) -> bool {
        let first_unbegun = usize::from(self.written > 0);
        let found = self.chunks.iter().rposition(|chunk| chunk.latest_of() == Some(key));
        let Some(index) = found.filter(|&index| index >= first_unbegun) else { return false };
        self.remove_chunk(index);
        // Reopen the packed frames before it, or each tick would leave a tiny chunk behind.
        let can_reopen = self.tail.is_empty()
            && self.chunks.len() > first_unbegun
            && matches!(self.chunks.back(), Some(Chunk::Packed { .. }));
        if can_reopen
            && let Some(Chunk::Packed { bytes, frames }) = self.remove_chunk(self.chunks.len() - 1)
        {
            (self.tail, self.tail_frames) = (bytes, frames);
        }
        true
    }
}

impl Chunk {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Packed { bytes, .. } => bytes,
            Self::Shared(shared) => &shared.bytes,
        }
    }

    fn frames(&self) -> usize {
        match self {
            Self::Packed { frames, .. } => *frames,
            Self::Shared(shared) => shared.frames,
        }
    }

    fn own_capacity(&self) -> usize {
        if let Self::Packed { bytes, .. } = self { bytes.capacity() } else { 0 }
    }

    fn latest_of(&self) -> Option<Latest> {
        if let Self::Shared(shared) = self { shared.latest_of } else { None }
    }
}

#[cfg(test)]
mod tests;
