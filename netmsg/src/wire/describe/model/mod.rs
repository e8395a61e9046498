//! Structs and enums as the schema file holds them. docs/schema.md describes the JSON.

mod len;
mod ty;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub use self::len::Len;
pub use self::ty::{Int, ListKind, Type};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypeDef {
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: Option<MessageDef>,
    /// For a request, the name of the message that answers it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reply: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sized: bool,
    /// The count of `sized` data, unless it is the usual little-endian `i32`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sized_len: Option<Len>,
    /// Whether it derives `NetDelta`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delta: bool,
    pub shape: ShapeDef,
    /// The fields of a struct, or the variants of an enum, that older versions had.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: Vec<Removed>,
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
pub enum ShapeDef {
    Struct(Vec<Field>),
    Enum(Enum),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Enum {
    pub tag: Int,
    /// Whether the tag is big-endian.
    #[serde(default, skip_serializing_if = "is_default")]
    pub big_endian: bool,
    pub variants: Vec<Variant>,
    /// The name of the variant that keeps undeclared tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unknown: Option<String>,
    /// Whether that variant also keeps the bytes after the tag. The enum is then `sized`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unknown_bytes: bool,
    /// That variant's [`Variant::fallback`].
    #[serde(default, skip_serializing_if = "is_default", with = "optional_hex")]
    pub unknown_fallback: Option<Vec<u8>>,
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
    /// Its names in older versions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was: Vec<String>,
    /// The bytes of the enum's value that versions without this variant get.
    #[serde(default, skip_serializing_if = "is_default", with = "optional_hex")]
    pub fallback: Option<Vec<u8>>,
    /// The fields that older versions had.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: Vec<Removed>,
}

/// A field or variant that older versions had. A field may have the value that they get, with its type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Removed {
    pub name: String,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub ty: Option<Type>,
    #[serde(default, skip_serializing_if = "is_default", with = "optional_hex")]
    pub value: Option<Vec<u8>>,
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
    /// For a field that may be left out, the bytes of the value that it then has.
    #[serde(default, skip_serializing_if = "is_default", with = "optional_hex")]
    pub default: Option<Vec<u8>>,
    /// Whether it is the `u32` that pairs a request with its reply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub request_id: bool,
    /// Its names in older versions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was: Vec<String>,
    /// The bytes of the value that versions without this field are taken to have sent.
    #[serde(default, skip_serializing_if = "is_default", with = "optional_hex")]
    pub added: Option<Vec<u8>>,
    /// Whether it may hold values that older versions cannot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub widened: bool,
}

impl TypeDef {
    /// A type with no doc and no attributes.
    pub fn new(shape: ShapeDef) -> Self {
        let (doc, message, reply, sized, sized_len, delta, removed) = Default::default();
        Self { doc, message, reply, sized, sized_len, delta, shape, removed }
    }

    /// The fields of a struct as one list, or one list for each variant of an enum.
    pub fn field_lists(&self) -> Vec<&[Field]> {
        match &self.shape {
            ShapeDef::Struct(fields) => [&fields[..]].into(),
            ShapeDef::Enum(def) => def.variants.iter().map(|variant| &variant.fields[..]).collect(),
        }
    }

    /// All its fields, of every variant.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.field_lists().into_iter().flatten()
    }

    /// The same type without what it says of older versions, which needs format 3.
    pub(crate) fn without_history(mut self) -> Self {
        let forget =
            |field: &mut Field| (field.was, field.added, field.widened) = Default::default();
        self.removed.clear();
        match &mut self.shape {
            ShapeDef::Struct(fields) => fields.iter_mut().for_each(forget),
            ShapeDef::Enum(def) => {
                def.unknown_fallback = None;
                for variant in &mut def.variants {
                    (variant.was, variant.fallback, variant.removed) = Default::default();
                    variant.fields.iter_mut().for_each(forget);
                }
            }
        }
        self
    }

    /// Whether a file of format 1 can hold it, if it says nothing of older versions.
    pub(crate) fn is_in_format_1(&self) -> bool {
        let Self { doc: _, message: _, reply, sized: _, sized_len, delta, shape, removed: _ } =
            self;
        let is_new_enum =
            matches!(shape, ShapeDef::Enum(def) if def.big_endian || def.unknown_bytes);
        let is_new = reply.is_some() || sized_len.is_some() || *delta || is_new_enum;
        !is_new && self.fields().all(|field| !field.request_id && field.ty.is_in_format_1())
    }
}

impl Enum {
    /// An enum with a little-endian tag and no `unknown` variant.
    pub fn new(tag: Int, variants: Vec<Variant>) -> Self {
        let (big_endian, unknown, unknown_bytes, unknown_fallback) = Default::default();
        Self { tag, big_endian, variants, unknown, unknown_bytes, unknown_fallback }
    }
}

impl Variant {
    /// A variant with no doc and no attributes.
    pub fn new(name: impl Into<String>, tag: i128, fields: Vec<Field>) -> Self {
        let (doc, was, fallback, removed) = Default::default();
        Self { name: name.into(), doc, tag, fields, was, fallback, removed }
    }
}

impl Field {
    /// A field with no doc and no attributes.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        let (doc, default, request_id, was, added, widened) = Default::default();
        Self { name: name.into(), doc, ty, default, request_id, was, added, widened }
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
