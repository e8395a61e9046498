use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::path::Path;
use std::{env, fs};

use super::file::{SchemaFile, SetDef};
use super::{SchemaError, SchemaErrorKind};
use crate::dispatch::MessageSet;
use crate::frame::Framing;
use crate::wire::EncodeBody;
use crate::wire::describe::{Describe, Describer, Type, doc_text};

/// Set, it makes `assert_current` write the file.
const UPDATE_VARIABLE: &str = "NETMSG_UPDATE";

/// The message sets and tables that go into one schema file. The file is the same on every run.
#[derive(Debug)]
#[must_use]
pub struct Schema {
    framing: Framing,
    describer: Describer,
    sets: BTreeMap<String, SetDef>,
}

impl Schema {
    /// An empty schema, whose sets and tables use `framing`.
    pub fn new(framing: Framing) -> Self {
        Self { framing, describer: Describer::new(), sets: BTreeMap::new() }
    }

    /// Changes the framing for the sets and tables added after it, where the directions differ.
    pub fn with_framing(self, framing: Framing) -> Self {
        Self { framing, ..self }
    }

    /// Adds a message set, with every type that its messages hold.
    pub fn with_set<S: MessageSet>(self) -> Self {
        let spec = S::SPEC;
        self.add(spec.name, doc_text(spec.docs), spec.keeps_unknown, spec.messages.iter().copied())
    }

    /// Adds a table's messages as a set of this name.
    #[cfg(feature = "registry")]
    pub fn with_table(self, name: &str, table: &crate::Registry) -> Self {
        self.add(name, String::new(), false, table.describers())
    }

    /// Adds data that no message holds, so that code is generated for it too.
    pub fn with_type<T: EncodeBody>(mut self) -> Self {
        T::describe_body(&mut self.describer);
        self
    }

    fn add(
        mut self,
        name: &str,
        doc: String,
        unknown: bool,
        members: impl Iterator<Item = Describe>,
    ) -> Self {
        let named = |describe: Describe| match describe(&mut self.describer).0 {
            Type::Named(name) => Some(name),
            _ => None,
        };
        let mut messages: Vec<_> = members.filter_map(named).collect();
        messages
            .sort_by_key(|name| self.describer.types[name].message.map(|def| (def.group, def.id)));
        let set = SetDef { doc, unknown, ..SetDef::new(self.framing, messages) };
        if self.sets.insert(name.into(), set).is_some() {
            self.describer.faults.push(format!("two sets are named `{name}`"));
        }
        self
    }

    /// The text of the file.
    ///
    /// # Errors
    /// A `with` field or hand-written type does not say what its bytes are, two types have one
    /// name, or a header has no room for an id. The error names the field or type.
    pub fn to_json(&self) -> Result<String, SchemaError> {
        if !self.describer.faults.is_empty() {
            return Err(SchemaError::invalid(self.describer.faults.join("\n")));
        }
        let file =
            SchemaFile::new(self.sets.clone(), self.describer.types.clone(), BTreeMap::new());
        file.validate()?;
        Ok(file.to_json())
    }

    /// Writes the file.
    ///
    /// # Errors
    /// As [`to_json`](Self::to_json), or the file cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), SchemaError> {
        let path = path.as_ref();
        fs::write(path, self.to_json()?).map_err(|error| {
            SchemaError::new(
                SchemaErrorKind::Io,
                format!("cannot write {}: {error}", path.display()),
            )
        })
    }

    /// For a test: checks that the committed file says what the Rust types say now. With the
    /// environment variable `NETMSG_UPDATE` set, it writes the file first.
    ///
    /// # Panics
    /// The file is stale or missing, or as [`write`](Self::write) fails.
    #[track_caller]
    pub fn assert_current(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let update = env::var_os(UPDATE_VARIABLE).is_some();
        let fresh =
            match if update { self.write(path) } else { Ok(()) }.and_then(|()| self.to_json()) {
                Ok(json) => json,
                Err(error) => panic!("{error}"),
            };
        let fault = match fs::read_to_string(path).map(|stored| SchemaFile::from_json(&stored)) {
            // Compared by meaning, so that an editor's or git's line endings do not matter.
            Ok(Ok(stored)) => match first_difference(&stored.to_json(), &fresh) {
                Some(difference) => format!("is stale ({difference})"),
                None => return,
            },
            Ok(Err(error)) => format!("is no schema ({error})"),
            Err(error) => format!("cannot be read ({error})"),
        };
        panic!("{} {fault}: run this test with {UPDATE_VARIABLE}=1 to write it", path.display());
    }
}

/// Neither text can be the start of the other, since both are whole JSON objects.
fn first_difference(stored: &str, fresh: &str) -> Option<String> {
    let mut lines = (1..).zip(stored.lines().zip(fresh.lines()));
    let (number, (stored, fresh)) = lines.find(|(_, (stored, fresh))| stored != fresh)?;
    Some(format!("line {number} is `{}`, and would be `{}`", stored.trim(), fresh.trim()))
}
