//! The state shared between the game loop and one client's task.

mod state;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::mpsc::UnboundedSender;

pub(super) use self::state::{Phase, State};
use super::event::{ClientId, DisconnectReason};
use super::frame_queue::FrameQueue;
use super::peer::Peer;
use super::relay::{Lag, RelayedBytes};
use super::slots::ClientSlot;
use crate::Framing;
use crate::net::alarm::now;
use crate::net::config::Config;
use crate::net::transport::BoxedStream;

/// A notification for the game loop. At most one of each kind is waiting per client, which bounds
/// the channel.
pub(super) enum Notice {
    Joined(Membership),
    Ready(Arc<Link>),
}

/// The game's handle on a client. Dropping it closes the connection, after what is queued is sent.
pub(super) struct Membership {
    pub(super) link: Arc<Link>,
    pub(super) _slot: ClientSlot,
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.link.update(State::release);
    }
}

/// What the game loop takes from a client's link.
pub(super) enum Taken {
    Frames(Vec<u8>),
    Ended(DisconnectReason),
    Nothing,
}

pub(super) struct Link {
    pub(super) id: ClientId,
    pub(super) peer: Peer,
    pub(super) lag: Lag,
    /// Whether the game has kicked the client, and so wants no more of its messages.
    is_muted: AtomicBool,
    notices: UnboundedSender<Notice>,
    state: Mutex<State>,
}

impl Link {
    pub(super) fn new(
        id: ClientId,
        peer: Peer,
        stream: BoxedStream,
        config: &Config,
        notices: UnboundedSender<Notice>,
    ) -> Arc<Self> {
        let (state, is_muted) = (Mutex::new(State::new(stream, config, now())), false.into());
        Arc::new(Self { id, peer, lag: Lag::default(), is_muted, notices, state })
    }

    /// Locks the state to look at it. To change it, use `update`.
    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state. Afterwards it wakes the task and tells the game loop, if they need to know.
    pub(super) fn update<T>(self: &Arc<Self>, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        let is_worth_waiting_for = state.phase == Phase::Open && !state.is_stuck;
        let backlog = if is_worth_waiting_for { state.outbox.len() } else { 0 };
        self.lag.update(backlog, state.outbox.limit());
        let must_announce = state.take_announcement();
        let waker = mem::take(&mut state.must_wake).then(|| state.waker.clone());
        drop(state);
        if let Some(waker) = waker {
            waker.wake();
        }
        if must_announce {
            // This fails only once the server is dropped, which releases every link.
            let _ = self.notices.send(Notice::Ready(self.clone()));
        }
        result
    }

    /// Takes the inbox. After it returns `Nothing`, the next event notifies the game loop again.
    pub(super) fn take(self: &Arc<Self>) -> Taken {
        self.update(|state| {
            if !state.inbox.is_empty() {
                state.must_wake |= mem::take(&mut state.is_inbox_full);
                return Taken::Frames(mem::take(&mut state.inbox));
            }
            state.is_announced = false;
            state.reason.take().map_or(Taken::Nothing, Taken::Ended)
        })
    }

    /// Charges the client for a relayed message. If that pauses the client, this moves the frames
    /// that the game has not handled back into the inbox, and returns true. The game loop is
    /// notified of them when the pause ends.
    pub(super) fn charge(
        self: &Arc<Self>,
        relayed: RelayedBytes,
        message_len: usize,
        rest: &[u8],
    ) -> bool {
        self.update(|state| {
            state.debt.charge(relayed, message_len, now());
            if state.is_held() {
                state.inbox = [rest, &state.inbox].concat();
                (state.is_announced, state.must_wake) = (false, true);
            }
            state.is_held()
        })
    }

    /// Queues frames. They are written by this thread if `write_here`, and otherwise by the task.
    pub(super) fn send(self: &Arc<Self>, frames: FrameQueue, write_here: bool) {
        self.update(|state| {
            state.push(frames);
            if write_here {
                state.write_from_any_thread();
            }
            state.must_wake |= state.outbox.is_behind();
        });
    }

    pub(super) fn end(self: &Arc<Self>, reason: DisconnectReason) {
        self.update(|state| state.end(reason));
    }

    pub(super) fn kick(self: &Arc<Self>) {
        self.is_muted.store(true, Relaxed);
        self.end(DisconnectReason::Kicked);
    }

    /// Kicks the client, and sends it `last` instead of its backlog.
    pub(super) fn kick_with(self: &Arc<Self>, last: FrameQueue, framing: &Framing) {
        self.update(|state| state.outbox.replace_backlog(last, framing));
        self.kick();
    }

    #[inline]
    pub(super) fn is_muted(&self) -> bool {
        self.is_muted.load(Relaxed)
    }
}
