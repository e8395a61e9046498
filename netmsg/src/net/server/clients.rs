//! The game loop's side of sending. Nothing here locks until it flushes.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use super::event::ClientId;
use super::frame_queue::{Encoded, FrameQueue};
use super::link::{Link, Membership};
use super::relay::Blame;
use crate::net::config::Config;
use crate::{EncodeError, Framing, ToFrame};

/// How many bytes for one client are flushed without waiting for the end of the tick.
const EARLY_FLUSH: usize = 256 << 10;

/// The most clients that the game loop writes to itself. For so few, that is quicker than waking
/// their tasks.
const FEW_CLIENTS: usize = 4;

/// The most room that is reserved for a client's next batch because its last batch needed it.
const MAX_RESERVED: usize = 4 << 10;

/// A connected client, and what the game has sent to it since the last flush.
pub(super) struct Client {
    membership: Membership,
    unflushed: FrameQueue,
    last_batch_len: usize,
    /// It is in `Batch::to_flush`.
    is_listed: bool,
    /// It was lagging at its last flush.
    was_lagging: bool,
}

impl Client {
    pub(super) fn new(membership: Membership) -> Self {
        let unflushed = FrameQueue::default();
        Self { membership, unflushed, last_batch_len: 0, is_listed: false, was_lagging: false }
    }

    #[inline]
    pub(super) fn link(&self) -> &Arc<Link> {
        &self.membership.link
    }

    pub(super) fn unflushed_len(&self) -> usize {
        self.unflushed.len()
    }

    fn flush(&mut self, write_here: bool) {
        if !self.unflushed.is_empty() {
            self.last_batch_len = self.unflushed.tail_len().min(MAX_RESERVED);
            self.membership.link.send(mem::take(&mut self.unflushed), write_here);
            self.was_lagging = self.link().lag.factor() > 0;
        }
    }
}

impl Drop for Client {
    /// Writes here, so that a goodbye reaches the system even if the process ends next.
    fn drop(&mut self) {
        self.flush(true);
    }
}

/// Which clients a message is for.
pub(super) enum Audience<Group, Choose = fn(ClientId) -> bool> {
    Group(Group),
    Where(Choose),
}

/// The clients that the game has been told of.
pub(super) struct Clients {
    pub(super) by_id: BTreeMap<ClientId, Client>,
    pub(super) batch: Batch,
    framing: Framing,
    scratch: Vec<u8>,
}

/// What has been sent since the last flush.
pub(super) struct Batch {
    to_flush: Vec<ClientId>,
    early_flush: usize,
    /// The game is handling a client's message, so what it sends counts as relayed.
    pub(super) is_relaying: bool,
    pub(super) blame: Option<Blame>,
}

impl Batch {
    /// Call this before a frame joins the client's queue.
    #[inline]
    fn list(&mut self, client: &mut Client) {
        if !mem::replace(&mut client.is_listed, true) {
            self.to_flush.push(client.link().id);
            client.unflushed.reserve(client.last_batch_len);
        }
    }

    /// Call this after `added` bytes have joined the client's queue.
    #[inline]
    fn note(&mut self, client: &mut Client, added: usize) {
        if client.was_lagging && self.is_relaying {
            Blame::add(&mut self.blame, &client.link().lag, added);
        }
        if client.unflushed.len() >= self.early_flush {
            client.flush(true);
        }
    }

    #[inline]
    fn queue(&mut self, client: &mut Client, frame: &Encoded<'_>) {
        self.list(client);
        client.unflushed.push(frame);
        // A frame that replaces its predecessor does not make the backlog grow.
        self.note(client, if matches!(frame, Encoded::Latest(..)) { 0 } else { frame.len() });
    }
}

impl Clients {
    pub(super) fn new(config: &Config) -> Self {
        let early_flush = EARLY_FLUSH.min(config.max_send_queue / 4);
        Self {
            by_id: BTreeMap::new(),
            batch: Batch { to_flush: Vec::new(), early_flush, is_relaying: false, blame: None },
            framing: config.send_framing,
            scratch: Vec::new(),
        }
    }

    /// Encodes straight into the client's queue.
    #[inline]
    pub(super) fn send(&mut self, id: ClientId, message: &impl ToFrame) -> Result<(), EncodeError> {
        if let Some(client) = self.by_id.get_mut(&id) {
            self.batch.list(client);
            let before = client.unflushed.len();
            client.unflushed.encode(&self.framing, message)?;
            self.batch.note(client, client.unflushed.len() - before);
        }
        Ok(())
    }

    pub(super) fn send_to_many(
        &mut self,
        audience: Audience<impl Iterator<Item = ClientId>, impl FnMut(ClientId) -> bool>,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        let frame = Encoded::new(&self.framing, message, &mut self.scratch)?;
        audience.visit(&mut self.by_id, |client| self.batch.queue(client, &frame));
        Ok(())
    }

    pub(super) fn send_latest(
        &mut self,
        audience: Audience<impl Iterator<Item = ClientId>>,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        let frame = Encoded::latest(&self.framing, message)?;
        audience.visit(&mut self.by_id, |client| self.batch.queue(client, &frame));
        Ok(())
    }

    pub(super) fn disconnect_with(
        &mut self,
        audience: Audience<impl Iterator<Item = ClientId>>,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        let frame = Encoded::new(&self.framing, message, &mut self.scratch)?;
        audience.visit(&mut self.by_id, |client| {
            client.unflushed = FrameQueue::default();
            client.link().kick_with(FrameQueue::of(&frame), &self.framing);
        });
        Ok(())
    }

    pub(super) fn flush(&mut self) {
        let write_here = self.batch.to_flush.len() <= FEW_CLIENTS;
        for id in self.batch.to_flush.drain(..) {
            if let Some(client) = self.by_id.get_mut(&id) {
                client.is_listed = false;
                client.flush(write_here);
            }
        }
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
        }
    }
}
