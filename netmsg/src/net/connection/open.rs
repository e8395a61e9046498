//! The ways to connect.

use std::io;

use tokio::net::{TcpStream, ToSocketAddrs};

use super::whole::Connection;
use crate::net::config::Config;
use crate::net::probe::SocketProbe;
use crate::net::transport::Stream;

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

    /// Connects over TCP to the first address of `addr` that answers, with `TCP_NODELAY` on.
    ///
    /// # Errors
    /// The name does not resolve, or no address answers.
    pub async fn connect_with(addr: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        let stream = TcpStream::connect(addr).await?;
        stream.set_nodelay(true)?;
        Ok(Self::over_tcp(stream, config))
    }

    pub(in crate::net) fn over_tcp(stream: TcpStream, config: &Config) -> Self {
        let probe = SocketProbe::of(&stream);
        Self::with_probe(stream, probe, config)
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
    ///
    /// The server's certificate and host name are always verified, against the system's root
    /// certificates and those of `Config::with_root_certificate`.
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
    /// trusted, or a handshake fails or takes too long.
    pub async fn open(url: impl AsRef<str>, config: &Config) -> io::Result<Self> {
        let stream = Stream::open(url.as_ref(), config).await?;
        let probe = stream.probe();
        Ok(Self::with_probe(stream, probe, config))
    }
}
