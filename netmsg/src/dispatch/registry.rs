use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;
use std::sync::LazyLock;

use super::key_map::{Entry, KeyMap};
use super::linked::{Code, Registrable, Registration, registrations};
use super::{AnyMessage, RegistryError, RegistryErrorKind};
use crate::frame::borrowed::unmatched;
use crate::frame::{Frame, Message};
use crate::wire::error::short_name;
use crate::wire::{DecodeBody, DecodeError};

/// A table from group and id to message, for code that does not know the types.
///
/// Every derived message without generics joins one at link time. The linker drops a crate that
/// the program never names: write `use my_protocol as _;`, or build the table with
/// [`register`](Self::register).
#[derive(Clone)]
pub struct Registry {
    messages: KeyMap<Code>,
}

/// By name; the global table has none. A clash spoils its own table only.
type Tables = BTreeMap<Option<&'static str>, Result<Registry, RegistryError>>;

static TABLES: LazyLock<Option<Tables>> = LazyLock::new(|| registrations().map(build_tables));

fn build_tables(linked: &[Registration]) -> Tables {
    // The linker's order differs between builds; errors should not.
    let mut sorted: Vec<_> = linked.iter().collect();
    sorted.sort_by_key(|row| (row.key.group(), row.key.id(), (row.type_name)()));
    let mut tables = Tables::from([(None, Ok(Registry::new()))]);
    for row in sorted {
        let global = row.tables.is_empty().then_some(None);
        for name in row.tables.iter().copied().map(Some).chain(global) {
            let table = tables.entry(name).or_insert_with(|| Ok(Registry::new()));
            if let Ok(Err(clash)) = table.as_mut().map(|table| table.insert(*row)) {
                *table = Err(clash);
            }
        }
    }
    tables
}

impl Registry {
    /// The table of all messages that name no other.
    ///
    /// # Errors
    /// Two of them have one group and id, or the target has no link-time registration.
    pub fn global() -> Result<&'static Self, RegistryError> {
        Self::linked(None)
    }

    /// The table of the messages with `#[msg(registry = "name")]`.
    ///
    /// # Errors
    /// No message joined it, or as [`global`](Self::global).
    pub fn named(name: &str) -> Result<&'static Self, RegistryError> {
        Self::linked(Some(name))
    }

    fn linked(name: Option<&str>) -> Result<&'static Self, RegistryError> {
        let Some(tables) = &*TABLES else {
            let reason =
                "this target has no link-time registration: use `Registry::new` and `register`";
            return Err(RegistryError::new(RegistryErrorKind::Unsupported, reason.into()));
        };
        let Some((_, table)) = tables.iter().find(|(other, _)| **other == name) else {
            let (name, known) = (name.unwrap_or_default(), Vec::from_iter(tables.keys().flatten()));
            let reason =
                format!("no message joined the table {name:?}; the named tables are {known:?}");
            return Err(RegistryError::new(RegistryErrorKind::UnknownName, reason));
        };
        table.as_ref().map_err(Clone::clone)
    }

    /// An empty table, to fill by hand.
    pub fn new() -> Self {
        Self { messages: KeyMap::new() }
    }

    /// Adds `M`, a message that borrows nothing.
    ///
    /// # Errors
    /// The table has a message with its group and id, which stays.
    pub fn register<M>(&mut self) -> Result<&mut Self, RegistryError>
    where
        M: Message + for<'de> DecodeBody<'de> + Send + Sync + 'static,
    {
        self.insert(M::REGISTRATION)?;
        Ok(self)
    }

    fn insert(&mut self, row: Registration) -> Result<(), RegistryError> {
        self.messages.insert(Entry { key: row.key, type_name: row.type_name, value: row.code })
    }

    /// Decodes the message that the frame's group and id name.
    ///
    /// # Errors
    /// The table has no such message, or the body is bad. Only this frame is lost.
    #[inline]
    pub fn decode(&self, frame: &Frame<'_>) -> Result<Box<dyn AnyMessage>, DecodeError> {
        match frame.key.and_then(|key| self.messages.get(key)) {
            Some(code) => (code.decode)(frame),
            None => Err(unmatched(frame.key, "Registry")),
        }
    }

    /// Lists the messages, by group and id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = MessageInfo> + '_ {
        self.messages.entries().into_iter().map(|entry| MessageInfo {
            group: entry.key.group(),
            id: entry.key.id(),
            name: short_name((entry.type_name)()),
        })
    }

    #[cfg(feature = "schema")]
    pub(crate) fn describers(&self) -> impl Iterator<Item = crate::wire::describe::Describe> + '_ {
        self.messages.entries().into_iter().map(|entry| entry.value.describe)
    }
}

/// A message in a [`Registry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MessageInfo {
    /// Its group.
    pub group: i32,
    /// Its id.
    pub id: i32,
    /// Its type's name, without the path.
    pub name: &'static str,
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
