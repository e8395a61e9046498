//! What a type tells delta snapshots about itself. Two hidden methods of `Decode` do it:
//! `delta_shape` says where the type's parts are in its ordinary encoding, and `refresh` decodes
//! again only the parts that a delta changed.

mod builder;
mod edits;
mod length;
mod number;
mod opaque;
pub(super) mod sorted;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

pub(crate) use self::builder::Layout;
pub use self::builder::{NoNetDelta, ShapeBuilder, StructHooks};
pub use self::edits::{Edit, Edits};
pub(crate) use self::edits::{EditKind, EditLog};
pub(crate) use self::number::{Number, count_at, count_to_bytes, narrow_at};
pub(crate) use self::opaque::Opaque;
pub(crate) use self::sorted::{SortedHashes, key_order};
use super::DecodeError;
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
    /// The most common numbers, which have a quicker path: `len` little-endian bytes that hold
    /// fewer than 32 bits.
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

/// A `NetDelta` struct, a tuple or a short array.
#[derive(Default)]
pub(crate) struct Group {
    pub(crate) parts: Vec<Part>,
    pub(crate) runs: Vec<Run>,
    /// The count of a `sized` struct.
    pub(crate) sized: Option<Count>,
    pub(crate) fixed_len: Option<usize>,
}

pub(crate) struct Part {
    /// The field's name, for errors. An array's item has none.
    name: Option<&'static str>,
    pub(crate) shape: Shape,
    /// Where it starts in its run.
    pub(crate) offset: usize,
}

/// Adjacent parts of fixed size, which are skipped together, or else one part of varying size.
pub(crate) struct Run {
    pub(crate) parts: Range<usize>,
    pub(crate) fixed_len: Option<usize>,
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
}

impl Group {
    #[cold]
    pub(crate) fn in_part(&self, error: DecodeError, index: usize) -> DecodeError {
        match self.parts[index].name {
            Some(name) => error.in_field(name),
            None => error.in_item(index),
        }
    }
}

impl core::fmt::Debug for Shape {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Shape").field("fixed_len", &self.fixed_len).finish_non_exhaustive()
    }
}
