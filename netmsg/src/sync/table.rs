//! The table of shapes, which says where the values are in an ordinary encoding.

use alloc::vec::Vec;
use core::ops::Index;

use super::number::{Form, Number};
use crate::DecodeError;
use crate::delta::{BitReader, BitWriter};

/// A position in a [`Table`].
pub(super) type ShapeId = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Flag,
    Number,
    Rotation,
    /// A count and that many bytes.
    Text,
    /// Its parts in order, after a count of their bytes if it is `sized`.
    Group,
    /// A tag, and the part at that tag's position. One more part stands for all other tags.
    Choice,
    /// A count and that many items. An item is one part, or a key and a value.
    List,
    /// Only in the table of a `Delta`, which sends the one part as its ordinary encoding.
    Opaque,
}

/// In the order of their codes.
const KINDS: [Kind; 7] =
    [Kind::Flag, Kind::Number, Kind::Rotation, Kind::Text, Kind::Group, Kind::Choice, Kind::List];
const FORMS: [Form; 6] = [
    Form::LittleEndian,
    Form::BigEndian,
    Form::Varint,
    Form::ZigzagVarint,
    Form::Rest,
    Form::Fixed,
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SyncShape {
    pub(super) kind: Kind,
    pub(super) number: Number,
    pub(super) parts: Vec<ShapeId>,
    /// Ascending.
    pub(super) tags: Vec<u32>,
    /// The size of every value in bytes, where the earlier shapes show that it is fixed.
    pub(super) size: Option<usize>,
    /// For finding a group's end: each part of varying size, with the bytes since the one before.
    pub(super) varying: Vec<(usize, ShapeId)>,
    pub(super) fixed_at_end: usize,
}

#[derive(Clone, Default)]
pub struct Table {
    pub(super) shapes: Vec<SyncShape>,
    pub(super) root: ShapeId,
}

impl SyncShape {
    pub(super) fn new(kind: Kind, number: Number, parts: Vec<ShapeId>) -> Self {
        let (tags, varying) = Default::default();
        Self { kind, number, parts, tags, size: None, varying, fixed_at_end: 0 }
    }

    #[inline]
    pub(super) fn is_sized(&self) -> bool {
        self.number.width > 0
    }

    /// A list's key, if it is a map, and its value.
    #[inline]
    pub(super) fn key_and_value(&self) -> (Option<ShapeId>, ShapeId) {
        ((self.parts.len() == 2).then_some(self.parts[0]), self.parts[self.parts.len() - 1])
    }

    /// The position in `parts` of a choice's variant.
    #[inline]
    pub(super) fn variant(&self, tag: u32) -> Option<usize> {
        let index = self.tags.binary_search(&tag).unwrap_or(self.tags.len());
        (index < self.parts.len()).then_some(index)
    }

    /// How many bits hold such a position.
    pub(super) fn variant_width(&self) -> u32 {
        self.parts.len().next_power_of_two().ilog2()
    }

    /// Whether it has bytes of its own, or at least two values that do.
    fn has_weight(&self) -> bool {
        let values = match self.kind {
            Kind::Group => self.parts.len(),
            Kind::List if self.number.form == Form::Fixed => self.number.zero as usize,
            _ => 0,
        };
        self.number.width > 0 || values > 1
    }
}

impl Table {
    /// Works out each shape's size.
    pub(super) fn new(mut shapes: Vec<SyncShape>, root: ShapeId) -> Self {
        for index in 0..shapes.len() {
            let (earlier, [shape, ..]) = shapes.split_at_mut(index) else { break };
            for &part in &shape.parts {
                match earlier.get(part as usize).and_then(|part| part.size) {
                    Some(size) => shape.fixed_at_end = shape.fixed_at_end.saturating_add(size),
                    None => shape.varying.push((core::mem::take(&mut shape.fixed_at_end), part)),
                }
            }
            let (number, of_parts) =
                (shape.number, shape.varying.is_empty().then_some(shape.fixed_at_end));
            shape.size = match shape.kind {
                Kind::Flag | Kind::Number | Kind::Rotation if !number.is_varint() => {
                    Some(number.len())
                }
                Kind::Group | Kind::Opaque if !shape.is_sized() => of_parts,
                Kind::List if number.form == Form::Fixed => {
                    of_parts.map(|size| size.saturating_mul(number.zero as usize))
                }
                _ => None,
            };
        }
        Self { shapes, root }
    }

    /// The table as generated code holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bits = BitWriter::for_state_of(0);
        self.write(&mut bits);
        bits.to_bytes()
    }

    pub(super) fn write(&self, bits: &mut BitWriter) {
        bits.count(self.shapes.len());
        for SyncShape { kind, number, parts, tags, .. } in &self.shapes {
            let codes = [*kind as u32, number.width, number.form as u32, number.zero];
            let lists =
                [parts, tags].map(|list| [list.len() as u32].into_iter().chain(list.clone()));
            codes
                .into_iter()
                .chain(lists.into_iter().flatten())
                .for_each(|it| bits.count(it as usize));
        }
        bits.count(self.root as usize);
    }

    /// Reads a server's table. With one that passes, the work for a state is bounded by its size.
    pub(super) fn read(bits: &mut BitReader<'_>) -> Result<Self, DecodeError> {
        let shapes = (0..bits.edit_count()?).map(|_| read_shape(bits));
        let (shapes, root) = (shapes.collect::<Result<Vec<_>, _>>()?, bits.count()?);
        if let Some(index) = shapes.iter().position(|shape| !is_valid(shape, &shapes)) {
            return Err(bits.invalid(format_args!("shape {index} of the table is malformed")));
        }
        if root >= shapes.len() {
            return Err(bits.invalid(format_args!("the table lacks the shape of its message")));
        }
        Ok(Self::new(shapes, root as ShapeId))
    }
}

