//! A schema's types, as C# holds them.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use netmsg::schema::model::{Len, ListKind, Type};

/// Twice what Rust's own tuples can send.
const MAX_TUPLE_ITEMS: usize = 32;

/// A `ValueTuple` has this many items before it nests, which Mono's compiler cannot follow.
const TUPLE_WIDTH: usize = 7;

/// A type of fixed size that the runtime reads and writes in one call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    pub name: &'static str,
    /// Follows `Read` and `Write`.
    pub method: &'static str,
    pub width: usize,
    pub kind: ScalarKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalarKind {
    Unit,
    Bool,
    Char,
    Unsigned,
    Signed,
    Float,
    Vector,
}

impl Scalar {
    pub fn of(ty: &Type) -> Self {
        use ScalarKind::*;
        let (name, method, width, kind) = match ty {
            Type::Bool => ("bool", "Bool", 1, Bool),
            Type::Char => ("Netmsg.CodePoint", "CodePoint", 4, Char),
            Type::U8 => ("byte", "Byte", 1, Unsigned),
            Type::I8 => ("sbyte", "SByte", 1, Signed),
            Type::U16 => ("ushort", "UInt16", 2, Unsigned),
            Type::I16 => ("short", "Int16", 2, Signed),
            Type::U32 => ("uint", "UInt32", 4, Unsigned),
            Type::I32 => ("int", "Int32", 4, Signed),
            Type::U64 => ("ulong", "UInt64", 8, Unsigned),
            Type::I64 => ("long", "Int64", 8, Signed),
            Type::U128 => ("Netmsg.U128", "U128", 16, Unsigned),
            Type::I128 => ("Netmsg.I128", "I128", 16, Signed),
            Type::F32 => ("float", "Single", 4, Float),
            Type::F64 => ("double", "Double", 8, Float),
            Type::Vec2 => ("Vector2", "Vector2", 8, Vector),
            Type::Vec3 => ("Vector3", "Vector3", 12, Vector),
            Type::Vec4 => ("Vector4", "Vector4", 16, Vector),
            Type::Quat => ("Quaternion", "Quaternion", 16, Vector),
            _ => ("Netmsg.Unit", "Unit", 0, Unit),
        };
        Self { name, method, width, kind }
    }

    /// Whether it is one of C#'s own integers.
    pub fn is_integer(self) -> bool {
        matches!(self.kind, ScalarKind::Signed | ScalarKind::Unsigned) && self.width <= 8
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Prefix {
    pub len: Len,
    pub max: Option<usize>,
}

#[derive(Debug)]
pub enum Ty {
    Scalar(Scalar),
    Text(Prefix),
    List(ListKind, Box<Ty>, Prefix),
    Map(Box<Ty>, Box<Ty>, Prefix),
    Array(Box<Ty>, usize),
    Tuple(Vec<Ty>),
    /// An `Option` whose `None` is null.
    Nullable(Box<Ty>),
    /// An `Option` where null is taken or not allowed.
    Optional(Box<Ty>),
    Boxed(Box<Ty>),
    /// A C# enum, by its index in the protocol.
    Enum(usize),
    Class(usize),
}

/// For each name in the schema, its index and whether it is a C# enum.
pub type Index<'a> = HashMap<&'a str, (usize, bool)>;

impl Ty {
    pub fn new(ty: &Type, index: &Index) -> Result<Self> {
        let inner = |ty: &Type| Self::new(ty, index).map(Box::new);
        // No C# collection holds more than an `int` can count.
        let prefix = |len: &Len, max: &Option<usize>| Prefix {
            len: *len,
            max: max.filter(|max| *max < i32::MAX as usize),
        };
        Ok(match ty {
            Type::String { len, max, .. } => Self::Text(prefix(len, max)),
            Type::List { item, kind, len, max } => {
                Self::List(*kind, inner(item)?, prefix(len, max))
            }
            Type::Map { key, value, len, max } => {
                Self::Map(inner(key)?.never_null().into(), inner(value)?, prefix(len, max))
            }
            Type::Array { item, count } => Self::Array(inner(item)?, *count),
            Type::Tuple(items) => {
                ensure!(items.len() <= MAX_TUPLE_ITEMS, "a tuple has over {MAX_TUPLE_ITEMS} items");
                Self::tuple(items.iter().map(|item| Self::new(item, index)).collect::<Result<_>>()?)
            }
            Type::Option(some) => match inner(some)? {
                some if some.is_option() => Self::Optional(some),
                some => Self::Nullable(some),
            },
            Type::Box(held) => Self::Boxed(inner(held)?),
            Type::Named(name) => match index[name.as_str()] {
                (at, true) => Self::Enum(at),
                (at, false) => Self::Class(at),
            },
            scalar => Self::Scalar(Scalar::of(scalar)),
        })
    }

    fn tuple(mut items: Vec<Self>) -> Self {
        if items.len() > TUPLE_WIDTH {
            let rest = Self::tuple(items.split_off(TUPLE_WIDTH - 1));
            items.push(rest);
        }
        match items.len() {
            0 => Self::Scalar(Scalar::of(&Type::Unit)),
            1 => items.remove(0),
            _ => Self::Tuple(items),
        }
    }

    /// A `Dictionary` takes no null key.
    fn never_null(self) -> Self {
        match self {
            Self::Nullable(some) => Self::Optional(some),
            Self::Boxed(held) => Self::Boxed(held.never_null().into()),
            other => other,
        }
    }

    pub fn unboxed(&self) -> &Self {
        match self {
            Self::Boxed(held) => held.unboxed(),
            other => other,
        }
    }

    fn is_option(&self) -> bool {
        matches!(self.unboxed(), Self::Nullable(_) | Self::Optional(_))
    }

    pub fn is_reference(&self) -> bool {
        match self {
            Self::Scalar(_) | Self::Tuple(_) | Self::Optional(_) | Self::Enum(_) => false,
            Self::Nullable(inner) | Self::Boxed(inner) => inner.is_reference(),
            _ => true,
        }
    }

    /// The width of a number whose arrays can be copied as a block.
    pub fn block_width(&self) -> Option<usize> {
        match self {
            Self::Scalar(scalar) if scalar.is_integer() || scalar.kind == ScalarKind::Float => {
                Some(scalar.width)
            }
            _ => None,
        }
    }

    /// This type and all those inside it, as far as the named ones.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            match part {
                Self::List(_, inner, _)
                | Self::Array(inner, _)
                | Self::Nullable(inner)
                | Self::Optional(inner)
                | Self::Boxed(inner) => parts.push(inner),
                Self::Map(key, value, _) => parts.extend([&**key, &**value]),
                Self::Tuple(items) => parts.extend(items),
                _ => {}
            }
            next += 1;
        }
        parts
    }

    pub fn classes(&self) -> impl Iterator<Item = usize> {
        self.parts().into_iter().filter_map(|part| match part {
            Self::Class(at) => Some(*at),
            _ => None,
        })
    }
}
