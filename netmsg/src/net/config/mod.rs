//! The settings of every type in `net`.

mod general;
#[cfg(feature = "tokio")]
mod server;
#[cfg(feature = "tokio")]
mod sockets;

pub use self::general::Config;
