use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::type_name;
use std::path::Path;
use std::{env, fs};

use super::constant::IntoConstant;
use super::file::{Constant, SchemaFile, Sender, SetDef};
use super::{SchemaError, SchemaErrorKind};
use crate::dispatch::MessageSet;
use crate::frame::Framing;
use crate::wire::EncodeBody;
use crate::wire::describe::{Describe, Describer, doc_text};

/// The environment variable that makes `assert_current` write the file.
const UPDATE_VARIABLE: &str = "NETMSG_UPDATE";

/// The message sets, registries and constants that go into one schema file. The file is the same
/// on every run.
///
/// ```
/// use netmsg::{prelude::*, schema::Schema};
///
/// #[derive(NetMessage)]
/// #[msg(id = 1)]
/// struct Chat(String);
///
/// #[derive(MessageSet)]
/// enum ClientMsg { Chat(Chat) }
///
/// #[derive(MessageSet)]
/// #[msg(retired = [2])]
/// enum ServerMsg { Chat(Chat) }
///
/// let schema = Schema::new(Framing::ID_LEN)
///     .with_client_set::<ClientMsg>()
///     .with_server_set::<ServerMsg>()
///     .with_const("TICK_RATE", 30);
/// assert!(schema.to_json()?.contains("TICK_RATE"));
/// # Ok::<(), netmsg::schema::SchemaError>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Schema {
    framing: Framing,
    /// Each set without its messages, and how to describe those.
    sets: BTreeMap<String, (SetDef, Vec<Describe>)>,
    loose_types: Vec<Describe>,
    constants: BTreeMap<String, Constant>,
    version: Option<String>,
    /// The Rust type of each set that has a sender.
    pub(crate) set_types: Vec<(Sender, &'static str)>,
    faults: Vec<String>,
}

impl Schema {
    /// An empty schema, whose sets and registries use `framing`.
    pub fn new(framing: Framing) -> Self {
        let (sets, loose_types, constants, version, set_types, faults) = Default::default();
        Self { framing, sets, loose_types, constants, version, set_types, faults }
    }

    /// Names this version of the protocol, in 1 to 64 bytes, and so makes the protocol *managed*: its
    /// connections greet, ping, resume after a cut, and say why they end.
    ///
    /// It needs one client set, one server set, and headers with an id. The largest id that a header can
    /// hold is reserved. Pass the schema to [`Config::with_schema`](crate::net::Config::with_schema).
    ///
    /// ```
    /// # use netmsg::{prelude::*, schema::Schema};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[derive(MessageSet)] enum ClientMsg { Chat(Chat) }
    /// # #[derive(MessageSet)] enum ServerMsg { Chat(Chat) }
    /// let schema = Schema::new(Framing::ID_LEN)
    ///     .with_client_set::<ClientMsg>()
    ///     .with_server_set::<ServerMsg>()
    ///     .with_version("1.1");
    /// assert!(schema.to_json()?.contains("fingerprint"));
    /// # Ok::<(), netmsg::schema::SchemaError>(())
    /// ```
    pub fn with_version(self, version: impl Into<String>) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// Changes the framing of the sets and registries added after it, for a protocol whose two
    /// directions differ.
    pub fn with_framing(self, framing: Framing) -> Self {
        Self { framing, ..self }
    }

    /// Adds a message set, with every type that its messages hold.
    pub fn with_set<S: MessageSet>(self) -> Self {
        self.add_set::<S>(None)
    }

    /// Adds the set that the client sends. `netmsg check` and `netmsg decode` then need no flags to
    /// know its direction.
    ///
    /// ```
    /// # use netmsg::{prelude::*, schema::Schema};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// #[derive(MessageSet)]
    /// enum ClientMsg { Chat(Chat) }
    ///
    /// let json = Schema::new(Framing::ID_LEN).with_client_set::<ClientMsg>().to_json()?;
    /// assert!(json.contains("ClientMsg"));
    /// # Ok::<(), netmsg::schema::SchemaError>(())
    /// ```
    pub fn with_client_set<S: MessageSet>(self) -> Self {
        self.add_set::<S>(Some(Sender::Client))
    }

