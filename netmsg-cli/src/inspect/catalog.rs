//! The message sets of a protocol, sorted by who may send them.

use anyhow::{Context, ensure};

use super::sets::Sets;
use crate::codec::Codec;
use crate::model::{Protocol, Sender, Set};

/// A protocol and its shipped versions, ready to read frames with.
pub struct Catalog<'p> {
    /// The current one comes first.
    versions: Vec<Version<'p>>,
    only: Option<String>,
}

pub(super) struct Version<'p> {
    protocol: &'p Protocol,
    from_anyone: Sets<'p>,
    from_client: Sets<'p>,
    from_server: Sets<'p>,
}

impl<'p> Catalog<'p> {
    /// Creates a catalog. If `only` names a set, every frame is read with that set, whoever sent
    /// it.
    ///
    /// # Errors
    /// There is no such set, or as [`Codec::new`].
    pub fn new(protocol: &'p Protocol, only: Option<&str>) -> anyhow::Result<Self> {
        Ok(Self { versions: vec![Version::new(protocol, only)?], only: only.map(String::from) })
    }

    /// Adds the schema of older clients.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn add_shipped(&mut self, protocol: &'p Protocol) -> anyhow::Result<()> {
        Version::new(protocol, self.only.as_deref()).map(|version| self.versions.push(version))
    }

    pub(super) fn current(&self) -> &Version<'p> {
        &self.versions[0]
    }

    pub(super) fn has_shipped(&self) -> bool {
        self.versions.len() > 1
    }

    /// With `None`, the version of clients that do not greet.
    pub(super) fn with_fingerprint(&self, fingerprint: Option<[u8; 8]>) -> Option<&Version<'p>> {
        self.versions
            .iter()
            .find(|it| it.protocol.version.as_ref().map(|it| it.fingerprint) == fingerprint)
    }
}

impl<'p> Version<'p> {
    fn new(protocol: &'p Protocol, only: Option<&str>) -> anyhow::Result<Self> {
        ensure!(!protocol.sets.is_empty(), "the schema has no message set");
        let chosen = match only {
            Some(name) => vec![find_set(protocol, name)?],
            None => protocol.sets.iter().collect(),
        };
        let codec = Codec::new(protocol)?;
        let sent_by = |side: Option<Sender>| {
            let may_send = |set: &Set| side.zip(set.sender).is_none_or(|(a, b)| a == b);
            Sets::new(protocol, codec, &chosen, |set| only.is_some() || may_send(set))
        };
        Ok(Self {
            protocol,
            from_anyone: sent_by(None),
            from_client: sent_by(Some(Sender::Client)),
            from_server: sent_by(Some(Sender::Server)),
        })
    }

    pub(super) fn is_managed(&self) -> bool {
        self.protocol.version.is_some()
    }

    /// The sets that this side may send, or all of them if the side is not known.
    pub(super) fn sent_by(&self, side: Option<Sender>) -> &Sets<'p> {
        match side {
            None => &self.from_anyone,
            Some(Sender::Client) => &self.from_client,
            Some(Sender::Server) => &self.from_server,
        }
    }
}

fn find_set<'p>(protocol: &'p Protocol, name: &str) -> anyhow::Result<&'p Set> {
    protocol.set_named(name).with_context(|| {
        let names: Vec<_> = protocol.sets.iter().map(|set| set.name.as_str()).collect();
        format!("the schema has no set `{name}`; it has: {}", names.join(", "))
    })
}
