//! The client's side of every transport.

use alloc::boxed::Box;
use alloc::format;
use core::fmt;
use core::net::SocketAddr;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::io;

use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::TcpStream;

use super::handshake::within;
use super::stream::{BoxedStream, forward_async_write};
use super::url::Url;
use crate::net::config::Config;
use crate::net::probe::SocketProbe;

/// The stream of a connection that was opened by URL: TCP, TLS, WebSocket or secure WebSocket.
///
/// [`Connection::open`](crate::net::Connection::open) makes one.
///
/// ```
/// # use netmsg::{net::{Config, Connection, Listener, Stream}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let listener = Listener::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// let url = format!("tcp://{}", listener.local_addr());
/// let mut client: Connection<Chat, Chat, Stream> = Connection::open(url, &Config::new()).await?;
/// client.send(&Chat("hello".into())).await?;
/// # let (mut peer, _) = listener.accept().await;
/// assert_eq!(peer.recv().await?.unwrap().0, "hello");
/// # Ok(()) }
/// ```
pub struct Stream(BoxedStream);

impl Stream {
    pub(in crate::net) async fn open(url: &str, config: &Config) -> io::Result<Self> {
        let url = Url::parse(url)?;
        check_features(&url)?;
        within(config.handshake_timeout, SocketProbe::default(), async {
            let failed = |step, advice| {
                let (host, port) = (url.host, url.port);
                move |error: io::Error| {
                    let text = format!("{step} {host}, port {port}, failed: {error}{advice}");
                    io::Error::new(error.kind(), text)
                }
            };
            let socket = TcpStream::connect((url.host, url.port)).await;
            let socket = socket.map_err(failed("connecting to", ""))?;
            socket.set_nodelay(true)?;
            let stream: BoxedStream = Box::new(socket);
            #[cfg(feature = "tls")]
            let stream = match url.has_tls {
                true => super::tls::connect(stream, url.host, &config.roots).await.map_err(failed(
                    "the TLS handshake with",
                    ". The port must expect TLS, and its certificate must be trusted and for this name",
                ))?,
                false => stream,
            };
            #[cfg(feature = "websocket")]
            let stream = match &url.websocket {
                Some(url) => super::upgrade::connect(stream, url, config).await.map_err(failed(
                    "the WebSocket handshake with",
                    ". Check that the port expects this URL's scheme",
                ))?,
                None => stream,
            };
            Ok(Self(stream))
        })
        .await
    }

    /// Returns the server's address.
    ///
    /// # Errors
    /// The socket is no longer connected.
    pub fn peer_addr(&self) -> io::Result<SocketAddr> {
        self.0.socket().ok_or(io::ErrorKind::NotConnected)?.peer_addr()
    }

    /// Returns this side's address.
    ///
    /// # Errors
    /// The system refused to tell it.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.socket().ok_or(io::ErrorKind::NotConnected)?.local_addr()
    }

    pub(in crate::net) fn probe(&self) -> SocketProbe {
        self.0.probe()
    }
}

fn check_features(url: &Url<'_>) -> io::Result<()> {
    let cause = if url.has_tls && cfg!(not(feature = "tls")) {
        "a tls or wss URL needs netmsg's feature `tls`"
    } else if url.websocket.is_some() && cfg!(not(feature = "websocket")) {
        "a ws or wss URL needs netmsg's feature `websocket`"
    } else {
        return Ok(());
    };
    Err(io::Error::new(io::ErrorKind::Unsupported, cause))
}

impl AsyncRead for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(cx, buffer)
    }
}

forward_async_write!(impl for Stream, |this| Pin::new(&mut this.0));

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Stream").field(&self.0.socket()).finish()
    }
}
