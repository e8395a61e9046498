//! Chooses a server's listeners and filters, and starts it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::fmt;
use core::marker::PhantomData;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::{io, thread};

use tokio::runtime::{self, RuntimeFlavor};
use tokio::sync::mpsc::UnboundedReceiver;

use super::acceptor::{Layers, Listener};
use super::admission::Filters;
use super::clients::Clients;
use super::game_loop::{Server, SocketThread};
use super::peer::{Peer, Transport};
use super::rounds::Rounds;
use super::shared::{Receivers, Shared};
#[cfg(feature = "tls")]
use crate::net::certificates::Tls;
use crate::net::config::{Config, Side};
use crate::net::marker::Messages;
use crate::net::transport::tcp::listen;

/// Builds a [`Server`] with any number of listeners, which all feed one stream of events.
///
/// Each listener takes the first of its addresses that can be bound, and `[::]` takes IPv4 clients
/// too. A host name is resolved at once, which blocks. Errors are reported by `bind`.
///
/// ```
/// use netmsg::net::{Config, Peer, Server};
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
///
/// let server = Server::<Chat, Chat>::builder(&Config::new())
///     .tcp("127.0.0.1:0")
///     .tcp("127.0.0.1:0")
///     .accept_if(|peer: &Peer| peer.addr().ip().is_loopback())
///     .bind_on_thread()?;
/// assert_eq!(server.local_addrs().len(), 2);
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use]
pub struct ServerBuilder<In, Out> {
    config: Config,
    listeners: Vec<io::Result<Listener>>,
    filters: Filters,
    messages: Messages<In, Out>,
}

impl<In, Out> ServerBuilder<In, Out> {
    /// Listens for plain TCP.
    pub fn tcp(self, addr: impl ToSocketAddrs) -> Self {
        self.listen(addr, Layers::unencrypted(Transport::Tcp))
    }

    /// Listens for TLS.
    #[cfg(feature = "tls")]
    pub fn tls(self, addr: impl ToSocketAddrs, tls: &Tls) -> Self {
        self.listen(addr, Layers { transport: Transport::Tls, tls: Some(tls.clone()) })
    }

    /// Listens for WebSocket (`ws://`), on any path.
    #[cfg(feature = "websocket")]
    pub fn websocket(self, addr: impl ToSocketAddrs) -> Self {
        self.listen(addr, Layers::unencrypted(Transport::WebSocket))
    }

    /// Listens for WebSocket over TLS (`wss://`), on any path.
    #[cfg(all(feature = "tls", feature = "websocket"))]
    pub fn secure_websocket(self, addr: impl ToSocketAddrs, tls: &Tls) -> Self {
        self.listen(addr, Layers { transport: Transport::SecureWebSocket, tls: Some(tls.clone()) })
    }

    /// Listens for WebTransport (`https://`) on a UDP port, on any path. Its clients have datagrams, for
    /// [`sync`](super::Recipients::sync) and [`send_unreliable`](super::Recipients::send_unreliable). The
    /// protocol must be managed.
    ///
    /// A state may then overtake a message, or fall behind one. So put what must agree with a state, such as the
    /// room's number, in the state.
    #[cfg(feature = "webtransport")]
    pub fn webtransport(self, addr: impl ToSocketAddrs, tls: &Tls) -> Self {
        self.add_listener(addr, Transport::WebTransport, |addrs| {
            Ok(Listener::Quic(crate::net::transport::webtransport::listen(addrs)?, tls.clone()))
        })
    }

    /// Refuses the connections for which `is_welcome` returns false. The game never hears of them.
    ///
    /// It runs once for each connection: for WebSocket after the HTTP request, which is refused with
    /// status 403, and otherwise before any handshake. With a managed protocol it runs after the greeting,
    /// also when a client resumes, and the client is told [`Refused`](crate::net::Goodbye::Refused). It
    /// runs on the sockets' threads, so it must not block.
    ///
    /// ```
    /// # use netmsg::{net::{Config, Connection, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// let banned = std::net::Ipv4Addr::LOCALHOST;
    /// let server = Server::<Chat, Chat>::builder(&Config::new())
    ///     .tcp("127.0.0.1:0")
    ///     .accept_if(move |peer| peer.addr().ip() != banned)
    ///     .bind()
    ///     .await?;
    ///
    /// let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// assert!(matches!(client.recv().await, Ok(None) | Err(_)));
    /// assert_eq!(server.stats().refusals, 1);
    /// # Ok(()) }
    /// ```
    pub fn accept_if(mut self, is_welcome: impl Fn(&Peer) -> bool + Send + Sync + 'static) -> Self {
        self.filters.accept_if = Some(Box::new(is_welcome));
        self
    }

    /// Takes a WebSocket client's address from the `X-Forwarded-For` header, if the connection comes
    /// from an address for which `is_proxy` returns true. The client is the last address in the header
    /// that is not such a proxy.
    #[cfg(feature = "websocket")]
    pub fn trust_proxy_if(
        mut self,
        is_proxy: impl Fn(core::net::IpAddr) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.filters.is_trusted_proxy = Some(Box::new(move |address| is_proxy(*address)));
        self
    }

    /// Starts the server on the current runtime, which needs its I/O and timers on.
    ///
    /// # Errors
    /// A name does not resolve, an address cannot be bound, the heartbeat cannot be encoded, `In` and
    /// `Out` are the schema's sets in the wrong order, or a raw protocol listens for WebTransport.
    pub async fn bind(self) -> io::Result<Server<In, Out>> {
        let (mut server, _) = self.start()?;
        server.clients.may_share_thread =
            runtime::Handle::current().runtime_flavor() == RuntimeFlavor::CurrentThread;
        Ok(server)
    }

