//! Builds the shapes of a state, once for each encoder or decoder.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::number::Form;
use super::{Edit, Group, Kind, Length, List, Map, Number, Shape, Shapes};
use crate::wire::encoding::{Style, Usual, fixed_len, is_resized};
use crate::wire::prefix::{DecodePrefixed, Prefix};
use crate::wire::sized::SizeCount;
use crate::wire::{Decode, DecodeError, Encode, NetData, Reader};

/// The longest array that is a group, with a bit for each item. A longer one is a list.
const MAX_GROUP_ARRAY: usize = 16;

/// The shapes of one type of state.
pub(crate) struct StateShapes {
    pub(crate) shapes: Shapes,
    pub(crate) root: Shape,
    has_opaque: bool,
}

impl StateShapes {
    pub(crate) fn of<T: NetData>() -> Self {
        Self::for_any_lifetime(|builder| T::delta_shape::<Usual>(Prefix::USUAL, builder))
    }

    /// `ShapeBuilder::opaque` relies on `root` having been checked for every lifetime.
    fn for_any_lifetime(root: impl for<'de> FnOnce(&mut ShapeBuilder<'de>) -> Shape) -> Self {
        let (shapes, structs) = Default::default();
        let mut builder =
            ShapeBuilder { shapes, structs, has_opaque: false, lifetime: PhantomData };
        let root = root(&mut builder);
        Self { shapes: builder.shapes, root, has_opaque: builder.has_opaque }
    }

    /// Whether the shapes describe these freshly encoded bytes. Only hand-written codecs can break that.
    pub(crate) fn fits(&self, bytes: &[u8]) -> bool {
        !self.has_opaque || self.shapes.len_of(&self.root, bytes) == Some(bytes.len())
    }
}

/// What `#[derive(NetDelta)]` adds to a struct.
#[derive(Debug)]
pub struct StructHooks<'de, T> {
    pub sized: Option<SizeCount>,
    /// The name and shape of each field that is sent.
    pub fields: StructFields<'de>,
    /// Updates the field whose position among those is the edit's index.
    pub refresh_field: fn(&mut T, Edit<'_, 'de>, &mut Reader<'de>) -> Result<(), DecodeError>,
}

type StructFields<'de> = fn(&mut ShapeBuilder<'de>) -> Vec<(&'static str, Shape)>;

/// The constants of a struct without `NetDelta`. That derive hides them with inherent ones, which
/// is how the code of `NetData` learns whether it is there.
pub trait NoNetDelta<'de>: Sized {
    const __NETMSG_HAS_DELTA: bool = false;
    const __NETMSG_DELTA_HOOKS: Option<StructHooks<'de, Self>> = None;
}

impl<T> NoNetDelta<'_> for T {}

/// Is passed to `Decode::delta_shape`, and has a method for each kind of type.
pub struct ShapeBuilder<'de> {
    shapes: Shapes,
    /// The group of each struct met so far, by the address of its `fields` function. That stands in
    /// for a `TypeId`, which needs `'static`. Types that share an address have the same fields.
    structs: BTreeMap<(usize, &'static str), usize>,
    pub(super) has_opaque: bool,
    lifetime: PhantomData<fn(&'de ()) -> &'de ()>,
}

impl<'de> ShapeBuilder<'de> {
    /// The shape of a type that overrides nothing: a `NetDelta` struct, or else an opaque value.
    pub(crate) fn by_default<T: Decode<'de>, S: Style>(&mut self) -> Shape {
        let Some(StructHooks { sized, fields, .. }) = T::DELTA_HOOKS else {
            return self.opaque_type::<T, S>();
        };
        self.structure(core::any::type_name::<T>(), sized, fields)
    }

    fn structure(
        &mut self,
        name: &'static str,
        sized: Option<SizeCount>,
        fields: StructFields<'de>,
    ) -> Shape {
        let new_id = self.shapes.groups.len();
        let id = *self.structs.entry((fields as usize, name)).or_insert(new_id);
        if id == new_id {
            // A struct that contains itself finds this placeholder, and rightly has no fixed size.
            self.shapes.groups.push(Group::default());
            let parts = fields(self).into_iter().map(|(name, shape)| (Some(name), shape));
            self.shapes.groups[id] = Group::new(parts.collect(), sized);
        }
        Shape { kind: Kind::Group(id), fixed_len: self.shapes.groups[id].fixed_len }
    }

    pub(crate) fn opaque_type<T: Decode<'de>, S: Style>(&mut self) -> Shape {
        self.opaque(fixed_len::<T, S>(), Prefix::USUAL, |_, reader| {
            T::decode_styled::<S>(reader).map(drop)
        })
    }

    pub(crate) fn set<T: DecodePrefixed<'de>, S: Style>(&mut self, prefix: Prefix) -> Shape {
        self.opaque(None, prefix, |prefix, reader| T::decode_with::<S>(prefix, reader).map(drop))
    }

    pub(crate) fn group(&mut self, parts: Vec<(Option<&'static str>, Shape)>) -> Shape {
        let (id, group) = (self.shapes.groups.len(), Group::new(parts, None));
        let shape = Shape { kind: Kind::Group(id), fixed_len: group.fixed_len };
        self.shapes.groups.push(group);
        shape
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

impl core::fmt::Debug for ShapeBuilder<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("ShapeBuilder").finish_non_exhaustive()
    }
}

impl Shape {
    pub(crate) const FLAG: Self = Self { kind: Kind::Flag, fixed_len: Some(1) };
    pub(crate) const ROTATION: Self = Self { kind: Kind::Rotation, fixed_len: Some(4) };

    fn varying(kind: Kind) -> Self {
        Self { kind, fixed_len: None }
    }

    pub(crate) fn text<S: Style>(prefix: Prefix) -> Self {
        Self::varying(Kind::Text(prefix.of_text::<S>()))
    }

    pub(crate) fn optional(self) -> Self {
        Self::varying(Kind::Option(Box::new(self)))
    }

    pub(crate) fn behind_pointer(self) -> Self {
        Self::varying(Kind::Pointer(Box::new(self)))
    }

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
