use alloc::borrow::Cow;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use crate::net::core::charge::{Charge, Gauge};
use crate::net::frames::Framer;
use crate::wire::error::Key;
use crate::{EncodeError, ToFrame};

/// The size from which bytes for many clients are shared between their queues instead of copied.
pub(super) const MIN_SHARED_LEN: usize = 256;

/// Shared bytes below this size are still copied into a queue that has many chunks.
const CHEAP_TO_COPY: usize = 2 << 10;

/// Names the frames of one message, of which a slow client needs only the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::net) enum Latest {
    /// From `send_latest`. The next one replaces it.
    Message(Key),
    /// From `sync`. The next one builds on it, unless the sender has withdrawn it first.
    State(Key),
}

/// Whole frames that are encoded once for many clients.
#[derive(Clone)]
pub(in crate::net) enum Encoded<'a> {
    Copied { bytes: Cow<'a, [u8]>, frames: usize },
    Shared(Arc<SharedFrames>),
}

/// Frames that many queues refer to. Their memory is counted once.
pub(in crate::net) struct SharedFrames {
    pub(super) bytes: Vec<u8>,
    pub(super) frames: usize,
    /// If set, this is one frame.
    pub(super) latest_of: Option<Latest>,
    _memory: Charge,
}

impl SharedFrames {
    pub(super) fn is_cheap_to_copy(&self) -> bool {
        self.latest_of.is_none() && self.bytes.len() < CHEAP_TO_COPY
    }
}

impl<'a> Encoded<'a> {
    pub(in crate::net) fn new(
        framer: &Framer,
        message: &impl ToFrame,
        scratch: &'a mut Vec<u8>,
        memory: &Gauge,
    ) -> Result<Self, EncodeError> {
        scratch.clear();
        framer.write(message, scratch)?;
        Ok(Self::of_frames(scratch, 1, memory))
    }

    /// Borrows a small buffer, and takes a large one.
    pub(in crate::net) fn of_frames(bytes: &'a mut Vec<u8>, frames: usize, memory: &Gauge) -> Self {
        match bytes.len() {
            ..MIN_SHARED_LEN => Self::Copied { bytes: Cow::Borrowed(bytes), frames },
            _ => Self::share(mem::take(bytes), frames, None, memory),
        }
    }

    /// A frame that a later one with the same id may replace, unless it holds a `Delta`: the peer
    /// needs each of those to read the next.
    pub(in crate::net) fn latest(
        framer: &Framer,
        message: &impl ToFrame,
        memory: &Gauge,
    ) -> Result<Self, EncodeError> {
        let mut bytes = Vec::new();
        let (written, has_delta) =
            crate::delta::notice_deltas(|| framer.write(message, &mut bytes));
        written?;
        let key = Latest::Message(Key::new(message.group(), message.id()));
        Ok(Self::share(bytes, 1, (!has_delta).then_some(key), memory))
    }

    /// Other bytes for the same messages, which replace and are replaced as these would be.
    pub(in crate::net) fn with_bytes(
        &self,
        bytes: Vec<u8>,
        frames: usize,
        memory: &Gauge,
    ) -> Encoded<'static> {
        let latest_of = self.latest_of();
        if frames == 0 || latest_of.is_none() && bytes.len() < MIN_SHARED_LEN {
            return Encoded::Copied { bytes: bytes.into(), frames };
        }
        Encoded::share(bytes, frames, latest_of, memory)
    }

    pub(in crate::net) fn latest_of(&self) -> Option<Latest> {
        if let Self::Shared(shared) = self { shared.latest_of } else { None }
    }

    pub(in crate::net) fn bytes(&self) -> &[u8] {
        match self {
            Self::Copied { bytes, .. } => bytes,
            Self::Shared(shared) => &shared.bytes,
        }
    }

    pub(in crate::net) fn share(
        mut bytes: Vec<u8>,
        frames: usize,
        latest_of: Option<Latest>,
        memory: &Gauge,
    ) -> Self {
        bytes.shrink_to_fit();
        let _memory = memory.charge(bytes.capacity() + size_of::<SharedFrames>());
        Self::Shared(Arc::new(SharedFrames { bytes, frames, latest_of, _memory }))
    }
}
