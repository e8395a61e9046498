//! The limits on how many clients a server has.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use core::net::{IpAddr, Ipv6Addr};
use std::sync::Mutex;

use super::peer::Peer;
use crate::net::config::Config;
use crate::net::lock;

/// The last tenth of the slots goes only to addresses that hold fewer than this.
const FEW: usize = 16;

/// An IPv4 address, or an IPv6 /64, since one subscriber gets a whole /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address(IpAddr);

impl Address {
    #[inline]
    pub(super) fn of(peer: &Peer) -> Self {
        Self(match peer.addr.ip().to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }
}

/// Why there is no slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shortage {
    Full,
    /// Only the last tenth is left, and the address holds many.
    Crowded,
    AddressLimit,
}

#[derive(Clone)]
pub(super) struct Slots(Arc<Mutex<Counts>>);

struct Counts {
    taken: usize,
    /// Connections beyond the limit: clients that gave their slot to a new one and are still closing, and
    /// those whose WebSocket request or greeting has not been read yet.
    extra: usize,
    by_address: BTreeMap<Address, Holder>,
    max_clients: usize,
    max_per_address: Option<usize>,
}

#[derive(Default)]
struct Holder {
    count: usize,
    extra: usize,
    #[cfg(feature = "tls")]
    handshake_turn: Arc<tokio::sync::Mutex<()>>,
}

impl Shortage {
    pub(super) fn refusal(self) -> &'static str {
        match self {
            Self::Full => "the server is full",
            Self::Crowded => "the server is nearly full, and its address has many clients",
            Self::AddressLimit => "its address has too many clients",
        }
    }
}

/// Counts a connection, from when it is accepted.
pub(super) struct Slot {
    slots: Slots,
    /// `None` for a trusted proxy, which has not said yet whose connection it is.
    address: Option<Address>,
    is_extra: bool,
}

impl Slots {
    pub(super) fn new(config: &Config) -> Self {
        Self(Arc::new(Mutex::new(Counts {
            taken: 0,
            extra: 0,
            by_address: BTreeMap::new(),
            max_clients: config.server.max_clients,
            max_per_address: config.server.max_clients_per_address,
        })))
    }

    /// `is_swap` says that a client of the same address has just given up its slot.
    pub(super) fn take(&self, address: Option<Address>, is_swap: bool) -> Result<Slot, Shortage> {
        let mut counts = lock(&self.0);
        let (taken, max) = (counts.taken, counts.max_clients);
        let held = address.map(|at| counts.by_address.get(&at).map_or(0, |holder| holder.count));
        match (held, counts.max_per_address) {
            (Some(held), Some(limit)) if held >= limit => return Err(Shortage::AddressLimit),
            (Some(FEW..), None) if taken >= max - max / 10 && !is_swap => {
                return Err(Shortage::Crowded);
            }
            _ if taken >= max => return Err(Shortage::Full),
            _ => counts.taken += 1,
        }
        counts.hold(address, |holder| holder.count += 1);
        Ok(Slot { slots: self.clone(), address, is_extra: false })
    }

    /// Lets a connection in beyond the limit, until it has said what it wants. An address may have one for
    /// each of its clients, since all of them may resume at once, and a few more.
    pub(super) fn take_extra(&self, address: Option<Address>) -> Option<Slot> {
        let mut counts = lock(&self.0);
        let holder = address.and_then(|address| counts.by_address.get(&address));
        if counts.extra >= counts.max_extra()
            || holder.is_some_and(|it| it.extra >= FEW + (it.count - it.extra))
        {
            return None;
        }
        counts.extra += 1;
        counts.hold(address, |it| (it.count, it.extra) = (it.count + 1, it.extra + 1));
        Some(Slot { slots: self.clone(), address, is_extra: true })
    }
}

impl Counts {
    /// As many as there are slots. Even the smallest server has room for a few attempts to resume.
    fn max_extra(&self) -> usize {
        self.max_clients.max(FEW)
    }

    fn hold(&mut self, address: Option<Address>, change: impl FnOnce(&mut Holder)) {
        let Some(address) = address else { return };
        let holder = self.by_address.entry(address).or_default();
        change(holder);
        if holder.count == 0 {
            self.by_address.remove(&address);
        }
    }
}

impl Slot {
    /// Whether it is beyond the limit, or has no address yet.
    pub(super) fn is_provisional(&self) -> bool {
        self.is_extra || self.address.is_none()
    }

    /// Frees the slot while its client is still closing, unless too many do that already.
    pub(super) fn give_up(&mut self) -> bool {
        let mut counts = lock(&self.slots.0);
        if !self.is_extra && counts.extra < counts.max_extra() {
            (counts.taken, counts.extra, self.is_extra) =
                (counts.taken - 1, counts.extra + 1, true);
            counts.hold(self.address, |holder| holder.extra += 1);
        }
        self.is_extra
    }

    /// The lock under which the connections of this address queue for the processor, one at a time.
    #[cfg(feature = "tls")]
    pub(super) fn handshake_turn(&self) -> Arc<tokio::sync::Mutex<()>> {
        let counts = lock(&self.slots.0);
        let holder = self.address.and_then(|address| counts.by_address.get(&address));
        holder.map(|holder| holder.handshake_turn.clone()).unwrap_or_default()
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let counts = &mut *lock(&self.slots.0);
        *if self.is_extra { &mut counts.extra } else { &mut counts.taken } -= 1;
        counts.hold(self.address, |holder| {
            holder.count -= 1;
            holder.extra -= usize::from(self.is_extra);
        });
    }
}
