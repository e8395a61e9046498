//! How a delta treats each type. docs/wire-format.md defines the bits of each shape.

use alloc::vec;
use alloc::vec::Vec;

use super::{Count, Int, ListKind, Protocol, Quantized, TextEncoding, Type};

/// The longest array that a delta treats as a group. A longer one is a list.
const MAX_GROUP_ARRAY: usize = 16;

/// How a value inside a `Delta` is compared and sent.
#[derive(Clone, Debug)]
pub enum DeltaShape<'p> {
    Flag,
    Number(DeltaNumber),
    Rotation,
    Text {
        encoding: TextEncoding,
        count: Count,
    },
    /// The fields of a `NetDelta` struct, or the parts of a tuple, vector, `Quat` or short array.
    /// There is at least one.
    Group(Vec<&'p Type>),
    Option(&'p Type),
    List {
        item: &'p Type,
        count: Count,
    },
    /// An array that is too long to be a group. It is sent as a list without its length.
    LongArray {
        item: &'p Type,
        count: usize,
    },
    Map {
        key: &'p Type,
        value: &'p Type,
        count: Count,
    },
    /// Sent whole, in its ordinary encoding.
    Opaque,
}

/// A value that a delta sends as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeltaNumber {
    Int(Int),
    NonZero(Int),
    Char,
    F32,
    F64,
    Quantized(Quantized),
}

impl DeltaNumber {
    /// Its width in a delta.
    pub fn bits(self) -> usize {
        match self {
            Self::Int(int) | Self::NonZero(int) => int.bits(),
            Self::Char | Self::F32 => 32,
            Self::F64 => 64,
            Self::Quantized(range) => range.bits(),
        }
    }
}

impl Protocol {
    /// The shape of `ty` inside a delta. A box has the shape of what it holds.
    pub fn delta_shape<'p>(&'p self, ty: &'p Type) -> DeltaShape<'p> {
        let group = |parts: Vec<&'p Type>| match parts.is_empty() {
            true => DeltaShape::Opaque,
            false => DeltaShape::Group(parts),
        };
        match ty {
            Type::Bool => DeltaShape::Flag,
            Type::Char(_) => DeltaShape::Number(DeltaNumber::Char),
            Type::Int(int) => DeltaShape::Number(DeltaNumber::Int(*int)),
            Type::NonZero(int) => DeltaShape::Number(DeltaNumber::NonZero(*int)),
            Type::F32(_) => DeltaShape::Number(DeltaNumber::F32),
            Type::F64(_) => DeltaShape::Number(DeltaNumber::F64),
            Type::Quantized(range) => DeltaShape::Number(DeltaNumber::Quantized(*range)),
            Type::SmallestThree(_) => DeltaShape::Rotation,
            &Type::String { encoding, count } => DeltaShape::Text { encoding, count },
            Type::Quat(endian) => group(vec![Type::quat_component(*endian); 4]),
            Type::Array { item, count } if *count > MAX_GROUP_ARRAY => {
                DeltaShape::LongArray { item, count: *count }
            }
            Type::Vector { item, count } | Type::Array { item, count } => group(vec![item; *count]),
            Type::Tuple(items) => group(items.iter().collect()),
            Type::Named(id) if self[*id].is_delta => {
                group(self[*id].fields().map(|field| &field.ty).collect())
            }
            Type::Option(some) => DeltaShape::Option(some),
            Type::List { item, kind: ListKind::List | ListKind::Array, count } => {
                DeltaShape::List { item, count: *count }
            }
            Type::Map { key, value, count } => DeltaShape::Map { key, value, count: *count },
            Type::Box(inner) => self.delta_shape(inner),
            Type::List { kind: ListKind::Set, .. }
            | Type::Named(_)
            | Type::Unit
            | Type::Result { .. }
            | Type::Duration
            | Type::IpAddr
            | Type::SocketAddr
            | Type::Uuid
            | Type::Delta(_)
            | Type::Opaque(_) => DeltaShape::Opaque,
        }
    }
}
