//! Keeps the buffers of all clients within `max_buffered`.

use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec::Vec;

use super::event::{ClientId, DisconnectReason};
use super::shared::Shared;
use super::slots::Address;

impl Shared {
    #[inline]
    pub(super) fn limit_memory(&self) {
        if self.is_over_memory_limit() {
            self.reclaim_memory();
        }
    }

    #[inline]
    fn is_over_memory_limit(&self) -> bool {
        self.memory.get() > self.config.server.max_buffered
    }

    /// Until the server is within its limit, the address that holds most loses its largest client.
    #[cold]
    fn reclaim_memory(&self) {
        let Ok(_only_one_thread) = self.reclaiming.try_lock() else { return };
        let mut by_address = BTreeMap::<Address, (usize, Vec<(usize, ClientId)>)>::new();
        for session in self.sessions() {
            let held = session.lock().memory_held();
            let (total, clients) = by_address.entry(session.address).or_default();
            *total += held;
            clients.push((held, session.id));
        }
        by_address.values_mut().for_each(|(_, clients)| clients.sort_unstable());
        let mut addresses: BinaryHeap<_> = by_address.into_values().collect();
        while self.is_over_memory_limit()
            && let Some((total @ 1.., mut clients)) = addresses.pop()
            && let Some((held, id)) = clients.pop()
        {
            if let Some(session) = self.session(id) {
                tracing::warn!(client = %id, held, "the server's buffers are full");
                session.expel(DisconnectReason::OutOfMemory);
            }
            addresses.push((total - held, clients));
        }
    }
}
