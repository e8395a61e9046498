use alloc::vec::Vec;
use core::mem;

use bytes::Bytes;

use crate::{EncodeError, Framing, ToFrame};

/// The size from which bytes for many clients are shared between their queues instead of copied.
pub(super) const MIN_SHARED_LEN: usize = 2 << 10;

/// A message's group and id.
pub(super) type MessageKey = (i32, i32);

/// Whole frames that are encoded once for many clients.
pub(in crate::net::server) enum Encoded<'a> {
    Copied {
        bytes: &'a [u8],
        frames: usize,
    },
    Shared {
        bytes: Bytes,
        frames: usize,
    },
    /// One frame. It replaces the last frame that was queued like this with the same key.
    Latest(Bytes, MessageKey),
}

impl<'a> Encoded<'a> {
    pub(in crate::net::server) fn new(
        framing: &Framing,
        message: &impl ToFrame,
        scratch: &'a mut Vec<u8>,
    ) -> Result<Self, EncodeError> {
        scratch.clear();
        framing.write(message, scratch)?;
        Ok(Self::of_frames(scratch, 1))
    }

    /// Borrows a small buffer, and takes a large one.
    pub(in crate::net::server) fn of_frames(bytes: &'a mut Vec<u8>, frames: usize) -> Self {
        match bytes.len() {
            ..MIN_SHARED_LEN => Self::Copied { bytes, frames },
            _ => Self::Shared { bytes: mem::take(bytes).into(), frames },
        }
    }

    pub(in crate::net::server) fn latest(
        framing: &Framing,
        message: &impl ToFrame,
    ) -> Result<Self, EncodeError> {
        let mut bytes = Vec::new();
        framing.write(message, &mut bytes)?;
        Ok(Self::Latest(bytes.into(), (message.group(), message.id())))
    }

    /// How many bytes this adds to a backlog. A frame that replaces its predecessor adds none.
    #[inline]
    pub(in crate::net::server) fn growth(&self) -> usize {
        match self {
            Self::Copied { bytes, .. } => bytes.len(),
            Self::Shared { bytes, .. } => bytes.len(),
            Self::Latest(..) => 0,
        }
    }
}
