//! Writes values of the new state in full.

use super::{Differ, enter_sized};
use crate::sync::number::{Form, Number};
use crate::sync::table::{Kind, ShapeId, SyncShape};
use crate::sync::walk;

impl Differ<'_> {
    pub(super) fn full(&mut self, id: ShapeId) -> Option<()> {
        let (shape, start) = (&self.table[id], self.new_at);
        let number = shape.number;
        match shape.kind {
            Kind::Number if number.is_wide() => {
                self.new_at = number.end(self.new, start)?;
                self.new[start..self.new_at]
                    .iter()
                    .for_each(|byte| self.bits.bits((*byte).into(), 8));
            }
            Kind::Number => {
                let value = self.read_new(number)?;
                self.bits.bit(value != number.zero);
                match value != number.zero {
                    true if number.is_varint() => {
                        self.bits.difference(0, value.into(), number.width)
                    }
                    true => self.bits.bits(value.into(), number.width),
                    false => {}
                }
            }
            Kind::Flag | Kind::Rotation => {
                let value = self.read_new(number)?;
                self.bits.bits(value.into(), number.width);
            }
            Kind::Text => {
                let (len, start) = walk::count(shape, self.new, start)?;
                self.bits.counted_bytes(self.new[start..].get(..len)?);
                self.new_at = start + len;
            }
            Kind::Group => self.nested(|this| this.full_group(shape))?,
            Kind::Choice => {
                let tag = self.read_new(number)?;
                let variant = shape.variant(tag)?;
                self.bits.bits(variant as u64, shape.variant_width());
                if variant == shape.tags.len() {
                    self.bits.bits(tag.into(), number.width);
                }
                self.nested(|this| this.full(shape.parts[variant]))?;
            }
            Kind::List if self.is_view(shape) => self.nested(|this| this.view_field(shape))?,
            Kind::List => self.nested(|this| this.full_list(shape))?,
            Kind::Opaque => return None,
        }
        Some(())
    }

    fn read_new(&mut self, number: Number) -> Option<u32> {
        let (value, end) = number.read(self.new, self.new_at)?;
        self.new_at = end;
        Some(value)
    }

    fn full_group(&mut self, group: &SyncShape) -> Option<()> {
        let outer = self.new;
        if group.is_sized() {
            enter_sized(group, &mut self.new, &mut self.new_at)?;
        }
        group.parts.iter().try_for_each(|part| self.full(*part))?;
        let is_filled = !group.is_sized() || self.new_at == self.new.len();
        self.new = outer;
        is_filled.then_some(())
    }

    fn full_list(&mut self, list: &SyncShape) -> Option<()> {
        let (count, mut previous);
        (count, self.new_at) = self.table.item_count(list, self.new, self.new_at, self.depth)?;
        if list.number.form != Form::Fixed {
            self.bits.count(count);
        }
        previous = None;
        for _ in 0..count {
            let start = self.new_at;
            self.full_item(list, previous.replace(start))?;
        }
        Some(())
    }

    /// `previous` is where the item before this one begins.
    pub(super) fn full_item(&mut self, list: &SyncShape, previous: Option<usize>) -> Option<()> {
        let (key, value) = list.key_and_value();
        if let Some(key) = key {
            let SyncShape { kind, number, .. } = self.table[key];
            if kind == Kind::Number && !number.is_wide() {
                let previous = previous.map_or(Some((0, 0)), |at| number.read(self.new, at))?.0;
                let key = self.read_new(number)?;
                self.bits.difference(previous.into(), key.into(), number.width);
            } else {
                self.full(key)?;
            }
        }
        self.full(value)
    }
}
