//! Types as the schema file holds them. docs/schema.md gives the JSON.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::wire::prefix::Len;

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
    /// No bytes of its own, but a level of nesting, and a way for a type to contain itself.
    Box(Box<Type>),
    /// A key of the schema's `types`.
    Named(String),
}

/// The bytes are the same for all three; a set refuses a repeated item.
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypeDef {
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: Option<MessageDef>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sized: bool,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MessageDef {
    pub id: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Struct(Vec<Field>),
    Enum(Enum),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Enum {
    pub tag: Int,
    pub variants: Vec<Variant>,
    /// The name of the variant that keeps undeclared tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unknown: Option<String>,
}

/// The integer type of a tag.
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

    pub fn range(self) -> core::ops::RangeInclusive<i128> {
        match self {
            Self::U8 => 0..=u8::MAX.into(),
            Self::I8 => i8::MIN.into()..=i8::MAX.into(),
            Self::U16 => 0..=u16::MAX.into(),
            Self::I16 => i16::MIN.into()..=i16::MAX.into(),
            Self::U32 => 0..=u32::MAX.into(),
            Self::I32 => i32::MIN.into()..=i32::MAX.into(),
            Self::U64 => 0..=u64::MAX.into(),
            Self::I64 => i64::MIN.into()..=i64::MAX.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
    pub tag: i128,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// A tuple field's name is its index.
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
    #[serde(rename = "type")]
    pub ty: Type,
    /// Where the field may be left out: the bytes of the value that it then has.
    #[serde(default, skip_serializing_if = "is_default", with = "optional_hex")]
    pub default: Option<Vec<u8>>,
}

impl TypeDef {
    /// The fields of a struct, or those of each variant.
    pub fn field_lists(&self) -> Vec<&[Field]> {
        match &self.shape {
            Shape::Struct(fields) => [&fields[..]].into(),
            Shape::Enum(def) => def.variants.iter().map(|variant| &variant.fields[..]).collect(),
        }
    }
}

impl Type {
    /// The types directly inside this one. A named type has none.
    pub fn children(&self) -> Vec<&Type> {
        match self {
            Self::List { item, .. } | Self::Array { item, .. } => [&**item].into(),
            Self::Option(inner) | Self::Box(inner) => [&**inner].into(),
            Self::Map { key, value, .. } => [&**key, &**value].into(),
            Self::Tuple(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether its outermost string or collection takes the rest of the frame.
    pub fn is_rest(&self) -> bool {
        match self {
            Self::String { len, .. } | Self::List { len, .. } | Self::Map { len, .. } => {
                *len == Len::Rest
            }
            Self::Option(inner) | Self::Box(inner) => inner.is_rest(),
            _ => false,
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

mod optional_hex {
    use alloc::vec::Vec;

    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &Option<Vec<u8>>, out: S) -> Result<S::Ok, S::Error> {
        hex::serialize(bytes.as_deref().unwrap_or_default(), out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<u8>>, D::Error> {
        hex::deserialize(input).map(Some)
    }
}
