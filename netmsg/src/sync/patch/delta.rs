//! Applies the bits of a `Delta` field, for a reader that has a schema and no Rust types.

use alloc::string::String;
use alloc::vec::Vec;

use super::{BitFormat, Patched, Patcher, Spent};
use crate::Limits;
use crate::delta::codes::{COMPONENT_SHIFTS, COMPONENT_WIDTH, INDEX_SHIFT};
use crate::delta::{BitReader, Header};
use crate::sync::number::{Form, Number, components};
use crate::sync::table::{Kind, ShapeId, SyncShape, Table};

pub struct DeltaHeader {
    /// The number of the state that the delta produces.
    pub sequence: u32,
    /// The number of the state that it changes. `None` if it holds a whole state.
    pub baseline: Option<u32>,
}

impl DeltaHeader {
    pub fn of(delta: &[u8]) -> Result<Self, String> {
        let header = Header::read(&mut BitReader::new(delta))
            .map_err(|error| String::from(error.reason()))?;
        Ok(Self { sequence: header.sequence, baseline: header.baseline })
    }
}

/// Returns the ordinary encoding of the state after a delta, or the reason why there is none. A whole
/// state ignores the baseline. `table` is from `Table::for_delta`. It adds to `spent` what each value cost.
pub fn apply_delta(
    table: &Table,
    delta: &[u8],
    mut baseline: Vec<u8>,
    limits: &Limits,
    spent: &mut Vec<Spent>,
) -> Result<Vec<u8>, String> {
    let mut bits = BitReader::new(delta);
    let patched = Header::read(&mut bits).and_then(|header| {
        let has_changed = header.baseline.map(|_| bits.bit());
        // Each level of the depth limit may be several shapes.
        let patcher = Patcher::new(
            table,
            BitFormat::Delta,
            bits,
            (limits.max_memory, 4 * limits.max_depth + 64),
        )
        .noting(Some(spent));
        match has_changed {
            None => patcher.whole(),
            Some(has_changed) => {
                patcher.changes(&mut baseline, has_changed).map(|(state, _)| state)
            }
        }
    });
    patched.map_err(|error| error.reason().into())
}

/// A number of 64 or 128 bits that is known to be there.
pub(super) fn wide_at(number: Number, bytes: &[u8], at: usize) -> u128 {
    number.wide().parse(&bytes[at..]).map_or(0, |(value, _)| value)
}

impl Patcher<'_> {
    /// Reads a number in full.
    pub(super) fn delta_number(&mut self, number: Number) -> Patched {
        let value = match number.is_varint() {
            true => self.bits.add_difference(0, number.width)?,
            false => self.bits.wide_bits(number.width),
        };
        self.append_any(number, value);
        Ok(())
    }

    /// Reads a difference, and appends `old` with that added.
    pub(super) fn append_wide(&mut self, number: Number, old: u128) -> Patched {
        self.bits.add_difference(old, number.width).map(|value| self.append_any(number, value))
    }

    fn append_any(&mut self, number: Number, value: u128) {
        match number.is_wide() {
            true => self.out.extend_from_slice(&number.wide().to_bytes(value)),
            false => number.append(value as u32, &mut self.out),
        }
    }

    pub(super) fn delta_change(&mut self, id: ShapeId) -> Patched {
        let at = self.position();
        self.change_by_kind(id).map(|()| self.spend_on(at))
    }

    fn change_by_kind(&mut self, id: ShapeId) -> Patched {
        let shape = &self.table[id];
        let number = shape.number;
        match shape.kind {
            Kind::Flag => self.flip(shape),
            Kind::Number if number.is_wide() => {
                let (end, old) = (self.end_of(id, self.at)?, wide_at(number, self.old, self.at));
                self.remove_until(end);
                self.append_wide(number, old)
            }
            Kind::Number => {
                let (old, end) = self.peek(number)?;
                self.bits
                    .add_difference(old.into(), number.width)
                    .map(|new| self.set(number, new as u32, end))
            }
            Kind::Rotation if !self.bits.bit() => self.components_change(shape),
            Kind::Rotation | Kind::Text | Kind::Opaque => self.replace(id),
            Kind::Group => self.in_group(shape, |this| {
                let mut mask = this.bits.split_off(shape.parts.len());
                this.spend_on_none();
                shape.parts.iter().try_for_each(|&part| match mask.bit() {
                    true => this.delta_change(part),
                    false => this.skip(part, 1),
                })
            }),
            Kind::Choice => self.nested(|this| this.option_change(shape)),
            Kind::List if shape.parts.len() == 2 => self.nested(|this| this.list_edits(shape)),
            Kind::List => self.nested(|this| this.items_change(shape)),
        }
    }

    fn skip(&mut self, id: ShapeId, count: usize) -> Patched {
        self.at = (0..count).try_fold(self.at, |at, _| self.end_of(id, at))?;
        Ok(())
    }

    fn components_change(&mut self, rotation: &SyncShape) -> Patched {
        let ((old, end), mut mask) = (self.peek(rotation.number)?, self.bits.split_off(3));
        let mut new = old >> INDEX_SHIFT << INDEX_SHIFT;
        for (mut component, shift) in components(old).into_iter().zip(COMPONENT_SHIFTS) {
            if mask.bit() {
                component = self.bits.add_narrow_difference(component, COMPONENT_WIDTH)?;
            }
            new |= component << shift;
        }
        self.set(rotation.number, new, end);
        Ok(())
    }

    fn option_change(&mut self, option: &SyncShape) -> Patched {
        let ((tag, end), some) = (self.peek(option.number)?, option.parts[1]);
        let is_some = tag == 0 || self.bits.bit();
        self.spend_on(self.position());
        self.set(option.number, is_some.into(), end);
        match (tag, is_some) {
            (0, _) => {
                self.copy_passed();
                self.full(some)
            }
            (_, true) => self.delta_change(some),
            (_, false) => self.end_of(some, end).map(|end| self.remove_until(end)),
        }
    }

    fn items_change(&mut self, list: &SyncShape) -> Patched {
        let ((old_len, start), item) = (self.item_count(list)?, list.parts[0]);
        let count = self.pass_count(start);
        let new_len = if list.number.form == Form::Fixed { old_len } else { self.bits.count()? };
        let (common, mut next) = (old_len.min(new_len), 0);
        for _ in 0..self.bits.edit_count()? {
            let index = self.bits.changed_position(next, common)?;
            self.spend_on(count.start);
            self.skip(item, index - next)?;
            self.delta_change(item)?;
            next = index + 1;
        }
        self.spend_on(count.start);
        self.skip(item, common - next)?;
        if new_len == old_len {
            return Ok(());
        }
        self.remove_until((common..old_len).try_fold(self.at, |at, _| self.end_of(item, at))?);
        self.full_items(list, new_len - common)?;
        self.set_count(list.number, &count, new_len)
    }
}
