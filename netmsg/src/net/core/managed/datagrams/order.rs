//! Drops the states and unreliable messages that a later one has overtaken, and datagrams that come twice.

use alloc::collections::BTreeMap;

use super::distance;
use crate::sync::Numbered;

/// The most ids whose last unreliable message is remembered. Those of further ids are dropped.
const MAX_IDS: usize = 1024;

#[derive(Default)]
pub(super) struct Order {
    /// The number of the newest state of each slot.
    states: BTreeMap<usize, u32>,
    /// The number of the newest unreliable message of each group and id.
    messages: BTreeMap<(i32, i32), u32>,
}

impl Order {
    /// Whether a state is newer than all before it. One in a datagram must also not have overtaken its baseline.
    ///
    /// A baseline was acknowledged or took the stream, and all later states build on it or on later ones. So it
    /// has arrived if any state from it on has.
    pub(super) fn admit_state(&mut self, slot: usize, state: Numbered, is_datagram: bool) -> bool {
        let is_admitted = match self.states.get(&slot).map(|newest| distance(state.number, *newest))
        {
            Some(ahead) => ahead > 0 && (!is_datagram || ahead <= state.back.into()),
            None => !is_datagram,
        };
        if is_admitted {
            self.states.insert(slot, state.number);
        }
        is_admitted
    }

    /// A state without a number has replaced all earlier ones.
    pub(super) fn forget_slot(&mut self, slot: usize) {
        self.states.remove(&slot);
    }

    pub(super) fn admit_message(&mut self, key: (i32, i32), number: u32) -> bool {
        let newest = self.messages.get(&key);
        let is_admitted =
            newest.map_or(self.messages.len() < MAX_IDS, |it| distance(number, *it) > 0);
        if is_admitted {
            self.messages.insert(key, number);
        }
        is_admitted
    }
}
