//! The result of a successful import.

use std::collections::HashMap;

use netmsg::schema::model::{SchemaFile, SetDef, ShapeDef};

use super::dialect::Dialect;
use super::names::unused_name;
use super::resolve::{Alias, Resolved};

pub struct Imported {
    /// Every declared type, and the message sets.
    pub schema: SchemaFile,
    pub warnings: Vec<String>,
    pub(super) dialect: Dialect,
    /// The aliases of each enum, by the enum's name.
    pub(super) aliases: HashMap<String, Vec<Alias>>,
}

impl Imported {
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
        let enums = types.values().filter(|def| matches!(def.shape, ShapeDef::Enum(_))).count();
        let messages = types.values().filter(|def| def.message.is_some()).count();
        format!("messages: {messages}, data: {}, enums: {enums}", types.len() - messages - enums)
    }
}
