//! The clients. Each drives an `Endpoint`: the async ones through `driver`, and `BlockingClient` on a
//! socket of `std`.

mod background;
mod blocking;
mod call;
#[cfg(feature = "tokio")]
mod connection;
#[cfg(feature = "tokio")]
mod dial;
#[cfg(feature = "tokio")]
mod driver;
mod endpoint;
#[cfg(feature = "tokio")]
mod halves;
#[cfg(feature = "tokio")]
mod open;
mod own_socket;
#[cfg(feature = "tokio")]
mod redial;
#[cfg(feature = "tokio")]
mod refusals;
#[cfg(feature = "tokio")]
mod stream;
#[cfg(feature = "tokio")]
mod url;

pub use self::blocking::BlockingClient;
#[cfg(feature = "webtransport")]
pub(super) use self::url::Url;
#[cfg(feature = "tokio")]
pub use self::{
    connection::Connection,
    halves::{RecvHalf, SendHalf},
    stream::Stream,
};
