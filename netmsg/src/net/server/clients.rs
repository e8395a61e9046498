//! The clients that the game has been told of, and the game loop's side of sending to them.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::iter::Empty;
use core::mem;

use tokio::runtime;

use super::batch::{Batch, Client};
use super::event::ClientId;
use super::frame_queue::Encoded;
use super::link::Membership;
use crate::net::config::Config;
use crate::{EncodeError, Framing, ToFrame};

/// The most clients that the game loop writes to itself when other threads could do it. For so few,
/// that is quicker than waking their tasks.
const FEW_CLIENTS: usize = 4;

/// Which clients a message is for.
pub(super) enum Audience<Group = Empty<ClientId>, Choose = fn(ClientId) -> bool> {
    Group(Group),
    Where(Choose),
    All,
}

pub(super) struct Clients {
    by_id: BTreeMap<ClientId, Client>,
    pub(super) batch: Batch,
    /// The latest broadcast frames. They come after each client's own unflushed frames, and are
    /// appended to those in one step, so that a run of broadcasts visits each client once.
    broadcasts: Vec<u8>,
    broadcast_count: usize,
    /// The clients' tasks run on a one-thread runtime that is not the server's own.
    pub(super) may_share_thread: bool,
    framing: Framing,
    scratch: Vec<u8>,
}

impl Clients {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            by_id: BTreeMap::new(),
            batch: Batch::new(config),
            broadcasts: Vec::new(),
            broadcast_count: 0,
            may_share_thread: false,
            framing: config.send_framing,
            scratch: Vec::new(),
        }
    }

    pub(super) fn by_id(&self) -> &BTreeMap<ClientId, Client> {
        &self.by_id
    }

    /// How many bytes wait for the client's next flush.
    pub(super) fn unflushed_len(&self, client: &Client) -> usize {
        client.unflushed_len() + self.broadcasts.len()
    }

    pub(super) fn insert(&mut self, membership: Membership) {
        self.queue_broadcasts();
        self.by_id.insert(membership.link.id, Client::new(membership));
    }

    pub(super) fn remove(&mut self, id: ClientId) {
        self.queue_broadcasts();
        self.by_id.remove(&id);
    }

    #[inline]
    pub(super) fn send(&mut self, id: ClientId, message: &impl ToFrame) -> Result<(), EncodeError> {
        self.queue_broadcasts();
        let Some(client) = self.by_id.get_mut(&id) else { return Ok(()) };
        self.batch.encode(client, &self.framing, message)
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
        let frame = Encoded::new(&self.framing, message, &mut self.scratch)?;
        audience.visit(&mut self.by_id, |client| self.batch.queue(client, &frame));
        Ok(())
    }

    pub(super) fn send_latest(
        &mut self,
        audience: Audience<impl Iterator<Item = ClientId>>,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        self.queue_broadcasts();
        let frame = Encoded::latest(&self.framing, message)?;
        audience.visit(&mut self.by_id, |client| self.batch.queue(client, &frame));
        Ok(())
    }

    pub(super) fn disconnect_with(
        &mut self,
        audience: Audience<impl Iterator<Item = ClientId>>,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        self.queue_broadcasts();
        let frame = Encoded::new(&self.framing, message, &mut self.scratch)?;
        audience.visit(&mut self.by_id, |client| client.kick_with(&frame, &self.framing));
        Ok(())
    }

    pub(super) fn flush(&mut self) {
        self.queue_broadcasts();
        let mut ids = mem::take(&mut self.batch.to_flush);
        let write_here = ids.len() <= FEW_CLIENTS || self.shares_thread();
        for id in ids.drain(..) {
            if let Some(client) = self.by_id.get_mut(&id) {
                client.is_listed = false;
                self.batch.flush(client, write_here);
            }
        }
        self.batch.to_flush = ids;
    }

    /// Sends a client its replies as soon as its turn is over, if nothing else is queued and the write
    /// would be this thread's work anyway. It then does not wait for the other clients' turns.
    pub(super) fn flush_replies(&mut self, id: ClientId) {
        if self.batch.to_flush == [id] && self.broadcast_count == 0 && self.shares_thread() {
            self.flush();
        }
    }

    /// Whether the clients' tasks run on this thread, so that waking them to write gains nothing.
    fn shares_thread(&self) -> bool {
        self.may_share_thread && runtime::Handle::try_current().is_ok()
    }

    fn broadcast(&mut self, message: &impl ToFrame) -> Result<(), EncodeError> {
        self.framing.write(message, &mut self.broadcasts)?;
        self.broadcast_count += 1;
        // A frame for a lagging client is queued at once, while it is known whose message caused
        // it.
        if self.batch.may_have_laggards || self.broadcasts.len() >= self.batch.early_flush {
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
        let frames = Encoded::of_frames(&mut self.broadcasts, mem::take(&mut self.broadcast_count));
        let mut has_laggards = false;
        for client in self.by_id.values_mut() {
            self.batch.queue(client, &frames);
            has_laggards |= client.was_lagging;
        }
        self.batch.may_have_laggards = has_laggards;
        self.broadcasts.clear();
    }
}

impl Drop for Clients {
    fn drop(&mut self) {
        self.queue_broadcasts();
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
