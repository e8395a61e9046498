//! Keeps the states that the server remembers within half of `max_buffered`. They only save bytes, so past
//! that some are forgotten, and no client is dropped.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Books;
use crate::net::config::Config;

/// The memory of the states that have been made since the last sweep.
#[derive(Default)]
pub(in crate::net::server) struct NewStates(pub(in crate::net::server) usize);

impl NewStates {
    /// A sweep visits every client, so it waits until the new states could matter.
    pub(in crate::net::server) fn sweep_if_due<'a>(
        &mut self,
        books: impl Iterator<Item = &'a mut Books>,
        config: &Config,
    ) {
        let limit = config.server.max_buffered / 2;
        if self.0 < limit / 16 {
            return;
        }
        self.0 = 0;
        let mut by_size = Vec::from_iter(books.map(|books| (books.trim(), books)));
        let mut total: usize = by_size.iter().map(|(size, _)| size).sum();
        if total > limit {
            tracing::warn!(
                total,
                limit,
                "the synced states are too large, so some clients get whole ones"
            );
            by_size.sort_unstable_by_key(|(size, _)| Reverse(*size));
        }
        for (size, books) in by_size {
            if total > limit {
                books.forget_states();
                total -= size;
            }
        }
    }
}
