//! The game loop's side of receiving: clients take turns, so that none can keep the others waiting.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::clients::Client;
use super::link::{Delivery, Link, Notice};
use super::{ClientId, DisconnectReason};
use crate::net::Config;
use crate::net::codec::first_frame;
use crate::{Frame, Framing, Limits};

/// What comes next in a round.
pub(super) enum Step {
    Joined(Client),
    /// [`Rounds::take_frame`] has one.
    Frame,
    Left(ClientId, DisconnectReason),
}

/// A client with something to give. It has one turn at most, which keeps its events in order.
struct Turn {
    link: Arc<Link>,
    /// `frames[taken..]` is whole frames.
    frames: Vec<u8>,
    taken: usize,
    quota: usize,
}

pub(super) struct Rounds {
    joined: VecDeque<Client>,
    this_round: VecDeque<Turn>,
    /// Turns that ran out of quota.
    next_round: Vec<Turn>,
    quota: usize,
    framing: Framing,
    limits: Limits,
}

impl Rounds {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            joined: VecDeque::new(),
            this_round: VecDeque::new(),
            next_round: Vec::new(),
            quota: config.server.messages_per_round,
            framing: config.recv_framing,
            limits: config.limits,
        }
    }

    pub(super) fn has_leftovers(&self) -> bool {
        !self.next_round.is_empty()
    }

    /// Starts a round. Those that were cut short in the last one go last.
    pub(super) fn begin(&mut self, notices: impl Iterator<Item = Notice>) {
        for notice in notices {
            match notice {
                Notice::Joined(client) => self.joined.push_back(client),
                Notice::Ready(link) => {
                    let turn = Turn { link, frames: Vec::new(), taken: 0, quota: self.quota };
                    self.this_round.push_back(turn);
                }
            }
        }
        self.this_round.extend(self.next_round.drain(..));
    }

    /// `None` is the end of the round.
    #[inline]
    pub(super) fn step(&mut self) -> Option<Step> {
        match self.this_round.front() {
            Some(turn) if self.joined.is_empty() && turn.has_frame() && turn.quota > 0 => {
                Some(Step::Frame)
            }
            _ => self.change_turn(),
        }
    }

    fn change_turn(&mut self) -> Option<Step> {
        if let Some(client) = self.joined.pop_front() {
            return Some(Step::Joined(client));
        }
        while let Some(mut turn) = self.this_round.pop_front() {
            if !turn.has_frame() {
                match turn.link.take() {
                    Delivery::Frames(frames) => (turn.frames, turn.taken) = (frames, 0),
                    Delivery::Ended(reason) => return Some(Step::Left(turn.link.id, reason)),
                    Delivery::Nothing => continue,
                }
                self.this_round.push_front(turn);
            } else if turn.quota == 0 {
                self.next_round.push(Turn { quota: self.quota, ..turn });
            } else {
                self.this_round.push_front(turn);
                return Some(Step::Frame);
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
        turn.quota -= 1;
        Some((turn.link.id, frame))
    }
}

impl Turn {
    #[inline]
    fn has_frame(&self) -> bool {
        self.taken < self.frames.len() && !self.link.is_muted()
    }
}
