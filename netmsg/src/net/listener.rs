use core::marker::PhantomData;
use core::net::SocketAddr;
use core::time::Duration;
use std::io;

use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream, ToSocketAddrs, lookup_host};

use super::{Config, Connection, Messages, first_that_works};

/// Room for a whole lobby that reconnects at once. The system may lower it.
const BACKLOG: i32 = 4096;

/// Short enough that players barely wait, and long enough not to spin.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Accepts TCP [`Connection`]s, for a task a client. For one game loop, see [`Server`](super::Server).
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
    /// The name does not resolve, or no address can be bound.
    pub async fn bind_with(addr: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        let socket = TcpListener::from_std(listen(lookup_host(addr).await?)?)?;
        let local_addr = socket.local_addr()?;
        Ok(Self { socket, local_addr, config: config.clone(), messages: PhantomData })
    }

    /// The address that it listens on, with the port that the system chose for port 0.
    pub fn local_addr(&self) -> SocketAddr {
        self.local_addr
    }

    /// Waits for a client, and gives its connection, with `TCP_NODELAY` on, and its address. A
    /// failed `accept` is logged and tried again. It is cancel safe.
    pub async fn accept(&self) -> (Connection<In, Out>, SocketAddr) {
        let (stream, addr) = accept(&self.socket).await;
        (Connection::with_config(stream, &self.config), addr)
    }
}

pub(super) fn listen(addrs: impl Iterator<Item = SocketAddr>) -> io::Result<std::net::TcpListener> {
    first_that_works(addrs, |addr| {
        let socket = Socket::new(Domain::for_address(addr), Type::STREAM, None)?;
        if addr.is_ipv6() && socket.set_only_v6(false).is_err() {
            tracing::debug!(%addr, "this system serves no IPv4 on an IPv6 socket");
        }
        // Lets a server restart at once. On Windows it would let another program take the port.
        socket.set_reuse_address(cfg!(not(windows)))?;
        socket.set_nonblocking(true)?;
        socket.bind(&addr.into())?;
        socket.listen(BACKLOG)?;
        Ok(socket.into())
    })
}

pub(super) async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset};
    loop {
        match listener.accept().await {
            Ok((stream, addr)) => match stream.set_nodelay(true) {
                Ok(()) => return (stream, without_ipv4_mapping(addr)),
                Err(error) => tracing::debug!(%addr, %error, "a client left as it connected"),
            },
            Err(error) if matches!(error.kind(), ConnectionAborted | ConnectionReset) => {
                tracing::debug!(%error, "a client left before it was accepted");
            }
            Err(error) => {
                tracing::warn!(%error, "accept failed; trying again");
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

/// An IPv4 client has one address, whichever socket it came to.
fn without_ipv4_mapping(mut addr: SocketAddr) -> SocketAddr {
    addr.set_ip(addr.ip().to_canonical());
    addr
}
