//! The type of a field. It says all that decides the field's bytes, encodings included.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::{Endian, Int, Len, ListKind, Quantized, TypeId};

/// A wire type. Match it without a catch-all arm, so that a new type must be handled everywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// `()`: no bytes.
    Unit,
    /// One byte. Readers take anything but 0 as true.
    Bool,
    /// A Unicode scalar value in four bytes.
    Char(Endian),
    Int(Int),
    /// An integer that readers refuse when it is 0.
    NonZero(Int),
    F32(Endian),
    F64(Endian),
    /// An `f32` in fixed point.
    Quantized(Quantized),
    /// A vector of 2 to 4 components, each an `F32`, a `Quantized`, or an `Int` of up to 64 bits.
    Vector {
        item: Box<Type>,
        count: usize,
    },
    /// A quaternion as four `f32`: x, y, z, w.
    Quat(Endian),
    /// A unit quaternion packed into a little-endian `u32`.
    SmallestThree(Rotation),
    /// Its count and `max` are in bytes on the wire, in either encoding.
    String {
        encoding: TextEncoding,
        count: Count,
    },
    List {
        item: Box<Type>,
        kind: ListKind,
        count: Count,
    },
    Map {
        key: Box<Type>,
        value: Box<Type>,
        count: Count,
    },
    /// `[T; N]`: no count on the wire.
    Array {
        item: Box<Type>,
        count: usize,
    },
    Tuple(Vec<Type>),
    /// A `Bool`, and then the value if that is true.
    Option(Box<Type>),
    /// A `Bool`, true for `Ok`, and then the value.
    Result {
        ok: Box<Type>,
        err: Box<Type>,
    },
    /// No bytes of its own, but it counts as one level towards the depth limit.
    Box(Box<Type>),
    /// A `u64` of seconds and a `u32` of nanoseconds below 10^9, little-endian.
    Duration,
    /// A byte, 4 or 6, and then 4 or 16 octets.
    IpAddr,
    /// An `IpAddr`, and then a little-endian `u16` port.
    SocketAddr,
    /// 16 bytes, in the order of its text.
    Uuid,
    /// A varint count and that many bytes, which change a state of the inner type.
    Delta(Box<Type>),
    /// A hand-written type or a `with` field. It is the inner type in every way, except that a delta
    /// sends it whole.
    Opaque(Box<Type>),
    /// A struct or enum.
    Named(TypeId),
}

/// The type that a `smallest_three` field has in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rotation {
    Quat,
    /// `[f32; 4]`, as x, y, z, w.
    Array,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextEncoding {
    Utf8,
    /// Always little-endian.
    Utf16,
}

/// The count before a string or collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Count {
    pub len: Len,
    /// The field's `max` attribute, or the capacity of its type.
    pub max: Option<usize>,
}

impl Count {
    /// The largest count that is accepted: the lower of `max` and what `len` can hold.
    pub fn limit(self) -> usize {
        self.max.unwrap_or(usize::MAX).min(self.len.capacity())
    }
}

impl Type {
    pub const U8: Self = Self::Int(Int::U8);

    /// The type of each of a `Quat`'s four components.
    pub fn quat_component(endian: Endian) -> &'static Self {
        match endian {
            Endian::Little => &Self::F32(Endian::Little),
            Endian::Big => &Self::F32(Endian::Big),
        }
    }

    /// Whether it is a `u8`, so that a list of it is a run of bytes.
    pub fn is_byte(&self) -> bool {
        if let Self::Opaque(inner) = self { inner.is_byte() } else { *self == Self::U8 }
    }

    /// Whether it is a map or a set, whose order is not part of its value.
    pub fn is_unordered(&self) -> bool {
        matches!(self, Self::Map { .. } | Self::List { kind: ListKind::Set, .. })
    }

    /// Whether its children are behind an allocation, so that a type may contain itself through it.
    pub fn is_indirect(&self) -> bool {
        matches!(self, Self::Box(_) | Self::List { .. } | Self::Map { .. } | Self::Delta(_))
    }

    /// The types directly inside this one. A named type has none.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Vector { item, .. } | Self::List { item, .. } | Self::Array { item, .. } => {
                vec![item]
            }
            Self::Option(inner) | Self::Box(inner) | Self::Delta(inner) | Self::Opaque(inner) => {
                vec![inner]
            }
            Self::Map { key, value, .. } => vec![key, value],
            Self::Result { ok, err } => vec![ok, err],
            Self::Tuple(items) => items.iter().collect(),
            Self::Unit
            | Self::Bool
            | Self::Char(_)
            | Self::Int(_)
            | Self::NonZero(_)
            | Self::F32(_)
            | Self::F64(_)
            | Self::Quantized(_)
            | Self::Quat(_)
            | Self::SmallestThree(_)
            | Self::String { .. }
            | Self::Duration
            | Self::IpAddr
            | Self::SocketAddr
            | Self::Uuid
            | Self::Named(_) => Vec::new(),
        }
    }

    /// This type and all the types inside it, outermost first. It does not enter named types.
    pub fn parts(&self) -> Vec<&Self> {
        self.parts_through(|_| true)
    }

    /// As [`parts`](Self::parts), but it looks inside only those types that `enters` accepts.
    pub fn parts_through(&self, enters: impl Fn(&Self) -> bool) -> Vec<&Self> {
        let mut parts = vec![self];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            if enters(part) {
                parts.extend(part.children());
            }
            next += 1;
        }
        parts
    }

    /// The struct or enum that this type is, if it is one.
    pub fn as_named(&self) -> Option<TypeId> {
        if let Self::Named(id) = self { Some(*id) } else { None }
    }

    /// This type without the boxes and `Opaque` marks around it. Pass the original type to
    /// [`delta_shape`](super::Protocol::delta_shape), which needs the marks.
    pub fn unboxed(&self) -> &Self {
        if let Self::Box(inner) | Self::Opaque(inner) = self { inner.unboxed() } else { self }
    }

    /// The count that a field's `len`, `max` and `rest` apply to: that of the outermost string or
    /// collection, through options and boxes.
    pub fn outer_count(&self) -> Option<Count> {
        if let Self::Option(inner) | Self::Box(inner) | Self::Opaque(inner) = self {
            return inner.outer_count();
        }
        let (Self::String { count, .. } | Self::List { count, .. } | Self::Map { count, .. }) =
            self
        else {
            return None;
        };
        Some(*count)
    }

    /// Whether that string or collection has no count, and takes the rest of the bytes.
    pub fn is_rest(&self) -> bool {
        self.outer_count().is_some_and(|count| count.len == Len::Rest)
    }
}
