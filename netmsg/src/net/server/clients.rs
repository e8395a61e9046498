//! The clients that the game has been told of, and the game loop's side of sending to them.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter::Empty;
use core::mem;

use tokio::runtime;

use super::event::{ClientId, DisconnectReason};
use super::session::{Membership, Session};
use super::shared::Shared;
use crate::net::core::{Encoded, FrameQueue, Gauge};
use crate::{EncodeError, Framing, ToFrame};

/// How many bytes for one client are flushed without waiting for the end of the tick.
const EARLY_FLUSH: usize = 256 << 10;

/// The most room that is reserved for a client's next batch because its last batch needed it.
const MAX_RESERVED: usize = 4 << 10;

/// The most clients that the game loop writes to itself when other threads could do it. For so few,
/// that is quicker than waking their tasks.
const FEW_CLIENTS: usize = 16;

/// Which clients a message is for.
pub(super) enum Audience<Group = Empty<ClientId>, Choose = fn(ClientId) -> bool> {
    Group(Group),
    Where(Choose),
    All,
}

/// A connected client, and what the game has sent it since the last flush.
pub(super) struct Client {
    membership: Membership,
    unflushed: FrameQueue,
    last_batch_len: usize,
    /// Whether the client is listed in `Batch::to_flush`.
    is_listed: bool,
}

/// What is unflushed, over all clients. Nothing locks until it is flushed.
struct Batch {
    to_flush: Vec<ClientId>,
    len: usize,
    /// The server's limit on memory sees only flushed bytes, so the batch stays well below it.
    max_len: usize,
    max_len_per_client: usize,
}

pub(super) struct Clients {
    by_id: BTreeMap<ClientId, Client>,
    batch: Batch,
    /// The latest broadcast frames. They come after each client's own unflushed frames, and are
    /// appended to those in one step, so that a run of broadcasts visits each client once.
    broadcasts: Vec<u8>,
    broadcast_count: usize,
    /// The clients' tasks run on a one-thread runtime that is not the server's own.
    pub(super) may_share_thread: bool,
    framing: Framing,
    memory: Gauge,
    scratch: Vec<u8>,
}

impl Clients {
    pub(super) fn new(shared: &Shared) -> Self {
        let config = &shared.config;
        Self {
            by_id: BTreeMap::new(),
            batch: Batch {
                to_flush: Vec::new(),
                len: 0,
                max_len: config.server.max_buffered / 16,
                max_len_per_client: EARLY_FLUSH.min(config.max_send_queue / 4),
            },
            broadcasts: Vec::new(),
            broadcast_count: 0,
            may_share_thread: false,
            framing: config.send_framing,
            memory: shared.memory.clone(),
            scratch: Vec::new(),
        }
    }

    pub(super) fn by_id(&self) -> &BTreeMap<ClientId, Client> {
        &self.by_id
    }

    /// How many bytes wait for the client's next flush.
    pub(super) fn unflushed_len(&self, client: &Client) -> usize {
        client.unflushed.len() + self.broadcasts.len()
    }

    pub(super) fn insert(&mut self, membership: Membership) {
        self.queue_broadcasts();
        let (id, unflushed) = (membership.0.id, FrameQueue::default());
        self.by_id
            .insert(id, Client { membership, unflushed, last_batch_len: 0, is_listed: false });
    }

    pub(super) fn remove(&mut self, id: ClientId) {
        self.queue_broadcasts();
        self.by_id.remove(&id);
    }

    #[inline]
    pub(super) fn send(&mut self, id: ClientId, message: &impl ToFrame) -> Result<(), EncodeError> {
        self.queue_broadcasts();
        let Some(client) = self.by_id.get_mut(&id) else { return Ok(()) };
        self.batch.add(client, |queue| queue.encode(&self.framing, message).map(drop))?;
        self.limit_batch();
        Ok(())
    }

    pub(super) fn send_to_many(
        &mut self,
        audience: Audience<impl Iterator<Item = ClientId>, impl FnMut(ClientId) -> bool>,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        if matches!(audience, Audience::All) {
            return self.broadcast(message);
        }
        self.queue_broadcasts();
        let frame = Encoded::new(&self.framing, message, &mut self.scratch, &self.memory)?;
        self.batch.push(audience, &mut self.by_id, frame);
        self.limit_batch();
        Ok(())
    }

    pub(super) fn send_latest(
        &mut self,
        audience: Audience<impl Iterator<Item = ClientId>>,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        self.queue_broadcasts();
        let frame = Encoded::latest(&self.framing, message, &self.memory)?;
        self.batch.push(audience, &mut self.by_id, frame);
        self.limit_batch();
        Ok(())
    }

