//! The client's end: holds the table of each synced message, and the states that later ones may build on.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use super::motion::{Motion, Moving, Spans};
use super::patch::{BitFormat, Patcher};
use super::{CHANGES, MAX_DEPTH, Numbered, Spent, TABLE, Table, WHOLE};
use crate::delta::BitReader;
use crate::wire::reader::over_memory;
use crate::{DecodeError, DecodeErrorKind, Limits};

/// The most memory that a byte of a table takes once it is read.
const TABLE_MEMORY: usize = 256;

#[derive(Clone)]
pub struct Receiver {
    slots: BTreeMap<usize, Slot>,
    memory: usize,
    max_body: usize,
    max_memory: usize,
}

/// A message as if the server had sent all of it.
pub struct Synced<'a> {
    pub group: i32,
    pub id: i32,
    pub body: &'a [u8],
}

#[derive(Clone)]
struct Slot {
    group: i32,
    id: i32,
    table: Table,
    /// The oldest comes first.
    states: VecDeque<HeldState>,
}

#[derive(Clone)]
struct HeldState {
    number: Option<u32>,
    body: Vec<u8>,
    moving: Vec<Moving>,
    span: u8,
}

impl Receiver {
    /// Each state must fit in `max_body`, and all that is held in the memory limit.
    pub fn new(max_body: usize, limits: &Limits) -> Self {
        Self { slots: BTreeMap::new(), memory: 0, max_body, max_memory: limits.max_memory }
    }

    /// About how much memory it holds.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// Keeps only the tables, for a reader that has missed frames.
    pub fn forget_states(&mut self) {
        for slot in self.slots.values_mut() {
            self.memory -= slot.memory();
            slot.states.clear();
        }
    }

    /// Takes the body of a control frame, and returns its state, if it is not a table. After an error
    /// the connection cannot go on.
    pub fn read(&mut self, frame: &[u8]) -> Result<Option<Synced<'_>>, DecodeError> {
        self.read_noting(frame, None)
    }

    /// As `read`, and adds to `spent` what each value cost.
    pub fn read_noting(
        &mut self,
        frame: &[u8],
        spent: Option<&mut Vec<Spent>>,
    ) -> Result<Option<Synced<'_>>, DecodeError> {
        let (numbered, frame) = Numbered::split(frame);
        let mut bits = BitReader::new(frame);
        let (kind, index) = (bits.bits(8) as u8, bits.count()?);
        if kind == TABLE && numbered.is_none() {
            return self.add_table(index, bits, frame.len()).map(|()| None);
        }
        let slot = self.slots.get_mut(&index).ok_or_else(out_of_turn)?;
        self.memory -= slot.memory();
        let patched = slot.patch(kind, numbered, bits, self.max_body, spent);
        self.memory += slot.memory();
        patched?;
        if self.memory > self.max_memory {
            return Err(over_memory(0, self.max_memory));
        }
        Ok(slot.states.back().map(|state| Synced {
            group: slot.group,
            id: slot.id,
            body: &state.body,
        }))
    }

    fn add_table(
        &mut self,
        index: usize,
        mut bits: BitReader<'_>,
        len: usize,
    ) -> Result<(), DecodeError> {
        if self.slots.contains_key(&index) {
            return Err(bits.invalid(format_args!("a second table for one message")));
        }
        self.memory = self.memory.saturating_add(len.saturating_mul(TABLE_MEMORY));
        if self.memory > self.max_memory {
            return Err(over_memory(0, self.max_memory));
        }
        let (group, id, table) =
            (bits.bits(32) as i32, bits.bits(32) as i32, Table::read(&mut bits)?);
        bits.expect_end()?;
        self.slots.insert(index, Slot { group, id, table, states: VecDeque::new() });
        Ok(())
    }
}

impl Slot {
    fn memory(&self) -> usize {
        self.states.iter().map(|it| it.body.len() + it.moving.len() * size_of::<Moving>()).sum()
    }

    /// Drops the states that no later one can build on, and returns the baseline for the patcher to overwrite.
    fn take_baseline(
        &mut self,
        numbered: Option<Numbered>,
    ) -> Result<Option<HeldState>, DecodeError> {
        let Some(number) = numbered.and_then(Numbered::baseline) else {
            let last = self.states.pop_back();
            self.states.clear();
            return Ok(last.filter(|_| numbered.is_none()));
        };
        let index = self.states.iter().position(|state| state.number == Some(number));
        self.states.drain(..index.ok_or_else(out_of_turn)?);
        if self.states.len() > u8::MAX.into() {
            return Err(out_of_turn());
        }
        Ok(self.states.front().cloned())
    }

    fn patch(
        &mut self,
        kind: u8,
        numbered: Option<Numbered>,
        mut bits: BitReader<'_>,
        max_body: usize,
        spent: Option<&mut Vec<Spent>>,
    ) -> Result<(), DecodeError> {
        let mut baseline = self.take_baseline(numbered)?;
        let span = if kind == WHOLE { 0 } else { bits.count()? };
        let Ok(span @ 1..) = u8::try_from(span.saturating_add(1)) else {
            return Err(bits.invalid(format_args!("a baseline is over 255 syncs old")));
        };
        let mut patcher =
            Patcher::new(&self.table, BitFormat::Sync, bits, (max_body, MAX_DEPTH)).noting(spent);
        let (body, moving) = match (kind, &mut baseline) {
            (WHOLE, _) => (patcher.whole()?, Vec::new()),
            (CHANGES, Some(old)) => {
                patcher.motion = Motion::new(&old.moving, Spans { new: span, old: old.span });
                patcher.changes(&mut old.body, true)?
            }
            _ => return Err(out_of_turn()),
        };
        let number = numbered.map(|numbered| numbered.number);
        self.states.push_back(HeldState { number, body, moving, span });
        Ok(())
    }
}

fn out_of_turn() -> DecodeError {
    let reason = format_args!("the table or the baseline of a synced state has not come");
    DecodeError::new(DecodeErrorKind::WrongBaseline, reason)
}
