use alloc::vec::Vec;
use core::{iter, mem};

use super::RegistryError;
use crate::wire::error::Key;

/// The number of slots per entry. It is high so that a look-up seldom needs a second probe, which
/// would be a mispredicted branch.
const SLOTS_PER_ENTRY: usize = 8;

/// The hash table of a `Registry`, `Router` or translator. Peers cannot add keys, so the hash needs no secret.
#[derive(Clone)]
pub(crate) struct KeyMap<V> {
    /// The length is a power of two.
    slots: Vec<Option<Entry<V>>>,
    len: usize,
}

#[derive(Clone)]
pub(crate) struct Entry<V> {
    pub(crate) key: Key,
    pub(crate) type_name: fn() -> &'static str,
    pub(crate) value: V,
}

impl<V> KeyMap<V> {
    pub(crate) fn new() -> Self {
        Self { slots: [None].into(), len: 0 }
    }

    /// The entries, sorted by group and id.
    pub(crate) fn entries(&self) -> Vec<&Entry<V>> {
        let mut entries = Vec::from_iter(self.slots.iter().flatten());
        entries.sort_by_key(|entry| (entry.key.group(), entry.key.id()));
        entries
    }

    #[inline]
    pub(crate) fn get(&self, key: Key) -> Option<&V> {
        self.probe(key).1.map(|entry| &entry.value)
    }

    pub(crate) fn insert(&mut self, entry: Entry<V>) -> Result<(), RegistryError> {
        if let Some(first) = self.probe(entry.key).1 {
            return Err(RegistryError::duplicate(
                entry.key,
                (first.type_name)(),
                (entry.type_name)(),
            ));
        }
        self.len += 1;
        let wanted = (self.len * SLOTS_PER_ENTRY).next_power_of_two();
        if self.slots.len() < wanted {
            let old =
                mem::replace(&mut self.slots, iter::repeat_with(|| None).take(wanted).collect());
            old.into_iter().flatten().for_each(|entry| self.place(entry));
        }
        self.place(entry);
        Ok(())
    }

    fn place(&mut self, entry: Entry<V>) {
        let slot = self.probe(entry.key).0;
        self.slots[slot] = Some(entry);
    }

    /// Returns the slot where `key` is or would be inserted, and the entry in that slot.
    #[inline]
    fn probe(&self, key: Key) -> (usize, Option<&Entry<V>>) {
        let mut slot = key.hash();
        loop {
            slot &= self.slots.len() - 1;
            match &self.slots[slot] {
                Some(entry) if entry.key != key => slot += 1,
                found => return (slot, found.as_ref()),
            }
        }
    }
}
