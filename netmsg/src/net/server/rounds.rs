//! The game loop's side of receiving: clients take turns, so that none can keep the others waiting.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::event::{ClientId, DisconnectReason};
use super::link::{Link, Membership, Notice, Taken};
use super::relay::RelayedBytes;
use crate::net::config::Config;
use crate::net::frames::first_frame;
use crate::{Frame, Framing, Limits};

/// What comes next in a round.
pub(super) enum Next {
    Joined(Membership),
    /// A frame is ready for [`Rounds::take_frame`].
    Frame,
    Left(ClientId, DisconnectReason),
}

/// A client that has events waiting. A client has at most one turn at a time, which keeps its
/// events in order.
struct Turn {
    link: Arc<Link>,
    /// `frames[taken..]` is whole frames.
    frames: Vec<u8>,
    taken: usize,
    quota: Quota,
}

/// What is left of a client's quota for this round. Its last frame may exceed the byte quota.
#[derive(Clone, Copy)]
struct Quota {
    messages: usize,
    bytes: usize,
}

pub(super) struct Rounds {
    joined: VecDeque<Membership>,
    this_round: VecDeque<Turn>,
    /// The turns of clients that used up their quota, and continue in the next round.
    next_round: Vec<Turn>,
    quota: Quota,
    last_frame_len: usize,
    framing: Framing,
    limits: Limits,
}

impl Rounds {
    pub(super) fn new(config: &Config) -> Self {
        let (messages, bytes) = (config.server.messages_per_round, config.max_recv_queue.max(1));
        Self {
            joined: VecDeque::new(),
            this_round: VecDeque::new(),
            next_round: Vec::new(),
            quota: Quota { messages, bytes },
            last_frame_len: 0,
            framing: config.recv_framing,
            limits: config.limits,
        }
    }

    pub(super) fn has_leftovers(&self) -> bool {
        !self.next_round.is_empty()
    }

    /// Starts a round. Clients that ran out of quota in the last one go last.
    pub(super) fn begin(&mut self, notices: impl Iterator<Item = Notice>) {
        for notice in notices {
            match notice {
                Notice::Joined(membership) => self.joined.push_back(membership),
                Notice::Ready(link) => {
                    let turn = Turn { link, frames: Vec::new(), taken: 0, quota: self.quota };
                    self.this_round.push_back(turn);
                }
            }
        }
        self.this_round.extend(self.next_round.drain(..));
    }

    /// Returns what comes next, or `None` at the end of the round.
    #[inline]
    pub(super) fn next(&mut self) -> Option<Next> {
        if self.has_frame() { Some(Next::Frame) } else { self.change_turn() }
    }

    /// Whether the next event is a frame of the current turn.
    #[inline]
    pub(super) fn has_frame(&self) -> bool {
        let turn = self.this_round.front();
        self.joined.is_empty() && turn.is_some_and(|turn| turn.has_frame() && turn.has_quota())
    }

    /// The client whose turn it is, if the game has taken all its frames.
    pub(super) fn finished_turn(&self) -> Option<ClientId> {
        self.this_round.front().filter(|turn| !turn.has_frame()).map(|turn| turn.link.id)
    }

    fn change_turn(&mut self) -> Option<Next> {
        if let Some(membership) = self.joined.pop_front() {
            return Some(Next::Joined(membership));
        }
        while let Some(mut turn) = self.this_round.pop_front() {
            if !turn.has_frame() {
                match turn.link.take() {
                    Taken::Frames(frames) => (turn.frames, turn.taken) = (frames, 0),
                    Taken::Ended(reason) => return Some(Next::Left(turn.link.id, reason)),
                    Taken::Nothing => continue,
                }
                self.this_round.push_front(turn);
            } else if turn.has_quota() {
                self.this_round.push_front(turn);
                return Some(Next::Frame);
            } else {
                self.next_round.push(Turn { quota: self.quota, ..turn });
            }
        }
        None
    }

    #[inline]
    pub(super) fn take_frame(&mut self) -> Option<(ClientId, Frame<'_>)> {
        let turn = self.this_round.front_mut()?;
        let rest = &turn.frames[turn.taken..];
        let (frame, len) = first_frame(&self.framing, &self.limits, rest).ok()??;
        turn.taken += len;
        turn.quota.messages -= 1;
        turn.quota.bytes = turn.quota.bytes.saturating_sub(len);
        self.last_frame_len = len;
        Some((turn.link.id, frame))
    }

    /// Charges the sender of the last frame, and ends its turn if that holds it.
    #[cold]
    pub(super) fn charge_sender(&mut self, relayed: RelayedBytes) {
        if let Some(turn) = self.this_round.front()
            && turn.link.charge(relayed, self.last_frame_len, &turn.frames[turn.taken..])
        {
            self.this_round.pop_front();
        }
    }
}

impl Turn {
    #[inline]
    fn has_frame(&self) -> bool {
        self.taken < self.frames.len() && !self.link.is_muted()
    }

    #[inline]
    fn has_quota(&self) -> bool {
        self.quota.messages > 0 && self.quota.bytes > 0
    }
}