    /// Starts the server on a thread of its own, as [`Server::bind_on_thread`] does.
    ///
    /// # Errors
    /// As [`bind`](Self::bind), or the thread cannot be started.
    pub fn bind_on_thread(self) -> io::Result<Server<In, Out>> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let started = {
            let _context = runtime.enter();
            self.start()
        };
        let (mut server, mut alive) = match started {
            Ok(started) => started,
            Err(error) => {
                // An ordinary drop would panic if the caller is async.
                runtime.shutdown_background();
                return Err(error);
            }
        };
        let serve = move || {
            let None = runtime.block_on(alive.recv());
        };
        server.thread.handle =
            Some(thread::Builder::new().name("netmsg-server".into()).spawn(serve)?);
        Ok(server)
    }

    fn listen(self, addr: impl ToSocketAddrs, layers: Layers) -> Self {
        self.add_listener(addr, layers.transport, |addrs| Ok(Listener::Tcp(listen(addrs)?, layers)))
    }

    fn add_listener(
        mut self,
        addr: impl ToSocketAddrs,
        transport: Transport,
        bind: impl FnOnce(&mut dyn Iterator<Item = SocketAddr>) -> io::Result<Listener>,
    ) -> Self {
        let mut last_tried = String::new();
        let listener = addr
            .to_socket_addrs()
            .and_then(|addrs| bind(&mut addrs.inspect(|addr| last_tried = format!(" on {addr}"))));
        let listener = listener.map_err(|error| {
            let number = self.listeners.len() + 1;
            io::Error::new(
                error.kind(),
                format!("listener {number} ({transport:?}){last_tried}: {error}"),
            )
        });
        self.listeners.push(listener);
        self
    }

    fn with_tcp_listener(mut self, listener: TcpListener) -> Self {
        self.listeners.push(Ok(Listener::Tcp(listener, Layers::unencrypted(Transport::Tcp))));
        self
    }

    /// Also returns a channel that closes when the server is closed and its last connection has ended.
    fn start(self) -> io::Result<(Server<In, Out>, UnboundedReceiver<Infallible>)> {
        self.config.check_order_of_sets::<In, Out>(Side::Server)?;
        if let Some(heartbeat) = &self.config.heartbeat {
            for version in self.config.shipped().iter().map(|it| Some(&**it)).chain([None]) {
                heartbeat.frame(&self.config.framer(), version)?;
            }
        }
        let (shared, Receivers { notices, alive }) = Shared::new(self.config, self.filters);
        let (rounds, clients) = (Rounds::new(&shared), Clients::new(&shared));
        let mut server = Server {
            local_addrs: Vec::new(),
            acceptors: Vec::new(),
            thread: SocketThread::new(&shared.config),
            shared,
            notices,
            rounds,
            clients,
            is_in_round: false,
            has_yielded: false,
            is_closed: false,
            messages: PhantomData,
        };
        // No listener starts unless all are bound.
        for listener in self.listeners.into_iter().collect::<io::Result<Vec<_>>>()? {
            let (local_addr, acceptor) = listener.start(server.shared.clone())?;
            server.local_addrs.push(local_addr);
            server.acceptors.push(acceptor);
        }
        Ok((server, alive))
    }
}

impl<In, Out> fmt::Debug for ServerBuilder<In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerBuilder").field("listeners", &self.listeners).finish_non_exhaustive()
    }
}

impl<In, Out> Server<In, Out> {
    /// Starts building a server with several listeners, or with TLS, WebSocket or WebTransport.
    pub fn builder(config: &Config) -> ServerBuilder<In, Out> {
        let (config, filters) = (config.for_side(Side::Server), Filters::default());
        ServerBuilder { config, listeners: Vec::new(), filters, messages: PhantomData }
    }

    /// Listens for TCP with the default [`Config`].
    ///
    /// ```
    /// # use netmsg::{net::Server, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// let server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// assert_ne!(server.local_addr().port(), 0); // the system chose a port
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`bind_with`](Self::bind_with).
    pub async fn bind(addr: impl tokio::net::ToSocketAddrs) -> io::Result<Self> {
        Self::bind_with(addr, &Config::new()).await
    }

    /// Listens for TCP on the first address of `addr` that works, and serves the sockets on the
    /// current runtime, which needs its I/O and timers on. `[::]` takes IPv4 clients too.
    ///
    /// # Errors
    /// The name does not resolve, no address can be bound, or the heartbeat cannot be encoded.
    pub async fn bind_with(
        addr: impl tokio::net::ToSocketAddrs,
        config: &Config,
    ) -> io::Result<Self> {
        let listener = listen(tokio::net::lookup_host(addr).await?)?;
        Self::builder(config).with_tcp_listener(listener).bind().await
    }

    /// As [`bind_with`](Self::bind_with), for a program that is not async: the server serves its
    /// sockets on a thread of its own.
    ///
    /// ```
    /// # use netmsg::{net::{Config, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// let mut server = Server::<Chat, Chat>::bind_on_thread("127.0.0.1:0", &Config::new())?;
    /// for _tick in 0..3 {
    ///     while let Some(event) = server.try_recv() {
    ///         if let Event::Message(_, chat) = event {
    ///             server.broadcast(&chat)?;
    ///         }
    ///     }
    ///     server.flush();
    ///     std::thread::sleep(std::time::Duration::from_millis(33));
    /// }
    /// server.shutdown_blocking();
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// As `bind_with`, or the thread cannot be started.
    pub fn bind_on_thread(addr: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        Self::builder(config).with_tcp_listener(listen(addr.to_socket_addrs()?)?).bind_on_thread()
    }
}
