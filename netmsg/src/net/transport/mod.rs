//! The byte streams that carry frames: TCP, TLS, WebSocket, and any stream that a game supplies.
//!
//! Each is a [`TransportStream`]. TLS and WebSocket wrap another one, so they stack.

mod adopted;
mod dial;
mod handshake;
mod stream;
pub(super) mod tcp;
#[cfg(feature = "tls")]
pub(super) mod tls;
#[cfg(feature = "websocket")]
pub(super) mod upgrade;
mod url;
#[cfg(feature = "websocket")]
mod websocket;

pub(super) use self::adopted::adopt;
pub use self::dial::Stream;
pub(super) use self::handshake::within;
pub(super) use self::stream::{BoxedStream, TransportStream};
