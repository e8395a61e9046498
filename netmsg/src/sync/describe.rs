//! Makes the table of shapes for a type of the schema.

use alloc::vec;
use alloc::vec::Vec;
use std::collections::{BTreeMap, HashMap};

use super::MAX_DEPTH;
use super::number::{Form, Number};
use super::table::{Kind, ShapeId, SyncShape, Table};
use crate::schema::resolved::{
    self, DeltaNumber, DeltaShape, Endian, Enum, Field, Int, IntEncoding, Len, ListKind, Protocol,
    Quantized, Type, TypeId,
};

/// The longest array that is a group. A longer one is a list.
const MAX_GROUP_ARRAY: usize = 16;

/// Nested groups are flattened into one, up to this many parts. The bits are the same, and it is quicker to walk.
const MAX_FLAT_PARTS: usize = 64;

/// The shape of a type with no bytes, and of one that has no values.
const NOTHING: ShapeId = 0;
const IMPOSSIBLE: ShapeId = 1;

impl Table {
    /// The table with which a value of this type is synced.
    pub fn for_sync(protocol: &Protocol, ty: &Type) -> Self {
        Describer::table(protocol, ty, Use::Sync)
    }

    /// The table for the state of a `Delta`.
    pub fn for_delta(protocol: &Protocol, state: &Type) -> Self {
        Describer::table(protocol, state, Use::Delta)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    Sync,
    Delta,
    /// Inside a value that a `Delta` sends whole. The shapes only find its end.
    Opaque,
}

struct Describer<'p> {
    protocol: &'p Protocol,
    shapes: Vec<SyncShape>,
    known: HashMap<SyncShape, ShapeId>,
    /// `None` while a type is being described. If it is met again then, its place is reserved.
    named: HashMap<(TypeId, Use), Option<ShapeId>>,
    depth: usize,
}

impl<'p> Describer<'p> {
    fn table(protocol: &'p Protocol, ty: &Type, usage: Use) -> Table {
        let (shapes, known, named) = Default::default();
        let mut describer = Self { protocol, shapes, known, named, depth: 0 };
        describer.add(Kind::Group, Number::NONE, []);
        describer.add(Kind::Choice, Number::little_endian(8), []);
        let root = describer.of(ty, usage);
        Table::new(describer.shapes, root)
    }

    fn add(&mut self, kind: Kind, number: Number, parts: impl Into<Vec<ShapeId>>) -> ShapeId {
        self.add_shape(SyncShape::new(kind, number, parts.into()))
    }

    fn add_shape(&mut self, shape: SyncShape) -> ShapeId {
        *self.known.entry(shape).or_insert_with_key(|shape| {
            self.shapes.push(shape.clone());
            self.shapes.len() as ShapeId - 1
        })
    }

    fn of(&mut self, ty: &Type, usage: Use) -> ShapeId {
        // A schema may hold a chain of types of any length, and no client follows a value that deep.
        if self.depth > 2 * MAX_DEPTH {
            return IMPOSSIBLE;
        }
        self.depth += 1;
        let id = if usage == Use::Delta { self.in_delta(ty) } else { self.by_bytes(ty, usage) };
        self.depth -= 1;
        id
    }

