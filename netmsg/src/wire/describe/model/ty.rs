//! The type of a field, as the schema file holds it.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Len, is_default};

/// A field's type, with its encoding. The variants from `BigEndian` on need format 2.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Type {
    Unit,
    Bool,
    Char,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    U128,
    I128,
    F32,
    F64,
    Vec2,
    Vec3,
    Vec4,
    Quat,
    String {
        len: Len,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        max: Option<usize>,
        #[serde(default, skip_serializing_if = "is_default")]
        utf16: bool,
    },
    List {
        item: Box<Type>,
        #[serde(default, skip_serializing_if = "is_default")]
        kind: ListKind,
        len: Len,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        max: Option<usize>,
    },
    Map {
        key: Box<Type>,
        value: Box<Type>,
        len: Len,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        max: Option<usize>,
    },
    /// `[T; N]`: no count on the wire.
    Array {
        item: Box<Type>,
        count: usize,
    },
    Tuple(Vec<Type>),
    Option(Box<Type>),
    /// No bytes of its own. It counts as a level of nesting, and lets a type contain itself.
    Box(Box<Type>),
    /// A key of the schema's `types`.
    Named(String),
    /// Around an integer of 16 bits or more, a float, a `Char` or a `Quat`.
    BigEndian(Box<Type>),
    /// An integer of 16 to 64 bits in LEB128, zigzag-mapped first if it is signed.
    Varint(Int),
    /// One `f32`, as a whole number in `lo..=hi`, with `steps` steps for each unit.
    Quantized {
        lo: i32,
        hi: i32,
        steps: u32,
    },
    /// A vector of 2 to 4 components: integers of up to 64 bits or `f32`s, in any encoding.
    Vector {
        item: Box<Type>,
        count: usize,
    },
    /// A unit quaternion in 32 bits. It holds the program's type: `Quat`, or an array of four `F32`.
    SmallestThree(Box<Type>),
    /// A bool, true for `ok`, and then the value.
    Result {
        ok: Box<Type>,
        err: Box<Type>,
    },
    /// Around an integer in any encoding.
    NonZero(Box<Type>),
    /// A `u64` of seconds, and a `u32` of nanoseconds below 10^9.
    Duration,
    /// A byte, 4 or 6, and then the octets.
    IpAddr,
    /// An `IpAddr`, and then a little-endian `u16` port.
    SocketAddr,
    /// 16 bytes, in the order of its text.
    Uuid,
    /// A varint count and that many bytes, which change a state of the inner type.
    Delta(Box<Type>),
    /// A hand-written type or a `with` field, which a delta sends whole. It has the inner type's bytes.
    Opaque(Box<Type>),
}

/// The types directly inside `$ty`, by shared or by mutable reference.
macro_rules! children {
    ($ty:ident, $($borrow:tt)+) => {
        match $ty {
            Type::List { item, .. } | Type::Array { item, .. } | Type::Vector { item, .. } => {
                [$($borrow)+ **item].into()
            }
            Type::Option(inner)
            | Type::Box(inner)
            | Type::BigEndian(inner)
            | Type::SmallestThree(inner)
            | Type::NonZero(inner)
            | Type::Opaque(inner)
            | Type::Delta(inner) => [$($borrow)+ **inner].into(),
            Type::Map { key, value, .. } => [$($borrow)+ **key, $($borrow)+ **value].into(),
            Type::Result { ok, err } => [$($borrow)+ **ok, $($borrow)+ **err].into(),
            Type::Tuple(items) => Vec::from_iter(items),
            Type::Unit | Type::Bool | Type::Char | Type::F32 | Type::F64 => Vec::new(),
            Type::U8 | Type::U16 | Type::U32 | Type::U64 | Type::U128 => Vec::new(),
            Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::I128 => Vec::new(),
            Type::Vec2 | Type::Vec3 | Type::Vec4 | Type::Quat => Vec::new(),
            Type::String { .. } | Type::Varint(_) | Type::Quantized { .. } => Vec::new(),
            Type::Duration | Type::IpAddr | Type::SocketAddr | Type::Uuid => Vec::new(),
            Type::Named(_) => Vec::new(),
        }
    };
}

impl Type {
    /// The types directly inside this one. A named type has none.
    pub fn children(&self) -> Vec<&Type> {
        children!(self, &)
    }

    pub(crate) fn children_mut(&mut self) -> Vec<&mut Type> {
        children!(self, &mut)
    }

    /// Whether its outermost string or collection takes the rest of the frame.
    pub fn is_rest(&self) -> bool {
        if let Self::Option(inner) | Self::Box(inner) | Self::Opaque(inner) = self {
            return inner.is_rest();
        }
        self.count_len() == Some(Len::Rest)
    }

    /// How its count is written, if it is a string or a collection.
    pub(crate) fn count_len(&self) -> Option<Len> {
        let (Self::String { len, .. } | Self::List { len, .. } | Self::Map { len, .. }) = self
        else {
            return None;
        };
        Some(*len)
    }

    /// Whether a file of format 1 can hold it.
    pub(crate) fn is_in_format_1(&self) -> bool {
        let is_old = match self {
            Self::Unit | Self::Bool | Self::Char | Self::F32 | Self::F64 => true,
            Self::U8 | Self::U16 | Self::U32 | Self::U64 | Self::U128 => true,
            Self::I8 | Self::I16 | Self::I32 | Self::I64 | Self::I128 => true,
            Self::Vec2 | Self::Vec3 | Self::Vec4 | Self::Quat | Self::Named(_) => true,
            Self::Array { .. } | Self::Tuple(_) | Self::Option(_) | Self::Box(_) => true,
            Self::String { len, utf16, .. } => len.is_in_format_1() && !utf16,
            Self::List { len, .. } | Self::Map { len, .. } => len.is_in_format_1(),
            Self::BigEndian(_) | Self::Varint(_) | Self::Quantized { .. } => false,
            Self::Vector { .. } | Self::SmallestThree(_) | Self::Result { .. } => false,
            Self::NonZero(_) | Self::Delta(_) | Self::Opaque(_) => false,
            Self::Duration | Self::IpAddr | Self::SocketAddr | Self::Uuid => false,
        };
        is_old && self.children().into_iter().all(Self::is_in_format_1)
    }
}

/// What kind of collection a list is. The bytes are the same, but a set refuses a repeated item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ListKind {
    /// `Vec<T>`, and `List<T>` in C#.
    #[default]
    List,
    /// `Box<[T]>`, and `T[]` in C#.
    Array,
    Set,
}

/// The integer type of an enum's tag, or of a varint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Int {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
}

impl Int {
    pub fn as_type(self) -> Type {
        match self {
            Self::U8 => Type::U8,
            Self::I8 => Type::I8,
            Self::U16 => Type::U16,
            Self::I16 => Type::I16,
            Self::U32 => Type::U32,
            Self::I32 => Type::I32,
            Self::U64 => Type::U64,
            Self::I64 => Type::I64,
        }
    }

    /// Its size in bytes.
    pub const fn width(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 => 4,
            Self::U64 | Self::I64 => 8,
        }
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub fn range(self) -> RangeInclusive<i128> {
        let values = 1 << (8 * self.width());
        if self.is_signed() { -values / 2..=values / 2 - 1 } else { 0..=values - 1 }
    }
}
