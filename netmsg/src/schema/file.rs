//! The top level of the schema file: its format, sets and constants.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::SchemaError;
use crate::frame::{Framing, HeaderField, LenCovers};
use crate::wire::describe::TypeDef;

/// The newest version of the JSON. A release reads every version up to its own.
pub const FORMAT: u64 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SchemaFile {
    pub format: u64,
    /// Makes the protocol managed. It needs format 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<Version>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub constants: BTreeMap<String, Constant>,
    pub sets: BTreeMap<String, SetDef>,
    /// A dot in a name follows a namespace, and an instance of a generic type ends in `<...>`.
    pub types: BTreeMap<String, TypeDef>,
}

/// What a client of a managed protocol says in its greeting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    pub name: String,
    /// Computed once, when the file is written. Shipped clients hold a copy.
    #[serde(with = "hex")]
    pub fingerprint: [u8; 8],
}

/// A value that becomes a constant in generated code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Constant {
    /// It fits an `i64` or a `u64`.
    Integer(i128),
    /// Finite, because JSON has no other numbers.
    F32(f32),
    /// Finite too.
    F64(f64),
    Bool(bool),
    String(String),
}

/// A message set or a registry. Each has its own framing, since some games' two directions differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetDef {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doc: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sender: Option<Sender>,
    pub framing: FramingDef,
    /// Keys of `types`, sorted by group and id.
    pub messages: Vec<String>,
    /// Whether the set has an `unknown` variant.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub unknown: bool,
    /// The group and id of each message that was removed on purpose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retired: Vec<(i32, i32)>,
}

/// The side of a connection that sends a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sender {
    Client,
    Server,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FramingDef {
    pub header: Vec<HeaderField>,
    pub len_covers: LenCovers,
    pub max_body: usize,
}

impl From<Framing> for FramingDef {
    fn from(framing: Framing) -> Self {
        let (header, len_covers) = framing.parts();
        Self { header, len_covers, max_body: framing.max_body() }
    }
}

impl FramingDef {
    pub fn to_framing(&self) -> Result<Framing, SchemaError> {
        let framing =
            Framing::checked(&self.header, self.len_covers).map_err(SchemaError::invalid)?;
        Ok(framing.with_max_body(self.max_body))
    }
}

impl SetDef {
    /// A set with no doc, no sender, no `unknown` variant and no retired ids.
    pub fn new(framing: Framing, messages: Vec<String>) -> Self {
        let (doc, sender, unknown, retired) = Default::default();
        Self { doc, sender, framing: framing.into(), messages, unknown, retired }
    }

    fn is_in_format_1(&self) -> bool {
        let Self { doc: _, sender, framing, messages: _, unknown: _, retired } = self;
        let is_old = |field: &HeaderField| {
            matches!(field, HeaderField::Len(_) | HeaderField::Id(_) | HeaderField::Group(_))
        };
        sender.is_none() && retired.is_empty() && framing.header.iter().all(is_old)
    }
}

impl SchemaFile {
    /// A file in the lowest format that can hold its contents, so that upgrading netmsg does not
    /// change the file of a protocol that uses nothing new.
    pub fn new(
        sets: BTreeMap<String, SetDef>,
        types: BTreeMap<String, TypeDef>,
        constants: BTreeMap<String, Constant>,
    ) -> Self {
        let fits_format_1 = constants.is_empty()
            && sets.values().all(SetDef::is_in_format_1)
            && types.values().all(TypeDef::is_in_format_1);
        let has_history = types.values().any(|def| def.clone().without_history() != *def);
        let format = if has_history { 3 } else { 2 - u64::from(fits_format_1) };
        Self { format, version: None, constants, sets, types }
    }

    /// Gives a valid file a version, and computes its fingerprint.
    pub fn with_version(self, name: &str) -> Self {
        let version = Version { name: name.into(), fingerprint: self.fingerprint() };
        Self { format: 3, version: Some(version), ..self }
    }

    /// The first set that this side sends.
    pub fn set_of(&self, sender: Sender) -> Option<&SetDef> {
        self.sets.values().find(|set| set.sender == Some(sender))
    }

    /// Reads and validates a file. Code that walks the result may trust all that `validate` checks.
    pub fn from_json(text: &str) -> Result<Self, SchemaError> {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
        }

        let text = text.trim_start_matches('\u{feff}');
        let not_a_schema = |error| SchemaError::invalid(format!("not a netmsg schema: {error}"));
        let Head { format } = serde_json::from_str(text).map_err(not_a_schema)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(SchemaError::invalid(format!(
                "the schema has format {format}, and this netmsg reads formats 1 to {FORMAT}: a higher number needs a newer netmsg"
            )));
        }
        let file: Self = serde_json::from_str(text).map_err(not_a_schema)?;
        file.validate()?;
        Ok(file)
    }

    pub fn to_json(&self) -> String {
        let json = serde_json::to_string_pretty(self).expect("every key of a schema is a string");
        json + "\n"
    }
}
