use alloc::string::String;
use core::fmt;
use core::net::SocketAddr;
use std::io;

use crate::net::error::{Cause, Error};
use crate::net::goodbye::Goodbye;
use crate::{DecodeError, Frame, FrameError, FromFrame};

/// Identifies a client. A server counts ids up from 1, perhaps with gaps, and never uses one twice.
///
/// ```
/// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// let _client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
/// let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
/// assert_eq!(id.get(), 1);
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub(super) u64);

impl ClientId {
    /// Returns the number, for use in the game's own messages.
    pub fn get(self) -> u64 {
        self.0
    }
}

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a [`Server`](super::Server) tells the game loop.
///
/// Each client produces one `Connected`, then its messages in order, then one `Disconnected`. On a
/// managed connection, pairs of `Away` and `Back` may come in between.
///
/// ```
/// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
/// client.send(&Chat("hello".into())).await?;
/// drop(client);
///
/// assert!(matches!(server.recv().await, Some(Event::Connected(..))));
/// assert!(matches!(server.recv().await, Some(Event::Message(..))));
/// assert!(matches!(server.recv().await, Some(Event::Disconnected(..))));
/// # Ok(()) }
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<M> {
    /// A client has connected from this address, and finished its handshakes. From now on
    /// it can be sent to, and gets broadcasts.
    Connected(ClientId, SocketAddr),
    /// A client sent a message.
    Message(ClientId, M),
    /// A client sent an unknown id, a bad body, or a value that the current version cannot hold. It is still connected.
    BadMessage(ClientId, DecodeError),
    /// The link of a managed client has failed, or has been silent for 5 s. Messages to it are kept.
    /// `Back` follows, or `Disconnected` once the
    /// [resume window](crate::net::Config::with_resume_window) has passed.
    Away(ClientId),
    /// A client that was away is heard again. No message was lost.
    Back(ClientId),
    /// A client is gone. Messages to it are now dropped.
    Disconnected(ClientId, DisconnectReason),
}

impl<'de> Event<Frame<'de>> {
    #[inline(always)]
    pub(super) fn decode<M: FromFrame<'de>>(self) -> Event<M> {
        match self {
            Self::Message(client, frame) => match frame.decode() {
                Ok(message) => Event::Message(client, message),
                Err(error) => {
                    tracing::debug!(%client, %error, "bad message");
                    Event::BadMessage(client, error)
                }
            },
            Self::Connected(client, addr) => Event::Connected(client, addr),
            Self::BadMessage(client, error) => Event::BadMessage(client, error),
            Self::Away(client) => Event::Away(client),
            Self::Back(client) => Event::Back(client),
            Self::Disconnected(client, reason) => Event::Disconnected(client, reason),
        }
    }
}

/// Why a client is gone: the first cause, where there were several.
///
/// ```
/// # use netmsg::{net::{Connection, DisconnectReason, Event, Server}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// # let _client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
/// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
/// server.disconnect(id);
/// let Some(Event::Disconnected(_, reason)) = server.recv().await else { panic!() };
/// assert!(matches!(reason, DisconnectReason::Kicked));
/// # Ok(()) }
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum DisconnectReason {
    /// It closed its side, between two frames. A managed client said goodbye.
    Closed,
    /// It sent a bad header, or closed its side inside a frame.
    Frame(FrameError),
    /// Its socket failed, as by a reset; it was out of reach; or it broke the rules of TLS, WebSocket
    /// or control frames. A managed client did not resume in time.
    Io(io::Error),
    /// It was silent for the idle timeout, or it was silent and a full server needed its slot. A managed
    /// client stayed silent for the whole resume window.
    Idle,
    /// Its send queue overflowed, or it accepted no bytes within the stall timeout.
    SlowReader,
    /// The server's buffers were [full](crate::net::Config::with_max_buffered), and it was the largest
    /// client of the address that held most.
    OutOfMemory,
    /// The game called [`disconnect`](super::Server::disconnect) or
    /// [`disconnect_with`](super::Recipients::disconnect_with), or its `accept_if` refused a resume.
    Kicked,
    /// It has a [shipped](crate::net::Config::with_shipped) version, and the game sent a value that this
    /// cannot hold. The text names the field.
    Incompatible(String),
    /// The server is shutting down.
    Shutdown,
}

impl DisconnectReason {
    pub(super) fn of(error: Error) -> Self {
        match error.0 {
            Cause::Frame(error) => Self::Frame(error),
            Cause::Idle(_) => Self::Idle,
            Cause::Stalled(_) => Self::SlowReader,
            _ => Self::Io(error.into()),
        }
    }

    /// What a managed client is told. One that closed is told nothing.
    pub(super) fn goodbye(&self) -> Option<Goodbye> {
        Some(match self {
            Self::Closed => return None,
            Self::Frame(_) | Self::Io(_) => Goodbye::ProtocolError,
            Self::Idle => Goodbye::Idle,
            Self::SlowReader => Goodbye::SlowReader,
            Self::OutOfMemory => Goodbye::Full,
            Self::Kicked => Goodbye::Kicked,
            Self::Incompatible(_) => Goodbye::Incompatible,
            Self::Shutdown => Goodbye::Shutdown,
        })
    }

    /// Whether the client can still read what is queued for it.
    pub(super) fn is_orderly(&self) -> bool {
        match self {
            // The client broke a protocol, but its socket works, and it should learn why it was dropped.
            Self::Io(error) => error.kind() == io::ErrorKind::InvalidData,
            Self::SlowReader | Self::OutOfMemory => false,
            _ => true,
        }
    }
}

impl fmt::Display for DisconnectReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Closed => f.write_str("the client closed the connection"),
            Self::Frame(error) => write!(f, "broken framing: {error}"),
            Self::Io(error) => write!(f, "the connection failed: {error}"),
            Self::Idle => Goodbye::Idle.fmt(f),
            Self::SlowReader => Goodbye::SlowReader.fmt(f),
            Self::OutOfMemory => f.write_str(
                "the server's buffers were full, and this client was dropped to free memory",
            ),
            Self::Kicked => Goodbye::Kicked.fmt(f),
            Self::Incompatible(failure) => write!(f, "the client is too old: {failure}"),
            Self::Shutdown => Goodbye::Shutdown.fmt(f),
        }
    }
}
