//! The client's end: holds the table and the last state of each synced message.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::mem;

use super::motion::{Motion, Moving, Spans};
use super::patch::{Layout, Patcher};
use super::{MAX_DEPTH, TABLE, Table, WHOLE};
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
    body: Vec<u8>,
    moving: Vec<Moving>,
    /// 0 until there is a state.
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
        self.slots.values_mut().for_each(|slot| slot.span = 0);
    }

    /// Takes the body of a control frame, and returns its state, if it is not a table. After an error
    /// the connection cannot go on.
    pub fn read(&mut self, frame: &[u8]) -> Result<Option<Synced<'_>>, DecodeError> {
        let mut bits = BitReader::new(frame);
        let (kind, index) = (bits.bits(8) as u8, bits.count()?);
        if kind == TABLE {
            return self.add_table(index, bits, frame.len()).map(|()| None);
        }
        let Some(slot) = self.slots.get_mut(&index).filter(|it| kind == WHOLE || it.span > 0)
        else {
            let reason = format_args!("the table or the baseline of a synced state has not come");
            return Err(DecodeError::new(DecodeErrorKind::WrongBaseline, reason));
        };
        self.memory -= slot.memory();
        let patched = slot.patch(kind, bits, self.max_body);
        self.memory += slot.memory();
        patched?;
        if self.memory > self.max_memory {
            return Err(over_memory(0, self.max_memory));
        }
        Ok(Some(Synced { group: slot.group, id: slot.id, body: &slot.body }))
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
        let (body, moving) = Default::default();
        self.slots.insert(index, Slot { group, id, table, body, moving, span: 0 });
        Ok(())
    }
}

impl Slot {
    fn memory(&self) -> usize {
        self.body.len() + self.moving.len() * size_of::<Moving>()
    }

    fn patch(
        &mut self,
        kind: u8,
        mut bits: BitReader<'_>,
        max_body: usize,
    ) -> Result<(), DecodeError> {
        let (mut old, moving) = (mem::take(&mut self.body), mem::take(&mut self.moving));
        let span = if kind == WHOLE { 0 } else { bits.count()? };
        let Ok(span @ 1..) = u8::try_from(span.saturating_add(1)) else {
            return Err(bits.invalid(format_args!("a baseline is over 255 syncs old")));
        };
        let spans = Spans { new: span, old: mem::take(&mut self.span) };
        let mut patcher = Patcher::new(&self.table, Layout::Sync, bits, (max_body, MAX_DEPTH));
        (self.body, self.moving) = if kind == WHOLE {
            (patcher.whole()?, Vec::new())
        } else {
            patcher.motion = Motion::new(&moving, spans);
            patcher.changes(&mut old, true)?
        };
        self.span = span;
        Ok(())
    }
}
