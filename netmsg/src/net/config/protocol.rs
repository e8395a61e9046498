//! The settings that come from a schema, and those of managed connections.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::time::Duration;

use super::general::Config;
use crate::Framing;
use crate::frame::translation::Translate;
use crate::net::frames::{Framer, control_key};
#[cfg(feature = "schema")]
use crate::schema::model::Sender;
#[cfg(feature = "schema")]
use crate::schema::{Schema, SchemaError, resolved, translate};

/// An end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "tokio"), allow(dead_code))]
pub(in crate::net) enum Side {
    Client,
    Server,
}

/// What a config keeps of its schema.
#[derive(Clone, Debug)]
#[cfg_attr(not(all(feature = "schema", feature = "tokio")), allow(dead_code))]
pub(in crate::net) struct SchemaSettings {
    client_framing: Framing,
    server_framing: Framing,
    /// Only a managed protocol has one.
    identity: Option<Identity>,
    shipped: Vec<Arc<Shipped>>,
    #[cfg(feature = "schema")]
    types: Arc<resolved::Protocol>,
    /// The Rust type of each side's set.
    set_types: Vec<(Side, &'static str)>,
}

/// An older version that a server serves too.
#[derive(Debug)]
#[cfg_attr(not(all(feature = "schema", feature = "tokio")), allow(dead_code))]
pub(in crate::net) struct Shipped {
    /// Its position among the shipped versions.
    pub(in crate::net) index: usize,
    /// `None` for the schema of clients that do not greet.
    pub(super) identity: Option<Identity>,
    pub(in crate::net) translator: Box<dyn Translate>,
    #[cfg(feature = "schema")]
    types: resolved::Protocol,
}

/// The version of a managed protocol, as a greeting names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::net) struct Identity {
    pub(in crate::net) version: Box<str>,
    pub(in crate::net) fingerprint: [u8; 8],
}

#[cfg(feature = "schema")]
impl Identity {
    fn of(protocol: &resolved::Protocol) -> Option<Self> {
        let version = protocol.version.as_ref()?;
        Some(Self { version: version.name.as_str().into(), fingerprint: version.fingerprint })
    }

    fn to_version(&self) -> resolved::Version {
        resolved::Version { name: (*self.version).into(), fingerprint: self.fingerprint }
    }
}

impl Config {
    /// How long a server waits for a client that is away: 30 s, enough for a phone to change networks or
    /// to pass through a tunnel.
    pub const DEFAULT_RESUME_WINDOW: Duration = Duration::from_secs(30);

    /// Makes a server or client take its framings from `schema`, whatever `with_framing` says. If the
    /// schema has a [version](Schema::with_version), their connections are managed. A `Listener` refuses
    /// such a config, and a `Codec` or `UdpEndpoint` stays raw.
    ///
    /// ```
    /// # use netmsg::{net::Config, prelude::*, schema::Schema};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[derive(MessageSet)] enum ClientMsg { Chat(Chat) }
    /// # #[derive(MessageSet)] enum ServerMsg { Chat(Chat) }
    /// let schema = Schema::new(Framing::ID_LEN)
    ///     .with_client_set::<ClientMsg>()
    ///     .with_server_set::<ServerMsg>()
    ///     .with_version("1.1");
    /// let config = Config::new().with_schema(&schema)?; // for the server, and for clients
    /// # Ok::<(), netmsg::schema::SchemaError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Schema::to_json`], or the config has shipped versions already, which belong to another schema.
    #[cfg(feature = "schema")]
    pub fn with_schema(mut self, schema: &Schema) -> Result<Self, SchemaError> {
        if !self.shipped().is_empty() {
            return Err(SchemaError::invalid("call `with_schema` before `with_shipped`"));
        }
        let file = schema.to_file()?;
        let framing_of = |sender| {
            let set = file.set_of(sender).or(file.sets.values().find(|set| set.sender.is_none()));
            set.map_or(Ok(schema.framing()), |set| set.framing.to_framing())
        };
        let (client_framing, server_framing) =
            (framing_of(Sender::Client)?, framing_of(Sender::Server)?);
        let types = Arc::new(resolved::Protocol::new(&file)?);
        let (identity, shipped) = (Identity::of(&types), Vec::new());
        let side_of = |sender| if sender == Sender::Client { Side::Client } else { Side::Server };
        let set_types =
            schema.set_types.iter().map(|&(sender, name)| (side_of(sender), name)).collect();
        self.protocol = Some(
            SchemaSettings { client_framing, server_framing, identity, shipped, types, set_types }
                .into(),
        );
        // A codec or UDP endpoint is neither side, so it can take only a framing that both share.
        Ok(if client_framing == server_framing { self.with_framing(client_framing) } else { self })
    }

