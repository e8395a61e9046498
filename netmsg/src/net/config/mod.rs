//! The settings of every type in `net`.

mod general;
mod protocol;
#[cfg(feature = "tokio")]
mod server;
#[cfg(feature = "tokio")]
mod sockets;

pub use self::general::Config;
pub(super) use self::protocol::{Identity, Shipped, Side};
