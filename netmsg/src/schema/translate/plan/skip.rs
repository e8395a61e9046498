//! Steps that pass over a written value and change nothing.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::{Planner, flagged};
use crate::schema::resolved::{Field, Int, Len, Type, TypeDef, TypeShape};
use crate::schema::translate::findings::PlaceId;
use crate::schema::translate::steps::{Choice, Length, List, Op, Step, Steps};

impl Planner<'_> {
    pub(super) fn skip(&mut self, ty: &Type, place: PlaceId) -> Steps {
        if let Some(len) = self.from.size(ty).fixed_len() {
            return vec![Step::keep(len)];
        }
        let list = |length, item| {
            let list = List { from: length, to: length, key: None, is_key_unordered: false, item };
            Op::List(Box::new(list)).at(place)
        };
        match ty {
            Type::Int(int) | Type::NonZero(int) => Op::KeepVarint(*int).at(place),
            Type::String { count, .. } => Op::KeepCounted { count: *count, item_len: 1 }.at(place),
            Type::Delta(_) => Op::keep_bytes(Len::Varint).at(place),
            Type::List { count, .. } | Type::Map { count, .. } => {
                let item = self.skip_all(ty.children(), place);
                list(Length::Counted(*count), self.one_level_down(ty, item, place))
            }
            Type::Array { item, count } | Type::Vector { item, count } => {
                list(Length::Fixed(*count), self.skip(item, place))
            }
            Type::Option(some) => flagged(Vec::new(), self.skip(some, place), place),
            Type::Result { ok, err } => flagged(self.skip(err, place), self.skip(ok, place), place),
            Type::IpAddr | Type::SocketAddr => {
                let port: usize = if *ty == Type::SocketAddr { 2 } else { 0 };
                let case = |version, octets: usize| (version, vec![Step::keep(1 + octets + port)]);
                let cases = vec![case(4, 4), case(6, 16)];
                Op::Choice(Box::new(Choice { tag: Int::U8, cases, otherwise: None })).at(place)
            }
            Type::Box(inner) => {
                let steps = self.skip(inner, place);
                self.one_level_down(inner, steps, place)
            }
            Type::Named(id) => match self.from[*id].sized {
                Some(len) => Op::keep_bytes(len).at(place),
                None => self.call((*id, None), place),
            },
            _ => self.skip_all(ty.children(), place),
        }
    }

    fn skip_all<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>, place: PlaceId) -> Steps {
        types.into_iter().flat_map(|ty| self.skip(ty, place)).collect()
    }

    pub(super) fn skip_fields(&mut self, fields: &[Field], place: PlaceId) -> Steps {
        self.skip_all(fields.iter().map(|field| &field.ty), place)
    }

    /// The type is nested and not `sized`, so it has no `default` field. Nor has it an `unknown`
    /// variant, or its size would be fixed.
    pub(super) fn skip_contents(&mut self, def: &TypeDef) -> Steps {
        let place = PlaceId::MESSAGE;
        let shape = match &def.shape {
            TypeShape::Struct(fields) => return self.skip_fields(fields, place),
            TypeShape::Enum(shape) => shape,
        };
        let mut cases = Vec::from_iter(shape.variants.iter().map(|variant| {
            let fields = self.skip_fields(&variant.fields, place);
            (variant.tag, [vec![Step::keep(shape.tag.width)], fields].concat())
        }));
        cases.sort_by_key(|(tag, _)| *tag);
        Op::Choice(Box::new(Choice { tag: shape.tag, cases, otherwise: None })).at(place)
    }
}
