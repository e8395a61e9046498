use super::{Frame, FrameError, Framing};
use crate::wire::Limits;

/// The frames of one datagram, from [`Framing::frames`]. It ends after an error.
#[derive(Clone, Debug)]
pub struct Frames<'a> {
    framing: Framing,
    limits: &'a Limits,
    rest: &'a [u8],
}

impl Framing {
    /// Walks the frames in `bytes` without copying them. A frame that is cut short is an error.
    #[inline]
    pub fn frames<'a>(&self, bytes: &'a [u8]) -> Frames<'a> {
        Frames { framing: *self, limits: &const { Limits::new() }, rest: bytes }
    }
}

impl<'a> Frames<'a> {
    /// Sets the limits that its frames are decoded under.
    #[must_use]
    pub fn with_limits(self, limits: &'a Limits) -> Self {
        Self { limits, ..self }
    }
}

impl<'a> Iterator for Frames<'a> {
    type Item = Result<Frame<'a>, FrameError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let bytes = core::mem::take(&mut self.rest);
        if bytes.is_empty() {
            return None;
        }
        Some(self.framing.final_frame(bytes).map(|header| {
            self.rest = &bytes[header.frame_len()..];
            Frame::new(header, bytes, self.limits)
        }))
    }
}

impl core::iter::FusedIterator for Frames<'_> {}
