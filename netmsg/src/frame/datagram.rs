use super::{Frame, FrameError, Framing};
use crate::wire::Limits;

/// The frames of one datagram, from [`Framing::frames`]. It ends after an error.
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// let limits = netmsg::Limits::new().with_max_depth(8);
/// let datagram = Score(5).to_frame()?;
/// let frames = Framing::ID_LEN.frames(&datagram).with_limits(&limits);
/// assert_eq!(frames.count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Frames<'a> {
    framing: Framing,
    limits: &'a Limits,
    rest: &'a [u8],
}

impl Framing {
    /// Iterates over the frames in `bytes` without copying them. A frame that is cut short is an error.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)]
    /// # #[msg(id = 7, no_registry)]
    /// # struct Score(u16);
    /// let datagram = [Score(5).to_frame()?, Score(6).to_frame()?].concat();
    /// let mut total = 0;
    /// for frame in Framing::ID_LEN.frames(&datagram) {
    ///     total += frame?.decode::<Score>()?.0;
    /// }
    /// assert_eq!(total, 11);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn frames<'a>(&self, bytes: &'a [u8]) -> Frames<'a> {
        Frames { framing: *self, limits: &const { Limits::new() }, rest: bytes }
    }
}

impl<'a> Frames<'a> {
    /// Sets the limits that apply when its frames are decoded.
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
