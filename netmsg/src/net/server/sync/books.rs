//! The states that one client has of each synced message.

use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::sync::Baseline;
use crate::wire::error::Key;

#[derive(Default)]
pub(in crate::net::server) struct Books(Vec<Book>);

struct Book {
    key: Key,
    /// The last state that the client is sure to get. On a stream, which resumes with nothing lost, that
    /// is one whose frame has begun to leave.
    held: Option<Held>,
    /// A later state, whose frame may still be withdrawn.
    queued: Option<Arc<Baseline>>,
}

#[derive(Clone)]
pub(in crate::net::server) struct Held {
    baseline: Arc<Baseline>,
    /// How many syncs ago that was, up to 255.
    age: u8,
}

/// What came of taking a queued frame back.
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
    /// Returns whether the message is new to this client, which then needs its table.
    pub(super) fn open(&mut self, key: Key) -> bool {
        let is_new = self.find(key).is_none();
        self.0.extend(is_new.then_some(Book { key, held: None, queued: None }));
        is_new
    }

    /// Begins another sync, and returns the state to build on. `withdraw` tries to take the queued frame back.
    pub(in crate::net::server) fn settle(
        &mut self,
        key: Key,
        withdraw: impl FnOnce() -> Withdrawal,
    ) -> Option<Held> {
        let book = self.find(key)?;
        // A frame may be queued even if its state has been forgotten, so one is always looked for.
        match (withdraw(), book.queued.take()) {
            (Withdrawal::TooLate, Some(baseline)) => book.held = Some(Held { baseline, age: 0 }),
            // Clients that are away share one whole state, so that none needs its own comparison.
            (Withdrawal::WhileAway, _) => book.held = None,
            (Withdrawal::TooLate, None) | (Withdrawal::Done, _) => {}
        }
        let held = book.held.as_mut()?;
        held.age = held.age.saturating_add(1);
        Some(held.clone())
    }

    pub(super) fn queue(&mut self, key: Key, baseline: Arc<Baseline>) {
        if let Some(book) = self.find(key) {
            book.queued = Some(baseline);
        }
    }

    /// Frees the entries that are outside the client's views, and returns the memory that its states then take.
    pub(super) fn trim(&mut self) -> usize {
        let states = self.0.iter_mut().flat_map(|Book { held, queued, .. }| {
            held.as_mut().map(|held| &mut held.baseline).into_iter().chain(queued)
        });
        let trim = |state: &mut Arc<Baseline>| {
            Arc::get_mut(state).into_iter().for_each(Baseline::trim);
            state.memory() / Arc::strong_count(state)
        };
        states.map(trim).sum()
    }

    /// The client's next state of each message is then whole.
    pub(super) fn forget_states(&mut self) {
        self.0.iter_mut().for_each(|book| (book.held, book.queued) = (None, None));
    }

    fn find(&mut self, key: Key) -> Option<&mut Book> {
        self.0.iter_mut().find(|book| book.key == key)
    }
}
