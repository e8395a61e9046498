//! The states that an encoder remembers: the recent ones, and those that players still hold.

use alloc::borrow::Cow;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::archive::Archive;
use super::header::Header;
use super::pack::Packer;
use super::sequence;
use crate::wire::EncodeError;
use crate::wire::shape::StateShapes;

/// How many recent states an encoder remembers by default: about a second at 30 ticks.
const DEFAULT_RECENT: usize = 32;

/// The part of an encoder that does not depend on the state's type.
pub(super) struct History {
    layout: StateShapes,
    /// Newest first.
    pub(super) recent: VecDeque<Baseline>,
    pub(super) max_recent: usize,
    archive: Archive,
    /// The buffer of the state that last left `recent`, for the next one.
    pub(super) spare: Vec<u8>,
}

pub(super) struct Baseline {
    pub(super) sequence: u32,
    /// How many players were given a delta to this state, and none from it yet.
    players: usize,
    /// Its ordinary encoding.
    pub(super) bytes: Vec<u8>,
}

pub(super) struct Encoded {
    pub(super) bytes: Vec<u8>,
    /// Whether these are changes, and so large that the whole state might be shorter.
    pub(super) may_exceed_whole: bool,
}

impl History {
    pub(super) fn new(layout: StateShapes) -> Self {
        let (recent, archive, spare) = Default::default();
        Self { layout, recent, max_recent: DEFAULT_RECENT, archive, spare }
    }

    /// Makes the bytes in `spare` the latest state.
    pub(super) fn push_spare(&mut self) -> Result<(), EncodeError> {
        if !self.layout.fits(&self.spare) {
            let reason = "a hand-written codec in the state cannot decode what it encoded";
            return Err(EncodeError::invalid(reason));
        }
        let mut sequence = sequence::next(&self.spare);
        // A number that is made from a hash may be in use.
        while self.recent.iter().any(|state| state.sequence == sequence) {
            sequence = sequence::next(&self.spare);
        }
        let bytes = core::mem::take(&mut self.spare);
        self.recent.push_front(Baseline { sequence, players: 0, bytes });
        while self.recent.len() > self.max_recent {
            let Some(Baseline { sequence, players, bytes }) = self.recent.pop_back() else { break };
            if players > 0 {
                self.archive.add(&self.layout, sequence, players, &bytes);
            }
            self.spare = bytes;
        }
        self.archive.shrink_to(self.max_recent);
        Ok(())
    }

    /// Records that a player moves from `baseline` to the latest state.
    pub(super) fn advance_player(&mut self, baseline: Option<u32>) {
        if let Some(sequence) = baseline {
            match self.recent.iter_mut().find(|state| state.sequence == sequence) {
                Some(state) => state.players = state.players.saturating_sub(1),
                None => self.archive.release(sequence),
            }
        }
        self.recent[0].players += 1;
    }

    /// The changes from a state to the latest one, unless that state is unknown.
    pub(super) fn changes_since(&self, baseline: u32) -> Option<Encoded> {
        let old = match self.recent.iter().find(|state| state.sequence == baseline) {
            Some(state) => Cow::Borrowed(&state.bytes),
            None => Cow::Owned(self.archive.restore(&self.layout, baseline)?),
        };
        let (mut packer, new) = (self.begin_delta(Some(baseline)), &self.recent[0].bytes);
        packer.state_change(&self.layout.root, &old, new);
        // Packing the whole state takes time, and it is unlikely to need less than a bit for each byte.
        let may_exceed_whole = packer.bits.len() > packer.whole_floor.max(new.len());
        Some(Encoded { bytes: packer.bits.to_bytes(), may_exceed_whole })
    }

    /// The latest state in full.
    pub(super) fn whole(&self) -> Vec<u8> {
        let mut packer = self.begin_delta(None);
        packer.full(&self.layout.root, &mut &self.recent[0].bytes[..]);
        packer.bits.to_bytes()
    }

    fn begin_delta(&self, baseline: Option<u32>) -> Packer<'_> {
        let Baseline { sequence, ref bytes, .. } = self.recent[0];
        let mut packer = Packer::new(&self.layout.shapes, bytes.len());
        Header { sequence, baseline }.write(&mut packer.bits);
        packer
    }
}
