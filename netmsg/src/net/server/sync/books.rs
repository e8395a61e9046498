//! The states that one client has of each synced message.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use super::numbering::{Numbering, Sent};
use crate::net::core::{Encoded, StateReport};
use crate::sync::{Baseline, Numbered};
use crate::wire::error::Key;

#[derive(Default)]
pub(in crate::net::server) struct Books(Vec<Book>);

pub(super) struct Book {
    key: Key,
    /// Counts the syncs, and wraps around.
    syncs: u32,
    /// The last state that the client is sure to get: one that it has acknowledged, or whose frame has begun
    /// to leave on the stream, which resumes with nothing lost.
    held: Option<Sent>,
    /// A later state on the stream, whose frame may still be withdrawn.
    queued: Option<Sent>,
    numbering: Numbering,
}

#[derive(Clone)]
pub(super) struct Held {
    baseline: Arc<Baseline>,
    /// How many syncs ago that was, up to 255.
    age: u8,
}

/// What came of taking a queued frame back.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::net::server) enum Withdrawal {
    Done,
    WhileAway,
    TooLate,
}

impl Held {
    pub(super) fn as_pair(&self) -> (&Baseline, u8) {
        (&self.baseline, self.age)
    }
}

impl PartialEq for Held {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.baseline, &other.baseline) && self.age == other.age
    }
}

impl Books {
    /// A client that has no book for a message needs its table.
    pub(super) fn has(&self, key: Key) -> bool {
        self.0.iter().any(|book| book.key == key)
    }

    pub(super) fn open(&mut self, key: Key) -> &mut Book {
        let found = self.0.iter().position(|book| book.key == key);
        let index = found.unwrap_or_else(|| {
            self.0.push(Book {
                key,
                syncs: 0,
                held: None,
                queued: None,
                numbering: Numbering::default(),
            });
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    /// The next state goes as an ordinary message. Returns a frame to put on the stream first, so that its datagram
    /// cannot arrive after that message.
    pub(super) fn interrupt(&mut self, key: Key) -> Option<Encoded<'static>> {
        let book = self.0.iter_mut().find(|book| book.key == key && book.numbering.is_on())?;
        book.forget_states();
        book.numbering.take_last_datagram()
    }

    /// Frees the entries that are outside the client's views, and returns the memory that its states then take.
    pub(super) fn trim(&mut self) -> usize {
        let states = self.0.iter_mut().flat_map(|Book { held, queued, numbering, .. }| {
            held.iter_mut().chain(queued).chain(&mut numbering.unacknowledged)
        });
        let trim = |Sent { baseline, .. }: &mut Sent| {
            Arc::get_mut(baseline).into_iter().for_each(Baseline::trim);
            baseline.memory() / Arc::strong_count(baseline)
        };
        states.map(trim).sum()
    }

    /// The client's next state of each message is then whole.
    pub(super) fn forget_states(&mut self) {
        self.0.iter_mut().for_each(Book::forget_states);
    }
}

impl Book {
    /// Begins another sync, and returns the state to build on.
    pub(super) fn settle(
        &mut self,
        (withdrawal, report): (Withdrawal, StateReport),
    ) -> Option<Held> {
        match (withdrawal, self.queued.take()) {
            (Withdrawal::TooLate, Some(state)) => {
                self.held = Some(state);
                self.numbering.unacknowledged.clear();
            }
            // Clients that are away share one whole state, so that none needs its own comparison.
            (Withdrawal::WhileAway, _) => self.forget_states(),
            (Withdrawal::TooLate, None) | (Withdrawal::Done, _) => {}
        }
        let was_numbered = self.numbering.is_on();
        self.held =
            self.numbering.settle(withdrawal == Withdrawal::TooLate, &report).or(self.held.take());
        // A state with a number cannot name one without, nor the other way round.
        if was_numbered != self.numbering.is_on() {
            self.forget_states();
        }
        self.syncs = self.syncs.wrapping_add(1);
        let Sent { baseline, sync, .. } = self.held.clone()?;
        Some(Held { baseline, age: self.syncs.wrapping_sub(sync).try_into().unwrap_or(u8::MAX) })
    }

    /// The number of the next state, if the link has datagrams.
    pub(super) fn next_number(&self) -> Option<Numbered> {
        self.numbering.next(self.held.as_ref())
    }

    /// Notes the next state, whose ordinary encoding has `len` bytes. Returns whether it goes in a datagram.
    pub(super) fn record(
        &mut self,
        frame: &Encoded<'static>,
        baseline: Arc<Baseline>,
        len: usize,
    ) -> bool {
        let is_datagram =
            self.held.is_some() && self.numbering.has_room(frame, len + baseline.own_memory());
        let number = self.numbering.record(is_datagram.then_some(frame));
        let state = Sent { baseline, sync: self.syncs, number };
        if is_datagram {
            self.numbering.unacknowledged.push_back(state);
        } else {
            self.queued = Some(state);
        }
        is_datagram
    }

    fn forget_states(&mut self) {
        (self.held, self.queued) = (None, None);
        drop(mem::take(&mut self.numbering.unacknowledged));
    }
}
