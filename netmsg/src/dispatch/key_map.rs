use alloc::vec;
use alloc::vec::Vec;

use super::RegistryError;
use crate::wire::error::Key;

/// So sparse that a look-up seldom takes a second probe, which would be a mispredicted branch.
const SLOTS_PER_ENTRY: usize = 16;
const EMPTY: u32 = u32::MAX;

/// The hash table of a `Registry` or `Router`. Peers cannot add keys, so the hash needs no secret.
#[derive(Clone)]
pub(super) struct KeyMap<V> {
    entries: Vec<Entry<V>>,
    /// Indexes into `entries`. The length is a power of two.
    slots: Vec<u32>,
}

#[derive(Clone)]
pub(super) struct Entry<V> {
    pub(super) key: Key,
    pub(super) type_name: &'static str,
    pub(super) value: V,
}

impl<V> KeyMap<V> {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new(), slots: vec![EMPTY] }
    }

    pub(super) fn entries(&self) -> &[Entry<V>] {
        &self.entries
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<&V> {
        self.probe(key).1.map(|entry| &entry.value)
    }

    pub(super) fn insert(&mut self, entry: Entry<V>) -> Result<(), RegistryError> {
        if let Some(first) = self.probe(entry.key).1 {
            return Err(RegistryError::duplicate(entry.key, first.type_name, entry.type_name));
        }
        self.entries.push(entry);
        let mut unplaced = self.entries.len() - 1..self.entries.len();
        if self.slots.len() < self.entries.len() * SLOTS_PER_ENTRY {
            self.slots = vec![EMPTY; (self.entries.len() * SLOTS_PER_ENTRY).next_power_of_two()];
            unplaced.start = 0;
        }
        for index in unplaced {
            let slot = self.probe(self.entries[index].key).0;
            self.slots[slot] = index as u32;
        }
        Ok(())
    }

    /// The slot that has `key` or would take it, and the entry in that slot.
    #[inline]
    fn probe(&self, key: Key) -> (usize, Option<&Entry<V>>) {
        let mut slot = key.hash();
        loop {
            slot &= self.slots.len() - 1;
            match self.entries.get(self.slots[slot] as usize) {
                Some(entry) if entry.key.0 != key.0 => slot += 1,
                found => return (slot, found),
            }
        }
    }
}
