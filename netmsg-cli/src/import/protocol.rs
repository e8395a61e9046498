//! An imported protocol that has no fault.

use std::collections::{HashMap, HashSet};

use netmsg::Framing;
use netmsg::schema::model::{SchemaFile, SetDef, Shape};

use super::resolve::Resolved;

pub struct Protocol {
    /// Every declared type, and one set of all the messages.
    pub schema: SchemaFile,
    pub warnings: Vec<String>,
    pub(super) set_name: String,
    /// By the name of their enum.
    pub(super) aliases: HashMap<String, Vec<Alias>>,
}

/// A member of an enum with the number of an earlier one.
pub struct Alias {
    pub name: String,
    pub original: String,
}

impl Protocol {
    pub(super) fn new(resolved: Resolved, warnings: Vec<String>) -> anyhow::Result<Self> {
        let Resolved { types, messages, aliases } = resolved;
        let outermost = types.keys().filter_map(|name| name.split('.').next()).collect();
        let set_name = unused_name("Messages", &outermost);
        let set = SetDef::new(Framing::ID_LEN, messages);
        let schema = SchemaFile::new([(set_name.clone(), set)].into(), types, [].into());
        schema.validate()?;
        Ok(Self { schema, warnings, set_name, aliases })
    }

    /// By id.
    pub(super) fn messages(&self) -> &[String] {
        &self.schema.sets[&self.set_name].messages
    }

    pub(super) fn summary(&self) -> String {
        let types = &self.schema.types;
        let enums = types.values().filter(|def| matches!(def.shape, Shape::Enum(_))).count();
        let messages = self.messages().len();
        format!("messages: {messages}, data: {}, enums: {enums}", types.len() - messages - enums)
    }
}

/// The namespace, which may be empty, and the rest.
pub fn split_name(full_name: &str) -> (&str, &str) {
    full_name.rsplit_once('.').unwrap_or(("", full_name))
}

/// For a name of ours that stands among the user's.
pub fn unused_name(wanted: &str, taken: &HashSet<&str>) -> String {
    let (mut name, mut number) = (wanted.to_string(), 1);
    while taken.contains(&*name) {
        number += 1;
        name = format!("{wanted}{number}");
    }
    name
}
