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

/// Decodes frames by their group and id, for code that does not know the message types.
///
/// Every derived message without generics joins one at link time. The linker drops a crate that
/// the program never names: write `use my_protocol as _;`, or build the registry with
/// [`register`](Self::register).
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// let mut registry = Registry::new();
/// registry.register::<Score>()?;
/// for frame in Framing::ID_LEN.frames(&Score(5).to_frame()?) {
///     let message = registry.decode(&frame?)?;
///     assert_eq!(message.downcast_ref(), Some(&Score(5)));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Registry {
    messages: KeyMap<Code>,
}

/// The registries by name; the global one has none. A clash of ids affects only its own registry.
type Registries = BTreeMap<Option<&'static str>, Result<Registry, RegistryError>>;

static LINKED: LazyLock<Option<Registries>> =
    LazyLock::new(|| registrations().map(build_registries));

fn build_registries(linked: &[Registration]) -> Registries {
    // The linker's order differs between builds. Sorting keeps the errors the same.
    let mut sorted: Vec<_> = linked.iter().collect();
    sorted.sort_by_key(|row| (row.key.group(), row.key.id(), (row.type_name)()));
    let mut registries = Registries::from([(None, Ok(Registry::new()))]);
    for row in sorted {
        let global = row.registries.is_empty().then_some(None);
        for name in row.registries.iter().copied().map(Some).chain(global) {
            let registry = registries.entry(name).or_insert_with(|| Ok(Registry::new()));
            if let Ok(Err(clash)) = registry.as_mut().map(|registry| registry.insert(*row)) {
                *registry = Err(clash);
            }
        }
    }
    registries
}

impl Registry {
    /// The registry of all messages that name no other.
    ///
    /// ```standalone_crate
    /// use netmsg::prelude::*;
    ///
    /// #[derive(NetMessage)]
    /// #[msg(id = 7)]
    /// struct Score(u16);
    ///
    /// assert!(Registry::global()?.iter().any(|message| message.name == "Score"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Two of them have one group and id, or the target has no link-time registration.
    pub fn global() -> Result<&'static Self, RegistryError> {
        Self::linked(None)
    }

    /// The registry of the messages with `#[msg(registry = "name")]`.
    ///
    /// ```standalone_crate
    /// use netmsg::prelude::*;
    ///
    /// #[derive(NetMessage)]
    /// #[msg(id = 7, registry = "to_server")]
    /// struct Score(u16);
    ///
    /// assert_eq!(Registry::named("to_server")?.iter().len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// No message joined it, or as [`global`](Self::global).
    pub fn named(name: &str) -> Result<&'static Self, RegistryError> {
        Self::linked(Some(name))
    }

    fn linked(name: Option<&str>) -> Result<&'static Self, RegistryError> {
        let Some(registries) = &*LINKED else {
            let reason =
                "this target has no link-time registration: use `Registry::new` and `register`";
            return Err(RegistryError::new(RegistryErrorKind::Unsupported, reason.into()));
        };
        let Some((_, registry)) = registries.iter().find(|(other, _)| **other == name) else {
            let (name, known) =
                (name.unwrap_or_default(), Vec::from_iter(registries.keys().flatten()));
            let reason = format!(
                "no message joined the registry {name:?}; the named registries are {known:?}"
            );
            return Err(RegistryError::new(RegistryErrorKind::UnknownName, reason));
        };
        registry.as_ref().map_err(Clone::clone)
    }

    /// An empty registry, to fill by hand.
    pub fn new() -> Self {
        Self { messages: KeyMap::new() }
    }

    /// Adds `M`, a message that borrows nothing.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)] #[msg(id = 7, no_registry)] struct Score(u16);
    /// let mut registry = Registry::new();
    /// registry.register::<Score>()?;
    ///
    /// #[derive(NetMessage, Debug, Default, PartialEq)]
    /// #[msg(id = 7, no_registry)] // the id of `Score`
    /// struct Lives(u8);
    /// assert!(registry.register::<Lives>().is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The registry has a message with its group and id, which stays.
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
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)] #[msg(id = 7, no_registry)] struct Score(u16);
    /// # let bytes = Score(5).to_frame()?;
    /// # let frame = Framing::ID_LEN.frames(&bytes).next().unwrap()?;
    /// let mut registry = Registry::new();
    /// assert!(registry.decode(&frame).is_err());
    /// registry.register::<Score>()?;
    /// assert_eq!(registry.decode(&frame)?.downcast_ref(), Some(&Score(5)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The registry has no such message, or the body is bad. Only this frame is lost.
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
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// let info = Registry::new().register::<Score>()?.iter().next().unwrap();
/// assert_eq!((info.group, info.id, info.name), (0, 7, "Score"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
