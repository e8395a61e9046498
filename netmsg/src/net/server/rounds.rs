//! The game loop's side of receiving: clients take turns, so that none can keep the others waiting.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::time::Instant;

use super::bucket::RETRY_AFTER;
use super::event::ClientId;
use super::pacing::{Grant, Pacing};
use super::peer::Peer;
use super::session::{Change, Membership, Notice, Session};
use super::shared::Shared;
use crate::frame::translation::Incoming;
use crate::net::alarm::now;
use crate::net::config::{Config, Shipped};
use crate::net::core::Received;
use crate::net::frames::first_frame;
use crate::{DecodeError, Frame};

/// What comes next in a round.
pub(super) enum Next {
    Joined(Membership, Box<Peer>),
    /// A frame is ready for [`Rounds::take_frame`].
    Frame,
    /// A frame of a shipped version is ready for [`Rounds::translated_frame`], or cannot be translated.
    Translated(ClientId, Result<(), DecodeError>),
    Changed(ClientId, Change),
}

/// A client that has events waiting. A client has at most one turn at a time, which keeps its
/// events in order.
struct Turn {
    session: Arc<Session>,
    frames: Received,
    /// The version of the frames, unless it is the current one.
    shipped: Option<Arc<Shipped>>,
    /// How many bytes at the end of `frames` must wait for a grant, because the client floods.
    withheld: usize,
    /// The client that has waited longest for a grant gets the next, and then the one that asks for least.
    granted_at: Option<Instant>,
    quota: Quota,
}

/// What is left of a client's quota for this round. Its last frame may exceed the byte quota.
#[derive(Clone, Copy)]
struct Quota {
    messages: usize,
    bytes: usize,
}

pub(super) struct Rounds {
    pub(super) pacing: Pacing,
    joined: VecDeque<(Membership, Box<Peer>)>,
    this_round: VecDeque<Turn>,
    /// The turns of clients that used up their quota. They go last in the next round.
    unfinished: Vec<Turn>,
    /// The turns of clients whose address used up its part of the round. They go first in the next.
    passed_over: Vec<Turn>,
    /// The turns of slowed clients. They wait for a `Notice::Retry`.
    slowed: Vec<Turn>,
    /// The frame that was translated last.
    translated: Vec<u8>,
    quota: Quota,
    config: Arc<Config>,
}

impl Rounds {
    pub(super) fn new(shared: &Shared) -> Self {
        let config = shared.config.clone();
        let (messages, bytes) = (config.server.messages_per_round, config.max_recv_queue.max(1));
        Self {
            pacing: Pacing::new(shared),
            joined: VecDeque::new(),
            this_round: VecDeque::new(),
            unfinished: Vec::new(),
            passed_over: Vec::new(),
            slowed: Vec::new(),
            translated: Vec::new(),
            quota: Quota { messages, bytes },
            config,
        }
    }

    pub(super) fn has_leftovers(&self) -> bool {
        !self.unfinished.is_empty() || !self.passed_over.is_empty()
    }

    pub(super) fn begin(&mut self, notices: impl Iterator<Item = Notice>) {
        self.pacing.begin_round();
        self.this_round.extend(self.passed_over.drain(..));
        for notice in notices {
            match notice {
                Notice::Joined(membership, peer) => self.joined.push_back((membership, peer)),
                Notice::Retry => {
                    self.slowed.sort_by_key(|turn| (turn.granted_at, turn.withheld));
                    self.this_round.extend(self.slowed.drain(..));
                }
                Notice::Ready(session) => {
                    let (frames, quota) = (Received::default(), self.quota);
                    self.this_round.push_back(Turn {
                        session,
                        frames,
                        shipped: None,
                        withheld: 0,
                        granted_at: None,
                        quota,
                    });
                }
            }
        }
        self.this_round.extend(self.unfinished.drain(..));
    }

    /// Returns what comes next, or `None` at the end of the round.
    #[inline]
    pub(super) fn next(&mut self) -> Option<Next> {
        if self.has_frame() { Some(Next::Frame) } else { self.change_turn() }
    }

    /// Whether the next event is a frame of the current turn, in the current version.
    #[inline]
    pub(super) fn has_frame(&self) -> bool {
        let turn = self.this_round.front();
        self.joined.is_empty()
            && turn
                .is_some_and(|turn| turn.has_frame() && turn.has_quota() && turn.shipped.is_none())
    }

    /// The client whose turn it is, if the game has taken all its frames.
    pub(super) fn finished_turn(&self) -> Option<ClientId> {
        self.this_round.front().filter(|turn| !turn.has_frame()).map(|turn| turn.session.id)
    }

    #[inline(always)]
    pub(super) fn take_frame(&mut self) -> Option<(ClientId, Frame<'_>)> {
        let turn = self.this_round.front_mut()?;
        let frame = turn.frames.next(&self.config)?;
        let len = self.config.recv_framing.header_len() + frame.body().len();
        turn.quota.messages -= 1;
        turn.quota.bytes = turn.quota.bytes.saturating_sub(len);
        Some((turn.session.id, frame))
    }

