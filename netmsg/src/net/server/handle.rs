use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;
use core::marker::PhantomData;
use core::net::SocketAddr;
use std::io;

use tokio::io::{AsyncRead, AsyncWrite};

use super::admission::Refusal;
use super::event::{ClientId, DisconnectReason};
use super::peer::{Peer, Transport};
use super::shared::Shared;
use super::translations::Translations;
use crate::net::core::Encoded;
use crate::net::transport::Link;
use crate::{EncodeError, ToFrame};

/// Sends to a [`Server`](super::Server)'s clients from other tasks and threads.
///
/// Its messages need no `flush`, and those of one thread arrive in order. They can overtake messages
/// that the game loop has not flushed yet. A live handle does not delay a shutdown, and after one it
/// does nothing.
///
/// ```
/// use netmsg::net::{Connection, Server};
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
///
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// let server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// let handle = server.handle();
///
/// // A bot in the same process, with no socket.
/// let (near, far) = tokio::io::duplex(4096);
/// let bot_id = handle.adopt(far, ([127, 0, 0, 1], 0).into())?;
/// let mut bot = Connection::<Chat, Chat, _>::new(near);
///
/// std::thread::spawn(move || handle.send(bot_id, &Chat("from another thread".into())));
/// assert_eq!(bot.recv().await?.unwrap().0, "from another thread");
/// # Ok(()) }
/// ```
pub struct ServerHandle<Out> {
    shared: Arc<Shared>,
    /// Covariant, so that `ServerMsg<'static>` can stand for a `ServerMsg` that borrows.
    message: PhantomData<fn() -> Out>,
}

impl<Out: ToFrame> ServerHandle<Out> {
    /// Sends a message to one client, without waiting. If the client is gone, it does nothing.
    ///
    /// # Errors
    /// The message cannot be encoded, or is too large for the framing. Nothing was queued.
    pub fn send(&self, client: ClientId, message: &Out) -> Result<(), EncodeError> {
        self.send_to_group([client], message)
    }

    /// Encodes a message once, and sends it to each client of a group.
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn send_to_group(
        &self,
        group: impl IntoIterator<Item: Borrow<ClientId>>,
        message: &Out,
    ) -> Result<(), EncodeError> {
        let (shared, mut scratch) = (&self.shared, Vec::new());
        let frame = Encoded::new(&shared.config.framer(), message, &mut scratch, &shared.memory)?;
        let mut frame = Translations::new(frame, shared);
        for session in group.into_iter().filter_map(|client| shared.session(*client.borrow())) {
            session.update(|state| state.send_translated(&mut frame));
        }
        Ok(())
    }
}

impl<Out> ServerHandle<Out> {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self { shared, message: PhantomData }
    }

    /// Returns how many bytes wait for a client, or `None` if it is gone: for a thread that paces a
    /// download. What the game loop has not flushed yet is not counted.
    pub fn queued(&self, client: ClientId) -> Option<usize> {
        let session = self.shared.session(client)?;
        let state = session.lock();
        state.is_open().then(|| state.stats().bytes_queued)
    }

    /// Drops a client, as [`Server::disconnect`](super::Server::disconnect) does.
    pub fn disconnect(&self, client: ClientId) {
        if let Some(session) = self.shared.session(client) {
            session.expel(DisconnectReason::Kicked);
        }
    }

    /// Serves any byte stream as a client, with no handshake: an in-memory pipe, a Unix socket, or a
    /// socket wrapped in the game's own encryption or compression. The game gets its `Connected` event,
    /// with `addr`.
    ///
    /// The limits on clients and `accept_if` apply. It works after `stop_accepting` too. With a managed
    /// protocol the stream must still greet, and no event has this id if that fails or resumes another client.
    ///
    /// ```
    /// # use netmsg::{net::{Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// let (_near, far) = tokio::io::duplex(4096);
    /// let bot = server.handle().adopt(far, ([127, 0, 0, 1], 0).into())?;
    /// assert!(matches!(server.recv().await, Some(Event::Connected(id, _)) if id == bot));
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// The client was refused, or the server is closed. The stream is dropped.
    pub fn adopt(
        &self,
        stream: impl AsyncRead + AsyncWrite + Send + 'static,
        addr: SocketAddr,
    ) -> io::Result<ClientId> {
        let peer = Peer::new(addr, Transport::Adopted, 0);
        let slot = self.shared.admit(&peer);
        let client =
            slot.and_then(|slot| self.shared.register(peer, stream, Link::default(), slot));
        self.report_refusal(client, addr)
    }

    /// Serves a stream that an HTTP server has upgraded to WebSocket, so that the game can share that server's port.
    /// `request` is the one that it has answered with status 101. The client has its path and
    /// [headers](Peer::header), and the limits on clients, `accept_if` and `trust_proxy_if` apply.
    ///
    /// The repository's `examples/web-api` does this with axum.
    ///
    /// # Errors
    /// As [`adopt`](Self::adopt).
    #[cfg(feature = "websocket")]
    pub fn adopt_websocket(
        &self,
        stream: impl AsyncRead + AsyncWrite + Send + 'static,
        mut addr: SocketAddr,
        request: &http::request::Parts,
    ) -> io::Result<ClientId> {
        use crate::net::transport::http::HttpRequest;
        use crate::net::transport::websocket::WebSocket;

        addr.set_ip(addr.ip().to_canonical());
        let (mut peer, mut link) = (Peer::new(addr, Transport::WebSocket, 0), Link::default());
        (peer.is_proxied, link.websocket) = (true, Some(WebSocket::of_server().into()));
        let headers = request.headers.iter().map(|(name, value)| (name.as_str(), value.as_bytes()));
        let request =
            HttpRequest::new(request.uri.path_and_query().map_or("/", |it| it.as_str()), headers);
        let slot = self.shared.admit_request(request, &mut peer, &mut None);
        let client = slot
            .map_err(|(_, refusal)| refusal)
            .and_then(|slot| self.shared.register(peer, stream, link, slot));
        self.report_refusal(client, addr)
    }

    fn report_refusal(
        &self,
        client: Result<ClientId, Refusal>,
        addr: SocketAddr,
    ) -> io::Result<ClientId> {
        client.map_err(|refusal| {
            self.shared.note_refusal(addr, refusal);
            io::Error::new(
                io::ErrorKind::ConnectionRefused,
                format!("cannot adopt a client: {refusal}"),
            )
        })
    }
}

impl<Out> Clone for ServerHandle<Out> {
    fn clone(&self) -> Self {
        Self::new(self.shared.clone())
    }
}

impl<Out> fmt::Debug for ServerHandle<Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerHandle").finish_non_exhaustive()
    }
}
