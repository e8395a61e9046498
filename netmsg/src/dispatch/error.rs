use alloc::format;
use alloc::string::String;
use core::fmt;

use crate::wire::error::Key;

/// Why a table or router cannot be had.
#[derive(Clone, PartialEq, Eq)]
pub struct RegistryError {
    kind: RegistryErrorKind,
    reason: String,
}

/// The kinds of [`RegistryError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegistryErrorKind {
    /// Two messages, or two handlers, have one group and id.
    DuplicateId,
    /// No message joined the table of that name.
    UnknownName,
    /// The target's linker cannot gather registrations, as on wasm32.
    Unsupported,
}

impl RegistryError {
    /// What went wrong.
    pub fn kind(&self) -> RegistryErrorKind {
        self.kind
    }

    pub(super) fn new(kind: RegistryErrorKind, reason: String) -> Self {
        Self { kind, reason }
    }

    pub(super) fn duplicate(key: Key, first: &str, second: &str) -> Self {
        let reason = if first == second {
            format!("`{first}`, with id {key}, was added twice")
        } else {
            format!("`{first}` and `{second}` both have id {key}")
        };
        Self::new(RegistryErrorKind::DuplicateId, reason)
    }
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl fmt::Debug for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RegistryError({:?}, {self})", self.kind)
    }
}

impl core::error::Error for RegistryError {}
