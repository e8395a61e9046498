//! Accepts connections on one listener.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::net::SocketAddr;
use core::task::Poll;
use std::io;
use std::sync::Mutex;

use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, JoinSet};

use super::admission::Refusal;
use super::peer::{Peer, Transport};
use super::shared::Shared;
#[cfg(feature = "webtransport")]
use super::webtransport::QuicAcceptor;
#[cfg(feature = "tls")]
use crate::net::certificates::Tls;
use crate::net::lock;
use crate::net::transport::{Link, tcp};

/// What a listener puts on top of TCP: TLS, WebSocket, both or neither.
#[derive(Clone, Debug)]
pub(super) struct Layers {
    pub(super) transport: Transport,
    #[cfg(feature = "tls")]
    pub(super) tls: Option<Tls>,
}

impl Layers {
    pub(super) fn unencrypted(transport: Transport) -> Self {
        Self {
            transport,
            #[cfg(feature = "tls")]
            tls: None,
        }
    }

    #[cfg(feature = "websocket")]
    pub(super) fn has_websocket(&self) -> bool {
        matches!(self.transport, Transport::WebSocket | Transport::SecureWebSocket)
    }
}

/// A socket that is bound, and not accepting yet.
#[derive(Debug)]
pub(super) enum Listener {
    Tcp(std::net::TcpListener, Layers),
    #[cfg(feature = "webtransport")]
    Quic(std::net::UdpSocket, Tls),
}

/// A listener accepts until this is dropped.
pub(super) type Acceptor = Box<dyn Send + Sync>;

impl Listener {
    pub(super) fn start(self, shared: Arc<Shared>) -> io::Result<(SocketAddr, Acceptor)> {
        let (local_addr, transport, acceptor): (_, _, Acceptor) = match self {
            Self::Tcp(socket, layers) => (
                socket.local_addr()?,
                layers.transport,
                Box::new(TcpAcceptor::start(socket, layers, shared)?),
            ),
            #[cfg(feature = "webtransport")]
            Self::Quic(socket, tls) => (
                socket.local_addr()?,
                Transport::WebTransport,
                Box::new(QuicAcceptor::start(socket, &tls, shared)?),
            ),
        };
        tracing::info!(%local_addr, ?transport, "listening");
        Ok((local_addr, acceptor))
    }
}

/// Dropping it closes the listener at once, and ends its handshakes.
struct TcpAcceptor {
    listener: Arc<Mutex<Option<TcpListener>>>,
    task: AbortHandle,
}

impl TcpAcceptor {
    fn start(
        listener: std::net::TcpListener,
        layers: Layers,
        shared: Arc<Shared>,
    ) -> io::Result<Self> {
        let port = listener.local_addr()?.port();
        let listener = Arc::new(Mutex::new(Some(TcpListener::from_std(listener)?)));
        let task = tokio::spawn(accept_clients(listener.clone(), port, layers, shared));
        Ok(Self { listener, task: task.abort_handle() })
    }
}

impl Drop for TcpAcceptor {
    fn drop(&mut self) {
        self.task.abort();
        *lock(&self.listener) = None;
    }
}

async fn accept_clients(
    listener: Arc<Mutex<Option<TcpListener>>>,
    port: u16,
    layers: Layers,
    shared: Arc<Shared>,
) {
    // Each handshake has a task of its own, so that a stalled one delays nobody.
    let mut handshakes = JoinSet::new();
    loop {
        let poll_accept = |cx: &mut core::task::Context<'_>| {
            while let Poll::Ready(Some(_finished)) = handshakes.poll_join_next(cx) {}
            lock(&listener).as_ref().map_or(Poll::Pending, |listener| listener.poll_accept(cx))
        };
        let (socket, addr) = tcp::accept(poll_accept, || shared.free_a_descriptor()).await;
        let peer = Peer::new(addr, layers.transport, port);
        if let Err(refusal) = welcome(socket, peer, &layers, &shared, &mut handshakes) {
            shared.note_refusal(addr, refusal);
        }
    }
}

#[cfg_attr(not(any(feature = "tls", feature = "websocket")), allow(unused_variables))]
fn welcome(
    socket: TcpStream,
    peer: Peer,
    layers: &Layers,
    shared: &Arc<Shared>,
    handshakes: &mut JoinSet<()>,
) -> Result<(), Refusal> {
    let slot = match () {
        #[cfg(feature = "websocket")]
        () if layers.has_websocket() => shared.admit_for_now(shared.address_unless_proxy(&peer))?,
        () => shared.admit(&peer)?,
    };
    #[cfg(any(feature = "tls", feature = "websocket"))]
    if layers.transport != Transport::Tcp {
        let (layers, shared) = (layers.clone(), shared.clone());
        handshakes.spawn(super::handshakes::finish_handshakes(socket, peer, slot, layers, shared));
        return Ok(());
    }
    shared.register(peer, socket, Link::default(), slot).map(drop)
}
