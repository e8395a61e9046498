use alloc::boxed::Box;
use core::net::SocketAddr;

use crate::net::transport::http::HttpRequest;

/// Who a client is, and how it connected.
///
/// [`ServerBuilder::accept_if`](super::ServerBuilder::accept_if) decides by it.
/// [`Server::peer`](super::Server::peer) returns it later.
///
/// ```
/// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// # let _client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
/// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
/// let peer = server.peer(id).unwrap();
/// assert!(peer.addr().ip().is_loopback());
/// assert_eq!(peer.path(), None); // only WebSocket and WebTransport clients have one
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Peer {
    pub(super) addr: SocketAddr,
    transport: Transport,
    pub(super) http: Option<HttpRequest>,
    pub(super) version: Option<Box<str>>,
    /// The listener's port, or 0 for an adopted stream.
    pub(super) local_port: u16,
    /// It comes through a trusted proxy or the game's HTTP server, which may have removed its TLS.
    pub(super) is_proxied: bool,
}

/// What carries a client's frames.
///
/// ```
/// # use netmsg::{net::{Connection, Event, Server, Transport}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// # let _client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
/// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
/// assert_eq!(server.peer(id).unwrap().transport(), Transport::Tcp);
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transport {
    /// Plain TCP.
    Tcp,
    /// TLS over TCP.
    Tls,
    /// WebSocket over TCP (`ws://`), or a stream that was passed to `ServerHandle::adopt_websocket`.
    WebSocket,
    /// WebSocket over TLS: `wss://`.
    SecureWebSocket,
    /// WebTransport over QUIC, with datagrams: `https://`.
    WebTransport,
    /// A stream that was passed to [`ServerHandle::adopt`](super::ServerHandle::adopt).
    Adopted,
}

impl Peer {
    pub(super) fn new(addr: SocketAddr, transport: Transport, local_port: u16) -> Self {
        Self { addr, transport, http: None, version: None, local_port, is_proxied: false }
    }

    pub(super) fn is_encrypted(&self) -> bool {
        matches!(
            self.transport,
            Transport::Tls | Transport::SecureWebSocket | Transport::WebTransport
        )
    }

    /// Returns the version that a client of a managed protocol named in its greeting. Only the
    /// protocol's fingerprint decides whether it is served, so this can be any text.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// Returns the client's address. Behind a trusted proxy, this is the address that the proxy
    /// reported, with port 0 unless it reported one.
    pub fn addr(&self) -> SocketAddr {
        self.addr
    }

    /// Returns the kind of connection.
    pub fn transport(&self) -> Transport {
        self.transport
    }

    /// Returns the path and query that a WebSocket or WebTransport client asked for, such as `/play?room=7`.
    pub fn path(&self) -> Option<&str> {
        Some(self.http.as_ref()?.path())
    }

    /// Returns a WebSocket or WebTransport client's `Origin` header: the site whose page opened the connection.
    /// Browsers always send it, and other clients can send anything or nothing.
    pub fn origin(&self) -> Option<&str> {
        self.header("origin")
    }

    /// Returns a header of a WebSocket or WebTransport client's request, such as `cookie`. The name's letter case
    /// does not matter. Several lines with one name are joined by `", "`, and those of `cookie` by `"; "`.
    /// Those that only set up a WebSocket, such as `Upgrade` and `Sec-WebSocket-Key`, are not kept.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.http.as_ref()?.header(name)
    }
}
