//! The states that are no longer recent, but are still some player's baseline.
//!
//! Slow players may each hold a different state, so these are stored in batches, as their changes from
//! the batch's first state. Nothing says that a player has left, so the oldest batch makes way for a new one.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::bit_reader::BitReader;
use super::pack::Packer;
use super::patch::Patcher;
use super::unpack::Unpacker;
use crate::wire::shape::{EditLog, StateShapes};
use crate::wire::{Limits, Reader};

/// Keeps the search for a baseline short, however small the changes are.
const MAX_BATCH_LEN: usize = 64;

#[derive(Default)]
pub(super) struct Archive {
    /// Newest first.
    batches: VecDeque<Batch>,
}

/// Takes at most the memory of two states, since its entries together are no larger than its base.
struct Batch {
    /// The ordinary encoding of the state that began the batch.
    base: Vec<u8>,
    entries: Vec<Entry>,
}

struct Entry {
    sequence: u32,
    /// How many players have this state as their baseline. It is never 0.
    players: usize,
    changes: Vec<u8>,
}

impl Archive {
    /// Adds a state, from its ordinary encoding.
    pub(super) fn add(
        &mut self,
        layout: &StateShapes,
        sequence: u32,
        players: usize,
        bytes: &[u8],
    ) {
        let entry_from = |base| {
            let mut packer = Packer::new(&layout.shapes, bytes.len());
            packer.state_change(&layout.root, base, bytes);
            Entry { sequence, players, changes: packer.bits.to_bytes() }
        };
        if let Some(batch) = self.batches.front_mut().filter(|it| it.entries.len() < MAX_BATCH_LEN)
        {
            let entry = entry_from(&batch.base);
            let memory = |entry: &Entry| size_of::<Entry>() + entry.changes.len();
            if batch.entries.iter().chain([&entry]).map(memory).sum::<usize>() <= batch.base.len() {
                return batch.entries.push(entry);
            }
        }
        let entries = [entry_from(bytes)].into();
        self.batches.push_front(Batch { base: bytes.to_vec(), entries });
    }

    /// Forgets the oldest states, until the rest take at most the memory of `states` whole ones.
    pub(super) fn shrink_to(&mut self, states: usize) {
        self.batches.truncate(states / 2);
    }

    /// The ordinary encoding of a state, if it is here.
    pub(super) fn restore(&self, layout: &StateShapes, sequence: u32) -> Option<Vec<u8>> {
        let (batch, entry) = self.position(sequence)?;
        let Batch { base, entries } = &self.batches[batch];
        let unpacker = Unpacker {
            shapes: &layout.shapes,
            bits: BitReader::new(&entries[entry].changes),
            out: Vec::new(),
            budget: Reader::new(&[], Limits::UNLIMITED),
        };
        let mut bytes = base.clone();
        let moved = Patcher::new(unpacker, &mut bytes, &mut EditLog::default()).run(&layout.root);
        Some(moved.ok()?.unwrap_or(bytes))
    }

    /// Records that a player has moved on from a state, and forgets the state after its last player.
    pub(super) fn release(&mut self, sequence: u32) {
        let Some((batch, entry)) = self.position(sequence) else { return };
        let entries = &mut self.batches[batch].entries;
        entries[entry].players -= 1;
        entries.retain(|entry| entry.players > 0);
        self.batches.retain(|batch| !batch.entries.is_empty());
    }

    fn position(&self, sequence: u32) -> Option<(usize, usize)> {
        self.batches.iter().enumerate().find_map(|(index, batch)| {
            Some((index, batch.entries.iter().position(|entry| entry.sequence == sequence)?))
        })
    }
}
