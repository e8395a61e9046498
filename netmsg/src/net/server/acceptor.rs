//! Accepts connections on one listener, and takes each through its handshakes.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::net::SocketAddr;
use core::task::Poll;
use std::io;
use std::sync::{Mutex, PoisonError};

use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, JoinSet};

use super::peer::{Peer, Transport};
use super::slots::{ClientSlot, Refusal, SocketSlot};
use super::spawner::Spawner;
#[cfg(feature = "websocket")]
use super::websocket;
#[cfg(feature = "tls")]
use crate::net::certificates::Tls;
use crate::net::transport::{BoxedStream, TransportStream, tcp, within};

/// What a listener speaks.
#[derive(Clone, Debug)]
pub(super) struct Protocol {
    pub(super) transport: Transport,
    #[cfg(feature = "tls")]
    pub(super) tls: Option<Tls>,
}

impl Protocol {
    pub(super) fn unencrypted(transport: Transport) -> Self {
        Self {
            transport,
            #[cfg(feature = "tls")]
            tls: None,
        }
    }

    #[cfg(feature = "websocket")]
    fn has_websocket(&self) -> bool {
        matches!(self.transport, Transport::WebSocket | Transport::SecureWebSocket)
    }
}

/// A listener that is accepting. Dropping it closes the listener at once, and ends its handshakes.
pub(super) struct Acceptor {
    listener: Arc<Mutex<Option<TcpListener>>>,
    task: AbortHandle,
}

impl Acceptor {
    pub(super) fn start(
        listener: std::net::TcpListener,
        protocol: Protocol,
        spawner: Arc<Spawner>,
    ) -> io::Result<Self> {
        let listener = Arc::new(Mutex::new(Some(TcpListener::from_std(listener)?)));
        let task = tokio::spawn(accept_clients(listener.clone(), protocol, spawner));
        Ok(Self { listener, task: task.abort_handle() })
    }
}

impl Drop for Acceptor {
    fn drop(&mut self) {
        self.task.abort();
        *self.listener.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

async fn accept_clients(
    listener: Arc<Mutex<Option<TcpListener>>>,
    protocol: Protocol,
    spawner: Arc<Spawner>,
) {
    // Each handshake has a task of its own, so that a stalled one delays nobody.
    let mut handshakes = JoinSet::new();
    loop {
        let (socket, addr) = tcp::accept(|cx| {
            while let Poll::Ready(Some(_finished)) = handshakes.poll_join_next(cx) {}
            let listener = listener.lock().unwrap_or_else(PoisonError::into_inner);
            listener.as_ref().map_or(Poll::Pending, |listener| listener.poll_accept(cx))
        })
        .await;
        if let Err(refusal) = welcome(socket, addr, &protocol, &spawner, &mut handshakes) {
            spawner.note_refusal(addr, refusal);
        }
    }
}

fn welcome(
    socket: TcpStream,
    addr: SocketAddr,
    protocol: &Protocol,
    spawner: &Arc<Spawner>,
    handshakes: &mut JoinSet<()>,
) -> Result<(), Refusal> {
    let peer = Peer::new(addr, protocol.transport);
    let slots = admit(spawner, protocol, &peer)?;
    if protocol.transport == Transport::Tcp {
        return spawner.spawn(peer, Box::new(socket), slots).map(drop);
    }
    handshakes.spawn(finish_handshakes(socket, peer, slots, protocol.clone(), spawner.clone()));
    Ok(())
}

fn admit(
    spawner: &Spawner,
    _protocol: &Protocol,
    peer: &Peer,
) -> Result<(ClientSlot, SocketSlot), Refusal> {
    #[cfg(feature = "websocket")]
    if _protocol.has_websocket() {
        return websocket::admit(spawner, peer);
    }
    spawner.admit(peer)
}

#[cfg_attr(not(feature = "websocket"), allow(unused_mut, unused_variables))]
async fn finish_handshakes(
    socket: TcpStream,
    mut peer: Peer,
    mut slots: (ClientSlot, SocketSlot),
    protocol: Protocol,
    spawner: Arc<Spawner>,
) {
    let handshakes = within(spawner.shared.config.handshake_timeout, socket.probe(), async {
        let stream: BoxedStream = Box::new(socket);
        #[cfg(feature = "tls")]
        let stream = match &protocol.tls {
            Some(tls) => crate::net::transport::tls::accept(stream, tls).await?,
            None => stream,
        };
        #[cfg(feature = "websocket")]
        if protocol.has_websocket() {
            return websocket::handshake(&spawner, stream, &mut peer, &mut slots.0).await;
        }
        Ok(Ok(stream))
    });
    let (outcome, addr) = (handshakes.await, peer.addr);
    match outcome.map(|admitted| spawner.spawn(peer, admitted?, slots)) {
        Ok(Ok(_client)) => {}
        Ok(Err(refusal)) => spawner.note_refusal(addr, refusal),
        Err(error) => {
            tracing::info!(%addr, %error, "a handshake failed");
            spawner.shared.count(|stats| stats.failed_handshakes += 1);
        }
    }
}