    fn all<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>, usage: Use) -> Vec<ShapeId> {
        types.into_iter().map(|ty| self.of(ty, usage)).collect()
    }

    /// Describes a named type once, so that it can contain itself.
    fn named(
        &mut self,
        id: TypeId,
        usage: Use,
        make: impl FnOnce(&mut Self) -> ShapeId,
    ) -> ShapeId {
        if let Some(known) = self.named.get_mut(&(id, usage)) {
            return *known.get_or_insert_with(|| {
                self.shapes.push(self.shapes[IMPOSSIBLE as usize].clone());
                self.shapes.len() as ShapeId - 1
            });
        }
        self.named.insert((id, usage), None);
        let made = make(self);
        let place = *self.named.entry((id, usage)).or_default().get_or_insert(made);
        self.shapes[place as usize] = self.shapes[made as usize].clone();
        place
    }

    fn in_delta(&mut self, ty: &Type) -> ShapeId {
        let (protocol, usage) = (self.protocol, Use::Delta);
        let (kind, number, parts) = match (protocol.delta_shape(ty), ty) {
            (_, Type::Box(inner)) => return self.of(inner, usage),
            (DeltaShape::Group(parts), &Type::Named(id)) => {
                return self.named(id, usage, |this| {
                    let parts = this.all(parts, usage);
                    this.add(Kind::Group, protocol[id].sized.map_or(Number::NONE, count), parts)
                });
            }
            (DeltaShape::Option(some), _) => {
                let variants = [(0, NOTHING), (1, self.of(some, usage))];
                return self.choice(8, variants, None);
            }
            (DeltaShape::Flag | DeltaShape::Rotation | DeltaShape::Text { .. }, _) => {
                return self.by_bytes(ty, Use::Opaque);
            }
            (DeltaShape::Opaque, _) => {
                let value = self.of(ty, Use::Opaque);
                return self.add(Kind::Opaque, Number::NONE, [value]);
            }
            (DeltaShape::Number(_), _) => (Kind::Number, number_of(protocol, ty), vec![]),
            (DeltaShape::Group(parts), _) => (Kind::Group, Number::NONE, parts),
            (DeltaShape::List { item, count: it }, _) => (Kind::List, count(it.len), vec![item]),
            (DeltaShape::LongArray { item, count }, _) => (Kind::List, fixed(count), vec![item]),
            (DeltaShape::Map { key, value, count: it }, _) => {
                (Kind::List, count(it.len), vec![key, value])
            }
        };
        let parts = self.all(parts, usage);
        self.add(kind, number, parts)
    }

    fn by_bytes(&mut self, ty: &Type, usage: Use) -> ShapeId {
        match ty {
            Type::Unit => NOTHING,
            Type::Bool => self.add(Kind::Flag, Number::little_endian(1), []),
            Type::Char(_)
            | Type::Int(_)
            | Type::NonZero(_)
            | Type::F32(_)
            | Type::F64(_)
            | Type::Quantized(_) => self.number(number_of(self.protocol, ty)),
            Type::SmallestThree(_) => self.add(Kind::Rotation, Number::little_endian(32), []),
            Type::String { count: it, .. } => self.add(Kind::Text, count(it.len), []),
            Type::Delta(_) => self.add(Kind::Text, count(Len::Varint), []),
            Type::Quat(endian) => self.array(Type::quat_component(*endian), 4, usage),
            Type::Vector { item, count } | Type::Array { item, count } => {
                self.array(item, *count, usage)
            }
            Type::List { item, kind, count: it } => {
                let item = self.of(item, usage);
                let (key, value) =
                    if *kind == ListKind::Set { (item, NOTHING) } else { (NOTHING, item) };
                self.list(count(it.len), key, value)
            }
            Type::Map { key, value, count: it } => {
                let (key, value) = (self.of(key, usage), self.of(value, usage));
                self.list(count(it.len), key, value)
            }
            Type::Tuple(items) => {
                let parts = self.all(items, usage);
                self.group(Number::NONE, parts)
            }
            Type::Option(some) => self.either(&Type::Unit, some, usage),
            Type::Result { ok, err } => self.either(err, ok, usage),
            Type::Box(inner) | Type::Opaque(inner) => self.of(inner, usage),
            Type::Duration => self.number(Number::little_endian(96)),
            Type::Uuid => self.number(Number::little_endian(128)),
            Type::IpAddr => {
                let [v4, v6] = [32, 128].map(|width| self.number(Number::little_endian(width)));
                self.choice(8, [(4, v4), (6, v6)], None)
            }
            Type::SocketAddr => {
                let parts = [self.of(&Type::IpAddr, usage), self.number(Number::little_endian(16))];
                self.group(Number::NONE, parts.into())
            }
            &Type::Named(id) => self.named(id, usage, |this| this.definition(id, usage)),
        }
    }

    /// A wide number becomes a group of 32-bit numbers, so that no client needs wider arithmetic.
    fn number(&mut self, number: Number) -> ShapeId {
        if !number.is_wide() || number.is_varint() {
            return self.add(Kind::Number, number, []);
        }
        let word = self.add(Kind::Number, Number { width: 32, ..number }, []);
        self.group(Number::NONE, vec![word; number.width as usize / 32])
    }

    fn array(&mut self, item: &Type, count: usize, usage: Use) -> ShapeId {
        let item = self.of(item, usage);
        match count {
            ..=MAX_GROUP_ARRAY => self.group(Number::NONE, vec![item; count]),
            _ => self.list(fixed(count), NOTHING, item),
        }
    }

    fn list(&mut self, count: Number, key: ShapeId, value: ShapeId) -> ShapeId {
        match (key, value) {
            (NOTHING, NOTHING) if count.width == 0 => NOTHING,
            (NOTHING, NOTHING) => self.number(count),
            (NOTHING, _) => self.add(Kind::List, count, [value]),
            _ => self.add(Kind::List, count, [key, value]),
        }
    }

    fn group(&mut self, size: Number, mut parts: Vec<ShapeId>) -> ShapeId {
        parts.retain(|part| *part != NOTHING);
        let flat = parts.iter().flat_map(|part| match &self.shapes[*part as usize] {
            shape if shape.kind == Kind::Group && !shape.is_sized() => &shape.parts[..],
            _ => core::slice::from_ref(part),
        });
        let flat = Vec::from_iter(flat.copied());
        match parts[..] {
            [only] if size == Number::NONE => only,
            _ => {
                self.add(Kind::Group, size, if flat.len() <= MAX_FLAT_PARTS { flat } else { parts })
            }
        }
    }

    /// A `bool` and one of two values. Readers take any byte but 0 as true, though no server writes one.
    fn either(&mut self, if_false: &Type, if_true: &Type, usage: Use) -> ShapeId {
        let (if_false, if_true) = (self.of(if_false, usage), self.of(if_true, usage));
        self.choice(8, [(0, if_false), (1, if_true)], (usage == Use::Opaque).then_some(if_true))
    }

    /// The tags are little-endian. One of 64 bits becomes a choice for each half.
    fn choice(
        &mut self,
        width: u32,
        variants: impl Into<Vec<(u64, ShapeId)>>,
        mut other: Option<ShapeId>,
    ) -> ShapeId {
        let mut by_low_half = BTreeMap::<u32, Vec<_>>::new();
        for (tag, shape) in variants.into() {
            by_low_half.entry(tag as u32).or_default().push((tag >> 32, shape));
        }
        let tags = by_low_half.keys().copied().collect();
        let mut parts = Vec::from_iter(by_low_half.into_values().map(|rest| match width {
            64 => self.choice(32, rest, other),
            _ => rest[0].1,
        }));
        if width == 64 {
            other = other.map(|other| self.choice(32, [], Some(other)));
        }
        parts.extend(other);
        let tag = Number::little_endian(width.min(32));
        self.add_shape(SyncShape { tags, ..SyncShape::new(Kind::Choice, tag, parts) })
    }

    fn definition(&mut self, id: TypeId, usage: Use) -> ShapeId {
        let def = &self.protocol[id];
        let contents = match &def.shape {
            resolved::TypeShape::Struct(fields) => self.fields(fields, usage),
            resolved::TypeShape::Enum(def) if def.has_fields() => self.variants(def, usage),
            resolved::TypeShape::Enum(def) => self.number(integer(def.tag)),
        };
        self.group(def.sized.map_or(Number::NONE, count), vec![contents])
    }

    fn fields(&mut self, fields: &[Field], usage: Use) -> ShapeId {
        let parts = self.all(fields.iter().map(|field| &field.ty), usage);
        self.group(Number::NONE, parts)
    }

    fn variants(&mut self, def: &Enum, usage: Use) -> ShapeId {
        let (number, unused) = (integer(def.tag), 64 - def.tag.bits());
        let variants = Vec::from_iter(def.variants.iter().map(|variant| {
            let at_top = (variant.tag as u64) << unused;
            let is_swapped = number.form == Form::BigEndian;
            let tag = if is_swapped { at_top.swap_bytes() } else { at_top >> unused };
            (tag, self.fields(&variant.fields, usage))
        }));
        let other = def.unknown.as_ref().map(|_| self.add(Kind::Text, count(Len::Rest), []));
        self.choice(number.width, variants, other)
    }
}

