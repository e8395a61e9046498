//! The settings that come from a schema, and those of managed connections.

use alloc::boxed::Box;
use core::time::Duration;

use super::general::Config;
use crate::Framing;
use crate::net::frames::{Framer, control_key};
#[cfg(feature = "schema")]
use crate::schema::model::Sender;
#[cfg(feature = "schema")]
use crate::schema::{Schema, SchemaError};

/// An end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "tokio"), allow(dead_code))]
pub(in crate::net) enum Side {
    Client,
    Server,
}

/// What a config keeps of its schema.
#[derive(Debug)]
#[cfg_attr(not(feature = "schema"), allow(dead_code))]
pub(in crate::net) struct Protocol {
    client_framing: Framing,
    server_framing: Framing,
    /// Only a managed protocol has one.
    identity: Option<Identity>,
}

/// The version of a managed protocol, as a greeting names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::net) struct Identity {
    pub(in crate::net) version: Box<str>,
    pub(in crate::net) fingerprint: [u8; 8],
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
    /// As [`Schema::to_json`].
    #[cfg(feature = "schema")]
    pub fn with_schema(mut self, schema: &Schema) -> Result<Self, SchemaError> {
        let file = schema.to_file()?;
        let framing_of = |sender| {
            let set = file.set_of(sender).or(file.sets.values().find(|set| set.sender.is_none()));
            set.map_or(Ok(schema.framing()), |set| set.framing.to_framing())
        };
        let (client_framing, server_framing) =
            (framing_of(Sender::Client)?, framing_of(Sender::Server)?);
        let identity = file.version.map(|version| Identity {
            version: version.name.into(),
            fingerprint: version.fingerprint,
        });
        self.protocol = Some(Protocol { client_framing, server_framing, identity }.into());
        // A codec or UDP endpoint is neither side, so it can take only a framing that both share.
        Ok(if client_framing == server_framing { self.with_framing(client_framing) } else { self })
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

    /// The protocol's version, if it is managed.
    #[inline]
    pub(in crate::net) fn identity(&self) -> Option<&Identity> {
        self.protocol.as_ref()?.identity.as_ref()
    }

    #[inline]
    pub(in crate::net) fn framer(&self) -> Framer {
        let framing = self.send_framing;
        Framer { framing, reserved: self.identity().and_then(|_| control_key(&framing)) }
    }
}
