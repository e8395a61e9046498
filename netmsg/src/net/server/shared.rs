//! What a server shares with its tasks and handles: its settings, and every open connection.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::convert::Infallible;
use std::sync::Mutex;

use tokio::runtime;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::admission::{Filters, Refusal, SilentClients};
use super::event::ClientId;
use super::latecomers::Latecomers;
use super::peer::Peer;
use super::session::{Duplex, Notice, Session, State, serve};
use super::slots::{Address, Slot, Slots};
use super::stats::ServerStats;
use super::tickets::{Ticket, Tokens};
use crate::net::alarm::now;
use crate::net::config::Config;
use crate::net::core::Gauge;
use crate::net::lock;
use crate::net::recording::RecordedLink;
use crate::net::transport::Link;

pub(super) struct Shared {
    pub(super) config: Arc<Config>,
    pub(super) filters: Filters,
    pub(super) runtime: runtime::Handle,
    pub(super) slots: Slots,
    pub(super) tokens: Tokens,
    pub(super) silent: Mutex<SilentClients>,
    pub(super) latecomers: Mutex<Latecomers>,
    /// The capacity of all clients' buffers.
    pub(super) memory: Gauge,
    pub(super) reclaiming: Mutex<()>,
    /// The bytes that unfinished handshakes have read.
    #[cfg(any(feature = "tls", feature = "websocket"))]
    pub(super) handshake_input: Gauge,
    /// How many readers lag.
    pub(super) laggards: Gauge,
    /// For TLS handshakes. Half the cores stay with the players.
    #[cfg(feature = "tls")]
    pub(super) handshakes: super::handshake_queue::HandshakeQueue,
    registry: Mutex<Registry>,
}

struct Registry {
    /// Includes departed clients that are still closing.
    sessions: BTreeMap<ClientId, Arc<Session>>,
    last_id: u64,
    /// The counters, without the traffic of `sessions`.
    stats: ServerStats,
    /// `None` once the server is closed.
    senders: Option<Senders>,
}

/// Each client gets a clone of both. Their channels close once the server is closed and the last
/// clone is gone, which is how a shutdown knows that it is complete.
#[derive(Clone)]
pub(super) struct Senders {
    notices: UnboundedSender<Notice>,
    alive: UnboundedSender<Infallible>,
}

/// The receiving ends of [`Senders`].
pub(super) struct Receivers {
    pub(super) notices: UnboundedReceiver<Notice>,
    pub(super) alive: UnboundedReceiver<Infallible>,
}

/// What a session holds for as long as it is in the registry.
pub(super) struct Registration {
    pub(super) slot: Option<Slot>,
    pub(super) ticket: Option<Ticket>,
    _alive: UnboundedSender<Infallible>,
}

impl Shared {
    /// Clients will be served on the current runtime.
    pub(super) fn new(config: Config, filters: Filters) -> (Arc<Self>, Receivers) {
        let (notice_sender, notices) = mpsc::unbounded_channel();
        let (alive_sender, alive) = mpsc::unbounded_channel();
        let registry = Registry {
            sessions: BTreeMap::new(),
            last_id: 0,
            stats: ServerStats::default(),
            senders: Some(Senders { notices: notice_sender, alive: alive_sender }),
        };
        let shared = Self {
            slots: Slots::new(&config),
            config: Arc::new(config),
            filters,
            runtime: runtime::Handle::current(),
            tokens: Tokens::default(),
            silent: Mutex::default(),
            latecomers: Mutex::default(),
            memory: Gauge::default(),
            reclaiming: Mutex::default(),
            #[cfg(any(feature = "tls", feature = "websocket"))]
            handshake_input: Gauge::default(),
            laggards: Gauge::default(),
            #[cfg(feature = "tls")]
            handshakes: super::handshake_queue::HandshakeQueue::new(
                std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2)),
            ),
            registry: Mutex::new(registry),
        };
        (Arc::new(shared), Receivers { notices, alive })
    }

    /// Makes a connection that has finished its handshakes a session. The game loop hears of a raw one
    /// at once, and of a managed one after its greeting.
    pub(super) fn register(
        self: &Arc<Self>,
        peer: Peer,
        stream: impl Duplex,
        link: Link,
        slot: Slot,
    ) -> Result<ClientId, Refusal> {
        let (address, addr, port) = (Address::of(&peer), peer.addr, peer.local_port);
        let mut state = State::new(Box::pin(stream), link, peer, self);
        if lock(&self.latecomers).has(address, now()) {
            state.core.expect_late_greeting();
        }
        let mut registry = lock(&self.registry);
        let Senders { notices, alive } = registry.senders.clone().ok_or("the server is closed")?;
        state.registration = Some(Registration { slot: Some(slot), ticket: None, _alive: alive });
        registry.last_id += 1;
        let id = ClientId(registry.last_id);
        state.core.tap =
            RecordedLink::new(&self.config, id.0, addr, port).map(|tap| Box::new(tap) as _);
        let session = Session::new(id, address, state, self.clone(), notices);
        registry.sessions.insert(id, session.clone());
        drop(registry);
        session.update(|_| ());
        self.runtime.spawn(serve(session));
        Ok(id)
    }

    /// A shutdown is not complete until these are dropped.
    #[cfg(feature = "webtransport")]
    pub(super) fn senders(&self) -> Option<Senders> {
        lock(&self.registry).senders.clone()
    }

    pub(super) fn unregister(&self, session: &Session, registration: Registration) {
        if let Some(ticket) = registration.ticket {
            self.tokens.revoke(ticket);
        }
        let stats = session.lock().stats();
        let mut registry = lock(&self.registry);
        registry.sessions.remove(&session.id);
        registry.stats.add(super::stats::ClientStats { bytes_queued: 0, ..stats });
    }

    pub(super) fn session(&self, id: ClientId) -> Option<Arc<Session>> {
        lock(&self.registry).sessions.get(&id).cloned()
    }

    pub(super) fn sessions(&self) -> Vec<Arc<Session>> {
        lock(&self.registry).sessions.values().cloned().collect()
    }

    /// Registers no more connections, and bounds how long those that exist may take to close.
    pub(super) fn close(&self) {
        lock(&self.registry).senders = None;
        self.sessions().iter().for_each(|session| session.update(State::on_server_close));
    }

    pub(super) fn count(&self, change: impl FnOnce(&mut ServerStats)) {
        change(&mut lock(&self.registry).stats);
    }

    pub(super) fn stats(&self) -> ServerStats {
        let (mut stats, sessions) = {
            let registry = lock(&self.registry);
            (registry.stats, registry.sessions.values().cloned().collect::<Vec<_>>())
        };
        sessions.iter().for_each(|session| stats.add(session.lock().stats()));
        stats
    }
}
