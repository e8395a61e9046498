//! Writes frames, and finds them in bytes that are already in memory.

use alloc::vec::Vec;

use crate::wire::error::Key;
use crate::{EncodeError, EncodeErrorKind, Frame, FrameError, FrameErrorKind};
use crate::{Framing, Limits, ToFrame};

/// Writes the game's messages as frames.
#[derive(Clone, Copy)]
pub(super) struct Framer {
    pub(super) framing: Framing,
    /// The key of control frames, on a managed connection.
    pub(super) reserved: Option<Key>,
}

impl Framer {
    #[inline(always)]
    pub(super) fn write(
        &self,
        message: &impl ToFrame,
        buf: &mut Vec<u8>,
    ) -> Result<(), EncodeError> {
        if self.reserved == Some(Key::new(message.group(), message.id())) {
            return Err(reserved_id(message.id()));
        }
        refuse_views(message)?;
        self.framing.write(message, buf)
    }
}

/// A message with `view` fields holds what some clients must not see, so it is never sent whole.
#[inline(always)]
pub(super) fn refuse_views(message: &impl ToFrame) -> Result<(), EncodeError> {
    if !message.has_views() {
        return Ok(());
    }
    let key = Key::new(message.group(), message.id());
    Err(EncodeError::invalid(SENT_WHOLE).in_type(message.message_type_name(), Some(key)))
}

pub(super) const SENT_WHOLE: &str =
    "a message with `view` fields would show every entry: send it with `sync_views`";

#[cold]
fn reserved_id(id: i32) -> EncodeError {
    let reason = format_args!("id {id} is reserved for the control frames of managed connections");
    EncodeError::new(EncodeErrorKind::IdOutOfRange, reason)
}

/// The key of the control frames that have this framing.
pub(super) fn control_key(framing: &Framing) -> Option<Key> {
    framing.control_id().map(|id| Key::new(0, id))
}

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
