//! What the game has sent to each client since the last flush. Nothing here locks until it flushes.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use super::event::{ClientId, DisconnectReason};
use super::peer::Peer;
use super::session::{Membership, Session};
use super::sync::{Books, Withdrawal};
use super::translations::Translations;
use crate::net::config::{Config, Shipped};
use crate::net::core::{Datagram, Encoded, FrameQueue, Latest, Route, StateReport};
use crate::wire::error::Key;

/// How many bytes for one client are flushed without waiting for the end of the tick.
const EARLY_FLUSH: usize = 256 << 10;

/// The most room that is reserved for a client's next batch because its last batch needed it.
const MAX_RESERVED: usize = 4 << 10;

/// A connected client, and what the game has sent it since the last flush.
pub(super) struct Client {
    membership: Membership,
    pub(super) peer: Box<Peer>,
    /// Its version, unless that is the current one.
    pub(super) shipped: Option<Arc<Shipped>>,
    pub(super) books: Books,
    unflushed: FrameQueue,
    datagrams: Vec<Datagram>,
    last_batch_len: usize,
    /// Whether the client is listed in `Batch::to_flush`.
    is_listed: bool,
}

pub(super) struct Batch {
    pub(super) to_flush: Vec<ClientId>,
    /// The memory of all that is unflushed.
    pub(super) len: usize,
    /// The server's limit on memory sees only flushed bytes, so the batch stays well below it.
    max_len: usize,
    pub(super) max_len_per_client: usize,
}

impl Batch {
    pub(super) fn new(config: &Config) -> Self {
        let max_len_per_client = EARLY_FLUSH.min(config.max_send_queue / 4);
        Self {
            to_flush: Vec::new(),
            len: 0,
            max_len: config.server.max_buffered / 16,
            max_len_per_client,
        }
    }

    #[inline]
    pub(super) fn add<T>(
        &mut self,
        client: &mut Client,
        add: impl FnOnce(&mut FrameQueue) -> T,
    ) -> T {
        let before = client.unflushed.capacity();
        if !mem::replace(&mut client.is_listed, true) {
            self.to_flush.push(client.session().id);
            client.unflushed.reserve(client.last_batch_len);
        }
        let outcome = add(&mut client.unflushed);
        self.len += client.unflushed.capacity().saturating_sub(before);
        if client.unflushed.len() >= self.max_len_per_client {
            client.flush(true);
        }
        outcome
    }

    pub(super) fn add_datagram(&mut self, client: &mut Client, datagram: Datagram) {
        self.len += datagram.frames.bytes().len() + size_of::<Datagram>();
        client.datagrams.push(datagram);
        self.add(client, |_| ());
    }

    pub(super) fn add_unreliable(&mut self, client: &mut Client, frame: &Encoded<'_>) {
        let route = client.session().lock().route_unreliable(frame.bytes());
        match route {
            Route::Datagram(datagram) => self.add_datagram(client, datagram),
            Route::Stream(number) => self.add(client, |queue| {
                queue.push(&Encoded::Copied { bytes: number.into(), frames: 0 });
                queue.push(frame);
            }),
            Route::Dropped => {}
        }
    }

    #[inline]
    pub(super) fn flush_if_large(&mut self, clients: &mut BTreeMap<ClientId, Client>) {
        if self.len > self.max_len {
            self.flush(clients, true);
        }
    }

    pub(super) fn flush(&mut self, clients: &mut BTreeMap<ClientId, Client>, write_here: bool) {
        self.len = 0;
        for id in self.to_flush.drain(..) {
            if let Some(client) = clients.get_mut(&id) {
                client.is_listed = false;
                client.flush(write_here);
            }
        }
    }
}

impl Client {
    pub(super) fn new(membership: Membership, peer: Box<Peer>) -> Self {
        let shipped = membership.0.lock().core.shipped.clone();
        Self {
            membership,
            shipped,
            peer,
            books: Books::default(),
            unflushed: FrameQueue::default(),
            datagrams: Vec::new(),
            last_batch_len: 0,
            is_listed: false,
        }
    }

    pub(super) fn unflushed_len(&self) -> usize {
        self.unflushed.len()
    }

    /// Takes back the last synced state of a message if it has not begun to leave, since another follows.
    pub(super) fn begin_state(&mut self, key: Key, slot: usize) -> (Withdrawal, StateReport) {
        self.datagrams.retain(|datagram| datagram.state.is_none_or(|state| state.slot != slot));
        let (frame, mut state) = (Latest::State(key), self.membership.0.lock());
        let withdrawal = if self.unflushed.withdraw(frame) {
            Withdrawal::Done
        } else if !state.core.withdraw(frame) {
            Withdrawal::TooLate
        } else if state.core.is_away() {
            Withdrawal::WhileAway
        } else {
            Withdrawal::Done
        };
        (withdrawal, state.begin_state(slot))
    }

    /// Kicks the client, and sends it `last` instead of its backlog.
    pub(super) fn kick_with(&mut self, last: &mut Translations<'_>) {
        let (last, failure) = last.for_client(self.shipped.as_deref());
        (self.unflushed, self.datagrams) = Default::default();
        self.session().update(|state| state.core.replace_backlog(FrameQueue::of(last)));
        if let Some(failure) = failure {
            self.end_as_incompatible(failure);
        }
        self.session().expel(DisconnectReason::Kicked);
    }

    /// Drops the client after what has been sent to it so far.
    #[cold]
    pub(super) fn end_as_incompatible(&mut self, failure: &str) {
        self.flush(false);
        self.session().update(|state| state.end_as_incompatible(failure));
    }

    #[inline]
    pub(super) fn session(&self) -> &Arc<Session> {
        &self.membership.0
    }

    fn flush(&mut self, write_here: bool) {
        if !self.unflushed.is_empty() || !self.datagrams.is_empty() {
            self.last_batch_len = self.unflushed.tail_len().min(MAX_RESERVED);
            self.membership.0.send(
                mem::take(&mut self.unflushed),
                mem::take(&mut self.datagrams),
                write_here,
            );
        }
    }
}

impl Drop for Client {
    /// Writes here, so that a goodbye reaches the system even if the process ends next.
    fn drop(&mut self) {
        self.flush(true);
    }
}
