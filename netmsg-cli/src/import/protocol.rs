//! The result of a successful import.

use std::collections::{HashMap, HashSet};

use netmsg::schema::model::{SchemaFile, SetDef, Shape};

use super::dialect::Dialect;
use super::resolve::Resolved;

pub struct Protocol {
    /// Every declared type, and the message sets.
    pub schema: SchemaFile,
    pub warnings: Vec<String>,
    pub(super) dialect: Dialect,
    /// The aliases of each enum, by the enum's name.
    pub(super) aliases: HashMap<String, Vec<Alias>>,
}

/// An enum member that has the same number as an earlier one.
pub struct Alias {
    pub name: String,
    pub original: String,
}

impl Protocol {
    pub(super) fn new(
        resolved: Resolved,
        dialect: Dialect,
        warnings: Vec<String>,
    ) -> anyhow::Result<Self> {
        let Resolved { types, messages, aliases } = resolved;
        let outermost = types.keys().filter_map(|name| name.split('.').next()).collect();
        let sets = dialect.sets().iter().map(|&(name, sender)| {
            let own = messages.iter().filter(|message| dialect.sender_of(message) == sender);
            let set = SetDef { sender, ..SetDef::new(dialect.framing(), own.cloned().collect()) };
            (unused_name(name, &outermost), set)
        });
        let schema = SchemaFile::new(sets.collect(), types, [].into());
        schema.validate()?;
        Ok(Self { schema, warnings, dialect, aliases })
    }

    pub(super) fn summary(&self) -> String {
        let types = &self.schema.types;
        let enums = types.values().filter(|def| matches!(def.shape, Shape::Enum(_))).count();
        let messages = types.values().filter(|def| def.message.is_some()).count();
        format!("messages: {messages}, data: {}, enums: {enums}", types.len() - messages - enums)
    }
}

/// Splits a full name into its namespace, which may be empty, and its last part.
pub fn split_name(full_name: &str) -> (&str, &str) {
    full_name.rsplit_once('.').unwrap_or(("", full_name))
}

/// Returns `wanted`, with a number after it if one of the user's names is the same.
pub fn unused_name(wanted: &str, taken: &HashSet<&str>) -> String {
    let (mut name, mut number) = (wanted.to_string(), 1);
    while taken.contains(&*name) {
        number += 1;
        name = format!("{wanted}{number}");
    }
    name
}
