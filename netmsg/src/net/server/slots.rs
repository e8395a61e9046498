//! The limits on how many clients a server has.

use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;
use alloc::sync::Arc;
use core::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::net::config::Config;

/// Why a connection was turned away.
pub(super) type Refusal = &'static str;

#[derive(Clone)]
pub(super) struct Slots(Arc<Mutex<Counts>>);

struct Counts {
    clients: usize,
    sockets: usize,
    /// Empty unless there is a limit for each address.
    by_address: BTreeMap<IpAddr, usize>,
    max_clients: usize,
    max_per_address: Option<usize>,
}

/// Counts a client from when it is accepted until the game has heard that it is gone, so that events
/// cannot pile up.
pub(super) struct ClientSlot {
    slots: Slots,
    address: Option<IpAddr>,
}

/// Counts an open socket. They are limited to twice `max_clients`, since departed clients may still
/// be closing.
pub(super) struct SocketSlot(Slots);

impl Slots {
    pub(super) fn new(config: &Config) -> Self {
        Self(Arc::new(Mutex::new(Counts {
            clients: 0,
            sockets: 0,
            by_address: BTreeMap::new(),
            max_clients: config.server.max_clients,
            max_per_address: config.server.max_clients_per_address,
        })))
    }

    pub(super) fn take(&self) -> Result<(ClientSlot, SocketSlot), Refusal> {
        let mut counts = self.lock();
        if counts.clients >= counts.max_clients || counts.sockets / 2 >= counts.max_clients {
            return Err("the server is full");
        }
        counts.clients += 1;
        counts.sockets += 1;
        Ok((ClientSlot { slots: self.clone(), address: None }, SocketSlot(self.clone())))
    }

    fn lock(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ClientSlot {
    /// Counts the client towards the limit of its address. Call it once.
    pub(super) fn claim_address(&mut self, address: IpAddr) -> Result<(), Refusal> {
        let (mut counts, address) = (self.slots.lock(), address.to_canonical());
        let Some(limit) = counts.max_per_address else { return Ok(()) };
        if counts.by_address.get(&address).copied().unwrap_or(0) >= limit {
            return Err("its address has too many clients");
        }
        *counts.by_address.entry(address).or_default() += 1;
        self.address = Some(address);
        Ok(())
    }
}

impl Drop for ClientSlot {
    fn drop(&mut self) {
        let mut counts = self.slots.lock();
        counts.clients -= 1;
        if let Some(address) = self.address
            && let Entry::Occupied(mut entry) = counts.by_address.entry(address)
        {
            *entry.get_mut() -= 1;
            if *entry.get() == 0 {
                entry.remove();
            }
        }
    }
}

impl Drop for SocketSlot {
    fn drop(&mut self) {
        self.0.lock().sockets -= 1;
    }
}
