//! An open session, as a byte stream that also has datagrams.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::fmt;
use core::net::SocketAddr;
use core::pin::Pin;
use core::task::{Context, Poll, Waker, ready};
use core::time::Duration;
use std::io;
use std::sync::Mutex;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::runtime;
use tokio::sync::mpsc::UnboundedSender;
use tokio::task::{AbortHandle, JoinHandle};
use wtransport::{RecvStream, SendStream};

use super::datagrams::Queues;
use crate::net::core::DatagramRoom;
use crate::net::lock;
use crate::net::transport::{ByteStream, Polled};

/// How long the peer may take to acknowledge the end of the stream.
const LINGER: Duration = Duration::from_secs(1);

/// Clones are the same session, which closes when the last is dropped.
#[derive(Clone)]
pub struct QuicSession(Arc<Shared>);

struct Shared {
    connection: wtransport::Connection,
    local_addr: SocketAddr,
    stream: Mutex<Halves>,
    datagrams: Arc<Queues>,
    carrier: AbortHandle,
    runtime: runtime::Handle,
    /// A server keeps its socket until these are dropped.
    keeps_socket: Option<UnboundedSender<Infallible>>,
}

struct Halves {
    sending: SendStream,
    receiving: RecvStream,
    /// Set once the stream is ended. It waits for the acknowledgement.
    delivery: Option<JoinHandle<()>>,
}

impl QuicSession {
    /// Call it on the runtime that drives the connection.
    pub(in crate::net) fn new(
        connection: wtransport::Connection,
        (sending, receiving): (SendStream, RecvStream),
        local_addr: SocketAddr,
        keeps_socket: Option<UnboundedSender<Infallible>>,
    ) -> Self {
        let datagrams = Arc::new(Queues::default());
        let carrier = tokio::spawn(datagrams.clone().carry(connection.clone())).abort_handle();
        let stream = Mutex::new(Halves { sending, receiving, delivery: None });
        let runtime = runtime::Handle::current();
        Self(Arc::new(Shared {
            connection,
            local_addr,
            stream,
            datagrams,
            carrier,
            runtime,
            keeps_socket,
        }))
    }

    pub(in crate::net) fn peer_addr(&self) -> SocketAddr {
        self.0.connection.remote_address()
    }

    pub(in crate::net) fn local_addr(&self) -> SocketAddr {
        self.0.local_addr
    }

    /// `None` if the peer takes no datagrams.
    pub fn max_datagram_len(&self) -> Option<usize> {
        // A session's id takes up to 8 bytes. wtransport's own sum panics if the peer allows fewer.
        self.0.connection.quic_connection().max_datagram_size()?.checked_sub(8)
    }

    pub(in crate::net) fn datagram_room(&self) -> Option<DatagramRoom> {
        let is_congested = self.0.datagrams.is_congested();
        Some(DatagramRoom { max_len: self.max_datagram_len()?, is_congested })
    }

    /// It never waits, and never fails: what cannot be sent is lost.
    pub fn send_datagram(&self, bytes: &[u8]) {
        self.0.datagrams.send(&self.0.connection, bytes);
    }

    /// The task that last read the stream is woken when another arrives.
    pub fn receive_datagram(&self) -> Option<Vec<u8>> {
        self.0.datagrams.receive()
    }

    /// Closes at once, for a link that is lost.
    pub(in crate::net) fn close(&self) {
        self.0.connection.close(0_u8.into(), b"");
    }

    /// Runs an operation outside any task. QUIC keeps one waker, so `waker` must be that of the task that waits.
    pub(in crate::net) fn with<T>(
        &self,
        waker: &Waker,
        operation: impl FnOnce(&mut dyn ByteStream) -> T,
    ) -> T {
        let (stream, cx) = (&mut self.clone(), &mut Context::from_waker(waker));
        operation(&mut Polled::new(Pin::new(stream), |_| None, cx))
    }
}

impl AsyncRead for QuicSession {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.0.datagrams.wake_on_arrival(cx.waker());
        Pin::new(&mut lock(&self.0.stream).receiving).poll_read(cx, buffer)
    }
}

impl AsyncWrite for QuicSession {
    /// QUIC takes little more than it can send in a round trip. So a backlog stays in the outbox, where a later
    /// state can replace an earlier one.
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let connection = self.0.connection.quic_connection();
        connection.set_send_window(connection.stats().path.cwnd * 3 / 2);
        Pin::new(&mut lock(&self.0.stream).sending).poll_write(cx, bytes)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    /// It waits for the peer's acknowledgement. Unlike TCP, QUIC sends nothing once its process has ended.
    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Halves { sending, delivery, .. } = &mut *lock(&self.0.stream);
        let delivery = delivery.get_or_insert_with(|| {
            let _was_stopped = sending.quic_stream_mut().finish();
            let acknowledgement = sending.quic_stream().stopped();
            self.0
                .runtime
                .spawn(async move { drop(tokio::time::timeout(LINGER, acknowledgement).await) })
        });
        if !delivery.is_finished() {
            let _was_cancelled = ready!(Pin::new(delivery).poll(cx));
        }
        Poll::Ready(Ok(()))
    }
}

impl Drop for Shared {
    /// Closing drops what QUIC has not delivered, so a stream that was ended in order gets a while.
    fn drop(&mut self) {
        self.carrier.abort();
        let (connection, delivery) = (self.connection.clone(), lock(&self.stream).delivery.take());
        let keeps_socket = self.keeps_socket.take();
        self.runtime.spawn(async move {
            if let Some(delivery) = delivery.filter(|delivery| !delivery.is_finished()) {
                let _was_cancelled = delivery.await;
            }
            connection.close(0_u8.into(), b"");
            drop(keeps_socket);
        });
    }
}

impl fmt::Debug for QuicSession {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QuicSession").field("peer_addr", &self.peer_addr()).finish_non_exhaustive()
    }
}