    pub(super) fn translated_frame(&self) -> Option<Frame<'_>> {
        Some(first_frame(&self.config.recv_framing, &self.config.limits, &self.translated).ok()??.0)
    }

    /// Looks at the next frame of the current turn, if that has a shipped version. A retired one is dropped.
    fn translate_frame(&mut self) -> Option<Next> {
        let turn = self.this_round.front_mut().filter(|turn| turn.has_frame())?;
        self.translated.clear();
        let translator = &turn.shipped.as_ref()?.translator;
        let outcome = match translator.incoming(
            turn.frames.rest(),
            &self.config.limits,
            &mut self.translated,
        ) {
            Incoming::Unchanged => return Some(Next::Frame),
            Incoming::Translated => Some(Ok(())),
            Incoming::Bad(error) => Some(Err(error)),
            Incoming::Retired => {
                turn.session.shared.count(|stats| stats.frames_retired += 1);
                None
            }
        };
        // What a frame has grown by counts too, so that small frames cannot make a long turn.
        let bytes_left = turn.quota.bytes.saturating_sub(self.translated.len());
        let (id, _) = self.take_frame()?;
        let quota = &mut self.this_round.front_mut()?.quota;
        quota.bytes = quota.bytes.min(bytes_left);
        Some(Next::Translated(id, outcome?))
    }

    fn change_turn(&mut self) -> Option<Next> {
        if let Some((membership, peer)) = self.joined.pop_front() {
            return Some(Next::Joined(membership, peer));
        }
        while let Some(mut turn) = self.this_round.pop_front() {
            if turn.frames.is_empty() || turn.session.is_muted() {
                match turn.refill(&mut self.pacing) {
                    Err(change @ Change::Left(_)) => {
                        return Some(Next::Changed(turn.session.id, change));
                    }
                    Err(change) => {
                        let id = turn.session.id;
                        // It takes from the quota, so that a client that keeps resuming cannot prolong the round.
                        turn.frames = Received::default();
                        if let Some(left @ 1..) = turn.quota.messages.checked_sub(1) {
                            turn.quota.messages = left;
                            self.this_round.push_front(turn);
                        } else {
                            self.unfinished.push(Turn { quota: self.quota, ..turn });
                        }
                        return Some(Next::Changed(id, change));
                    }
                    Ok(()) if turn.frames.is_empty() => continue,
                    Ok(()) => {}
                }
            }
            if !turn.has_quota() {
                self.unfinished.push(Turn { quota: self.quota, ..turn });
            } else if turn.frames.rest().len() > turn.withheld {
                self.this_round.push_front(turn);
                if self.has_frame() {
                    return Some(Next::Frame);
                }
                if let Some(next) = self.translate_frame() {
                    return Some(next);
                }
            } else {
                self.ask_for_grant(turn);
            }
        }
        None
    }

    fn ask_for_grant(&mut self, turn: Turn) {
        let (now, frames) = (now(), turn.frames.rest());
        let address = turn.session.address;
        let is_flooding =
            self.pacing.is_flooding(&mut turn.session.lock(), address, frames.len(), now);
        let grant = match is_flooding {
            true => self.pacing.grant(address, frames, now),
            false => Grant::Bytes(frames.len()),
        };
        match grant {
            Grant::Bytes(count) => {
                let withheld = turn.withheld - count;
                self.this_round.push_front(Turn { withheld, granted_at: Some(now), ..turn });
            }
            Grant::NextRound => self.passed_over.push(Turn { quota: self.quota, ..turn }),
            Grant::Later => {
                turn.session.update(|state| state.sender.on_wait(&state.core, frames.len(), now));
                if self.slowed.is_empty() {
                    schedule_retry(&turn.session);
                }
                self.slowed.push(Turn { quota: self.quota, ..turn });
            }
        }
    }
}

fn schedule_retry(session: &Session) {
    /// It notifies when dropped, so that the turns come back even if the runtime stops.
    struct Retry(tokio::sync::mpsc::UnboundedSender<Notice>);

    impl Drop for Retry {
        fn drop(&mut self) {
            let _ = self.0.send(Notice::Retry);
        }
    }

    let retry = Retry(session.notices.clone());
    session.shared.runtime.spawn(async move {
        tokio::time::sleep(RETRY_AFTER).await;
        drop(retry);
    });
}

impl Turn {
    #[inline]
    fn has_frame(&self) -> bool {
        self.frames.rest().len() > self.withheld && !self.session.is_muted()
    }

    #[inline]
    fn has_quota(&self) -> bool {
        self.quota.messages > 0 && self.quota.bytes > 0
    }

    /// Replaces `frames` by those in the client's inbox. Fails if a change comes first.
    fn refill(&mut self, pacing: &mut Pacing) -> Result<(), Change> {
        self.session.update(|state| {
            (self.frames, self.withheld) = (state.take()?, 0);
            if !self.frames.is_empty() {
                self.shipped.clone_from(&state.core.shipped);
                let (taken, now) = (self.frames.rest().len(), now());
                let address = self.session.address;
                pacing.measure(state, address, taken, now);
                self.withheld =
                    if pacing.is_flooding(state, address, taken, now) { taken } else { 0 };
            }
            Ok(())
        })
    }
}
