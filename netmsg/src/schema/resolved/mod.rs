//! A protocol as the translator and the `netmsg` command see it: the schema file with every name
//! resolved to an index, every encoding spelled one way, and every type's size and memory worked out.
//!
//! Code that walks a [`Protocol`] may rely on all that the file's validation checks, such as that no
//! type contains itself by value.

#![deny(clippy::wildcard_enum_match_arm)]

mod definition;
mod delta;
mod memory;
mod number;
mod order;
mod resolve;
mod set;
mod size;
mod spell;
mod ty;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Index;
use std::fs;
use std::path::Path;

pub use self::definition::{
    Enum, Field, Message, Removed, TypeDef, TypeId, TypeShape, Unknown, Variant,
};
pub use self::delta::{DeltaNumber, DeltaShape};
pub use self::memory::check_value_memory;
pub use self::number::{Endian, Int, IntEncoding, Quantized};
pub use self::set::{Key, Set};
pub use self::size::Size;
pub use self::ty::{Count, Rotation, TextEncoding, Type};
use super::model::SchemaFile;
pub use super::model::{Constant, Len, ListKind, Sender, Version};
use super::{SchemaError, SchemaErrorKind};

/// A valid, resolved schema. Index it with a [`TypeId`] to get the [`TypeDef`].
#[derive(Debug)]
pub struct Protocol {
    /// Only a managed protocol has one.
    pub version: Option<Version>,
    /// Sorted by name. A type's position is its [`TypeId::index`].
    pub types: Vec<TypeDef>,
    /// Sorted by name.
    pub sets: Vec<Set>,
    /// Sorted by name.
    pub constants: Vec<(String, Constant)>,
}

impl Protocol {
    /// Reads a schema file.
    ///
    /// # Errors
    /// The file cannot be read, or is not a valid schema. The error names the file.
    pub fn load(path: &Path) -> Result<Self, SchemaError> {
        let name = path.display();
        let text = fs::read_to_string(path).map_err(|error| {
            SchemaError::new(SchemaErrorKind::Io, format!("cannot read {name}: {error}"))
        })?;
        Self::from_json(&text).map_err(|error| SchemaError::invalid(format!("{name}: {error}")))
    }

    /// Reads the text of a schema file.
    ///
    /// # Errors
    /// The text is not a valid schema.
    pub fn from_json(text: &str) -> Result<Self, SchemaError> {
        resolve::protocol(&SchemaFile::from_json(text)?)
    }

    /// Resolves a schema that was built in memory.
    ///
    /// # Errors
    /// The schema is not valid.
    pub fn new(file: &SchemaFile) -> Result<Self, SchemaError> {
        file.validate()?;
        resolve::protocol(file)
    }

    /// The version that a client which receives `set` greets with.
    pub fn version_for(&self, set: &Set) -> Option<&Version> {
        self.version.as_ref().filter(|_| set.sender == Some(Sender::Server))
    }

    /// The set that one side sends, if the schema says.
    pub(crate) fn set_sent_by(&self, sender: Sender) -> Option<&Set> {
        self.sets.iter().find(|set| set.sender == Some(sender))
    }

    /// Finds a type by its name in the schema.
    pub fn type_named(&self, name: &str) -> Option<&TypeDef> {
        let index = self.types.binary_search_by(|def| def.name.as_str().cmp(name)).ok()?;
        Some(&self.types[index])
    }

    /// Finds a set by its name in the schema.
    pub fn set_named(&self, name: &str) -> Option<&Set> {
        let index = self.sets.binary_search_by(|set| set.name.as_str().cmp(name)).ok()?;
        Some(&self.sets[index])
    }
}

impl Index<TypeId> for Protocol {
    type Output = TypeDef;

    fn index(&self, id: TypeId) -> &TypeDef {
        &self.types[id.index()]
    }
}
