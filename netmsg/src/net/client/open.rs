//! The ways to connect.

use alloc::sync::Arc;
use std::io;
use std::time::Instant;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, ToSocketAddrs};

use super::background;
use super::connection::Connection;
use super::dial::{check_support, dial, explain_timeout};
use super::driver::run;
use super::own_socket::OwnSocket;
use super::redial::Redial;
use super::stream::{Socket, Stream};
use super::url::{Scheme, Url};
use crate::net::alarm::now;
use crate::net::config::{Config, Side};
use crate::net::core::{Abilities, may_have_greeted_late};
use crate::net::error::Error;
use crate::net::lock;
use crate::net::transport::{Link, tcp, within};

impl<In, Out> Connection<In, Out> {
    /// Connects with the default [`Config`].
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Listener}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let listener = Listener::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let addr = listener.local_addr();
    /// let client = Connection::<Chat, Chat>::connect(addr).await?;
    /// assert_eq!(client.get_ref().peer_addr()?, addr);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`connect_with`](Self::connect_with).
    pub async fn connect(addr: impl ToSocketAddrs) -> io::Result<Self> {
        Self::connect_with(addr, &Config::new()).await
    }

    /// Connects over TCP to the first address of `addr` that answers within the
    /// [handshake timeout](Config::with_handshake_timeout), with `TCP_NODELAY` on.
    ///
    /// With a managed protocol it also greets. Such a connection does not resume: use [`open`](Self::open).
    ///
    /// # Errors
    /// The name does not resolve, no address answers, or the server does not welcome the client. For another
    /// version of the protocol, the error names both. It also fails if `In` and `Out` are the schema's sets in the
    /// wrong order.
    pub async fn connect_with(addr: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        config.check_order_of_sets::<In, Out>(Side::Client)?;
        let start = now();
        let mut stream = within(config.handshake_timeout, tcp::connect(addr)).await?;
        let (addr, mut dialled_at) = (stream.peer_addr(), start);
        loop {
            let socket = config.identity().map(|_| OwnSocket::duplicate(&stream)).transpose()?;
            let connection = Self::over_tcp(stream, config.for_side(Side::Client));
            lock(&connection.driver.endpoint).socket = socket;
            match (connection.greet(start).await, &addr) {
                (Err(error), Ok(addr)) if may_have_greeted_late(&error, dialled_at, now()) => {
                    dialled_at = now();
                    stream = within(config.time_to_connect(dialled_at - start), tcp::connect(addr))
                        .await?;
                }
                (outcome, _) => return Ok(outcome?),
            }
        }
    }

    pub(in crate::net) fn over_tcp(stream: TcpStream, config: Config) -> Self {
        Self::over(stream, |socket| Some(socket), Link::default(), config, Abilities::default())
    }
}

impl<In, Out> Connection<In, Out, Stream> {
    /// Connects to a URL, within the [handshake timeout](Config::with_handshake_timeout).
    ///
    /// | URL | features |
    /// | --- | --- |
    /// | `tcp://host:7777`, or `host:7777` | `tokio` |
    /// | `tls://host:7778` | `tls` |
    /// | `ws://host/path?query` | `websocket` |
    /// | `wss://host/path?query` | `tls` and `websocket` |
    /// | `https://host/path?query` | `webtransport`, and a managed protocol |
    ///
    /// The server's certificate and host name are always verified, against the system's root
    /// certificates and those of `Config::with_root_certificate`.
    ///
    /// With a managed protocol it also greets, and the connection resumes by itself if its link fails.
    ///
    /// ```
    /// use netmsg::net::{Config, Connection, Server};
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    ///
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// let server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// let url = format!("tcp://{}", server.local_addr());
    /// let mut bot = Connection::<Chat, Chat, _>::open(&url, &Config::new()).await?;
    /// bot.send(&Chat("hello".into())).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// The URL is not valid, its scheme needs a feature that is off, the server cannot be reached or
    /// trusted, a handshake fails or takes too long, or the server does not welcome the client. For
    /// another version of the protocol, the error names both. It also fails if `In` and `Out` are the schema's sets
    /// in the wrong order.
    pub async fn open(url: impl AsRef<str>, config: &Config) -> io::Result<Self> {
        let (url, start) = (Url::parse(url.as_ref())?, now());
        check_support(&url, config)?;
        config.check_order_of_sets::<In, Out>(Side::Client)?;
        let mut dialled_at = start;
        loop {
            let link = within(config.time_to_connect(dialled_at - start), dial(&url, config)).await;
            let link = link.map_err(|error| explain_timeout(error, &url))?;
            match Self::over_link(link, &url, config).greet(start).await {
                Err(error) if may_have_greeted_late(&error, dialled_at, now()) => {
                    dialled_at = now()
                }
                outcome => return Ok(outcome?),
            }
        }
    }

    fn over_link((socket, link): (Socket, Link), url: &Url, config: &Config) -> Self {
        #[cfg(feature = "websocket")]
        let has_websocket = link.websocket.is_some();
        let (is_managed, config) = (config.identity().is_some(), config.for_side(Side::Client));
        let abilities = Abilities { resumes: true, datagrams: url.scheme == Scheme::Https };
        let mut connection =
            Self::over(Stream(socket.clone()), Stream::tcp, link, config, abilities);
        connection.driver.follow = Stream::follow;
        let endpoint = &connection.driver.endpoint;
        lock(endpoint).socket = Some(OwnSocket::Shared(socket));
        lock(endpoint).redial =
            is_managed.then(|| Redial::new(url.clone(), Arc::downgrade(endpoint)));
        #[cfg(feature = "websocket")]
        if has_websocket && !is_managed {
            background::keep_showing_life(endpoint);
        }
        connection
    }
}

impl<In, Out, S: AsyncRead + AsyncWrite + Unpin> Connection<In, Out, S> {
    /// Waits for the welcome of a managed server, within the handshake timeout that began at `start`.
    async fn greet(mut self, start: Instant) -> Result<Self, Error> {
        if !lock(&self.driver.endpoint).core.begin_greeting_timeout(start) {
            return Ok(self);
        }
        run(&mut self.alarm, |cx| self.driver.step(cx, |end, stream, now| end.greet(stream, now)))
            .await?;
        background::keep_tending(&self.driver.endpoint);
        Ok(self)
    }
}
