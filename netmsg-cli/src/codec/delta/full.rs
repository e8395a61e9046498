//! Writes the values that a delta sends in full.

use std::ops::Range;

use super::bits::Bits;
use crate::codec::Step;
use crate::codec::collections::within_max;
use crate::codec::decode::{Decoded, Decoder};
use crate::codec::encode::Encoder;
use crate::codec::limits::{Depth, check_memory};
use crate::model::{Count, DeltaNumber, DeltaShape, Endian, IntEncoding, Shape, Type, TypeDef};

/// Builds the ordinary encoding of a new state.
pub(super) struct Builder<'p, 'b> {
    pub(super) bits: Bits<'b>,
    /// Reads the baseline, in step with `new`. Its budget is that of all the work.
    pub(super) old: Decoder<'p, 'b>,
    pub(super) new: Encoder,
    depth: Depth,
}

impl<'p, 'b> Builder<'p, 'b> {
    pub(super) fn new(bits: Bits<'b>, old: Decoder<'p, 'b>) -> Self {
        Self { bits, old, new: Encoder::default(), depth: Depth::default() }
    }

    /// Runs `build` on the shape of one value, within the limits.
    pub(super) fn limited(
        &mut self,
        ty: &'p Type,
        build: fn(&mut Self, &'p Type, DeltaShape<'p>) -> Decoded<'p, ()>,
    ) -> Decoded<'p, ()> {
        check_memory(self.new.out.len())
            .and_then(|()| self.old.budget.spend(1))
            .and_then(|()| self.depth.enter_value(Depth::MAX))
            .map_err(|reason| self.bits.fault(reason))?;
        build(self, ty, self.old.protocol.delta_shape(ty))?;
        self.depth.values -= 1;
        Ok(())
    }

    pub(super) fn full(&mut self, ty: &'p Type) -> Decoded<'p, ()> {
        self.limited(ty, Self::full_shape)
    }

    pub(super) fn full_shape(&mut self, ty: &'p Type, shape: DeltaShape<'p>) -> Decoded<'p, ()> {
        match shape {
            DeltaShape::Flag => self.full_flag().map(drop),
            DeltaShape::Number(number) => self.full_number(ty, number),
            DeltaShape::Rotation => self.full_rotation(),
            DeltaShape::Text { count, .. } => self.full_text(count),
            DeltaShape::Group(parts) => self.group(ty, &parts, |this, _, part| this.full(part)),
            DeltaShape::Option(some) if self.full_flag()? => self.full(some),
            DeltaShape::Option(_) => Ok(()),
            DeltaShape::List { item, count } => self.full_list(item, count),
            DeltaShape::LongArray { item, count } => self.full_items(item, 0..count),
            DeltaShape::Map { key, value, count } => self.full_map(key, value, count),
            DeltaShape::Opaque => self.full_opaque(ty),
        }
    }

    pub(super) fn full_flag(&mut self) -> Decoded<'p, bool> {
        let flag = self.bits.flag()?;
        self.new.out.push(flag.into());
        Ok(flag)
    }

    fn full_number(&mut self, ty: &Type, number: DeltaNumber) -> Decoded<'p, ()> {
        let is_varint = matches!(
            number,
            DeltaNumber::Int(int) | DeltaNumber::NonZero(int) if int.encoding == IntEncoding::Varint
        );
        let width = number.bits();
        let bits =
            if is_varint { self.bits.add_difference(0, width) } else { self.bits.take(width) };
        self.write_number(ty, number, bits?);
        Ok(())
    }

    pub(super) fn full_rotation(&mut self) -> Decoded<'p, ()> {
        self.new.fixed(self.bits.take(32)?, 4, Endian::Little);
        Ok(())
    }

    fn full_text(&mut self, count: Count) -> Decoded<'p, ()> {
        let bytes = self.bits.counted_bytes()?;
        self.write_count(count, bytes.len(), "bytes")?;
        self.new.out.extend(bytes);
        Ok(())
    }

    /// The length is not kept, so the bytes must be exactly one value, or later ones would shift.
    fn full_opaque(&mut self, ty: &'p Type) -> Decoded<'p, ()> {
        let bytes = self.bits.counted_bytes()?;
        let mut decoder = Decoder::new(self.old.protocol, &bytes, self.old.budget);
        decoder.node(ty)?;
        decoder.expect_end()?;
        self.old.budget = decoder.budget;
        self.new.out.extend(bytes);
        Ok(())
    }

    pub(super) fn write_count(&mut self, count: Count, len: usize, unit: &str) -> Decoded<'p, ()> {
        self.new.count(count.len, within_max(len, count.limit(), unit, 0)?);
        Ok(())
    }

    /// Puts a count before all that has been written since `start`.
    pub(super) fn insert_count(
        &mut self,
        start: usize,
        count: Count,
        len: usize,
        unit: &str,
    ) -> Decoded<'p, ()> {
        let contents = self.new.out.split_off(start);
        self.write_count(count, len, unit)?;
        self.new.out.extend(contents);
        Ok(())
    }

    /// The struct that a group is, unless it is a tuple, a vector or an array.
    fn struct_of(&self, ty: &Type) -> Option<&'p TypeDef> {
        ty.unboxed().as_named().map(|id| &self.old.protocol[id])
    }

    /// The count before a group that is a `sized` struct.
    pub(super) fn sized_count(&self, ty: &Type) -> Option<Count> {
        self.struct_of(ty)?.sized.map(|len| Count { len, max: None })
    }

    /// Writes each part of a group with `write_part`, which is also given the part's position.
    pub(super) fn group(
        &mut self,
        ty: &Type,
        parts: &[&'p Type],
        write_part: impl Fn(&mut Self, usize, &'p Type) -> Decoded<'p, ()>,
    ) -> Decoded<'p, ()> {
        let (start, def) = (self.new.out.len(), self.struct_of(ty));
        let step = |index: usize| match def.map(|def| &def.shape) {
            Some(Shape::Struct(fields)) => Step::Field { variant: None, name: &fields[index].name },
            None if matches!(ty.unboxed(), Type::Tuple(_)) => Step::Part(index),
            Some(Shape::Enum(_)) | None => Step::Item(index),
        };
        for (index, part) in parts.iter().enumerate() {
            write_part(self, index, part).map_err(|fault| fault.inside(step(index)))?;
        }
        let Some(count) = self.sized_count(ty) else { return Ok(()) };
        self.insert_count(start, count, self.new.out.len() - start, "bytes")
    }

    fn full_list(&mut self, item: &'p Type, count: Count) -> Decoded<'p, ()> {
        let len = self.bits.count()?;
        self.write_count(count, len, "items")?;
        self.full_items(item, 0..len)
    }

    pub(super) fn full_items(&mut self, item: &'p Type, mut at: Range<usize>) -> Decoded<'p, ()> {
        // Every value takes at least one bit.
        self.bits.require(at.len())?;
        at.try_for_each(|index| self.full(item).map_err(|fault| fault.inside(Step::Item(index))))
    }

    fn full_map(&mut self, key: &'p Type, value: &'p Type, count: Count) -> Decoded<'p, ()> {
        let len = self.bits.count()?;
        self.write_count(count, len, "items")?;
        self.bits.require(len)?;
        let mut last_key = 0;
        (0..len).try_for_each(|index| {
            let entry = self.full_entry(key, value, &mut last_key);
            entry.map_err(|fault| fault.inside(Step::Item(index)))
        })
    }

    /// A key that is a number is sent as its difference from `last_key`, which it then replaces.
    pub(super) fn full_entry(
        &mut self,
        key: &'p Type,
        value: &'p Type,
        last_key: &mut u128,
    ) -> Decoded<'p, ()> {
        if let DeltaShape::Number(number) = self.old.protocol.delta_shape(key) {
            *last_key = self.bits.add_difference(*last_key, number.bits())?;
            self.write_number(key, number, *last_key);
        } else {
            self.full(key).map_err(|fault| fault.inside(Step::Part(0)))?;
        }
        self.full(value).map_err(|fault| fault.inside(Step::Part(1)))
    }
}
