//! The shapes that deltas need, for types whose parts implement `Decode`.

use alloc::boxed::Box;

use super::prefixed::DecodePrefixed;
use super::sizes::{fixed_len, is_resized};
use super::{Decode, Encode, NetData};
use crate::wire::prefix::Prefix;
use crate::wire::shape::number::Form;
use crate::wire::shape::{
    Kind, Length, List, Map, Number, Shape, ShapeBuilder, StateShapes, StructHooks,
};
use crate::wire::style::{Style, Usual};

/// The longest array that is a group, with a bit for each item. A longer one is a list.
const MAX_GROUP_ARRAY: usize = 16;

impl StateShapes {
    pub(crate) fn of<T: NetData>() -> Self {
        Self::for_any_lifetime(|builder| T::delta_shape::<Usual>(Prefix::USUAL, builder))
    }
}

impl<'de> ShapeBuilder<'de> {
    /// The shape of a type that overrides nothing: a `NetDelta` struct, or else an opaque value.
    pub(crate) fn by_default<T: Decode<'de>, S: Style>(&mut self) -> Shape {
        let Some(StructHooks { sized, fields, .. }) = T::DELTA_HOOKS else {
            return self.opaque_type::<T, S>();
        };
        self.structure(core::any::type_name::<T>(), sized, fields)
    }

    pub(crate) fn opaque_type<T: Decode<'de>, S: Style>(&mut self) -> Shape {
        self.opaque(fixed_len::<T, S>(), Prefix::USUAL, |_, reader| {
            T::decode_styled::<S>(reader).map(drop)
        })
    }

    pub(crate) fn set<T: DecodePrefixed<'de>, S: Style>(&mut self, prefix: Prefix) -> Shape {
        self.opaque(None, prefix, |prefix, reader| T::decode_with::<S>(prefix, reader).map(drop))
    }

    pub(crate) fn array<T: Decode<'de>, S: Style, const N: usize>(&mut self) -> Shape {
        if N == 0 {
            return self.opaque_type::<(), Usual>();
        }
        let item = T::delta_shape::<S>(Prefix::USUAL, self);
        if N <= MAX_GROUP_ARRAY {
            return self.group(alloc::vec![(None, item); N]);
        }
        let fixed_len = item.fixed_len.and_then(|len| len.checked_mul(N));
        Shape { kind: Kind::List(Box::new(List { length: Length::Fixed(N), item })), fixed_len }
    }

    pub(crate) fn list<T: Decode<'de>, S: Style>(&mut self, prefix: Prefix) -> Shape {
        let (length, item) =
            (Length::Counted(prefix.of_items::<S>()), T::delta_shape::<S>(Prefix::USUAL, self));
        Shape::varying(Kind::List(Box::new(List { length, item })))
    }

    pub(crate) fn map<K: Decode<'de>, V: Decode<'de>, S: Style>(
        &mut self,
        prefix: Prefix,
    ) -> Shape {
        let key = K::delta_shape::<S>(Prefix::USUAL, self);
        let value = V::delta_shape::<S>(Prefix::USUAL, self);
        Shape::varying(Kind::Map(Box::new(Map { count: prefix.of_items::<S>(), key, value })))
    }
}

impl Shape {
    /// The shape of the integer, `char` or float `T`.
    pub(crate) fn number<T: Encode, S: Style>(is_signed: bool) -> Self {
        let (width, encoding) = (8 * size_of::<T>() as u32, S::ENCODING);
        let (width, form) = match (is_resized::<T, S>(), encoding.quantize) {
            (true, Some(scale)) if T::STYLED_CONTENTS.is_f32 => {
                (scale.span().ilog2() + 1, Form::LittleEndian)
            }
            (true, _) => (width, if is_signed { Form::ZigzagVarint } else { Form::Varint }),
            (false, _) => {
                (width, if encoding.big_endian { Form::BigEndian } else { Form::LittleEndian })
            }
        };
        let number = Number { width, form };
        let kind = match number.fixed_len() {
            Some(len) if form == Form::LittleEndian && width < 32 => Kind::Narrow { len, width },
            _ => Kind::Number(number),
        };
        Self { kind, fixed_len: number.fixed_len() }
    }
}
