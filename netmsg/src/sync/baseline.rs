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
    /// Whether two baselines are equal, so that their clients can share one. It does not compare views.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.body, &other.body)
            && self.span == other.span
            && self.moving == other.moving
    }

    /// The memory that it takes. What several baselines share is divided among them.
    pub(crate) fn memory(&self) -> usize {
        let of_body = self.body.len() / Arc::strong_count(&self.body);
        of_body + self.view.as_ref().map_or(0, HeldView::share) + self.own_memory()
    }

    pub(crate) fn own_memory(&self) -> usize {
        let seen = self.view.iter().flat_map(|view| &view.maps).map(|seen| size_of_val(&**seen));
        seen.sum::<usize>() + self.moving.capacity() * size_of::<Moving>()
    }

    /// Gives a view a copy of its own entries, if that is smaller than its share of the whole message.
    pub(crate) fn trim(&mut self) {
        let Some(view) = &mut self.view else { return };
        let entries = view
            .maps
            .iter()
            .enumerate()
            .flat_map(|(map, seen)| seen.iter().map(move |it| (map, it.entry)));
        let mut sizes = entries.map(|(map, entry)| view.parts.memory_of(map, entry));
        if sizes.try_fold(view.share(), usize::checked_sub).is_some_and(|saved| saved > 0) {
            view.parts =
                view.parts.only(view.maps.iter().map(|seen| seen.iter().map(|it| it.entry))).into();
            for seen in &mut view.maps {
                (0..).zip(seen).for_each(|(position, it)| it.entry = position);
            }
        }
    }
}

impl HeldView {
    fn share(&self) -> usize {
        self.parts.memory() / Arc::strong_count(&self.parts)
    }
}