impl Index<ShapeId> for Table {
    type Output = SyncShape;

    #[inline]
    fn index(&self, id: ShapeId) -> &SyncShape {
        &self.shapes[id as usize]
    }
}

fn read_shape(bits: &mut BitReader<'_>) -> Result<SyncShape, DecodeError> {
    let [kind, width, form, zero] = [bits.count()?, bits.count()?, bits.count()?, bits.count()?];
    let (Some(&kind), Some(&form)) = (KINDS.get(kind), FORMS.get(form)) else {
        return Err(bits.invalid(format_args!("a shape is unknown to this version of netmsg")));
    };
    let mut list = || -> Result<Vec<u32>, DecodeError> {
        (0..bits.edit_count()?).map(|_| bits.count().map(|it| it as u32)).collect()
    };
    let shape =
        SyncShape::new(kind, Number { width: width as u32, form, zero: zero as u32 }, list()?);
    Ok(SyncShape { tags: list()?, ..shape })
}

fn is_valid(shape: &SyncShape, shapes: &[SyncShape]) -> bool {
    let (SyncShape { kind, number, parts, tags, .. }, len) = (shape, shape.parts.len());
    let is_plain = |width| *number == Number::little_endian(width);
    let fits_kind = match kind {
        Kind::Flag => is_plain(1),
        Kind::Rotation => is_plain(32),
        Kind::Number => number.width > 0,
        Kind::Choice => number.width > 0 && (len == tags.len() || len == tags.len() + 1),
        Kind::List => len == 1 || len == 2,
        Kind::Text | Kind::Group | Kind::Opaque => true,
    };
    let max_width = if *kind == Kind::Number && number.is_varint() { 64 } else { 32 };
    // Parts without bytes of their own could be repeated or nested without end, at no cost to the sender.
    let is_part = |(index, part): (usize, &ShapeId)| {
        shapes.get(*part as usize).is_some_and(|part| {
            let may_come_last = *kind == Kind::List || part.number.form == Form::Rest;
            part.has_weight()
                || *kind == Kind::Choice
                || may_come_last && index > 0 && index == len - 1
        })
    };
    fits_kind && number.width <= max_width && parts.iter().enumerate().all(is_part)
}
