//! What the game has sent to each client since the last flush. Nothing here locks until it flushes.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use super::event::ClientId;
use super::frame_queue::{Encoded, FrameQueue};
use super::link::{Link, Membership};
use super::relay::RelayedBytes;
use crate::net::config::Config;
use crate::{EncodeError, Framing, ToFrame};

/// How many bytes for one client are flushed without waiting for the end of the tick.
const EARLY_FLUSH: usize = 256 << 10;

/// The most room that is reserved for a client's next batch because its last batch needed it.
const MAX_RESERVED: usize = 4 << 10;

/// A connected client, and its unflushed frames.
pub(super) struct Client {
    membership: Membership,
    unflushed: FrameQueue,
    last_batch_len: usize,
    /// Whether the client is listed in `Batch::to_flush`.
    pub(super) is_listed: bool,
    /// Whether the client was lagging at its last flush.
    pub(super) was_lagging: bool,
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

    pub(super) fn kick_with(&mut self, last: &Encoded<'_>, framing: &Framing) {
        self.unflushed = FrameQueue::default();
        self.link().kick_with(FrameQueue::of(last), framing);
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

/// Queues frames for clients. It records which clients need a flush, and whose message caused the
/// bytes sent to a lagging client.
pub(super) struct Batch {
    pub(super) to_flush: Vec<ClientId>,
    pub(super) early_flush: usize,
    /// False if no client was lagging at its last flush.
    pub(super) may_have_laggards: bool,
    /// The game is handling a client's message, so what it sends counts as relayed.
    pub(super) is_relaying: bool,
    pub(super) relayed: Option<RelayedBytes>,
}

impl Batch {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            to_flush: Vec::new(),
            early_flush: EARLY_FLUSH.min(config.max_send_queue / 4),
            may_have_laggards: false,
            is_relaying: false,
            relayed: None,
        }
    }

    /// Encodes straight into the client's queue.
    #[inline]
    pub(super) fn encode(
        &mut self,
        client: &mut Client,
        framing: &Framing,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        self.list(client);
        let before = client.unflushed.len();
        client.unflushed.encode(framing, message)?;
        self.note(client, client.unflushed.len() - before);
        Ok(())
    }

    #[inline]
    pub(super) fn queue(&mut self, client: &mut Client, frames: &Encoded<'_>) {
        self.list(client);
        client.unflushed.push(frames);
        self.note(client, frames.growth());
    }

    pub(super) fn flush(&mut self, client: &mut Client, write_here: bool) {
        client.flush(write_here);
        self.may_have_laggards |= client.was_lagging;
    }

    #[inline]
    fn list(&mut self, client: &mut Client) {
        if !mem::replace(&mut client.is_listed, true) {
            self.to_flush.push(client.link().id);
            client.unflushed.reserve(client.last_batch_len);
        }
    }

    #[inline]
    fn note(&mut self, client: &mut Client, added: usize) {
        if client.was_lagging && self.is_relaying {
            RelayedBytes::add(&mut self.relayed, &client.link().lag, added);
        }
        if client.unflushed.len() >= self.early_flush {
            self.flush(client, true);
        }
    }
}
