//! What a type tells delta snapshots about itself. Two hidden methods of `Decode` do it:
//! `delta_shape` says where the type's parts are in its ordinary encoding, and `refresh` decodes
//! again only the parts that a delta changed.

mod builder;
mod edits;
mod group;
mod length;
pub(crate) mod number;
mod opaque;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub(crate) use self::builder::StateShapes;
pub use self::builder::{NoNetDelta, ShapeBuilder, StructHooks};
pub use self::edits::{Edit, Edits};
pub(crate) use self::edits::{EditKind, EditLog};
pub(crate) use self::group::{Group, Part, Run, Vector};
pub(crate) use self::number::{Number, count_at, count_to_bytes, narrow_at};
pub(crate) use self::opaque::Opaque;
use super::count::Count;

/// How a type is compared and packed. docs/wire-format.md lists the shapes.
#[derive(Clone)]
pub struct Shape {
    pub(crate) kind: Kind,
    /// The size of the ordinary encoding, if every value has the same.
    pub(crate) fixed_len: Option<usize>,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Flag,
    /// The most common numbers, which have a quicker path: 1 to 3 little-endian bytes.
    Narrow {
        len: usize,
        width: u32,
    },
    Number(Number),
    Rotation,
    Text(Count),
    /// An index for [`Shapes::group`], so that a struct can contain itself.
    Group(usize),
    Option(Box<Shape>),
    /// Has no bits of its own, but counts towards the depth limit.
    Pointer(Box<Shape>),
    List(Box<List>),
    Map(Box<Map>),
    Opaque(Opaque),
}

#[derive(Clone)]
pub(crate) struct List {
    pub(crate) length: Length,
    pub(crate) item: Shape,
}

#[derive(Clone, Copy)]
pub(crate) enum Length {
    /// Of an array.
    Fixed(usize),
    Counted(Count),
}

#[derive(Clone)]
pub(crate) struct Map {
    pub(crate) count: Count,
    pub(crate) key: Shape,
    pub(crate) value: Shape,
}

/// The groups that the shapes of one state refer to.
#[derive(Default)]
pub(crate) struct Shapes {
    groups: Vec<Group>,
}

impl Shapes {
    #[inline]
    pub(crate) fn group(&self, id: usize) -> &Group {
        &self.groups[id]
    }

    /// A number of bits that every value takes in full, apart from those of its collections' items.
    pub(crate) fn min_bits(&self, shape: &Shape) -> usize {
        match shape.kind {
            Kind::Group(id) => {
                self.group(id).parts.iter().map(|part| self.min_bits(&part.shape)).sum()
            }
            Kind::Narrow { width, .. } => width as usize,
            Kind::Rotation | Kind::Number(_) | Kind::Opaque(_) => 8 * shape.fixed_len.unwrap_or(0),
            _ => 1,
        }
    }
}

impl core::fmt::Debug for Shape {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Shape").field("fixed_len", &self.fixed_len).finish_non_exhaustive()
    }
}
