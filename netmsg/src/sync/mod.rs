//! State sync: a message that is sent as its changes from the one before. docs/sync-format.md has the bits.
//!
//! Both ends keep each state as its ordinary encoding, with a list of the numbers that are moving in it.
//! A [`Table`] of shapes says where the values are in those bytes. `diff` turns two states into bits, and
//! `patch` turns the bits and the older state into the newer. Neither knows which transport carries the
//! bits, or how the two ends agree on the older state.

#![cfg_attr(
    not(all(feature = "schema", feature = "tokio")),
    allow(dead_code, reason = "a server uses the rest")
)]
#![allow(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

mod baseline;
#[cfg(feature = "schema")]
mod describe;
mod diff;
mod encoder;
mod motion;
mod number;
mod numbered;
mod order;
mod patch;
mod receiver;
mod table;
mod walk;

pub use self::baseline::Baseline;
#[cfg(feature = "tokio")]
pub(crate) use self::diff::Views;
pub use self::encoder::Encoder;
pub use self::numbered::Numbered;
pub use self::order::Order;
pub(crate) use self::order::distance;
pub use self::patch::{DeltaHeader, Spent, apply_delta};
pub use self::receiver::{Receiver, Synced};
pub use self::table::Table;
use crate::{Frame, Framing};

/// The kinds of control frame that carry a table, a whole state, and the changes to a state.
const TABLE: u8 = 7;
const WHOLE: u8 = 8;
const CHANGES: u8 = 9;

/// The kind that holds a whole state or changes, with their number.
const NUMBERED: u8 = 10;

/// The order of the Exp-Golomb code for how many values stay as they are before one changes.
const GAP_ORDER: u32 = 2;

/// How many shapes deep a client follows a state.
const MAX_DEPTH: usize = 256;

/// A client patches a state but does not deliver it, if this many later ones of its message have arrived.
pub(crate) const MAX_WAITING: usize = 8;

/// The slot of a frame that holds a state, and `None` for a table.
pub(crate) fn slot_of_state(frame: &[u8]) -> Option<usize> {
    let mut bits = crate::delta::BitReader::new(Numbered::split(frame).1);
    (bits.bits(8) as u8 != TABLE).then(|| bits.count().ok()).flatten()
}

/// The id of control frames, unless the header has none.
pub fn control_id(framing: &Framing) -> Option<i32> {
    framing.control_id()
}

/// Whether a frame of a managed connection is a control frame, of any kind.
#[inline]
pub fn is_control_frame(frame: &Frame<'_>, framing: &Framing) -> bool {
    (frame.group(), Some(frame.id())) == (0, framing.control_id())
}

/// Whether a frame of a managed connection is for a [`Receiver`].
#[inline]
pub fn is_sync_frame(frame: &Frame<'_>, framing: &Framing) -> bool {
    is_control_frame(frame, framing)
        && matches!(frame.body().first(), Some(&(TABLE | WHOLE | CHANGES | NUMBERED)))
}