    pub(super) fn disconnect_with(
        &mut self,
        audience: Audience<impl Iterator<Item = ClientId>>,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        self.queue_broadcasts();
        let frame = Encoded::new(&self.framing, message, &mut self.scratch, &self.memory)?;
        audience.visit(&mut self.by_id, |client| {
            client.unflushed = FrameQueue::default();
            client.session().update(|state| state.core.replace_backlog(FrameQueue::of(&frame)));
            client.session().expel(DisconnectReason::Kicked);
        });
        Ok(())
    }

    pub(super) fn flush(&mut self) {
        self.queue_broadcasts();
        self.flush_batch(self.writes_here(self.batch.to_flush.len()));
    }

    /// Sends a client its replies as soon as its turn is over, if nothing else is queued and the write
    /// would be this thread's work anyway. It then does not wait for the other `turns` of the round.
    pub(super) fn flush_replies(&mut self, id: ClientId, turns: usize) {
        if self.batch.to_flush == [id] && self.broadcast_count == 0 && self.writes_here(turns) {
            self.flush();
        }
    }

    /// Whether waking this many clients' tasks to write gains nothing: they are few, or on this thread.
    fn writes_here(&self, clients: usize) -> bool {
        clients <= FEW_CLIENTS || self.may_share_thread && runtime::Handle::try_current().is_ok()
    }

    fn broadcast(&mut self, message: &impl ToFrame) -> Result<(), EncodeError> {
        self.framing.write(message, &mut self.broadcasts)?;
        self.broadcast_count += 1;
        if self.broadcasts.len() >= self.batch.max_len_per_client {
            self.queue_broadcasts();
        }
        Ok(())
    }

    #[inline]
    fn queue_broadcasts(&mut self) {
        if self.broadcast_count > 0 {
            self.queue_broadcasts_for_each_client();
        }
    }

    fn queue_broadcasts_for_each_client(&mut self) {
        let count = mem::take(&mut self.broadcast_count);
        let frames = Encoded::of_frames(&mut self.broadcasts, count, &self.memory);
        self.batch.push(Audience::<Empty<_>>::All, &mut self.by_id, frames);
        self.broadcasts.clear();
        self.limit_batch();
    }

    #[inline]
    fn limit_batch(&mut self) {
        if self.batch.len > self.batch.max_len {
            self.flush_batch(true);
        }
    }

    fn flush_batch(&mut self, write_here: bool) {
        self.batch.len = 0;
        for id in self.batch.to_flush.drain(..) {
            if let Some(client) = self.by_id.get_mut(&id) {
                client.is_listed = false;
                client.flush(write_here);
            }
        }
    }
}

impl Drop for Clients {
    fn drop(&mut self) {
        self.queue_broadcasts();
    }
}

impl Batch {
    #[inline]
    fn add<T>(&mut self, client: &mut Client, add: impl FnOnce(&mut FrameQueue) -> T) -> T {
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

    fn push(
        &mut self,
        audience: Audience<impl Iterator<Item = ClientId>, impl FnMut(ClientId) -> bool>,
        clients: &mut BTreeMap<ClientId, Client>,
        frames: Encoded<'_>,
    ) {
        self.len += frames.len();
        audience.visit(clients, |client| self.add(client, |queue| queue.push(&frames)));
    }
}

impl Client {
    #[inline]
    pub(super) fn session(&self) -> &Arc<Session> {
        &self.membership.0
    }

    fn flush(&mut self, write_here: bool) {
        if !self.unflushed.is_empty() {
            self.last_batch_len = self.unflushed.tail_len().min(MAX_RESERVED);
            self.membership.0.send(mem::take(&mut self.unflushed), write_here);
        }
    }
}

impl Drop for Client {
    /// Writes here, so that a goodbye reaches the system even if the process ends next.
    fn drop(&mut self) {
        self.flush(true);
    }
}

impl<Group: Iterator<Item = ClientId>, Choose: FnMut(ClientId) -> bool> Audience<Group, Choose> {
    #[inline]
    fn visit(self, clients: &mut BTreeMap<ClientId, Client>, mut visit: impl FnMut(&mut Client)) {
        match self {
            Self::Group(ids) => ids.for_each(|id| clients.get_mut(&id).map_or((), &mut visit)),
            Self::Where(mut is_chosen) => {
                let chosen = clients.iter_mut().filter(|(id, _)| is_chosen(**id));
                chosen.for_each(|(_, client)| visit(client));
            }
            Self::All => clients.values_mut().for_each(visit),
        }
    }
}
