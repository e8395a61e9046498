use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::SchemaError;
use crate::frame::{Framing, HeaderField, LenCovers};
use crate::wire::describe::TypeDef;

/// The version of the JSON. A release reads every version up to its own.
pub const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SchemaFile {
    pub format: u64,
    pub sets: BTreeMap<String, SetDef>,
    /// A dot in a name follows a namespace; `<...>` ends that of a generic type's instance.
    pub types: BTreeMap<String, TypeDef>,
}

/// A message set or a table. Each has its own framing, since some games' two directions differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetDef {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doc: String,
    pub framing: FramingDef,
    /// Keys of `types`, by group and id.
    pub messages: Vec<String>,
    /// Whether the set has an `unknown` variant.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub unknown: bool,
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

impl SchemaFile {
    /// Reads and validates a file. Code that walks the result may trust all that `validate` checks.
    pub fn from_json(text: &str) -> Result<Self, SchemaError> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }

        let text = text.trim_start_matches('\u{feff}');
        let not_a_schema = |error| SchemaError::invalid(format!("not a netmsg schema: {error}"));
        let Version { format } = serde_json::from_str(text).map_err(not_a_schema)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(SchemaError::invalid(format!(
                "the schema has format {format}, and this netmsg reads format {FORMAT}: a higher number needs a newer netmsg"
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
