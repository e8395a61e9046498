//! Reads values in full: from bits to their ordinary encoding.

use alloc::vec::Vec;
use core::ops::Range;

use super::bit_reader::BitReader;
use crate::wire::count::Count;
use crate::wire::reader::over_memory;
use crate::wire::shape::{
    Group, Kind, Length, List, Map, Number, Opaque, Shape, Shapes, count_to_bytes,
};
use crate::wire::{DecodeError, DecodeErrorKind, Reader};

pub(super) struct Unpacker<'a> {
    pub(super) shapes: &'a Shapes,
    pub(super) bits: BitReader<'a>,
    /// The new state's ordinary encoding. Its capacity never passes the memory limit.
    pub(super) out: Vec<u8>,
    /// A reader of no bytes, which keeps count of the depth, and of the memory that opaque values take.
    pub(super) budget: Reader<'static>,
}

impl Unpacker<'_> {
    pub(super) fn full(&mut self, shape: &Shape) -> Result<(), DecodeError> {
        match &shape.kind {
            Kind::Flag => self.fixed_bits(1, 1),
            &Kind::Narrow { len, width } => self.fixed_bits(width, len),
            &Kind::Number(number) => {
                let value = match number.is_varint() {
                    true => self.bits.add_difference(0, number.width)?,
                    false => self.bits.wide_bits(number.width),
                };
                self.append(&number.to_bytes(value))
            }
            Kind::Rotation => self.fixed_bits(32, 4),
            &Kind::Text(count) => {
                let len = self.bits.byte_count()?;
                self.append_count(count, len)?;
                self.append_read_bytes(len)
            }
            &Kind::Group(id) => self.group(self.shapes.group(id)),
            Kind::Option(value) => {
                let is_some = self.bits.bit();
                self.append(&[is_some.into()])?;
                if is_some { self.full(value) } else { Ok(()) }
            }
            Kind::Pointer(target) => self.nested(|this| this.full(target)),
            Kind::List(list) => self.list(list),
            Kind::Map(map) => self.nested(|this| this.map(map)),
            Kind::Opaque(opaque) => self.opaque(opaque),
        }
    }

    fn nested(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        self.enter()?;
        read(self)?;
        self.budget.leave();
        Ok(())
    }

    /// Goes one level deeper, until `budget.leave()`.
    #[inline]
    pub(super) fn enter(&mut self) -> Result<(), DecodeError> {
        self.budget.enter().map_err(|error| error.with_offset(self.bits.offset()))
    }

    /// Reads `width` bits as a little-endian number of `len` bytes.
    #[inline]
    fn fixed_bits(&mut self, width: u32, len: usize) -> Result<(), DecodeError> {
        let bytes = self.bits.bits(width).to_le_bytes();
        self.append(&bytes[..len])
    }

    fn group(&mut self, group: &Group) -> Result<(), DecodeError> {
        let count_start = self.out.len();
        group.sized.map(|count| self.append_count(count, 0)).transpose()?;
        let start = self.out.len();
        for (index, part) in group.parts.iter().enumerate() {
            self.full(&part.shape).map_err(|error| group.in_part(error, index))?;
        }
        if let Some(count) = group.sized {
            self.replace_count(count, count_start..start, self.out.len() - start)?;
        }
        Ok(())
    }

    fn list(&mut self, list: &List) -> Result<(), DecodeError> {
        match list.length {
            Length::Fixed(len) => self.items(&list.item, 0..len),
            Length::Counted(count) => {
                let len = self.bits.count()?;
                self.append_count(count, len)?;
                self.nested(|this| this.items(&list.item, 0..len))
            }
        }
    }

    pub(super) fn items(
        &mut self,
        item: &Shape,
        mut positions: Range<usize>,
    ) -> Result<(), DecodeError> {
        self.bits.check_count(positions.len(), 1)?;
        positions.try_for_each(|index| {
            let read = self.full(item).and_then(|()| self.bits.check_in_bounds());
            read.map_err(|error| error.in_item(index))
        })
    }

    fn map(&mut self, map: &Map) -> Result<(), DecodeError> {
        let len = self.bits.count()?;
        self.append_count(map.count, len)?;
        let mut previous = None;
        for index in 0..self.bits.check_count(len, 1)? {
            let start = self.out.len();
            self.entry(map, previous).map_err(|error| error.in_item(index))?;
            previous = Some(start);
        }
        Ok(())
    }

    /// `previous` is where in `out` the entry before this one starts.
    pub(super) fn entry(&mut self, map: &Map, previous: Option<usize>) -> Result<(), DecodeError> {
        match map.key.as_number() {
            Some(number) => self.numeric_key(number, previous)?,
            None => self.full(&map.key)?,
        }
        self.full(&map.value)?;
        self.bits.check_in_bounds()
    }

    fn numeric_key(&mut self, number: Number, previous: Option<usize>) -> Result<(), DecodeError> {
        let previous = previous.and_then(|start| number.parse(&self.out[start..]));
        let key = self.bits.add_difference(previous.map_or(0, |(key, _)| key), number.width)?;
        self.append(&number.to_bytes(key))
    }

    /// The length is not kept, so the bytes must be exactly one value, or later ones would shift.
    fn opaque(&mut self, opaque: &Opaque) -> Result<(), DecodeError> {
        let (len, start) = (self.bits.byte_count()?, self.out.len());
        self.append_read_bytes(len)?;
        let mut reader = self.budget.over(&self.out[start..]);
        let checked = opaque.skip(&mut reader).and_then(|()| reader.expect_end());
        checked.map_err(|error| error.with_offset(self.bits.offset() - len))?;
        self.budget = reader.over(&[]);
        Ok(())
    }

    #[inline]
    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<(), DecodeError> {
        self.make_room(bytes.len())?;
        self.out.extend_from_slice(bytes);
        Ok(())
    }

    fn append_read_bytes(&mut self, len: usize) -> Result<(), DecodeError> {
        self.make_room(len)?;
        self.bits.append_bytes(len, &mut self.out);
        Ok(())
    }

    fn append_count(&mut self, count: Count, value: usize) -> Result<(), DecodeError> {
        let end = self.out.len();
        self.replace_count(count, end..end, value).map(drop)
    }

    /// Writes `value` in place of the count in `range`, and returns how many bytes it takes.
    pub(super) fn replace_count(
        &mut self,
        count: Count,
        range: Range<usize>,
        value: usize,
    ) -> Result<usize, DecodeError> {
        let bytes = count_to_bytes(count, value);
        let bytes = bytes
            .map_err(|error| self.bits.error(DecodeErrorKind::TooLong, format_args!("{error}")))?;
        if range.start == self.out.len() {
            self.append(&bytes)?;
        } else {
            self.make_room(bytes.len().saturating_sub(range.len()))?;
            self.out.splice(range, bytes.iter().copied());
        }
        Ok(bytes.len())
    }

    #[inline]
    pub(super) fn make_room(&mut self, len: usize) -> Result<(), DecodeError> {
        if self.out.capacity() - self.out.len() < len { self.grow(len) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, len: usize) -> Result<(), DecodeError> {
        let limit = self.budget.max_memory().min(isize::MAX as usize);
        let needed = self.out.len().saturating_add(len);
        if needed > limit {
            return Err(over_memory(self.bits.offset(), limit));
        }
        self.out.reserve_exact((2 * self.out.capacity()).clamp(needed, limit) - self.out.len());
        Ok(())
    }
}
