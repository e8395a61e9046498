//! A state as the server remembers it for a client.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::motion::Moving;
use crate::view::Parts;

/// A state as a client holds it. The bits of the next state depend on nothing else, so a server may
/// build on any baseline that a client is known to have.
pub struct Baseline {
    pub(super) body: Arc<[u8]>,
    pub(super) moving: Vec<Moving>,
    pub(super) span: u8,
    /// If the state is a view, `body` has its `view` fields empty, and their entries are here.
    pub(super) view: Option<HeldView>,
}

pub(super) struct HeldView {
    pub(super) parts: Arc<Parts>,
    pub(super) maps: Vec<Vec<Seen>>,
}

/// An entry that a client has.
pub(super) struct Seen {
    /// Its position in the whole map.
    pub(super) entry: u32,
    /// Their places count from the start of its value.
    pub(super) moving: Option<Arc<[Moving]>>,
}

impl Baseline {
    /// Whether two that are no views can stand for each other, although they were reached from different baselines.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.body, &other.body)
            && self.span == other.span
            && self.moving == other.moving
    }

    /// Its part of the memory that it shares with the other baselines of its state.
    pub fn memory(&self) -> usize {
        let of_view = self.view.as_ref().map_or(0, |HeldView { parts, maps }| {
            let entries: usize = maps.iter().map(Vec::len).sum();
            parts.memory() / Arc::strong_count(parts) + entries * size_of::<Seen>()
        });
        let of_body = self.body.len() / Arc::strong_count(&self.body);
        of_view + of_body + self.moving.capacity() * size_of::<Moving>()
    }
}
