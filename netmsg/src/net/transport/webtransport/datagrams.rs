//! Carries datagrams between two queues and QUIC, so that a core can send and receive them without waiting.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::task::Waker;
use core::time::Duration;
use std::sync::Mutex;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};
use wtransport::proto::datagram::Datagram;
use wtransport::proto::ids::QStreamId;

use crate::net::lock;

/// If a datagram cannot leave within this time, the link is too slow. Datagrams are then dropped for one round
/// trip, since QUIC would always prefer them to the stream.
const MAX_WAIT: Duration = Duration::from_millis(100);

/// The memory of each queue. Past it the oldest datagrams are dropped.
const MAX_QUEUED: usize = 128 << 10;

/// The memory that a datagram takes besides its bytes.
const OVERHEAD: usize = 64;

#[derive(Default)]
pub(super) struct Queues {
    incoming: Mutex<(Queue, Option<Waker>)>,
    outgoing: Mutex<Queue>,
    has_outgoing: Notify,
    congested_until: Mutex<Option<Instant>>,
}

#[derive(Default)]
struct Queue {
    datagrams: VecDeque<(Vec<u8>, Instant)>,
    memory: usize,
}

impl Queue {
    fn push(&mut self, datagram: Vec<u8>) {
        self.memory += datagram.len() + OVERHEAD;
        self.datagrams.push_back((datagram, Instant::now()));
        while self.memory > MAX_QUEUED && self.pop().is_some() {}
    }

    fn pop(&mut self) -> Option<(Vec<u8>, Instant)> {
        self.datagrams.pop_front().inspect(|(datagram, _)| self.memory -= datagram.len() + OVERHEAD)
    }
}

impl Queues {
    pub(super) fn is_congested(&self) -> bool {
        lock(&self.congested_until).is_some_and(|until| Instant::now() < until)
    }

    pub(super) fn send(&self, connection: &wtransport::Connection, bytes: &[u8]) {
        if self.is_congested() {
            return;
        }
        let datagram = Datagram::new(QStreamId::from_session_id(connection.session_id()), bytes);
        let mut wrapped = alloc::vec![0; datagram.write_size()];
        if datagram.write(&mut wrapped).is_ok() {
            lock(&self.outgoing).push(wrapped);
            self.has_outgoing.notify_one();
        }
    }

    pub(super) fn receive(&self) -> Option<Vec<u8>> {
        Some(lock(&self.incoming).0.pop()?.0)
    }

    pub(super) fn wake_on_arrival(&self, waker: &Waker) {
        lock(&self.incoming).1 = Some(waker.clone());
    }

    /// Runs until the connection ends.
    pub(super) async fn carry(self: Arc<Self>, connection: wtransport::Connection) {
        tokio::select! {
            () = self.carry_in(&connection) => {}
            () = self.carry_out(connection.quic_connection()) => {}
        }
    }

    async fn carry_in(&self, connection: &wtransport::Connection) {
        while let Ok(datagram) = connection.receive_datagram().await {
            let waker = {
                let (queue, waker) = &mut *lock(&self.incoming);
                queue.push(datagram.to_vec());
                waker.take()
            };
            waker.into_iter().for_each(Waker::wake);
        }
    }

    async fn carry_out(&self, connection: &quinn::Connection) {
        loop {
            let next = lock(&self.outgoing).pop();
            let Some((datagram, queued_at)) = next else {
                self.has_outgoing.notified().await;
                continue;
            };
            // A datagram that QUIC refuses, as when the path has become narrower, is lost like any other.
            let sending = connection.send_datagram_wait(datagram.into());
            if timeout_at(queued_at + MAX_WAIT, sending).await.is_err() {
                *lock(&self.congested_until) = Some(Instant::now() + connection.rtt());
                *lock(&self.outgoing) = Queue::default();
            }
        }
    }
}
