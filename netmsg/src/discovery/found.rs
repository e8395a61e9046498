//! What a browser reports.

use core::net::{IpAddr, SocketAddr};
use std::string::String;
use std::vec::Vec;

use super::datagram::decode_data;
use crate::{DecodeBody, DecodeError};

/// A change in the list of hosts.
///
/// ```
/// # use netmsg::discovery::{BrowserOptions, Event, HostOptions};
/// # let options = HostOptions::new(1234, "kcp://my-pc:7777/");
/// # let mut host = options.with_ip([127, 0, 0, 1]).with_port(0).bind()?;
/// # let mut browser = BrowserOptions::new(1234).with_target(host.local_addr()).bind()?;
/// let mut events = Vec::new();
/// while events.is_empty() {
///     host.poll();
///     events = browser.poll();
/// }
/// assert!(matches!(events[0], Event::Found(_)));
/// assert_eq!(events[0].host().uri(), "kcp://127.0.0.1:7777/");
/// # Ok::<(), std::io::Error>(())
/// ```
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
///
/// ```
/// # use netmsg::discovery::{BrowserOptions, HostOptions};
/// # let options = HostOptions::new(1234, "kcp://my-pc:7777/");
/// # let mut host = options.with_ip([127, 0, 0, 1]).with_port(0).bind()?;
/// # let mut browser = BrowserOptions::new(1234).with_target(host.local_addr()).bind()?;
/// # while browser.poll().is_empty() { host.poll(); }
/// let found = browser.hosts().next().unwrap();
/// assert_eq!(found.socket_addr(), Some(([127, 0, 0, 1], 7777).into()));
/// assert!(found.data().is_empty());
/// # Ok::<(), std::io::Error>(())
/// ```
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
