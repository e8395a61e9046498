//! What a browser reports.

use core::net::{IpAddr, SocketAddr};
use std::string::String;
use std::vec::Vec;

use super::datagram::decode_data;
use crate::{DecodeBody, DecodeError};

/// A change in the list of hosts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A host joined the list.
    Found(FoundHost),
    /// A host's uri or data changed. Answering from one more address does not count as a change.
    Changed(FoundHost),
    /// A host left the list.
    Lost(FoundHost),
}

impl Event {
    /// The host that the event is about.
    pub fn host(&self) -> &FoundHost {
        let (Self::Found(host) | Self::Changed(host) | Self::Lost(host)) = self;
        host
    }
}

/// A host that has answered. Anyone on the network can answer, so treat it as untrusted input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundHost {
    pub(super) server_id: i64,
    pub(super) uri: String,
    pub(super) port: Option<u16>,
    /// Never empty. The first is the chosen one.
    pub(super) addresses: Vec<IpAddr>,
    pub(super) data: Vec<u8>,
}

impl FoundHost {
    /// The random number that identifies this run of the host.
    pub fn server_id(&self) -> i64 {
        self.server_id
    }

    /// The host's uri, with [`ip`](Self::ip) in place of the machine's name.
    pub fn uri(&self) -> &str {
        &self.uri
    }

    /// The chosen address: the first that answered, kept until it has been silent for the expiry.
    pub fn ip(&self) -> IpAddr {
        self.addresses[0]
    }

    /// Where to connect. `None` where the uri leaves the port to its scheme.
    pub fn socket_addr(&self) -> Option<SocketAddr> {
        self.port.map(|port| SocketAddr::new(self.ip(), port))
    }

    /// The chosen address, then the others from which the host still answers.
    pub fn addresses(&self) -> &[IpAddr] {
        &self.addresses
    }

    /// The bytes of the game's own data.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// Decodes the game's own data, ignoring bytes left over. `None` where the host sent none, as
    /// a stock Mirror host does.
    ///
    /// # Errors
    /// The bytes are not a valid `T`.
    pub fn decode_data<'a, T: DecodeBody<'a>>(&'a self) -> Result<Option<T>, DecodeError> {
        decode_data(&self.data)
    }
}
