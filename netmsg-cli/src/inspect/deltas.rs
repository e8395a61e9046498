//! Follows the deltas in one sender's messages, and keeps the states that later ones may change.
//!
//! A schema does not say which decoder a receiver gives each delta to. But a sender's sequence
//! numbers are unique, so a delta's baseline is found by its type and number.

use std::collections::VecDeque;

use netmsg::sync::{DeltaHeader, Table};

use super::reading::{FollowedDelta, Reading};
use crate::codec::{Codec, DeltaApplier, Fault, Node, Path, Value};
use crate::model::Type;

/// If a delta's two numbers are further apart than this, its sender does not number states in order.
const MAX_ORDERED_DISTANCE: u32 = 1 << 20;

/// The most states kept for one sender. A delta replaces its baseline, but a whole state adds one.
const MAX_STATES: usize = 1024;

/// The most bytes kept for one sender, unless they are in its [`MIN_STATES`] newest states.
const MAX_STATE_BYTES: usize = 1 << 20;
const MIN_STATES: usize = 4;

/// A `Delta` in a decoded message.
struct DeltaField<'p, 'n> {
    path: Path<'p>,
    offset: usize,
    state_type: &'p Type,
    bytes: &'n [u8],
}

fn delta_fields<'p, 'n>(message: &'n Node<'p>) -> Vec<DeltaField<'p, 'n>> {
    let mut fields = Vec::new();
    message.visit_sent(&mut |path, node| {
        if let (Value::Delta(bytes), Some(Type::Delta(state_type)), Some(span)) =
            (&node.value, node.ty, &node.span)
        {
            fields.push(DeltaField { path: path.clone(), offset: span.start, state_type, bytes });
        }
    });
    fields
}

struct Baseline<'p> {
    ty: &'p Type,
    sequence: u32,
    /// `None` if the state is unknown, because its own delta could not be applied.
    bytes: Option<Vec<u8>>,
}

impl Baseline<'_> {
    fn memory(&self) -> usize {
        size_of::<Self>() + self.bytes.as_ref().map_or(0, Vec::capacity)
    }
}

#[derive(Default)]
pub(super) struct Baselines<'p> {
    /// The oldest is first.
    states: VecDeque<Baseline<'p>>,
    memory: usize,
    /// The table of shapes of each type of state so far.
    tables: Vec<(&'p Type, Table)>,
    /// Set if the input may lack earlier frames. It says why, for the note.
    gap: Option<&'static str>,
    /// The number of the first delta since that gap. Any earlier baseline may have been in it.
    first_sequence: Option<u32>,
    has_dropped_states: bool,
}

impl<'p> Baselines<'p> {
    pub(super) fn memory(&self) -> usize {
        self.memory
    }

    /// Records that frames may be missing before the next one.
    pub(super) fn mark_gap(&mut self, cause: &'static str) {
        (self.gap, self.first_sequence) = (Some(cause), None);
    }

    /// Applies each delta in a message and adds it to `reading`. A delta that a receiver would
    /// refuse makes the reading an error. Returns a note for each series that lacks its baseline.
    pub(super) fn follow(
        &mut self,
        codec: Codec<'p>,
        reading: &mut Reading<'p, '_>,
    ) -> Vec<String> {
        let (mut applier, mut notes) = (DeltaApplier::new(codec), Vec::new());
        let fields = reading.result.as_ref().map(delta_fields).unwrap_or_default();
        let followed = fields.into_iter().map(|field| {
            self.apply(codec, &mut applier, &field, &mut notes).map_err(|fault| {
                let path = Path([field.path.0, fault.path().0].concat());
                Fault::new(path, field.offset, fault.reason())
            })
        });
        match followed.collect() {
            Ok(deltas) => reading.deltas = deltas,
            Err(fault) => reading.result = Err(fault),
        }
        if reading.result.is_err() {
            self.mark_gap("a bad frame may hold");
        }
        notes
    }

    fn apply(
        &mut self,
        codec: Codec<'p>,
        applier: &mut DeltaApplier<'p>,
        field: &DeltaField<'p, '_>,
        notes: &mut Vec<String>,
    ) -> Result<FollowedDelta<'p>, Fault<'p>> {
        let (ty, header) = (field.state_type, DeltaHeader::of(field.bytes));
        let DeltaHeader { sequence, baseline } =
            header.map_err(|reason| Fault::new(Path::default(), 0, reason))?;
        let old = match baseline {
            None => Some(Vec::new()),
            Some(baseline) => {
                let is_ordered = sequence.wrapping_sub(baseline) <= MAX_ORDERED_DISTANCE;
                self.take_baseline(ty, baseline, is_ordered, notes)?
            }
        };
        self.first_sequence.get_or_insert(sequence);
        let table = self.table_of(codec, ty);
        let mut state = old.map(|old| applier.apply((ty, table), field.bytes, old)).transpose()?;
        let spent =
            state.as_mut().map(|state| std::mem::take(&mut state.spent)).unwrap_or_default();
        let (bytes, state) = state.map(|state| (state.bytes, state.node)).unzip();
        self.remember(Baseline { ty, sequence, bytes });
        Ok(FollowedDelta {
            path: field.path.clone(),
            offset: field.offset,
            sequence,
            baseline,
            state,
            spent,
        })
    }

    fn table_of(&mut self, codec: Codec<'p>, ty: &'p Type) -> &Table {
        let index = self.tables.iter().position(|(known, _)| *known == ty).unwrap_or_else(|| {
            self.tables.push((ty, Table::for_delta(codec.protocol, ty)));
            self.tables.len() - 1
        });
        &self.tables[index].1
    }

    /// Removes a baseline and returns its bytes, or `None` if the input cannot be expected to have it.
    fn take_baseline(
        &mut self,
        ty: &Type,
        sequence: u32,
        is_ordered: bool,
        notes: &mut Vec<String>,
    ) -> Result<Option<Vec<u8>>, Fault<'p>> {
        let found = self.states.iter().rposition(|old| old.sequence == sequence && old.ty == ty);
        if let Some(old) = found.and_then(|index| self.states.remove(index)) {
            self.memory -= old.memory();
            return Ok(old.bytes);
        }
        let is_early = !is_ordered
            || self.first_sequence.is_none_or(|first| first.wrapping_sub(sequence) as i32 > 0);
        let dropped = self.has_dropped_states.then_some("too many other states came after");
        let Some(cause) = self.gap.filter(|_| is_early).or(dropped) else {
            let reason = format!(
                "the delta holds changes to state {sequence}, which the receiver does not have"
            );
            return Err(Fault::new(Path::default(), 0, reason));
        };
        notes.push(format!(
            "{cause} the baseline of a delta, state {sequence}: the state is unknown until a whole one comes"
        ));
        Ok(None)
    }

    fn remember(&mut self, state: Baseline<'p>) {
        self.memory += state.memory();
        self.states.push_back(state);
        while self.states.len() > MAX_STATES
            || (self.states.len() > MIN_STATES && self.memory > MAX_STATE_BYTES)
        {
            self.memory -= self.states.pop_front().map_or(0, |old| old.memory());
            self.has_dropped_states = true;
        }
    }
}
