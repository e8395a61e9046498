use alloc::sync::Arc;
use core::net::SocketAddr;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;
use std::net::Shutdown;

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

#[cfg(feature = "webtransport")]
use crate::net::transport::webtransport::QuicSession;

/// The socket of a connection that was opened by URL. The connection adds any TLS and WebSocket,
/// and replaces the socket when it resumes.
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
#[derive(Debug)]
pub struct Stream(pub(super) Socket);

#[derive(Clone, Debug)]
pub(super) enum Socket {
    Tcp(Arc<TcpStream>),
    #[cfg(feature = "webtransport")]
    Quic(QuicSession),
}

impl Socket {
    /// Tells the server at once that this link is given up.
    pub(super) fn close(&self) {
        match self {
            Self::Tcp(socket) => drop(SockRef::from(&**socket).shutdown(Shutdown::Both)),
            #[cfg(feature = "webtransport")]
            Self::Quic(session) => session.close(),
        }
    }
}

impl Stream {
    pub(super) fn follow(&mut self, socket: &Socket) {
        self.0.clone_from(socket);
    }

    pub(super) fn tcp(&self) -> Option<&TcpStream> {
        match &self.0 {
            Socket::Tcp(socket) => Some(socket),
            #[cfg(feature = "webtransport")]
            Socket::Quic(_) => None,
        }
    }

    /// Returns the server's address.
    ///
    /// # Errors
    /// The socket is no longer connected.
    pub fn peer_addr(&self) -> io::Result<SocketAddr> {
        match &self.0 {
            Socket::Tcp(socket) => socket.peer_addr(),
            #[cfg(feature = "webtransport")]
            Socket::Quic(session) => Ok(session.peer_addr()),
        }
    }

    /// Returns this side's address.
    ///
    /// # Errors
    /// The system refused to tell it.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        match &self.0 {
            Socket::Tcp(socket) => socket.local_addr(),
            #[cfg(feature = "webtransport")]
            Socket::Quic(session) => Ok(session.local_addr()),
        }
    }
}

/// tokio's own `poll_read` and `poll_write` need the only reference to the socket, but the background
/// thread has one too.
fn poll_io(
    mut poll_ready: impl FnMut() -> Poll<io::Result<()>>,
    mut try_io: impl FnMut() -> io::Result<usize>,
) -> Poll<io::Result<usize>> {
    loop {
        ready!(poll_ready())?;
        match try_io() {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            result => return Poll::Ready(result),
        }
    }
}

impl AsyncRead for Stream {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        match &mut self.get_mut().0 {
            Socket::Tcp(socket) => {
                poll_io(|| socket.poll_read_ready(cx), || socket.try_read_buf(buffer)).map_ok(drop)
            }
            #[cfg(feature = "webtransport")]
            Socket::Quic(session) => Pin::new(session).poll_read(cx, buffer),
        }
    }
}

impl AsyncWrite for Stream {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        match &mut self.get_mut().0 {
            Socket::Tcp(socket) => {
                poll_io(|| socket.poll_write_ready(cx), || socket.try_write(bytes))
            }
            #[cfg(feature = "webtransport")]
            Socket::Quic(session) => Pin::new(session).poll_write(cx, bytes),
        }
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[io::IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        match &mut self.get_mut().0 {
            Socket::Tcp(socket) => {
                poll_io(|| socket.poll_write_ready(cx), || socket.try_write_vectored(slices))
            }
            #[cfg(feature = "webtransport")]
            Socket::Quic(session) => Pin::new(session).poll_write_vectored(cx, slices),
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        match &mut self.get_mut().0 {
            Socket::Tcp(socket) => Poll::Ready(SockRef::from(&**socket).shutdown(Shutdown::Write)),
            #[cfg(feature = "webtransport")]
            Socket::Quic(session) => Pin::new(session).poll_shutdown(_cx),
        }
    }
}