    /// Makes a server also serve the clients of an older schema, given as the text of its file. The
    /// server translates to and from their bytes, so the game sees only its current messages.
    ///
    /// Call it once for each version, after [`with_schema`](Self::with_schema). One schema may have no
    /// version: it stands for clients that do not greet, which get a raw connection. The page `evolving` of
    /// `netmsg::guide` lists the changes, and the attributes that some of them need.
    ///
    /// ```
    /// # use netmsg::{net::Config, prelude::*, schema::Schema};
    /// # macro_rules! schema { ($message:ident, $version:literal) => {{
    /// #     #[derive(MessageSet)] enum ClientMsg { Chat($message) }
    /// #     #[derive(MessageSet)] enum ServerMsg { Chat($message) }
    /// #     Schema::new(Framing::ID_LEN).with_client_set::<ClientMsg>().with_server_set::<ServerMsg>().with_version($version)
    /// # }}}
    /// # #[derive(NetMessage)] #[msg(id = 1, no_registry)] struct Old { text: String }
    /// # let shipped_json = schema!(Old, "1.0").to_json()?;
    /// #[derive(NetMessage)]
    /// #[msg(id = 1)]
    /// struct Chat {
    ///     #[msg(added = 0)]
    ///     channel: u8,
    ///     text: String,
    /// }
    /// # let schema = schema!(Chat, "1.1");
    ///
    /// let config = Config::new().with_schema(&schema)?.with_shipped(&shipped_json)?;
    /// # Ok::<(), netmsg::schema::SchemaError>(())
    /// ```
    ///
    /// # Errors
    /// The config has no schema with a version, the text is not a schema, or its clients cannot be served.
    /// The error then lists every change that stands in the way, and what to write for it.
    #[cfg(feature = "schema")]
    pub fn with_shipped(mut self, json: impl AsRef<str>) -> Result<Self, SchemaError> {
        let Some(protocol) = self.protocol.as_mut().filter(|it| it.identity.is_some()) else {
            return Err(SchemaError::invalid(
                "call `with_schema` before `with_shipped`, with a schema that has `with_version`",
            ));
        };
        let (protocol, old) =
            (Arc::make_mut(protocol), resolved::Protocol::from_json(json.as_ref())?);
        let earlier =
            protocol.shipped.iter().map(|it| it.identity.as_ref().map(Identity::to_version));
        let translator =
            translate::compare(&protocol.types, &old, &Vec::from_iter(earlier)).translator?;
        let (index, identity) = (protocol.shipped.len(), Identity::of(&old));
        protocol.shipped.push(Arc::new(Shipped {
            index,
            identity,
            translator: Box::new(translator),
            types: old,
        }));
        Ok(self)
    }

    /// Sets how long a server waits for a client of a managed protocol to resume, counted from its
    /// `Away` event. The server tells its clients. Zero turns resuming off, also for one client, and
    /// 15 s of silence then ends a connection.
    pub const fn with_resume_window(mut self, window: Duration) -> Self {
        self.resume_window = window;
        self
    }

    /// A copy with the framings that the schema gives this side.
    pub(in crate::net) fn for_side(&self, side: Side) -> Self {
        let Some(protocol) = &self.protocol else { return self.clone() };
        let (send, recv) = match side {
            Side::Client => (protocol.client_framing, protocol.server_framing),
            Side::Server => (protocol.server_framing, protocol.client_framing),
        };
        self.clone().with_send_framing(send).with_recv_framing(recv)
    }

    /// Fails if `In` and `Out` are swapped. That is easy to do, since servers and clients name the sets in opposite orders.
    pub(in crate::net) fn check_order_of_sets<In, Out>(&self, side: Side) -> std::io::Result<()> {
        let (received, sent) = (core::any::type_name::<In>(), core::any::type_name::<Out>());
        let sets = self.protocol.as_ref().map_or(&[][..], |protocol| &protocol.set_types);
        let is_own = |name| sets.iter().find(|set| set.1 == name).map(|set| set.0 == side);
        if (is_own(received), is_own(sent)) != (Some(true), Some(false)) {
            return Ok(());
        }
        let reason = alloc::format!(
            "the schema says that this side sends `{received}`: the first type parameter is what it receives, and the second what it sends"
        );
        Err(std::io::Error::new(std::io::ErrorKind::InvalidInput, reason))
    }

    /// The protocol's version, if it is managed.
    #[inline]
    pub(in crate::net) fn identity(&self) -> Option<&Identity> {
        self.protocol.as_ref()?.identity.as_ref()
    }

    pub(in crate::net) fn shipped(&self) -> &[Arc<Shipped>] {
        self.protocol.as_ref().map_or(&[], |protocol| &protocol.shipped)
    }

    /// The shipped version with this fingerprint. With `None`, that of clients that do not greet.
    pub(in crate::net) fn shipped_with(
        &self,
        fingerprint: Option<[u8; 8]>,
    ) -> Option<&Arc<Shipped>> {
        self.shipped()
            .iter()
            .find(|it| it.identity.as_ref().map(|it| it.fingerprint) == fingerprint)
    }

    /// The schema of a client's version, if that is managed. `None` stands for the current one.
    #[cfg(all(feature = "schema", feature = "tokio"))]
    pub(in crate::net) fn managed_types<'a>(
        &'a self,
        version: Option<&'a Shipped>,
    ) -> Option<&'a resolved::Protocol> {
        let types = version.map_or(&*self.protocol.as_ref()?.types, |version| &version.types);
        types.version.is_some().then_some(types)
    }

    #[inline]
    pub(in crate::net) fn framer(&self) -> Framer {
        let framing = self.send_framing;
        Framer { framing, reserved: self.identity().and_then(|_| control_key(&framing)) }
    }
}
