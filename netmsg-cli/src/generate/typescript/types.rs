//! The TypeScript type of each wire type.

use super::Context;
use crate::generate::text::comma_separated;
use crate::model::{Int, ListKind, Rotation, Type};

/// The properties of a vector's components.
pub const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// Whether an integer is a `bigint`, because a `number` cannot hold all its values.
pub fn is_bigint(int: Int) -> bool {
    int.width >= 8
}

pub fn int_type(int: Int) -> &'static str {
    if is_bigint(int) { "bigint" } else { "number" }
}

pub fn int_literal(int: Int, value: i128) -> String {
    if is_bigint(int) { format!("{value}n") } else { value.to_string() }
}

/// Whether a type can be `null`, so that an `Option` around it needs an object in between.
pub fn is_nullable(ty: &Type) -> bool {
    matches!(ty.unboxed(), Type::Option(_))
}

impl Context<'_> {
    /// Whether a `Map` or `Set` tells values of this type apart as Rust does. It does not for floats,
    /// since it takes -0 for 0.
    pub fn is_primitive_key(&self, ty: &Type) -> bool {
        match ty {
            Type::Bool
            | Type::Char(_)
            | Type::Int(_)
            | Type::NonZero(_)
            | Type::String { .. }
            | Type::IpAddr
            | Type::Uuid => true,
            Type::Box(inner) | Type::Opaque(inner) => self.is_primitive_key(inner),
            Type::Named(id) => self.protocol[*id].as_enum().is_some_and(|def| !def.has_fields()),
            Type::Unit
            | Type::F32(_)
            | Type::F64(_)
            | Type::Quantized(_)
            | Type::Vector { .. }
            | Type::Quat(_)
            | Type::SmallestThree(_)
            | Type::List { .. }
            | Type::Map { .. }
            | Type::Array { .. }
            | Type::Tuple(_)
            | Type::Option(_)
            | Type::Result { .. }
            | Type::Duration
            | Type::SocketAddr
            | Type::Delta(_) => false,
        }
    }

    pub fn type_of(&self, ty: &Type) -> String {
        match ty {
            Type::Unit => "[]".into(),
            Type::Bool => "boolean".into(),
            Type::Char(_) | Type::String { .. } | Type::IpAddr | Type::Uuid => "string".into(),
            Type::Int(int) | Type::NonZero(int) => int_type(*int).into(),
            Type::F32(_) | Type::F64(_) | Type::Quantized(_) => "number".into(),
            Type::Vector { item, count } => match self.type_of(item).as_str() {
                "number" => format!("$.NetVec{count}"),
                item => format!("$.NetVec{count}<{item}>"),
            },
            Type::Quat(_) | Type::SmallestThree(Rotation::Quat) => "$.NetVec4".into(),
            Type::SmallestThree(Rotation::Array) => "number[]".into(),
            Type::List { item, kind: ListKind::Set, .. } if self.is_primitive_key(item) => {
                format!("Set<{}>", self.type_of(item))
            }
            Type::List { item, .. } | Type::Array { item, .. } => self.array_of(item),
            Type::Map { key, value, .. } => {
                let entry = format!("{}, {}", self.type_of(key), self.type_of(value));
                if self.is_primitive_key(key) {
                    format!("Map<{entry}>")
                } else {
                    format!("[{entry}][]")
                }
            }
            Type::Tuple(items) => {
                format!("[{}]", comma_separated(items.iter().map(|item| self.type_of(item))))
            }
            Type::Option(some) if is_nullable(some) => {
                format!("{{ value: {} }} | null", self.type_of(some))
            }
            Type::Option(some) => format!("{} | null", self.type_of(some)),
            Type::Result { ok, err } => {
                format!("$.NetResult<{}, {}>", self.type_of(ok), self.type_of(err))
            }
            Type::Box(inner) | Type::Opaque(inner) => self.type_of(inner),
            Type::Duration => "$.NetDuration".into(),
            Type::SocketAddr => "$.NetSocketAddr".into(),
            Type::Delta(state) => format!("$.NetDelta<{}>", self.type_of(state)),
            Type::Named(id) => self.names.of_type(*id).into(),
        }
    }

    fn array_of(&self, item: &Type) -> String {
        if item.is_byte() {
            "Uint8Array".into()
        } else if is_nullable(item) {
            format!("({})[]", self.type_of(item))
        } else {
            format!("{}[]", self.type_of(item))
        }
    }
}
