//! The errors of messages that `send` could not queue.
//!
//! `send` queues when it is called, and reports when its future is polled. If that never happens, the
//! next `flush` or `close` reports instead, so that no message is lost in silence.

use crate::net::error::Error;

#[derive(Debug, Default)]
pub(super) struct Refusals {
    /// The error of the latest `send`, until its future reports it.
    latest: Option<Error>,
    /// The first error whose future was dropped before it could report it.
    unheard: Option<Error>,
}

impl Refusals {
    pub(super) fn note(&mut self, queued: Result<(), Error>) {
        self.unheard = self.unheard.take().or(self.latest.take());
        self.latest = queued.err();
    }

    pub(super) fn report_latest(&mut self) -> Result<(), Error> {
        self.latest.take().map_or(Ok(()), Err)
    }

    pub(super) fn report_unheard(&mut self) -> Result<(), Error> {
        self.note(Ok(()));
        self.unheard.take().map_or(Ok(()), Err)
    }
}
