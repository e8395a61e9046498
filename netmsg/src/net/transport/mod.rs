//! What carries a connection's bytes: TCP or any stream that a game supplies, with TLS and WebSocket
//! on top, or WebTransport, which also has datagrams.
//!
//! A [`Link`] moves bytes between a core and a [`ByteStream`], and never waits. An [`Opening`] takes a
//! socket through its handshakes, and yields its link.

#[cfg(feature = "tokio")]
pub(super) mod http;
mod link;
#[cfg(feature = "tokio")]
mod opening;
#[cfg(feature = "tokio")]
mod polled;
#[cfg(feature = "tokio")]
pub(super) mod tcp;
#[cfg(feature = "tls")]
pub(super) mod tls;
#[cfg(feature = "websocket")]
pub(super) mod websocket;
#[cfg(feature = "webtransport")]
pub(crate) mod webtransport;
mod wire;

use core::time::Duration;
use std::io::{self, Read, Write};

pub(super) use self::link::{Link, MAX_SLICES, READ_SIZE};
#[cfg(feature = "tokio")]
pub(super) use self::opening::{Opening, within};
#[cfg(feature = "tokio")]
pub(super) use self::polled::{Polled, SocketOf};

#[cfg(feature = "tokio")]
pub(super) const NEEDS_MANAGED: &str = "WebTransport needs a managed protocol: give the schema a version, and pass it to `Config::with_schema`";

/// A reliable, ordered stream of bytes that fails with `WouldBlock` instead of waiting.
pub(super) trait ByteStream: Read + Write {
    /// Tells the peer that no more will come. Reading goes on.
    fn shutdown(&mut self) -> io::Result<()>;

    /// Makes the stream fail once the peer has been out of reach for this long, if it can tell.
    fn set_patience(&mut self, _patience: Duration) {}
}

impl ByteStream for &mut dyn ByteStream {
    fn shutdown(&mut self) -> io::Result<()> {
        (**self).shutdown()
    }

    fn set_patience(&mut self, patience: Duration) {
        (**self).set_patience(patience);
    }
}

impl ByteStream for &std::net::TcpStream {
    fn shutdown(&mut self) -> io::Result<()> {
        std::net::TcpStream::shutdown(self, std::net::Shutdown::Write)
    }

    #[cfg(feature = "tokio")]
    fn set_patience(&mut self, patience: Duration) {
        tcp::set_patience(&socket2::SockRef::from(*self), patience);
    }
}

/// The error for a peer that breaks the rules of TLS, HTTP or WebSocket.
#[cfg(any(feature = "tls", feature = "websocket"))]
fn invalid(cause: impl Into<alloc::boxed::Box<dyn core::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

/// How a WebSocket tells its peer why it closes. Other transports have no such code.
#[cfg(feature = "websocket")]
pub(super) mod close_code {
    pub(in crate::net) const NORMAL: u16 = 1000;
    pub(in crate::net) const GOING_AWAY: u16 = 1001;
    pub(in crate::net) const POLICY: u16 = 1008;
}
