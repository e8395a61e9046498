//! Drops the states and unreliable messages that a later one has overtaken, and datagrams that come twice.

use alloc::collections::BTreeMap;

use super::{Numbered, slot_of_state};

/// The most ids whose last unreliable message is remembered. Those of further ids are dropped.
const MAX_IDS: usize = 1024;

#[derive(Default)]
pub struct Order {
    /// The number of the newest state of each slot.
    states: BTreeMap<usize, u32>,
    /// The number of the newest unreliable message of each group and id.
    messages: BTreeMap<(i32, i32), u32>,
}

/// How far `number` is after `other`, of two numbers that wrap around.
pub(crate) fn distance(number: u32, other: u32) -> i32 {
    number.wrapping_sub(other) as i32
}

impl Order {
    /// Takes the body of a frame of sync. Returns whether it is to be read.
    pub fn admit_sync(&mut self, body: &[u8], is_datagram: bool) -> bool {
        match (slot_of_state(body), Numbered::split(body).0) {
            (Some(slot), Some(state)) => self.admit_state(slot, state, is_datagram),
            _ if is_datagram => false,
            // A state without a number has replaced all earlier ones.
            (slot, _) => {
                slot.into_iter().for_each(|slot| _ = self.states.remove(&slot));
                true
            }
        }
    }

    /// Whether a state is newer than all before it. One in a datagram must also not have overtaken its baseline.
    ///
    /// A baseline was acknowledged or took the stream, and all later states build on it or on later ones. So it
    /// has arrived if any state from it on has.
    fn admit_state(&mut self, slot: usize, state: Numbered, is_datagram: bool) -> bool {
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

    pub fn admit_message(&mut self, key: (i32, i32), number: u32) -> bool {
        let newest = self.messages.get(&key);
        let is_admitted =
            newest.map_or(self.messages.len() < MAX_IDS, |it| distance(number, *it) > 0);
        if is_admitted {
            self.messages.insert(key, number);
        }
        is_admitted
    }
}
