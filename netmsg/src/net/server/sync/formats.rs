//! How each message is synced to each version. It is worked out once, when it is first needed.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::Framing;
use crate::net::config::{Config, Shipped};
use crate::net::core::{Encoded, Latest};
use crate::net::frames::control_key;
use crate::net::server::shared::Shared;
use crate::sync::Encoder;
use crate::wire::error::Key;

/// By the message's group and id, and the index of the shipped version.
#[derive(Default)]
pub(in crate::net::server) struct Formats(BTreeMap<(i32, i32, Option<usize>), Option<Arc<Format>>>);

pub(super) struct Format {
    pub(super) key: Key,
    pub(super) encoder: Encoder,
    /// The one with which that version reads.
    pub(super) framing: Framing,
    pub(super) table_frame: Encoded<'static>,
}

impl Formats {
    /// `None` if the message goes as it is: the connection is raw, or the schema does not have the message.
    pub(super) fn get(
        &mut self,
        key: Key,
        version: Option<&Shipped>,
        config: &Config,
    ) -> Option<&Arc<Format>> {
        let entry = self.0.entry((key.group(), key.id(), version.map(|version| version.index)));
        entry.or_insert_with(|| Format::new(key, version, config).map(Arc::new)).as_ref()
    }
}

impl Format {
    #[cfg(feature = "schema")]
    fn new(key: Key, version: Option<&Shipped>, config: &Config) -> Option<Self> {
        use crate::schema::resolved::{self, Sender, Type};

        let protocol = config.managed_types(version)?;
        let set = protocol.set_sent_by(Sender::Server)?;
        let wanted = resolved::Key { group: key.group(), id: key.id() };
        let slot = set
            .messages
            .iter()
            .position(|id| protocol[*id].message.is_some_and(|it| it.key == wanted))?;
        let table = crate::sync::Table::for_sync(protocol, &Type::Named(set.messages[slot]));
        let encoder = Encoder::new(table, slot)?;
        let bytes = control_frame(&set.framing, &encoder.table_body(key.group(), key.id()))?.into();
        Some(Self {
            key,
            encoder,
            framing: set.framing,
            table_frame: Encoded::Copied { bytes, frames: 1 },
        })
    }

    /// Only a schema makes a connection managed.
    #[cfg(not(feature = "schema"))]
    fn new(_: Key, _: Option<&Shipped>, _: &Config) -> Option<Self> {
        None
    }

    /// `None` if the body is over the frame limit.
    pub(super) fn state_frame(&self, body: &[u8], shared: &Shared) -> Option<Encoded<'static>> {
        let frame = control_frame(&self.framing, body)?;
        Some(Encoded::share(frame, 1, Some(Latest::State(self.key)), &shared.memory))
    }
}

fn control_frame(framing: &Framing, body: &[u8]) -> Option<Vec<u8>> {
    let mut frame = Vec::with_capacity(framing.header_len() + body.len());
    framing.write_keyed(control_key(framing)?, body, &mut frame).ok().map(|()| frame)
}
