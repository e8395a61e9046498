//! What a server needs of a translator between its own version of a protocol and an older one.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::wire::{DecodeError, Limits};

/// Only the schema can make one, and a server works without the schema too.
pub trait Translate: fmt::Debug + Send + Sync {
    /// Appends whole frames of the current version to `out`, as the old version reads them. It stops
    /// at the first message that the old version cannot hold.
    fn outgoing(&self, frames: &[u8], out: &mut Vec<u8>) -> Outgoing;

    /// Looks at the whole frame at the start of `frames`, which an old client sent. If its bytes must
    /// change, the current version's frame is appended to `out`.
    fn incoming(&self, frames: &[u8], limits: &Limits, out: &mut Vec<u8>) -> Incoming;
}

#[derive(Debug, Default)]
pub struct Outgoing {
    /// How many frames were appended.
    pub frames: usize,
    /// How many were left out, because the old version lacks their message.
    pub left_out: u64,
    /// Names the field whose value the old version cannot hold.
    pub failure: Option<String>,
}

#[derive(Debug)]
pub enum Incoming {
    Unchanged,
    Translated,
    /// The current version has retired its message.
    Retired,
    /// What was appended is of no use, but shows how much work was done.
    Bad(DecodeError),
}