fn count(len: Len) -> Number {
    let (width, form) = match len {
        Len::Rest => (0, Form::Rest),
        Len::Varint => (32, Form::Varint),
        _ if len.is_big_endian() => (8 * len.width(), Form::BigEndian),
        _ => (8 * len.width(), Form::LittleEndian),
    };
    Number { width: width as u32, form, zero: len.is_plus_one().into() }
}

fn fixed(count: usize) -> Number {
    Number { width: 0, form: Form::Fixed, zero: count.try_into().unwrap_or(u32::MAX) }
}

fn integer(int: Int) -> Number {
    let form = match int.encoding {
        IntEncoding::Fixed(Endian::Little) => Form::LittleEndian,
        IntEncoding::Fixed(Endian::Big) => Form::BigEndian,
        IntEncoding::Varint if int.is_signed => Form::ZigzagVarint,
        IntEncoding::Varint => Form::Varint,
    };
    Number { width: int.bits() as u32, form, zero: 0 }
}

/// `ty` is an integer, a float or a `char`.
fn number_of(protocol: &Protocol, ty: &Type) -> Number {
    let DeltaShape::Number(number) = protocol.delta_shape(ty) else { return Number::NONE };
    let plain = Number::little_endian(number.bits() as u32);
    match (number, ty) {
        (DeltaNumber::Int(int) | DeltaNumber::NonZero(int), _) => integer(int),
        (DeltaNumber::Quantized(Quantized { lo, hi, .. }), _) => {
            Number { zero: 0.clamp(lo, hi).abs_diff(lo), ..plain }
        }
        (_, Type::Char(Endian::Big) | Type::F32(Endian::Big) | Type::F64(Endian::Big)) => {
            Number { form: Form::BigEndian, ..plain }
        }
        _ => plain,
    }
}
