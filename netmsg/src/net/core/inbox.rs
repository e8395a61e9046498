//! Frames that have arrived. They wait as bytes, since decoded they could be many times larger.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::Traffic;
use crate::net::config::Config;
use crate::net::error::Error;
use crate::net::frames::first_frame;
use crate::{Frame, FrameError};

/// Cuts a stream into frames. It grows with the bytes that have arrived, never with a length that a
/// header claims, and holds no memory when it is empty.
#[derive(Default)]
pub(in crate::net) struct Inbox {
    /// `bytes[..whole]` is whole frames, and the rest is the start of the next.
    bytes: Vec<u8>,
    whole: usize,
    /// The stream's unfinished frame, once a datagram's frame has been added before it. It is kept apart from
    /// `bytes`, so that further datagrams need not move it again.
    overtaken: Vec<u8>,
}

impl Inbox {
    /// How many bytes of whole frames wait.
    #[inline]
    pub(in crate::net) fn len(&self) -> usize {
        self.whole
    }

    #[inline]
    pub(in crate::net) fn capacity(&self) -> usize {
        self.bytes.capacity() + self.overtaken.capacity()
    }

    /// Takes the whole frames.
    #[inline]
    pub(in crate::net) fn take(&mut self) -> Received {
        if self.whole == 0 {
            return Received::default();
        }
        let partial_frame = self.bytes.split_off(mem::take(&mut self.whole));
        mem::replace(&mut self.bytes, partial_frame).into()
    }

    #[inline]
    pub(in crate::net) fn whole_frames(&self) -> &[u8] {
        &self.bytes[..self.whole]
    }

    /// Removes some of the whole frames.
    pub(in crate::net) fn remove(&mut self, frames: Range<usize>) {
        self.whole -= frames.len();
        self.bytes.drain(frames);
        if self.whole == 0 {
            self.bytes.shrink_to_fit();
        }
    }

    #[inline]
    pub(super) fn push(
        &mut self,
        bytes: &[u8],
        config: &Config,
        traffic: &mut Traffic,
    ) -> Result<(), FrameError> {
        self.bytes.extend_from_slice(bytes);
        while let Some((_, len)) =
            first_frame(&config.recv_framing, &config.limits, self.partial_frame())?
        {
            self.whole += len;
            traffic.frames_received += 1;
        }
        Ok(())
    }

    /// Adds the frame of a datagram.
    #[cfg(feature = "schema")]
    pub(super) fn push_whole(&mut self, frame: &[u8]) {
        self.overtaken.extend(self.bytes.drain(self.whole..));
        self.bytes.extend_from_slice(frame);
        self.whole += frame.len();
    }

    /// As `push`, but keeps only the frames for which `sift` returns true. It gets each with its size.
    #[inline]
    pub(super) fn push_sifted(
        &mut self,
        bytes: &[u8],
        config: &Config,
        mut sift: impl FnMut(Frame<'_>, usize) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        if self.overtaken.is_empty() {
            self.bytes.extend_from_slice(bytes);
        } else {
            self.overtaken.extend_from_slice(bytes);
            if first_frame(&config.recv_framing, &config.limits, &self.overtaken)?.is_some() {
                self.bytes.extend_from_slice(&mem::take(&mut self.overtaken));
            }
        }
        let mut next = self.whole;
        let mut sift_all = || {
            while let Some((frame, len)) =
                first_frame(&config.recv_framing, &config.limits, &self.bytes[next..])?
            {
                if sift(frame, len)? {
                    if next > self.whole {
                        self.bytes.copy_within(next..next + len, self.whole);
                    }
                    self.whole += len;
                }
                next += len;
            }
            Ok(())
        };
        let outcome = sift_all();
        if next > self.whole {
            self.bytes.drain(self.whole..next);
            if self.bytes.len() <= self.bytes.capacity() / 4 {
                self.bytes.shrink_to_fit();
            }
        }
        outcome
    }

    /// Checks that the stream may end here.
    pub(super) fn check_end(&self, config: &Config) -> Result<(), FrameError> {
        config.recv_framing.frames(self.partial_frame()).try_for_each(|frame| frame.map(drop))
    }

    #[inline]
    pub(super) fn partial_frame(&self) -> &[u8] {
        if self.overtaken.is_empty() { &self.bytes[self.whole..] } else { &self.overtaken }
    }

    pub(super) fn drop_partial_frame(&mut self) {
        self.overtaken = Vec::new();
        self.bytes.truncate(self.whole);
        self.bytes.shrink_to_fit();
    }
}

/// Whole frames that were taken from an inbox, so that they can be lent out without a lock.
#[derive(Default)]
pub(in crate::net) struct Received {
    bytes: Vec<u8>,
    /// `bytes[taken..]` is what is left.
    taken: usize,
    /// How many bytes at the start of what is left `extract` has passed over.
    skipped: usize,
}

impl From<Vec<u8>> for Received {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, taken: 0, skipped: 0 }
    }
}

impl Received {
    #[inline]
    pub(in crate::net) fn rest(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    #[inline]
    pub(in crate::net) fn is_empty(&self) -> bool {
        self.taken == self.bytes.len()
    }

    #[inline]
    pub(in crate::net) fn capacity(&self) -> usize {
        self.bytes.capacity()
    }

    pub(in crate::net) fn skipped(&self) -> usize {
        self.skipped
    }

    /// Takes the next frame.
    #[inline(always)]
    pub(in crate::net) fn next<'a>(&'a mut self, config: &'a Config) -> Option<Frame<'a>> {
        let rest = &self.bytes[self.taken..];
        let (frame, len) = first_frame(&config.recv_framing, &config.limits, rest).ok()??;
        self.taken += len;
        self.skipped = self.skipped.saturating_sub(len);
        Some(frame)
    }

    pub(in crate::net) fn append(&mut self, later: Self) {
        if self.is_empty() {
            *self = later;
        } else if !later.is_empty() {
            self.bytes.drain(..mem::take(&mut self.taken));
            self.bytes.extend_from_slice(later.rest());
        }
    }

    /// Removes the first frame for which `read` returns something, and leaves the others in order. It
    /// looks at each frame only once, and stops when it has skipped over a receive queue of them.
    pub(in crate::net) fn extract<T>(
        &mut self,
        config: &Config,
        mut read: impl FnMut(&Frame<'_>) -> Option<T>,
    ) -> Option<T> {
        while self.skipped <= config.max_recv_queue {
            let start = self.taken + self.skipped;
            let (frame, len) =
                first_frame(&config.recv_framing, &config.limits, &self.bytes[start..]).ok()??;
            if let Some(found) = read(&frame) {
                self.bytes.drain(start..start + len);
                return Some(found);
            }
            self.skipped += len;
        }
        None
    }
}
