use alloc::format;
use alloc::string::String;
use core::fmt;

use crate::wire::error::Key;

/// Why a registry or router cannot be built.
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// let mut router = netmsg::Router::<()>::new();
/// router.on(|_, _, _: Score| {})?;
/// let error = router.on(|_, _, _: Score| {}).unwrap_err();
/// assert!(error.to_string().ends_with("with id 7, was added twice"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct RegistryError {
    kind: RegistryErrorKind,
    reason: String,
}

/// The kinds of [`RegistryError`].
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// let mut router = netmsg::Router::<()>::new();
/// router.on(|_, _, _: Score| {})?;
/// let error = router.on(|_, _, _: Score| {}).unwrap_err();
/// assert_eq!(error.kind(), netmsg::RegistryErrorKind::DuplicateId);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegistryErrorKind {
    /// Two messages, or two handlers, have one group and id.
    DuplicateId,
    /// No message joined the registry of that name.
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
