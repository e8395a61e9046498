//! Random changes that keep every byte of every value.

use netmsg::schema::model::{Enum, Field, Int, Len, ListKind, ShapeDef, Type, TypeDef, Variant};

use super::{Generator, field_lists};

impl Generator {
    pub fn change_keeping_bytes(&mut self) {
        self.attempt(|it| it.edit_definition(Self::regroup_definition));
    }

    fn regroup_definition(&mut self, def: &mut TypeDef) {
        let has_defaults = def.fields().any(|field| field.default.is_some());
        match (self.rng.u8(..8), &mut def.shape) {
            (0, ShapeDef::Enum(def)) => {
                self.rng.choice(&mut def.variants).unwrap().name = self.name("V")
            }
            (1, shape) if !has_defaults => {
                let inner = self.declare(TypeDef::new(shape.clone()));
                *shape = ShapeDef::Struct(vec![Field::new("0", inner)]);
            }
            _ => {
                let fields = self.pick(field_lists(def));
                self.regroup_fields(fields);
            }
        }
    }

    fn regroup_fields(&mut self, fields: &mut Vec<Field>) {
        let start = self.rng.usize(..=fields.len());
        let Some(first) = fields.get(start).cloned() else {
            let default = fields.last().and_then(|last| last.default.clone());
            return fields.push(Field { default, ..Field::new(self.name("f"), Type::Unit) });
        };
        let end = self.rng.usize(start + 1..=fields.len());
        let ty = match (self.rng.u8(..10), &first.ty) {
            (0, _) => return fields[start].name = self.name("f"),
            (1, _) => Type::Tuple(fields.drain(start..end).map(|field| field.ty).collect()),
            (2 | 3, _) => {
                let inner = fields.drain(start..end).map(|field| Field { default: None, ..field });
                self.declare(TypeDef::new(ShapeDef::Struct(inner.collect())))
            }
            (4..7, Type::Named(name)) => {
                let def = &self.schema.types[name];
                if let (ShapeDef::Struct(inner), false) = (&def.shape, def.sized) {
                    let inlined =
                        |field: &Field| Field { default: first.default.clone(), ..field.clone() };
                    fields.splice(start..=start, inner.iter().map(inlined));
                }
                return;
            }
            _ => return self.edit_type(&mut fields[start].ty, Self::equivalent_type),
        };
        fields.insert(start, Field { default: first.default, ..Field::new(self.name("f"), ty) });
    }

    fn equivalent_type(&mut self, ty: Type) -> Type {
        use Type::*;
        let array = |item: Type, count| Array { item: item.into(), count };
        match ty {
            _ if self.one_in(4) => {
                self.declare(TypeDef::new(ShapeDef::Struct(vec![Field::new("0", ty)])))
            }
            Bool => self.two_variants(Unit, Unit),
            Option(inner) if self.rng.bool() => Result { ok: inner, err: Unit.into() },
            Option(inner) => self.two_variants(Unit, *inner),
            Result { ok, err } => self.two_variants(*err, *ok),
            Vec2 => Tuple(vec![F32, F32]),
            Vec3 => array(F32, 3),
            Vec4 => Quat,
            Uuid => array(array(U8, 4), 4),
            SocketAddr => Tuple(vec![IpAddr, U16]),
            SmallestThree(_) => SmallestThree(array(F32, 4).into()),
            Vector { item, count } => Array { item, count },
            Array { item, count } => Tuple(vec![*item; count]),
            List { item, kind: ListKind::Set, len, max } => {
                Map { key: item, value: Unit.into(), len, max }
            }
            List { item, len, max, .. } => {
                List { item, kind: ListKind::Array, len: equivalent_len(len, max), max }
            }
            String { len, max, utf16 } => String { len: equivalent_len(len, max), max, utf16 },
            _ if self.rng.bool() => Opaque(ty.into()),
            _ => Box(ty.into()),
        }
    }

    fn two_variants(&mut self, zero: Type, one: Type) -> Type {
        let variant = |(tag, ty)| {
            let fields = vec![Field::new("0", ty)];
            Variant::new(self.name("V"), tag, fields)
        };
        let variants = [(0, zero), (1, one)].map(variant).into();
        self.declare(TypeDef::new(ShapeDef::Enum(Enum::new(Int::U8, variants))))
    }
}

fn equivalent_len(len: Len, max: Option<usize>) -> Len {
    match (len, max) {
        (Len::U8, Some(..128)) => Len::Varint,
        (Len::I16, Some(_)) => Len::U16,
        (Len::I32, _) => Len::U32,
        _ => len,
    }
}
