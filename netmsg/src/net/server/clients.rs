//! The game loop's side of sending. Nothing here locks until it flushes.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use bytes::Bytes;
use tokio::sync::OwnedSemaphorePermit;

use super::ClientId;
use super::byte_queue::ByteQueue;
use super::link::Link;
use crate::net::Config;
use crate::{EncodeError, Framing, ToFrame};

/// From this size on, a broadcast is shared between the queues, and not copied into each.
const SHARED_FRAME: usize = 2 << 10;

/// A tick with this much for one client does not wait for the flush.
const EARLY_FLUSH: usize = 256 << 10;

/// The game loop writes to so few clients itself, which is quicker than waking their tasks.
const FEW_CLIENTS: usize = 4;

/// The game's hold on a client. Dropping it closes the connection, after what is queued.
pub(super) struct Client {
    pub(super) link: Arc<Link>,
    unflushed: ByteQueue,
    /// It is in `Clients::to_flush`.
    is_listed: bool,
    _seat: OwnedSemaphorePermit,
}

impl Client {
    pub(super) fn new(link: Arc<Link>, seat: OwnedSemaphorePermit) -> Self {
        Self { link, unflushed: ByteQueue::default(), is_listed: false, _seat: seat }
    }

    pub(super) fn queued(&self) -> usize {
        self.unflushed.len() + self.link.lock().outbox.len()
    }

    fn flush(&mut self, write_here: bool) {
        if !self.unflushed.is_empty() {
            self.link.send(mem::take(&mut self.unflushed), write_here);
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.flush(false);
        self.link.release();
    }
}

/// A frame on its way to many clients.
enum Encoded<'a> {
    Copied(&'a [u8]),
    Shared(Bytes),
}

/// The clients whose queues have grown since the last flush.
struct ToFlush {
    ids: Vec<ClientId>,
    early_flush: usize,
}

impl ToFlush {
    #[inline]
    fn note(&mut self, client: &mut Client) {
        if client.unflushed.len() >= self.early_flush {
            client.flush(true);
        } else if !mem::replace(&mut client.is_listed, true) {
            self.ids.push(client.link.id);
        }
    }

    #[inline]
    fn queue(&mut self, client: &mut Client, frame: &Encoded<'_>) {
        match frame {
            Encoded::Copied(bytes) => client.unflushed.tail.extend_from_slice(bytes),
            Encoded::Shared(bytes) => client.unflushed.push_shared(bytes.clone()),
        }
        self.note(client);
    }
}

/// The clients that the game has been told of.
pub(super) struct Clients {
    pub(super) by_id: BTreeMap<ClientId, Client>,
    to_flush: ToFlush,
    framing: Framing,
    scratch: Vec<u8>,
}

impl Clients {
    pub(super) fn new(config: &Config) -> Self {
        let early_flush = EARLY_FLUSH.min(config.max_send_queue / 4);
        Self {
            by_id: BTreeMap::new(),
            to_flush: ToFlush { ids: Vec::new(), early_flush },
            framing: config.send_framing,
            scratch: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn send(&mut self, id: ClientId, message: &impl ToFrame) -> Result<(), EncodeError> {
        if let Some(client) = self.by_id.get_mut(&id) {
            self.framing.write(message, &mut client.unflushed.tail)?;
            self.to_flush.note(client);
        }
        Ok(())
    }

    pub(super) fn send_to_group(
        &mut self,
        group: impl Iterator<Item = ClientId>,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        let frame = encode(&self.framing, message, &mut self.scratch)?;
        for id in group {
            if let Some(client) = self.by_id.get_mut(&id) {
                self.to_flush.queue(client, &frame);
            }
        }
        Ok(())
    }

    pub(super) fn broadcast_where(
        &mut self,
        message: &impl ToFrame,
        mut is_chosen: impl FnMut(ClientId) -> bool,
    ) -> Result<(), EncodeError> {
        let frame = encode(&self.framing, message, &mut self.scratch)?;
        for (_, client) in self.by_id.iter_mut().filter(|(id, _)| is_chosen(**id)) {
            self.to_flush.queue(client, &frame);
        }
        Ok(())
    }

    pub(super) fn flush(&mut self) {
        let write_here = self.to_flush.ids.len() <= FEW_CLIENTS;
        for id in self.to_flush.ids.drain(..) {
            if let Some(client) = self.by_id.get_mut(&id) {
                client.is_listed = false;
                client.flush(write_here);
            }
        }
    }
}

fn encode<'a>(
    framing: &Framing,
    message: &impl ToFrame,
    scratch: &'a mut Vec<u8>,
) -> Result<Encoded<'a>, EncodeError> {
    scratch.clear();
    framing.write(message, scratch)?;
    Ok(match scratch.len() {
        ..SHARED_FRAME => Encoded::Copied(scratch),
        _ => Encoded::Shared(mem::take(scratch).into()),
    })
}
