//! One client's connection, which the game loop and the client's task share.

mod datagrams;
mod links;
mod presence;
mod state;
mod stream;
mod task;
mod versions;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use tokio::sync::mpsc::UnboundedSender;

pub(super) use self::presence::Change;
pub(super) use self::state::State;
pub(super) use self::stream::Duplex;
pub(super) use self::task::serve;
use super::event::{ClientId, DisconnectReason};
use super::peer::Peer;
use super::shared::Shared;
use super::slots::Address;
use crate::net::core::{Datagram, FrameQueue};
use crate::net::lock;

/// A notification for the game loop. At most one of each kind is waiting per client, which bounds
/// the channel.
pub(super) enum Notice {
    Joined(Membership, Box<Peer>),
    Ready(Arc<Session>),
    /// It is time to look at the slowed clients again.
    Retry,
}

/// The game's handle on a client. Dropping it closes the connection, after what is queued is sent.
pub(super) struct Membership(pub(super) Arc<Session>);

impl Drop for Membership {
    fn drop(&mut self) {
        self.0.update(State::release);
    }
}

pub(super) struct Session {
    pub(super) id: ClientId,
    /// The address that its limits count under, also after it has resumed from another.
    pub(super) address: Address,
    pub(super) shared: Arc<Shared>,
    pub(super) notices: UnboundedSender<Notice>,
    /// Whether the game wants no more of the client's messages.
    is_muted: AtomicBool,
    /// How many threads wait for `state`. The lock is not fair, so the task of a client that floods
    /// must step aside for them.
    waiting: AtomicU32,
    state: Mutex<State>,
}

impl Session {
    pub(super) fn new(
        id: ClientId,
        address: Address,
        state: State,
        shared: Arc<Shared>,
        notices: UnboundedSender<Notice>,
    ) -> Arc<Self> {
        let (is_muted, waiting, state) = (false.into(), 0.into(), Mutex::new(state));
        Arc::new(Self { id, address, shared, notices, is_muted, waiting, state })
    }

    /// Locks the state to look at it. To change it, use `update`.
    #[inline]
    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.try_lock().unwrap_or_else(|_| {
            self.waiting.fetch_add(1, Relaxed);
            let state = lock(&self.state);
            self.waiting.fetch_sub(1, Relaxed);
            state
        })
    }

    /// Changes the state, and then acts on what follows from the change, outside the lock.
    #[inline]
    pub(super) fn update<T>(self: &Arc<Self>, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        let has_grown = state.update_gauges();
        // Under the lock, so that nothing else about this client can come first. If the server is gone,
        // the notice comes back, and releases the session when it is dropped below.
        let introduction = state
            .take_introduction()
            .map(|peer| self.notices.send(Notice::Joined(Membership(self.clone()), peer)));
        let must_announce = state.take_announcement();
        let waker = mem::take(&mut state.must_wake).then(|| state.waker.clone());
        let finished = state.take_finished_registration();
        drop(state);
        drop(introduction);
        if let Some(waker) = waker {
            waker.wake();
        }
        if must_announce {
            // This fails only once the server is dropped, which releases every session.
            let _ = self.notices.send(Notice::Ready(self.clone()));
        }
        if let Some(registration) = finished {
            self.shared.unregister(self, registration);
        }
        if has_grown {
            self.shared.limit_memory();
        }
        result
    }

    /// Queues frames and datagrams. Frames are written by this thread if `write_here`, and otherwise by the task.
    pub(super) fn send(
        self: &Arc<Self>,
        frames: FrameQueue,
        datagrams: Vec<Datagram>,
        write_here: bool,
    ) {
        self.update(|state| {
            state.send(frames, write_here);
            state.send_datagrams(datagrams);
        });
    }

    pub(super) fn end(self: &Arc<Self>, reason: DisconnectReason) {
        self.update(|state| state.end(reason));
    }

    /// Ends the session, and drops the client's messages that the game has not had yet.
    pub(super) fn expel(self: &Arc<Self>, reason: DisconnectReason) {
        self.is_muted.store(true, Relaxed);
        self.update(|state| state.expel(reason));
    }

    #[inline]
    pub(super) fn is_muted(&self) -> bool {
        self.is_muted.load(Relaxed)
    }
}
