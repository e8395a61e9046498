use core::marker::PhantomData;
use core::net::SocketAddr;
use std::io;

use tokio::net::{TcpListener, ToSocketAddrs, lookup_host};

use super::client::Connection;
use super::config::{Config, Side};
use super::marker::Messages;
use super::transport::tcp::{accept, listen};

/// Accepts TCP [`Connection`]s, for a server with a task for each client. For one game loop
/// that serves all clients, see [`Server`](super::Server).
///
/// ```
/// # use netmsg::{net::{Connection, Listener}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// let listener = Listener::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// let mut client = Connection::<Chat, Chat>::connect(listener.local_addr()).await?;
///
/// let (mut accepted, _addr) = listener.accept().await;
/// accepted.send(&Chat("welcome".into())).await?;
/// assert_eq!(client.recv().await?.unwrap().0, "welcome");
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Listener<In, Out> {
    socket: TcpListener,
    local_addr: SocketAddr,
    config: Config,
    messages: Messages<In, Out>,
}

impl<In, Out> Listener<In, Out> {
    /// Listens with the default [`Config`].
    ///
    /// # Errors
    /// As [`bind_with`](Self::bind_with).
    pub async fn bind(addr: impl ToSocketAddrs) -> io::Result<Self> {
        Self::bind_with(addr, &Config::new()).await
    }

    /// Listens on the first address of `addr` that works. `[::]` takes IPv4 clients too.
    ///
    /// # Errors
    /// The name does not resolve, no address can be bound, the config's protocol is managed, or `In` and `Out` are
    /// the schema's sets in the wrong order.
    pub async fn bind_with(addr: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        if config.identity().is_some() {
            let cause =
                "the schema has a version, and only a `Server` can serve a managed protocol";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        config.check_order_of_sets::<In, Out>(Side::Server)?;
        let socket = TcpListener::from_std(listen(lookup_host(addr).await?)?)?;
        let local_addr = socket.local_addr()?;
        Ok(Self {
            socket,
            local_addr,
            config: config.for_side(Side::Server),
            messages: PhantomData,
        })
    }

    /// Returns the address that it listens on, with the port that the system chose for port 0.
    pub fn local_addr(&self) -> SocketAddr {
        self.local_addr
    }

    /// Waits for a client, and returns its connection, with `TCP_NODELAY` on, and its address. A
    /// failed `accept` is logged and tried again. It is cancel safe.
    pub async fn accept(&self) -> (Connection<In, Out>, SocketAddr) {
        let (stream, addr) = accept(|cx| self.socket.poll_accept(cx), || ()).await;
        (Connection::over_tcp(stream, self.config.clone()), addr)
    }
}
