//! Accepts WebTransport sessions on one UDP socket.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::convert::Infallible;
use core::net::SocketAddr;
use core::time::Duration;
use std::io;
use std::net::UdpSocket;

use quinn::{ConnectionIdGenerator, Endpoint, EndpointConfig, Incoming, Runtime};
use quinn_proto::RandomConnectionIdGenerator;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use wtransport::endpoint::IncomingSessionFuture;

use super::handshake_queue::HandshakeQueue;
use super::peer::{Peer, Transport};
use super::shared::Shared;
use super::slots::Slot;
use crate::net::certificates::Tls;
use crate::net::transport::http::HttpRequest;
use crate::net::transport::webtransport::{QuicSession, Tasks, transport_config};
use crate::net::transport::{Link, NEEDS_MANAGED, within};

/// The most connections that may wait for the start of their handshake, and the bytes kept for each.
const MAX_INCOMING: usize = 4096;
const INCOMING_BUFFER: u64 = 8 << 10;

/// How long the packets that close the last connections get to leave.
const LAST_PACKETS: Duration = Duration::from_millis(100);

/// Dropping it ends the handshakes, and refuses new connections. The socket is closed after its last client has left.
pub(super) struct QuicAcceptor {
    _is_accepting: oneshot::Sender<Infallible>,
}

struct Listener {
    shared: Arc<Shared>,
    local_addr: SocketAddr,
    handshakes: HandshakeQueue,
    /// Each session gets a clone.
    keeps_socket: UnboundedSender<Infallible>,
}

impl QuicAcceptor {
    pub(super) fn start(socket: UdpSocket, tls: &Tls, shared: Arc<Shared>) -> io::Result<Self> {
        if !shared.is_managed() {
            return Err(io::Error::new(io::ErrorKind::Unsupported, NEEDS_MANAGED));
        }
        let mut config = quinn::ServerConfig::with_crypto(Arc::new(tls.for_quic()?));
        config
            .transport_config(Arc::new(transport_config()))
            .max_incoming(MAX_INCOMING)
            .incoming_buffer_size(INCOMING_BUFFER);
        let (tasks, (keeps_socket, sessions)) = (Arc::new(Tasks::default()), unbounded_channel());
        let socket = tasks.wrap_udp_socket(socket)?;
        let (local_addr, socket_in_use) = (socket.local_addr()?, Arc::downgrade(&socket));
        let mut endpoint_config = EndpointConfig::default();
        endpoint_config.cid_generator(connection_ids);
        let endpoint = Endpoint::new_with_abstract_socket(
            endpoint_config,
            Some(config),
            socket,
            tasks.clone(),
        )?;
        let (_is_accepting, stopped) = oneshot::channel();
        let holds_up_shutdown = shared.senders();
        let listener = Arc::new(Listener {
            shared,
            local_addr,
            handshakes: HandshakeQueue::new(1),
            keeps_socket,
        });
        tokio::spawn(async move {
            tokio::select! {
                () = listener.accept_clients(&endpoint) => {}
                _ = stopped => {}
            }
            refuse_until_idle(endpoint, sessions).await;
            tasks.cancel();
            // quinn's tasks let go of the socket soon, but do not say when.
            while socket_in_use.strong_count() > 0 {
                sleep(Duration::from_millis(1)).await;
            }
            drop(holds_up_shutdown);
        });
        Ok(Self { _is_accepting })
    }
}

/// quinn's default ids have only 24 random bits, and it does not check the one that it gives out with a retry. A new
/// client that drew the id of a connected one would never be answered.
fn connection_ids() -> Box<dyn ConnectionIdGenerator> {
    Box::new(RandomConnectionIdGenerator::new(8))
}

async fn refuse_until_idle(endpoint: Endpoint, mut sessions: UnboundedReceiver<Infallible>) {
    let refuse = async {
        while let Some(incoming) = endpoint.accept().await {
            incoming.refuse();
        }
    };
    tokio::select! {
        _ = sessions.recv() => {}
        () = refuse => {}
    }
    endpoint.close(0_u8.into(), b"");
    let _is_draining = timeout(LAST_PACKETS, endpoint.wait_idle()).await;
}

impl Listener {
    async fn accept_clients(self: Arc<Self>, endpoint: &Endpoint) {
        // Each handshake has a task of its own, so that a stalled one delays nobody.
        let mut handshakes = JoinSet::new();
        while let Some(incoming) = endpoint.accept().await {
            tokio::task::coop::consume_budget().await;
            while handshakes.try_join_next().is_some() {}
            // Anybody can forge a UDP packet's sender. So a client must first echo a token, as in TCP's handshake.
            if !incoming.remote_address_validated() {
                let _is_refused_on_failure = incoming.retry();
                continue;
            }
            let mut addr = incoming.remote_address();
            addr.set_ip(addr.ip().to_canonical());
            let peer = Peer::new(addr, Transport::WebTransport, self.local_addr.port());
            match self.shared.admit(&peer) {
                Ok(slot) => drop(handshakes.spawn(self.clone().welcome(incoming, peer, slot))),
                Err(refusal) => {
                    self.shared.note_refusal(addr, refusal);
                    incoming.refuse();
                }
            }
        }
    }

    async fn welcome(self: Arc<Self>, incoming: Incoming, mut peer: Peer, slot: Slot) {
        let (shared, addr) = (&self.shared, peer.addr);
        match within(shared.config.handshake_timeout, self.shake_hands(incoming, &mut peer, &slot))
            .await
        {
            Ok(session) => {
                let link = Link::with_datagrams(session.clone());
                if let Err(refusal) = shared.register(peer, session, link, slot) {
                    shared.note_refusal(addr, refusal);
                }
            }
            Err(error) => shared.note_failed_handshake(addr, &error),
        }
    }

    async fn shake_hands(
        &self,
        incoming: Incoming,
        peer: &mut Peer,
        slot: &Slot,
    ) -> io::Result<QuicSession> {
        let connecting = self.sign(incoming, slot).await?;
        let request = IncomingSessionFuture::with_quic_connecting(connecting)
            .await
            .map_err(io::Error::other)?;
        let headers =
            request.headers().iter().map(|(name, value)| (name.as_str(), value.as_bytes()));
        peer.http = Some(HttpRequest::new(request.path(), headers));
        let connection = request.accept().await.map_err(io::Error::other)?;
        let stream = connection.accept_bi().await.map_err(io::Error::other)?;
        Ok(QuicSession::new(connection, stream, self.local_addr, Some(self.keeps_socket.clone())))
    }

    /// The costly step of a handshake. quinn stops the whole socket for it, so handshakes get half the time at most.
    async fn sign(&self, incoming: Incoming, slot: &Slot) -> io::Result<quinn::Connecting> {
        let _turn = self.handshakes.wait_to_begin(&slot.handshake_turn()).await;
        let start = Instant::now();
        let connecting = incoming.accept();
        sleep(start.elapsed()).await;
        Ok(connecting?)
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    /// quinn's default repeats about 75 of these.
    #[test]
    fn the_connection_ids_of_ten_thousand_clients_differ() {
        let (mut ids, count) = (super::connection_ids(), 5 * 10_000);
        assert_eq!(BTreeSet::from_iter((0..count).map(|_| ids.generate_cid())).len(), count);
    }
}
