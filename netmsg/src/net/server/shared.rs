//! What a server shares with its tasks and handles: its settings, and every open connection.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::convert::Infallible;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::event::{ClientId, DisconnectReason};
use super::link::{Link, Membership, Notice};
use super::peer::Peer;
use super::slots::{ClientSlot, Refusal, SocketSlot};
use super::stats::ServerStats;
use crate::net::config::Config;
use crate::net::transport::BoxedStream;

pub(super) struct SharedState {
    pub(super) config: Config,
    /// The heartbeat's frame.
    pub(super) heartbeat: Vec<u8>,
    connections: Mutex<Connections>,
}

struct Connections {
    /// The links whose tasks are running, including those of departed clients that are still closing.
    links: BTreeMap<ClientId, Arc<Link>>,
    last_id: u64,
    /// The counters, without the traffic of `links`.
    stats: ServerStats,
    /// `None` once the server is closed.
    senders: Option<Senders>,
}

/// Each client gets a clone of both. Their channels close once the server is closed and the last
/// clone is gone, which is how a shutdown knows that it is complete.
#[derive(Clone)]
struct Senders {
    notices: UnboundedSender<Notice>,
    task_alive: UnboundedSender<Infallible>,
}

/// The receiving ends of [`Senders`].
pub(super) struct Receivers {
    pub(super) notices: UnboundedReceiver<Notice>,
    pub(super) tasks_alive: UnboundedReceiver<Infallible>,
}

/// A connection's entry in the shared state, which its task owns.
pub(super) struct Registration {
    pub(super) link: Arc<Link>,
    pub(super) shared: Arc<SharedState>,
    _slot: SocketSlot,
    _task_alive: UnboundedSender<Infallible>,
}

impl SharedState {
    pub(super) fn new(config: Config) -> io::Result<(Arc<Self>, Receivers)> {
        let mut heartbeat = Vec::new();
        if let Some(message) = &config.heartbeat {
            message.write(&config.send_framing, &mut heartbeat)?;
        }
        let (notice_sender, notices) = mpsc::unbounded_channel();
        let (task_alive, tasks_alive) = mpsc::unbounded_channel();
        let connections = Mutex::new(Connections {
            links: BTreeMap::new(),
            last_id: 0,
            stats: ServerStats::default(),
            senders: Some(Senders { notices: notice_sender, task_alive }),
        });
        Ok((Arc::new(Self { config, heartbeat, connections }), Receivers { notices, tasks_alive }))
    }

    /// Gives a connection its id, and tells the game loop about it.
    pub(super) fn register(
        self: &Arc<Self>,
        peer: Peer,
        stream: BoxedStream,
        (client_slot, socket_slot): (ClientSlot, SocketSlot),
    ) -> Result<Registration, Refusal> {
        let mut connections = self.lock();
        let Senders { notices, task_alive } =
            connections.senders.clone().ok_or("the server is closed")?;
        connections.last_id += 1;
        let id = ClientId(connections.last_id);
        let link = Link::new(id, peer, stream, &self.config, notices.clone());
        connections.links.insert(id, link.clone());
        // If the server is gone, the membership is dropped here, which closes the connection.
        let _ = notices.send(Notice::Joined(Membership { link: link.clone(), _slot: client_slot }));
        Ok(Registration { link, shared: self.clone(), _slot: socket_slot, _task_alive: task_alive })
    }

    pub(super) fn link(&self, id: ClientId) -> Option<Arc<Link>> {
        self.lock().links.get(&id).cloned()
    }

    /// Registers no more connections.
    pub(super) fn close(&self) {
        self.lock().senders = None;
    }

    pub(super) fn count(&self, change: impl FnOnce(&mut ServerStats)) {
        change(&mut self.lock().stats);
    }

    pub(super) fn stats(&self) -> ServerStats {
        let connections = self.lock();
        let mut stats = connections.stats;
        connections.links.values().for_each(|link| stats.add(link.lock().stats()));
        stats
    }

    fn lock(&self) -> MutexGuard<'_, Connections> {
        self.connections.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Registration {
    /// Also runs if the runtime stops first. The game must then still hear that the client is gone.
    fn drop(&mut self) {
        let (_stream, traffic) = self.link.update(|state| {
            state.end(DisconnectReason::Shutdown);
            state.outbox.discard();
            (state.stream.take(), state.stats())
        });
        let mut connections = self.shared.lock();
        connections.links.remove(&self.link.id);
        connections.stats.add(traffic);
    }
}
