//! Messages over sockets.
//!
//! | for | use | feature |
//! | --- | --- | --- |
//! | a game server, async or with a fixed tick | `Server` | `tokio` |
//! | one peer over TCP, TLS or any other stream | `Connection`, `Listener` | `tokio` |
//! | code that already uses tokio-util's `Framed` | `Codec` | `tokio` |
//! | datagrams | `UdpEndpoint` | `tokio` |
//! | tools and bots, with no runtime | [`BlockingClient`] | `std` |
//!
//! Each has two type parameters: the message or set that it receives, then the one that it sends.
//! Each takes its framing, limits and timers from a [`Config`].

mod blocking;
mod config;
mod error;
mod liveness;
mod send_buffer;

pub use blocking::BlockingClient;
pub use config::Config;
pub use error::{Error, ErrorKind};

#[cfg(feature = "tokio")]
mod alarm;
#[cfg(feature = "tokio")]
mod codec;
#[cfg(feature = "tokio")]
mod connection;
#[cfg(feature = "tokio")]
mod listener;
#[cfg(feature = "tokio")]
mod server;
#[cfg(feature = "tokio")]
mod udp;

#[cfg(feature = "tokio")]
pub use {
    codec::Codec,
    connection::{Connection, RecvHalf, SendHalf},
    listener::Listener,
    server::{ClientId, DisconnectReason, Event, Server},
    udp::UdpEndpoint,
};

/// Marks a type that hands out `In` and takes `Out`, and holds neither.
type Messages<In, Out> = core::marker::PhantomData<fn(&Out) -> In>;

/// What `open` gives for the first address that works, or else its last error.
fn first_that_works<T>(
    addrs: impl Iterator<Item = core::net::SocketAddr>,
    open: impl Fn(core::net::SocketAddr) -> std::io::Result<T>,
) -> std::io::Result<T> {
    let mut last_error = None;
    for addr in addrs {
        match open(addr) {
            Ok(socket) => return Ok(socket),
            Err(error) => last_error = Some(error),
        }
    }
    Err(last_error.unwrap_or_else(|| {
        std::io::Error::new(std::io::ErrorKind::InvalidInput, "the name has no address")
    }))
}
