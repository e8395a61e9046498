//! Random changes to a schema, which may or may not be safe.

use netmsg::schema::model::{Enum, Field, ShapeDef, Type, TypeDef, Variant};

use super::{Generator, field_lists};

impl Generator {
    pub fn change(&mut self) {
        if self.one_in(3) {
            return self.change_keeping_bytes();
        }
        self.attempt(|it| it.edit_definition(Self::change_definition));
    }

    /// Edits one struct or enum.
    pub(super) fn edit_definition(&mut self, edit: fn(&mut Self, &mut TypeDef)) {
        let (name, def) = self.rng.choice(&self.schema.types).unwrap();
        let (name, mut def) = (name.clone(), def.clone());
        edit(self, &mut def);
        self.schema.types.insert(name, def);
    }

    /// Edits a type, or one of the types inside it.
    pub(super) fn edit_type(&mut self, ty: &mut Type, edit: fn(&mut Self, Type) -> Type) {
        let inner = match ty {
            _ if self.one_in(3) => None,
            Type::List { item, .. } | Type::Array { item, .. } => Some(&mut **item),
            Type::Option(inner) | Type::Box(inner) => Some(&mut **inner),
            Type::Map { key: one, value: other, .. } | Type::Result { ok: one, err: other } => {
                Some(self.pick([&mut **one, &mut **other]))
            }
            Type::Tuple(items) => self.rng.choice(items),
            _ => None,
        };
        match inner {
            Some(inner) => self.edit_type(inner, edit),
            None => *ty = edit(self, ty.clone()),
        }
    }

    fn change_definition(&mut self, def: &mut TypeDef) {
        match (self.rng.u8(..24), &mut def.shape, &mut def.message) {
            (0, ..) => (def.sized, def.sized_len) = (!def.sized, None),
            (1, ..) => def.sized_len = self.sized_len(),
            (2, ..) => def.delta = !def.delta,
            (3, _, Some(message)) => message.exact = !message.exact,
            (..18, ShapeDef::Enum(shape), _) => self.change_enum(shape),
            _ => {
                let fields = self.pick(field_lists(def));
                self.change_fields(fields);
            }
        }
    }

    fn change_enum(&mut self, def: &mut Enum) {
        let at = self.rng.usize(..def.variants.len());
        match self.rng.u8(..12) {
            0..3 => {
                let count = self.rng.usize(..2);
                let (name, fields) = (self.name("V"), self.fields(count, 1, false));
                def.variants.push(Variant::new(name, self.rng.i128(0..6), fields));
            }
            3 if at > 0 => drop(def.variants.remove(at)),
            4 => def.variants[at].tag = self.rng.i128(0..6),
            5 => def.tag = self.tag(),
            6 => def.big_endian = !def.big_endian,
            7 => def.unknown_bytes = !def.unknown_bytes,
            8 => {
                let tag = def.variants[at].tag;
                def.variants[at].tag = std::mem::replace(&mut def.variants[0].tag, tag);
            }
            9 if def.unknown.is_some() => (def.unknown, def.unknown_bytes) = (None, false),
            // Only an enum without fields can have this `unknown`, so those variants go or are emptied.
            9 | 10 => {
                (def.unknown, def.unknown_bytes) = (Some(self.name("Other")), false);
                def.variants[0].fields.clear();
                def.variants.retain(|variant| variant.fields.is_empty());
            }
            _ => {
                (def.unknown, def.unknown_bytes) = (None, false);
                let (name, fields) = (self.name("V"), self.fields(1, 1, false));
                def.variants.push(Variant::new(name, 7, fields));
            }
        }
    }

    fn change_fields(&mut self, fields: &mut Vec<Field>) {
        let [at, other] = [(); 2].map(|()| self.rng.usize(..fields.len().max(1)));
        match if fields.is_empty() { self.rng.u8(..3) } else { self.rng.u8(..14) } {
            0 | 1 => fields.push(self.field(1, true)),
            2 => fields.insert(self.rng.usize(..=fields.len()), self.field(1, false)),
            3 => drop(fields.remove(at)),
            4 | 5 => drop(fields.pop()),
            6 => fields.swap(at, other),
            7 => fields[at].default = self.rng.bool().then(|| vec![self.rng.u8(..)]),
            _ => self.edit_type(&mut fields[at].ty, Self::similar_type),
        }
    }

    /// Mostly a type that differs in one detail, since those are the hard cases.
    fn similar_type(&mut self, mut ty: Type) -> Type {
        use Type::*;
        match (self.rng.u8(..6), &mut ty) {
            (0, _) => return self.ty(1),
            (1 | 2, String { len, .. } | List { len, .. } | Map { len, .. }) => *len = self.len(),
            (3, String { max, .. } | List { max, .. } | Map { max, .. }) => *max = self.max(),
            (_, String { utf16, .. }) => *utf16 = !*utf16,
            (_, List { kind, .. }) => *kind = self.list_kind(),
            (_, Map { key, value, len, max }) => {
                let item = Tuple(vec![(**key).clone(), (**value).clone()]).into();
                return List { item, kind: self.list_kind(), len: *len, max: *max };
            }
            (_, Array { count, .. } | Vector { count, .. }) => *count = self.rng.usize(..5),
            (_, Result { ok, err }) => std::mem::swap(ok, err),
            (_, F32 | Quantized { .. }) => return self.float(),
            (_, NonZero(inner) | BigEndian(inner) | SmallestThree(inner) | Delta(inner)) => {
                return (**inner).clone();
            }
            (_, Duration) => return Tuple(vec![U64, self.pick([U32, I32])]),
            (1, _) => return NonZero(ty.into()),
            (2, _) => return BigEndian(ty.into()),
            (3, Named(_) | Bool) => return self.tag().as_type(),
            _ => return self.integer(),
        }
        ty
    }
}
