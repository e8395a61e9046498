use alloc::vec::Vec;
use core::fmt;

use super::{Frame, FrameError, Framing};
use crate::wire::Limits;

/// The largest buffer that is kept once the frame that needed it is gone.
const MAX_IDLE_CAPACITY: usize = 128 << 10;

/// The smallest and largest read. Reads double while they come back full, so a quiet connection
/// keeps a small buffer.
#[cfg(feature = "std")]
const READ_SIZES: core::ops::RangeInclusive<usize> = (2 << 10)..=(64 << 10);

/// Cuts a stream into frames, however its bytes were joined or split on the way.
///
/// Its buffer grows with the bytes that have arrived, never with a length that a header claims.
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// let bytes = Score(5).to_frame()?;
/// let mut splitter = Splitter::new();
///
/// splitter.push(&bytes[..3]);
/// assert!(splitter.next_frame()?.is_none());
///
/// splitter.push(&bytes[3..]);
/// assert_eq!(splitter.next_frame()?.unwrap().decode::<Score>()?, Score(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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

    /// Sets the limits that apply when its frames are decoded.
    #[must_use]
    pub const fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Adds bytes of the stream. After a [`FrameError`], they are dropped.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)] #[msg(id = 7, no_registry)] struct Score(u16);
    /// let mut splitter = Splitter::new();
    /// for byte in Score(5).to_frame()? {
    ///     splitter.push(&[byte]);
    /// }
    /// assert!(splitter.next_frame()?.is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Reads once from `source`, straight into the buffer, and returns how many bytes came. That
    /// is 0 at the end of the stream: call [`finish`](Self::finish) then. An interrupted read is tried again.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)]
    /// # #[msg(id = 7, no_registry)]
    /// # struct Score(u16);
    /// # let mut socket = std::io::Cursor::new(Score(5).to_frame()?);
    /// let mut splitter = Splitter::new();
    /// while splitter.read_from(&mut socket)? > 0 {
    ///     while let Some(frame) = splitter.next_frame()? {
    ///         assert_eq!(frame.id(), 7);
    ///     }
    /// }
    /// splitter.finish()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of `source`, which lose nothing, or `InvalidData` after a [`FrameError`].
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

    /// Returns the space to read into. Call `advance` after the read.
    #[cfg(feature = "std")]
    fn read_room(&mut self) -> &mut [u8] {
        self.make_room(self.read_size);
        let room_end = self.end + self.read_size;
        if self.buffer.len() < room_end {
            self.buffer.resize(room_end, 0);
        }
        &mut self.buffer[self.end..room_end]
    }

    #[cfg(feature = "std")]
    fn advance(&mut self, count: usize) {
        self.end += count;
        if count == self.read_size {
            self.read_size = (count * 2).min(*READ_SIZES.end());
        }
    }

    /// Returns the next whole frame, which borrows the buffer, or `None` until more bytes come.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)] #[msg(id = 7, no_registry)] struct Score(u16);
    /// # let mut splitter = Splitter::new();
    /// splitter.push(&Score(5).to_frame()?);
    /// assert_eq!(splitter.next_frame()?.unwrap().decode::<Score>()?, Score(5));
    /// assert!(splitter.next_frame()?.is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A header's length is negative or too large. The stream cannot go on: every later call returns
    /// the same error.
    #[inline]
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>, FrameError> {
        // A bad header stays in the buffer, so later calls find the same error without storing it.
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

    /// Whether [`next_frame`](Self::next_frame) would return a frame.
    ///
    /// # Errors
    /// As for `next_frame`.
    #[inline]
    pub fn has_frame(&self) -> Result<bool, FrameError> {
        Ok(self.framing.whole_frame(self.pending())?.is_some())
    }

    /// Checks that the stream may end here. Whole frames that were not taken do not matter.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)] #[msg(id = 7, no_registry)] struct Score(u16);
    /// # let mut splitter = Splitter::new();
    /// let bytes = Score(5).to_frame()?;
    /// splitter.push(&bytes[..3]);
    /// assert!(splitter.finish().is_err());
    /// splitter.push(&bytes[3..]);
    /// assert!(splitter.finish().is_ok());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A frame was cut short, or a header was bad.
    pub fn finish(&self) -> Result<(), FrameError> {
        self.framing.frames(self.pending()).try_for_each(|frame| frame.map(drop))
    }

    /// The bytes that have arrived and were not yet taken as frames.
    #[inline]
    fn pending(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Makes room for `incoming` bytes. Pending bytes are moved to the front only if at least as
    /// many have been consumed since the last move, so the total cost stays linear.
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

    /// Frees the buffer if the frame being received needs less than a quarter of it.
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
