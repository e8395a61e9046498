//! The session of a client that has a shipped version.

use alloc::sync::Arc;
use core::mem;

use super::state::State;
use crate::net::config::Shipped;
use crate::net::core::FrameQueue;
use crate::net::goodbye::Goodbye;
use crate::net::server::event::DisconnectReason;
use crate::net::server::shared::Shared;
use crate::net::server::translations::Translations;

impl State {
    /// Records the client's version. What a handle has queued for it before its greeting is translated now.
    pub(in crate::net::server) fn set_version(&mut self, version: &Arc<Shipped>, shared: &Shared) {
        self.core.shipped = Some(version.clone());
        let backlog = mem::take(&mut self.core.outbox).into_encoded();
        self.send_translated(&mut Translations::new(backlog, shared));
    }

    pub(in crate::net::server) fn send_translated(&mut self, frames: &mut Translations<'_>) {
        let (frames, failure) = frames.for_client(self.core.shipped.as_deref());
        self.send(FrameQueue::of(frames), false);
        if let Some(failure) = failure {
            self.end_as_incompatible(failure);
        }
    }

    /// The client cannot hold a message. It gets none after that one, so that it sees no gap.
    #[cold]
    pub(in crate::net::server) fn end_as_incompatible(&mut self, failure: &str) {
        let config = self.core.config.clone();
        self.core.end_with(Goodbye::Incompatible, config.identity().map_or("", |own| &own.version));
        self.end(DisconnectReason::Incompatible(failure.into()));
        self.core.seal();
    }
}
