//! Finds frames in bytes that are already in memory.

use crate::{Frame, FrameError, FrameErrorKind, Framing, Limits};

/// The frame at the start of `bytes` and its size, once all of it is there.
#[inline]
pub(super) fn first_frame<'a>(
    framing: &Framing,
    limits: &'a Limits,
    bytes: &'a [u8],
) -> Result<Option<(Frame<'a>, usize)>, FrameError> {
    match framing.frames(bytes).with_limits(limits).next() {
        Some(Ok(frame)) => Ok(Some((frame, framing.header_len() + frame.body().len()))),
        Some(Err(error)) if error.kind() != FrameErrorKind::Truncated => Err(error),
        _ => Ok(None),
    }
}

/// The size of each whole frame at the start of `bytes`.
pub(super) fn frame_sizes(framing: &Framing, bytes: &[u8]) -> impl Iterator<Item = usize> {
    let header_len = framing.header_len();
    framing.frames(bytes).map_while(Result::ok).map(move |frame| header_len + frame.body().len())
}
