//! Random types. `depth` is how many more levels they may nest.

use netmsg::schema::model::{Enum, Field, Int, Len, ListKind, ShapeDef, Type, TypeDef, Variant};

use super::Generator;

impl Generator {
    pub(super) fn definition(&mut self, depth: u8, is_message: bool) -> TypeDef {
        let sized = self.one_in(if is_message { 8 } else { 2 });
        let can_grow = sized || is_message;
        let shape = if self.one_in(if is_message { 6 } else { 2 }) {
            ShapeDef::Enum(self.enumeration(depth, sized, can_grow))
        } else {
            let count = self.rng.usize(usize::from(is_message)..4);
            let mut fields = self.fields(count, depth, can_grow);
            if is_message && !sized && self.one_in(5) {
                let rest = self.counted(depth, Some(Len::Rest));
                let ty = if self.one_in(4) { Type::Option(rest.into()) } else { rest };
                fields.last_mut().unwrap().ty = ty;
            }
            ShapeDef::Struct(fields)
        };
        let delta = matches!(shape, ShapeDef::Struct(_)) && self.rng.bool();
        let sized_len = self.sized_len().filter(|_| sized);
        TypeDef { sized, sized_len, delta, ..TypeDef::new(shape) }
    }

    pub(super) fn sized_len(&mut self) -> Option<Len> {
        self.pick([None, None, Some(Len::U8), Some(Len::U16), Some(Len::U16Be), Some(Len::I32Be)])
    }

    fn enumeration(&mut self, depth: u8, sized: bool, can_grow: bool) -> Enum {
        let unknown = self.rng.bool().then(|| self.name("Other"));
        let unknown_bytes = unknown.is_some() && sized && self.rng.bool();
        let most_fields = if unknown.is_none() || unknown_bytes { 2 } else { 0 };
        let variant = |tag| {
            let count = self.rng.usize(..=most_fields);
            let fields = self.fields(count, depth, can_grow);
            Variant::new(self.name("V"), tag, fields)
        };
        let variants = (0..2).map(variant).collect();
        Enum {
            big_endian: self.one_in(5),
            unknown,
            unknown_bytes,
            ..Enum::new(self.tag(), variants)
        }
    }

    pub(super) fn tag(&mut self) -> Int {
        self.pick([Int::U8, Int::U8, Int::I8, Int::U16, Int::I32, Int::I32, Int::U32, Int::I64])
    }

    pub(super) fn fields(&mut self, count: usize, depth: u8, can_grow: bool) -> Vec<Field> {
        let first_default = if can_grow { self.rng.usize(..=count + 1) } else { count };
        (0..count).map(|index| self.field(depth, index >= first_default)).collect()
    }

    pub(super) fn field(&mut self, depth: u8, has_default: bool) -> Field {
        let default = has_default.then(|| vec![self.rng.u8(..)]);
        Field { default, ..Field::new(self.name("f"), self.ty(depth)) }
    }

    pub(super) fn ty(&mut self, depth: u8) -> Type {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        match self.rng.u8(..20) {
            0..5 => {
                let def = self.definition(depth, false);
                self.declare(def)
            }
            5..8 => self.counted(depth, None),
            8 => Type::Option(self.ty(depth).into()),
            9 => Type::Result { ok: self.ty(depth).into(), err: self.ty(depth).into() },
            10 => Type::Tuple(vec![self.ty(depth), self.ty(depth)]),
            11 => Type::Array { item: self.ty(depth).into(), count: self.rng.usize(..4) },
            12 if self.has_deltas => {
                let def = self.definition(depth, false);
                Type::Delta(self.declare(def).into())
            }
            // A type that is in use already. In a change it may be the owner, which makes a tree.
            13 | 14 if !self.schema.types.is_empty() => {
                let named = Type::Named(self.rng.choice(self.schema.types.keys()).unwrap().clone());
                if self.rng.bool() { named } else { Type::Option(Type::Box(named.into()).into()) }
            }
            _ => self.leaf(),
        }
    }

    fn counted(&mut self, depth: u8, len: Option<Len>) -> Type {
        let (len, max) = (len.unwrap_or_else(|| self.len()), self.max());
        match self.rng.u8(..4) {
            0 => Type::String { len, max, utf16: self.one_in(3) },
            1 => Type::Map { key: self.ty(depth).into(), value: self.ty(depth).into(), len, max },
            _ => Type::List { item: self.ty(depth).into(), kind: self.list_kind(), len, max },
        }
    }

    pub(super) fn list_kind(&mut self) -> ListKind {
        self.pick([ListKind::List, ListKind::Array, ListKind::Set])
    }

    pub(super) fn len(&mut self) -> Len {
        use Len::*;
        self.pick([
            U8,
            U8,
            I16,
            U16,
            I32,
            U32,
            I16Be,
            U16Be,
            I32Be,
            U32Be,
            Varint,
            Varint,
            U16PlusOne,
            U16PlusOneBe,
        ])
    }

    pub(super) fn max(&mut self) -> Option<usize> {
        self.pick([None, None, Some(1), Some(2), Some(3), Some(127), Some(128)])
    }

    pub(super) fn leaf(&mut self) -> Type {
        use Type::*;
        match self.rng.u8(..12) {
            0..3 => self.pick([U8, I32, Bool]),
            3..5 => self.integer(),
            5 => NonZero(self.integer().into()),
            6 => self.float(),
            7 => {
                let item = if self.rng.bool() { self.float() } else { self.integer() };
                Vector { item: item.into(), count: self.rng.usize(2..=4) }
            }
            8 => {
                let ty = self.pick([Char, F64, Quat, U128]);
                if self.rng.bool() { BigEndian(ty.into()) } else { ty }
            }
            9 => String { len: self.len(), max: self.max(), utf16: self.rng.bool() },
            10 => self.pick([Unit, Vec2, Vec3, Vec4, I128, SmallestThree(Quat.into())]),
            _ => self.pick([Duration, IpAddr, SocketAddr, Uuid]),
        }
    }

    pub(super) fn integer(&mut self) -> Type {
        let int = self.pick([Int::U16, Int::I16, Int::U32, Int::I32, Int::U64, Int::I64]);
        let (fixed, byte) = (int.as_type(), self.pick([Type::U8, Type::I8]));
        self.pick([Type::BigEndian(fixed.clone().into()), Type::Varint(int), fixed, byte])
    }

    pub(super) fn float(&mut self) -> Type {
        let (lo, hi, steps) = (self.pick([0, -9]), self.pick([100, 200, 300]), self.pick([1, 10]));
        let quantized = Type::Quantized { lo, hi, steps };
        self.pick([Type::F32, Type::BigEndian(Type::F32.into()), quantized.clone(), quantized])
    }
}
