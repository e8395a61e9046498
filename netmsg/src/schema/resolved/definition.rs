//! Structs and enums.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use std::collections::HashMap;

use super::{Int, Key, Len, Size, Type};

/// The position of a struct or enum in [`Protocol::types`](super::Protocol::types).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub(super) usize);

impl TypeId {
    pub const fn index(self) -> usize {
        self.0
    }
}

/// A struct or enum.
#[derive(Debug)]
pub struct TypeDef {
    pub id: TypeId,
    /// A dot follows a namespace, and an instance of a generic type ends in `<...>`.
    pub name: String,
    pub doc: String,
    pub message: Option<Message>,
    /// For `sized` data, the count of bytes that comes before it. Never `Rest` or a plus-one count.
    pub sized: Option<Len>,
    /// Whether it derives `NetDelta`, so that a delta compares it field by field.
    pub is_delta: bool,
    pub shape: TypeShape,
    /// The fields of a struct, or the variants of an enum, that older versions had.
    pub removed: Vec<Removed>,
    /// Its size on the wire, with the count of `sized` data.
    pub size: Size,
    /// The most boxes and collections that a value can hold inside one another. `None` if there is
    /// no bound, because it is or holds a recursive type.
    pub max_depth: Option<usize>,
    /// As [`Protocol::memory`](super::Protocol::memory).
    pub memory: usize,
}

/// What makes a type a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    pub key: Key,
    /// Whether readers refuse bytes after the last field.
    pub is_exact: bool,
    /// For a request, the message that answers it. Both have a [`TypeDef::request_id`].
    pub reply: Option<TypeId>,
}

#[derive(Debug)]
pub enum TypeShape {
    Struct(Vec<Field>),
    Enum(Enum),
}

#[derive(Debug)]
pub struct Enum {
    /// Fixed-width, and at most 64 bits.
    pub tag: Int,
    /// In the order of declaration.
    pub variants: Vec<Variant>,
    pub unknown: Option<Unknown>,
    pub(super) index_by_tag: HashMap<i128, usize>,
}

/// The variant that keeps tags which the enum does not declare.
#[derive(Debug)]
pub struct Unknown {
    pub name: String,
    /// Whether it also keeps the bytes after the tag. Only a `sized` enum can. Otherwise no variant
    /// has fields.
    pub keeps_bytes: bool,
    /// As [`Variant::fallback`].
    pub fallback: Option<Vec<u8>>,
}

#[derive(Debug)]
pub struct Variant {
    pub name: String,
    pub doc: String,
    pub tag: i128,
    pub fields: Vec<Field>,
    /// Its names in older versions.
    pub was: Vec<String>,
    /// The bytes of the enum's value that versions without this variant get.
    pub fallback: Option<Vec<u8>>,
    pub removed: Vec<Removed>,
}

/// A field or variant that older versions had.
#[derive(Debug)]
pub struct Removed {
    pub name: String,
    /// The type and bytes of the value that those versions get.
    pub value: Option<(Type, Vec<u8>)>,
}

#[derive(Debug)]
pub struct Field {
    /// A tuple field's name is its index.
    pub name: String,
    pub doc: String,
    pub ty: Type,
    /// For a field that may be left out, the bytes of the value that it then has.
    pub default: Option<Vec<u8>>,
    /// Whether it is the `u32` that pairs a request with its reply.
    pub is_request_id: bool,
    /// Its names in older versions.
    pub was: Vec<String>,
    /// The bytes of the value that versions without this field are taken to have sent.
    pub added: Option<Vec<u8>>,
    /// Whether it may hold values that older versions cannot.
    pub is_widened: bool,
}

impl Field {
    /// Whether a reader must know where the body or the `sized` data ends: it has `default` or `rest`.
    pub fn depends_on_end(&self) -> bool {
        self.default.is_some() || self.ty.is_rest()
    }
}

impl TypeDef {
    /// The fields of a struct as one list, or one list for each variant of an enum.
    pub fn field_lists(&self) -> Vec<&[Field]> {
        match &self.shape {
            TypeShape::Struct(fields) => vec![fields],
            TypeShape::Enum(def) => {
                def.variants.iter().map(|variant| &variant.fields[..]).collect()
            }
        }
    }

    /// All its fields, of every variant.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.field_lists().into_iter().flatten()
    }

    pub fn as_enum(&self) -> Option<&Enum> {
        match &self.shape {
            TypeShape::Struct(_) => None,
            TypeShape::Enum(def) => Some(def),
        }
    }

    /// The field that pairs a request with its reply.
    pub fn request_id(&self) -> Option<&Field> {
        self.fields().find(|field| field.is_request_id)
    }
}

impl Enum {
    /// The position in `variants` of the one that has this tag.
    pub fn index_of(&self, tag: i128) -> Option<usize> {
        self.index_by_tag.get(&tag).copied()
    }

    /// Whether anything follows the tag: a variant's fields, or the bytes that `unknown` keeps.
    pub fn has_fields(&self) -> bool {
        self.variants.iter().any(|variant| !variant.fields.is_empty())
            || self.unknown.as_ref().is_some_and(|unknown| unknown.keeps_bytes)
    }
}
