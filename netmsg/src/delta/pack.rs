//! Writes values in full: from their ordinary encoding to bits.

use super::bit_writer::BitWriter;
use crate::wire::count::Count;
use crate::wire::shape::{Group, Kind, Length, Map, Number, Shape, Shapes, count_at, narrow_at};

/// Reads states whose structure `DeltaEncoder::push` has checked. Each method takes the bytes from
/// the start of a value, and moves them to its end.
pub(super) struct Packer<'a> {
    pub(super) shapes: &'a Shapes,
    pub(super) bits: BitWriter,
    /// The fewest bits that the collections compared so far would take in full.
    pub(super) whole_floor: usize,
}

const CHECKED: &str = "a hand-written `Decode` read the same bytes in two different ways";

#[inline]
pub(super) fn take<'a>(bytes: &mut &'a [u8], len: usize) -> &'a [u8] {
    bytes.split_off(..len).expect(CHECKED)
}

#[inline]
pub(super) fn take_count(count: Count, bytes: &mut &[u8]) -> usize {
    let (count, width) = count_at(count, bytes).expect(CHECKED);
    take(bytes, width);
    count
}

pub(super) fn take_length(length: Length, bytes: &mut &[u8]) -> usize {
    match length {
        Length::Fixed(len) => len,
        Length::Counted(count) => take_count(count, bytes),
    }
}

/// The bytes of a string or of `sized` data, without their count.
#[inline]
pub(super) fn take_counted<'a>(count: Count, bytes: &mut &'a [u8]) -> &'a [u8] {
    let len = take_count(count, bytes);
    take(bytes, len)
}

pub(super) fn take_number(number: Number, bytes: &mut &[u8]) -> u128 {
    let (value, len) = number.parse(bytes).expect(CHECKED);
    take(bytes, len);
    value
}

impl<'a> Packer<'a> {
    /// `state_len` is the size of the ordinary encoding that it will read.
    pub(super) fn new(shapes: &'a Shapes, state_len: usize) -> Self {
        Self { shapes, bits: BitWriter::for_state_of(state_len), whole_floor: 0 }
    }

    #[inline(always)]
    pub(super) fn take_value<'b>(&self, shape: &Shape, bytes: &mut &'b [u8]) -> &'b [u8] {
        take(bytes, self.shapes.len_of(shape, bytes).expect(CHECKED))
    }

    pub(super) fn full(&mut self, shape: &Shape, bytes: &mut &[u8]) {
        match &shape.kind {
            Kind::Flag => self.bits.bit(take(bytes, 1) != [0]),
            &Kind::Narrow { len, width } => {
                self.bits.bits(narrow_at(bytes, len).into(), width);
                take(bytes, len);
            }
            &Kind::Number(number) if number.is_varint() => {
                self.bits.difference(0, take_number(number, bytes), number.width);
            }
            &Kind::Number(number) => self.bits.wide_bits(take_number(number, bytes), number.width),
            Kind::Rotation => self.bits.bits(narrow_at(take(bytes, 4), 4).into(), 32),
            &Kind::Text(count) => self.bits.counted_bytes(take_counted(count, bytes)),
            &Kind::Group(id) => self.group(self.shapes.group(id), bytes),
            Kind::Option(value) => {
                let is_some = take(bytes, 1) != [0];
                self.bits.bit(is_some);
                if is_some {
                    self.full(value, bytes);
                }
            }
            Kind::Pointer(target) => self.full(target, bytes),
            Kind::List(list) => {
                let len = take_length(list.length, bytes);
                self.length(list.length, len);
                (0..len).for_each(|_| self.full(&list.item, bytes));
            }
            Kind::Map(map) => self.map(map, bytes),
            Kind::Opaque(_) => self.bits.counted_bytes(self.take_value(shape, bytes)),
        }
    }

    pub(super) fn length(&mut self, length: Length, len: usize) {
        if let Length::Counted(_) = length {
            self.bits.count(len);
        }
    }

    fn group(&mut self, group: &Group, bytes: &mut &[u8]) {
        let mut parts = |bytes: &mut &[u8]| {
            group.parts.iter().for_each(|part| self.full(&part.shape, bytes));
        };
        match group.sized {
            Some(count) => parts(&mut take_counted(count, bytes)),
            None => parts(bytes),
        }
    }

    fn map(&mut self, map: &Map, bytes: &mut &[u8]) {
        let len = take_count(map.count, bytes);
        self.bits.count(len);
        let mut previous = None;
        for _ in 0..len {
            let entry = *bytes;
            self.entry(map, previous, bytes);
            previous = Some(entry);
        }
    }

    /// `previous` starts at the entry before this one.
    pub(super) fn entry(&mut self, map: &Map, previous: Option<&[u8]>, bytes: &mut &[u8]) {
        match map.key.as_number() {
            Some(number) => {
                let previous = previous.map_or(0, |mut entry| take_number(number, &mut entry));
                self.bits.difference(previous, take_number(number, bytes), number.width);
            }
            None => self.full(&map.key, bytes),
        }
        self.full(&map.value, bytes);
    }
}