    /// Adds the set that the server sends. See [`with_client_set`](Self::with_client_set).
    pub fn with_server_set<S: MessageSet>(self) -> Self {
        self.add_set::<S>(Some(Sender::Server))
    }

    /// Adds a registry's messages as a set of this name.
    #[cfg(feature = "registry")]
    pub fn with_table(self, name: &str, table: &crate::Registry) -> Self {
        let set = SetDef::new(self.framing, Vec::new());
        self.add(name, set, table.describers().collect())
    }

    /// Adds data that no message holds, so that code is generated for it too.
    pub fn with_type<T: EncodeBody>(mut self) -> Self {
        self.loose_types.push(T::describe_body);
        self
    }

    /// Adds a constant of `NetProtocol` in generated code: an integer of up to 64 bits, a finite
    /// float, a `bool` or a string.
    ///
    /// ```
    /// # use netmsg::{Framing, schema::Schema};
    /// let json = Schema::new(Framing::ID_LEN).with_const("TICK_RATE", 30).to_json()?;
    /// assert!(json.contains("TICK_RATE"));
    /// # Ok::<(), netmsg::schema::SchemaError>(())
    /// ```
    pub fn with_const(mut self, name: &str, value: impl IntoConstant) -> Self {
        if self.constants.insert(name.into(), value.into_constant()).is_some() {
            self.faults.push(format!("two constants are named `{name}`"));
        }
        self
    }

    pub(crate) fn framing(&self) -> Framing {
        self.framing
    }

    fn add_set<S: MessageSet>(mut self, sender: Option<Sender>) -> Self {
        let Some(spec) = S::SPEC else {
            let name = type_name::<S>();
            self.faults.push(format!("`{name}` does not list its messages: derive `MessageSet`"));
            return self;
        };
        self.set_types.extend(sender.map(|sender| (sender, type_name::<S>())));
        let mut retired = spec.retired.to_vec();
        retired.sort_unstable();
        retired.dedup();
        let (doc, unknown) = (doc_text(spec.docs), spec.keeps_unknown);
        let set = SetDef { doc, sender, unknown, retired, ..SetDef::new(self.framing, Vec::new()) };
        self.add(spec.name, set, spec.messages.to_vec())
    }

    fn add(mut self, name: &str, set: SetDef, messages: Vec<Describe>) -> Self {
        if self.sets.insert(name.into(), (set, messages)).is_some() {
            self.faults.push(format!(
                "two sets are named `{name}`: add a set once, and give each side a set of its own"
            ));
        }
        self
    }

    /// Describes every type, and returns the sets with their messages.
    fn describe(&self, describer: &mut Describer) -> BTreeMap<String, SetDef> {
        let sets = self.sets.iter().map(|(name, (set, members))| {
            let mut messages: Vec<_> =
                members.iter().filter_map(|member| describer.name_of(*member)).collect();
            messages
                .sort_by_key(|name| describer.types[name].message.map(|def| (def.group, def.id)));
            (name.clone(), SetDef { messages, ..set.clone() })
        });
        let sets = sets.collect();
        for describe in &self.loose_types {
            describe(describer);
        }
        sets
    }

    /// The text of the file.
    ///
    /// # Errors
    /// A `with` field or hand-written type does not say what its bytes are, two types have one
    /// name, a header has no room for an id, or the protocol lacks what a [version](Self::with_version)
    /// needs. The error names the field or type.
    pub fn to_json(&self) -> Result<String, SchemaError> {
        Ok(self.to_file()?.to_json())
    }

    pub(crate) fn to_file(&self) -> Result<SchemaFile, SchemaError> {
        let (describer, sets) = Describer::run(|describer| self.describe(describer));
        let faults = [&describer.faults[..], &self.faults].concat();
        if !faults.is_empty() {
            return Err(SchemaError::invalid(faults.join("\n")));
        }
        let file = SchemaFile::new(sets, describer.types, self.constants.clone());
        file.validate()?;
        let Some(version) = &self.version else { return Ok(file) };
        let file = file.with_version(version);
        file.validate_version()?;
        Ok(file)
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
