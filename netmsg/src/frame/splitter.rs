use alloc::vec::Vec;
use core::fmt;

use super::{Frame, FrameError, Framing};
use crate::wire::Limits;

/// A buffer larger than this is given back once the frame that needed it is gone.
const MAX_IDLE_CAPACITY: usize = 128 << 10;

/// Reads start small, and double while they come back full: a quiet connection stays cheap.
#[cfg(feature = "std")]
const READ_SIZES: core::ops::RangeInclusive<usize> = (2 << 10)..=(64 << 10);

/// Cuts a stream into frames, however its bytes were stuck together or split on the way.
///
/// Its memory follows the bytes that have arrived, never a length that a header claims.
#[derive(Clone)]
pub struct Splitter {
    /// `buffer[start..end]` has not been taken. Bytes after `end` are room for `read_from`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    framing: Framing,
    limits: Limits,
    #[cfg(feature = "std")]
    read_size: usize,
}

impl Splitter {
    /// A splitter for [`Framing::ID_LEN`]. It allocates nothing yet.
    pub const fn new() -> Self {
        Self::with_framing(Framing::ID_LEN)
    }

    /// A splitter for another header.
    pub const fn with_framing(framing: Framing) -> Self {
        Self {
            buffer: Vec::new(),
            start: 0,
            end: 0,
            framing,
            limits: Limits::new(),
            #[cfg(feature = "std")]
            read_size: *READ_SIZES.start(),
        }
    }

    /// Sets the limits that its frames are decoded under.
    #[must_use]
    pub const fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Adds bytes of the stream. Once the stream is lost, they are dropped.
    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        if self.has_frame().is_err() {
            return;
        }
        self.make_room(bytes.len());
        self.buffer.truncate(self.end);
        self.buffer.extend_from_slice(bytes);
        self.end += bytes.len();
    }

    /// Reads once from `source`, straight into the buffer, and gives the count: 0 at the end of
    /// the stream, where [`finish`](Self::finish) is due. An interrupted read is tried again.
    ///
    /// # Errors
    /// Those of `source`, which lose nothing, or `InvalidData` once the stream is lost.
    #[cfg(feature = "std")]
    pub fn read_from(
        &mut self,
        source: &mut (impl std::io::Read + ?Sized),
    ) -> std::io::Result<usize> {
        self.has_frame()?;
        let room = self.read_room();
        let count = loop {
            match source.read(room) {
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                result => break result?.min(room.len()),
            }
        };
        self.advance(count);
        Ok(count)
    }

    /// Where the next read goes. Follow it with `advance`.
    #[cfg(feature = "std")]
    pub(crate) fn read_room(&mut self) -> &mut [u8] {
        self.make_room(self.read_size);
        let room_end = self.end + self.read_size;
        if self.buffer.len() < room_end {
            self.buffer.resize(room_end, 0);
        }
        &mut self.buffer[self.end..room_end]
    }

    #[cfg(feature = "std")]
    pub(crate) fn advance(&mut self, count: usize) {
        self.end += count;
        if count == self.read_size {
            self.read_size = (count * 2).min(*READ_SIZES.end());
        }
    }

    /// Lends the next whole frame, or gives `None` until more bytes come.
    ///
    /// # Errors
    /// A header's length is negative or too large. The stream is lost: every later call gives the
    /// same error.
    #[inline]
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>, FrameError> {
        // A bad header is never passed, which is all the memory that the error needs.
        let Some(header) = self.framing.whole_frame(self.pending())? else {
            if self.buffer.capacity() > MAX_IDLE_CAPACITY {
                self.shrink();
            }
            return Ok(None);
        };
        let bytes = &self.buffer[self.start..self.end];
        self.start += header.frame_len();
        Ok(Some(Frame::new(header, bytes, &self.limits)))
    }

    /// Whether [`next_frame`](Self::next_frame) would give a frame.
    ///
    /// # Errors
    /// As `next_frame`.
    #[inline]
    pub fn has_frame(&self) -> Result<bool, FrameError> {
        Ok(self.framing.whole_frame(self.pending())?.is_some())
    }

    /// Checks that the stream may end here. Whole frames that were not taken do not matter.
    ///
    /// # Errors
    /// A frame was cut short, or the stream was lost.
    pub fn finish(&self) -> Result<(), FrameError> {
        self.framing.frames(self.pending()).try_for_each(|frame| frame.map(drop))
    }

    /// The bytes that have arrived and were not yet taken as frames.
    #[inline]
    pub(crate) fn pending(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Moves the pending bytes to the front, when no more would move than were taken since the
    /// last move, which keeps the cost linear.
    #[inline]
    fn make_room(&mut self, incoming: usize) {
        let pending = self.end - self.start;
        if self.start > 0 && self.start >= pending {
            if self.buffer.capacity() > MAX_IDLE_CAPACITY && incoming < MAX_IDLE_CAPACITY / 2 {
                self.shrink();
            }
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, pending);
        }
    }

    /// Gives back a buffer of which the frame under way needs under a quarter.
    #[inline(never)]
    fn shrink(&mut self) {
        let header = self.framing.read_header(self.pending()).ok().flatten();
        let needed = header.map_or(0, |header| header.frame_len()).max(self.end - self.start);
        if needed < self.buffer.capacity() / 4 {
            self.buffer = self.pending().to_vec();
            (self.start, self.end) = (0, self.buffer.len());
        }
    }
}

impl Default for Splitter {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Splitter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Splitter")
            .field("framing", &self.framing)
            .field("pending", &self.pending().len())
            .finish_non_exhaustive()
    }
}
