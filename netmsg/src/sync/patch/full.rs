//! Reads values in full, and appends their ordinary encoding.

use super::delta::wide_at;
use super::{BitFormat, Patched, Patcher};
use crate::sync::number::{Form, Number};
use crate::sync::table::{Kind, ShapeId, SyncShape};

impl Patcher<'_> {
    pub(super) fn full(&mut self, id: ShapeId) -> Patched {
        let shape = &self.table[id];
        let (number, at) = (shape.number, self.out.len());
        self.check_len(0)?;
        match shape.kind {
            Kind::Flag | Kind::Rotation => {
                number.append(self.bits.bits(number.width) as u32, &mut self.out)
            }
            Kind::Number if self.format == BitFormat::Delta => self.delta_number(number)?,
            Kind::Number => self.full_number(number)?,
            Kind::Text | Kind::Opaque => self.full_bytes(id, shape)?,
            Kind::Group => self.nested(|this| this.full_group(shape))?,
            Kind::Choice => {
                let variant = self.bits.bits(shape.variant_width()) as usize;
                let Some(&part) = shape.parts.get(variant) else {
                    return Err(self
                        .bits
                        .invalid(format_args!("an enum has no variant {variant}")));
                };
                let tag = shape.tags.get(variant).copied();
                number.append(
                    tag.unwrap_or_else(|| self.bits.bits(number.width) as u32),
                    &mut self.out,
                );
                self.spend_on(at);
                self.nested(|this| this.full(part))?;
            }
            Kind::List => {
                let is_fixed = number.form == Form::Fixed;
                let count = if is_fixed { number.zero as usize } else { self.bits.count()? };
                self.append_count(number, count)?;
                self.spend_on(at);
                self.nested(|this| this.full_items(shape, count))?;
            }
        }
        self.spend_on(at);
        Ok(())
    }

    fn full_number(&mut self, number: Number) -> Patched {
        if number.is_wide() {
            // Past their end the bits are zeros, which end a varint.
            loop {
                self.out.push(self.bits.bits(8) as u8);
                if self.out[self.out.len() - 1] < 0x80 {
                    return Ok(());
                }
            }
        }
        let value = match self.bits.bit() {
            false => number.zero,
            true if number.is_varint() => self.bits.add_difference(0, number.width)? as u32,
            true => self.bits.bits(number.width) as u32,
        };
        number.append(value, &mut self.out);
        Ok(())
    }

    fn full_bytes(&mut self, id: ShapeId, shape: &SyncShape) -> Patched {
        let (len, start) = (self.bits.byte_count()?, self.out.len());
        self.check_len(len)?;
        if shape.kind == Kind::Text {
            self.append_count(shape.number, len)?;
        }
        self.bits.append_bytes(len, &mut self.out);
        // An opaque value's length is not kept, so it must be exactly one value, or later ones would shift.
        if shape.kind == Kind::Opaque
            && self.table.end(id, &self.out, start, self.depth) != Some(self.out.len())
        {
            return Err(self.bits.invalid(format_args!("{len} bytes are not exactly one value")));
        }
        Ok(())
    }

    fn full_group(&mut self, group: &SyncShape) -> Patched {
        let count = group.is_sized().then(|| self.append_count(group.number, 0)).transpose()?;
        group.parts.iter().try_for_each(|part| self.full(*part))?;
        count.map_or(Ok(()), |count| {
            self.set_count(group.number, &count, self.out.len() - count.end)
        })
    }

    pub(super) fn full_items(&mut self, list: &SyncShape, count: usize) -> Patched {
        let mut previous = None;
        (0..count).try_for_each(|_| self.full_item(list, previous.replace(self.out.len())))
    }

    /// `previous` is where in the new state the item before this one begins.
    pub(super) fn full_item(&mut self, list: &SyncShape, previous: Option<usize>) -> Patched {
        let ((key, value), at) = (list.key_and_value(), self.out.len());
        match key.map(|key| (key, self.table[key].kind, self.table[key].number)) {
            Some((_, Kind::Number, number)) if !number.is_wide() => {
                let previous = previous.and_then(|at| number.read(&self.out, at));
                let key =
                    self.bits.add_difference(previous.map_or(0, |it| it.0.into()), number.width)?;
                number.append(key as u32, &mut self.out);
            }
            Some((_, Kind::Number, number)) if self.format == BitFormat::Delta => {
                self.append_wide(number, previous.map_or(0, |at| wide_at(number, &self.out, at)))?;
            }
            Some((key, ..)) => self.full(key)?,
            None => {}
        }
        self.spend_on(at);
        self.full(value)
    }
}
