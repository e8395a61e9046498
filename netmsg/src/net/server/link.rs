//! What the game loop and one client's task share.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;
use core::net::SocketAddr;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::task::Waker;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::mpsc::UnboundedSender;

use super::byte_queue::ByteQueue;
use super::clients::Client;
use super::outbox::Outbox;
use super::{ClientId, DisconnectReason};

/// News for the game loop. A client has one of each waiting at most, which bounds the channel.
pub(super) enum Notice {
    Joined(Client),
    Ready(Arc<Link>),
}

/// What a client has for the game loop.
pub(super) enum Delivery {
    Frames(Vec<u8>),
    Ended(DisconnectReason),
    Nothing,
}

pub(super) struct Link {
    pub(super) id: ClientId,
    pub(super) addr: SocketAddr,
    /// The game kicked the client, and wants no more of its messages.
    is_muted: AtomicBool,
    notices: UnboundedSender<Notice>,
    state: Mutex<State>,
}

pub(super) struct State {
    pub(super) outbox: Outbox,
    pub(super) phase: Phase,
    /// The client's task.
    pub(super) waker: Waker,
    /// Whole frames, still as bytes: decoded, they could be many times larger.
    pub(super) inbox: Vec<u8>,
    /// The task waits for the inbox to be taken.
    is_inbox_full: bool,
    reason: Option<DisconnectReason>,
    /// The game loop knows that there is something to take.
    is_announced: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Open,
    /// Nothing more is read, but the game may still answer what was.
    Ending,
    /// The game has let go: what is queued is the last.
    Released,
    /// Nothing more can be delivered.
    Aborted,
}

impl Link {
    pub(super) fn new(
        id: ClientId,
        addr: SocketAddr,
        outbox: Outbox,
        notices: UnboundedSender<Notice>,
    ) -> Arc<Self> {
        let state = Mutex::new(State {
            outbox,
            phase: Phase::Open,
            waker: Waker::noop().clone(),
            inbox: Vec::new(),
            is_inbox_full: false,
            reason: None,
            is_announced: false,
        });
        Arc::new(Self { id, addr, is_muted: AtomicBool::new(false), notices, state })
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts whole frames in the inbox, and gives how many bytes it then holds.
    pub(super) fn deliver(self: &Arc<Self>, frames: Vec<u8>) -> usize {
        let mut state = self.lock();
        if state.phase != Phase::Open {
            return usize::MAX;
        }
        if state.inbox.is_empty() {
            state.inbox = frames;
        } else {
            state.inbox.extend_from_slice(&frames);
        }
        let len = state.inbox.len();
        self.announce(state);
        len
    }

    /// Has the task woken once the inbox, which it found full, is taken.
    pub(super) fn wake_when_taken(&self) {
        let mut state = self.lock();
        state.is_inbox_full = !state.inbox.is_empty();
        if state.inbox.is_empty() && state.phase == Phase::Open {
            state.waker.wake_by_ref();
        }
    }

    pub(super) fn take(&self) -> Delivery {
        let mut state = self.lock();
        if !state.inbox.is_empty() {
            if mem::take(&mut state.is_inbox_full) {
                state.waker.wake_by_ref();
            }
            return Delivery::Frames(mem::take(&mut state.inbox));
        }
        state.is_announced = false;
        state.reason.take().map_or(Delivery::Nothing, Delivery::Ended)
    }

    /// Queues bytes. They are written by this thread if `write_here`, and else by the task.
    pub(super) fn send(self: &Arc<Self>, bytes: ByteQueue, write_here: bool) {
        let mut state = self.lock();
        if !state.outbox.push(bytes) {
            drop(state);
            return self.end(DisconnectReason::SlowReader);
        }
        if write_here {
            state.outbox.write();
        }
        if state.outbox.len() > 0 {
            state.waker.wake_by_ref();
        }
    }

    /// Stops reading. The game hears the first reason given, after the frames in the inbox.
    pub(super) fn end(self: &Arc<Self>, reason: DisconnectReason) {
        let mut state = self.lock();
        let was_open = state.phase == Phase::Open;
        if !reason.is_orderly() {
            state.phase = Phase::Aborted;
            state.outbox.abort();
        } else if was_open {
            state.phase = Phase::Ending;
        }
        state.waker.wake_by_ref();
        if was_open {
            state.reason = Some(reason);
            self.announce(state);
        }
    }

    pub(super) fn kick(self: &Arc<Self>) {
        self.is_muted.store(true, Relaxed);
        self.end(DisconnectReason::Kicked);
    }

    #[inline]
    pub(super) fn is_muted(&self) -> bool {
        self.is_muted.load(Relaxed)
    }

    /// The game will send no more.
    pub(super) fn release(&self) {
        let mut state = self.lock();
        if state.phase != Phase::Aborted {
            state.phase = Phase::Released;
            state.waker.wake_by_ref();
        }
    }

    fn announce(self: &Arc<Self>, mut state: MutexGuard<'_, State>) {
        let was_announced = mem::replace(&mut state.is_announced, true);
        drop(state);
        if !was_announced {
            // This fails only once the server is dropped, which releases every link.
            let _ = self.notices.send(Notice::Ready(self.clone()));
        }
    }
}
