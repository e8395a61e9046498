//! Messages over sockets.
//!
//! | for | use | feature |
//! | --- | --- | --- |
//! | a game server, async or with a fixed tick | `Server` | `tokio`; `tls`, `websocket` and `webtransport` add those transports |
//! | one peer, by URL or over any stream | `Connection`, `Listener` | the same |
//! | code that already uses tokio-util's `Framed` | `Codec` | `tokio` |
//! | datagrams | `UdpEndpoint` | `tokio` |
//! | tools and bots, with no runtime | [`BlockingClient`] | `std` |
//!
//! Each has two type parameters: the message or set that it receives, then the one that it sends.
//! Each takes its framing, limits and timers from a [`Config`].

mod addresses;
mod client;
mod config;
mod core;
mod error;
mod frames;
mod goodbye;
mod marker;
mod transport;

pub use client::BlockingClient;
pub use config::Config;
pub use error::{Error, ErrorKind};
pub use goodbye::Goodbye;

#[cfg(feature = "schema")]
pub(crate) use self::core::{CONTROL_ROOM, MAX_VERSION_LEN, is_version};

#[cfg(feature = "tokio")]
mod alarm;
#[cfg(feature = "tls")]
mod certificates;
#[cfg(feature = "tokio")]
mod codec;
#[cfg(feature = "tokio")]
mod listener;
#[cfg(feature = "tokio")]
mod recording;
#[cfg(feature = "tokio")]
mod server;
#[cfg(feature = "tokio")]
mod udp;

/// For the `netmsg` command only.
#[cfg(all(feature = "schema", feature = "websocket"))]
#[doc(hidden)]
pub mod __inspect {
    pub use super::core::Control;
    pub use super::recording::recorded_client;
    pub use super::transport::websocket::decoder::{Decoded, Decoder, End, Role};
}

/// For the crate `netmsg-native` only.
#[cfg(feature = "webtransport")]
#[doc(hidden)]
pub mod __native {
    pub use super::transport::webtransport::{Dialling, QuicSession, dial_in_background};
}

#[cfg(feature = "tls")]
pub use certificates::Tls;
#[cfg(feature = "tokio")]
pub use {
    client::{Connection, RecvHalf, SendHalf, Stream},
    codec::Codec,
    listener::Listener,
    server::{
        ClientId, ClientStats, Departures, DisconnectReason, Event, Peer, Recipients, Server,
        ServerBuilder, ServerHandle, ServerStats, Transport,
    },
    udp::UdpEndpoint,
};

/// Locks a mutex even after a panic in the game's code, so that connections can still be closed.
fn lock<T: ?Sized>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
