//! Decides whether a connection becomes a client, and starts its task.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::net::SocketAddr;
use core::panic::AssertUnwindSafe;
use std::panic::catch_unwind;

use tokio::runtime;

use super::event::ClientId;
use super::peer::Peer;
use super::shared::SharedState;
use super::slots::{ClientSlot, Refusal, Slots, SocketSlot};
use super::task::serve;
use crate::net::transport::BoxedStream;

/// A predicate that the game supplies.
pub(super) type Filter<T> = Option<Box<dyn Fn(&T) -> bool + Send + Sync>>;

/// The game's decisions about new connections.
#[derive(Default)]
pub(super) struct Filters {
    pub(super) accept_if: Filter<Peer>,
    #[cfg(feature = "websocket")]
    pub(super) is_trusted_proxy: Filter<core::net::IpAddr>,
}

pub(super) struct Spawner {
    pub(super) shared: Arc<SharedState>,
    pub(super) filters: Filters,
    slots: Slots,
    runtime: runtime::Handle,
}

impl Spawner {
    /// Clients will be served on the current runtime.
    pub(super) fn new(shared: Arc<SharedState>, filters: Filters) -> Arc<Self> {
        let (slots, runtime) = (Slots::new(&shared.config), runtime::Handle::current());
        Arc::new(Self { shared, filters, slots, runtime })
    }

    /// Applies the limits on clients and `accept_if`.
    pub(super) fn admit(&self, peer: &Peer) -> Result<(ClientSlot, SocketSlot), Refusal> {
        let (mut client_slot, socket_slot) = self.take_slots()?;
        client_slot.claim_address(peer.addr.ip())?;
        self.ask_game(peer)?;
        Ok((client_slot, socket_slot))
    }

    pub(super) fn take_slots(&self) -> Result<(ClientSlot, SocketSlot), Refusal> {
        self.slots.take()
    }

    pub(super) fn ask_game(&self, peer: &Peer) -> Result<(), Refusal> {
        let ask = || self.filters.accept_if.as_ref().is_none_or(|accept_if| accept_if(peer));
        // This may run in a listener's task, which must outlive a mistake in the game's filter.
        match catch_unwind(AssertUnwindSafe(ask)) {
            Ok(true) => Ok(()),
            Ok(false) => Err("`accept_if` refused it"),
            Err(_) => Err("`accept_if` panicked"),
        }
    }

    /// Makes a connection that has finished its handshakes a client.
    pub(super) fn spawn(
        &self,
        peer: Peer,
        stream: BoxedStream,
        slots: (ClientSlot, SocketSlot),
    ) -> Result<ClientId, Refusal> {
        let registration = self.shared.register(peer, stream, slots)?;
        let id = registration.link.id;
        self.runtime.spawn(serve(registration));
        Ok(id)
    }

    pub(super) fn note_refusal(&self, addr: SocketAddr, refusal: Refusal) {
        tracing::warn!(%addr, "refused a client: {refusal}");
        self.shared.count(|stats| stats.refusals += 1);
    }
}
