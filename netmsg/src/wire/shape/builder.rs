//! Builds the shapes of a state, once for each encoder or decoder.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::{Edit, Group, Kind, Shape, Shapes};
use crate::wire::prefix::Prefix;
use crate::wire::sized::SizeCount;
use crate::wire::style::Style;
use crate::wire::{DecodeError, Reader};

/// The shapes of one type of state.
pub(crate) struct StateShapes {
    pub(crate) shapes: Shapes,
    pub(crate) root: Shape,
    has_opaque: bool,
}

impl StateShapes {
    /// `ShapeBuilder::opaque` relies on `root` having been checked for every lifetime.
    pub(in crate::wire) fn for_any_lifetime(
        root: impl for<'de> FnOnce(&mut ShapeBuilder<'de>) -> Shape,
    ) -> Self {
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
    pub(in crate::wire) fn structure(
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

    pub(crate) fn group(&mut self, parts: Vec<(Option<&'static str>, Shape)>) -> Shape {
        let (id, group) = (self.shapes.groups.len(), Group::new(parts, None));
        let shape = Shape { kind: Kind::Group(id), fixed_len: group.fixed_len };
        self.shapes.groups.push(group);
        shape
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

    pub(in crate::wire) fn varying(kind: Kind) -> Self {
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
}
