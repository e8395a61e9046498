//! The clients that the game has been told of, and the game loop's side of sending to them.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use tokio::runtime;

use super::batch::{Batch, Client};
use super::event::ClientId;
use super::peer::Peer;
use super::session::Membership;
use super::shared::Shared;
use super::sync::{Formats, NewStates, Update, send_view};
use super::translations::Translations;
use crate::net::core::Encoded;
use crate::net::frames::Framer;
use crate::sync::Views;
use crate::view::{HasViews, Parts, View, ViewOf};
use crate::{EncodeError, ToFrame};

/// Which clients a message is for.
#[derive(PartialEq)]
pub(super) enum Audience {
    /// Sorted.
    Group(Vec<ClientId>),
    All,
}

/// The latest frames, which all have one audience. They come after each client's own unflushed frames,
/// and join those in one step. So a run visits each client once, and even short frames are shared.
struct Run {
    audience: Audience,
    bytes: Vec<u8>,
    frames: usize,
}

pub(super) struct Clients {
    by_id: BTreeMap<ClientId, Client>,
    batch: Batch,
    run: Run,
    formats: Formats,
    new_states: NewStates,
    /// The clients' tasks run on a one-thread runtime that is not the server's own.
    pub(super) may_share_thread: bool,
    framer: Framer,
    shared: Arc<Shared>,
}

impl Clients {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self {
            by_id: BTreeMap::new(),
            batch: Batch::new(&shared.config),
            run: Run { audience: Audience::All, bytes: Vec::new(), frames: 0 },
            formats: Formats::default(),
            new_states: NewStates::default(),
            may_share_thread: false,
            framer: shared.config.framer(),
            shared: shared.clone(),
        }
    }

    pub(super) fn by_id(&self) -> &BTreeMap<ClientId, Client> {
        &self.by_id
    }

    /// How many bytes wait for the client's next flush.
    pub(super) fn unflushed_len(&self, client: &Client) -> usize {
        let is_in_run = match &self.run.audience {
            Audience::Group(ids) => ids.binary_search(&client.session().id).is_ok(),
            Audience::All => true,
        };
        client.unflushed_len() + if is_in_run { self.run.bytes.len() } else { 0 }
    }

    pub(super) fn insert(&mut self, membership: Membership, peer: Box<Peer>) {
        self.end_run();
        self.by_id.insert(membership.0.id, Client::new(membership, peer));
    }

    /// The client has resumed, perhaps from another address.
    pub(super) fn set_peer(&mut self, id: ClientId, peer: Box<Peer>) {
        if let Some(client) = self.by_id.get_mut(&id) {
            client.peer = peer;
        }
    }

    pub(super) fn remove(&mut self, id: ClientId) {
        self.end_run();
        self.by_id.remove(&id);
    }

    #[inline]
    pub(super) fn send(&mut self, id: ClientId, message: &impl ToFrame) -> Result<(), EncodeError> {
        self.end_run();
        let Some(client) = self.by_id.get_mut(&id) else { return Ok(()) };
        if client.shipped.is_some() {
            return self.send_to_many(Audience::group([id]), message).map(|()| self.end_run());
        }
        self.batch.add(client, |queue| queue.encode(&self.framer, message).map(drop))?;
        self.batch.flush_if_large(&mut self.by_id);
        Ok(())
    }

    pub(super) fn send_to_many(
        &mut self,
        audience: Audience,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        if audience != self.run.audience {
            self.end_run();
            self.run.audience = audience;
        }
        self.framer.write(message, &mut self.run.bytes)?;
        self.run.frames += 1;
        if self.run.bytes.len() >= self.batch.max_len_per_client {
            self.end_run();
        }
        Ok(())
    }

    pub(super) fn send_latest(
        &mut self,
        audience: Audience,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        self.end_run();
        let frame = Encoded::latest(&self.framer, message, &self.shared.memory)?;
        audience.push(Translations::new(frame, &self.shared), &mut self.batch, &mut self.by_id);
        Ok(())
    }

    pub(super) fn send_unreliable(
        &mut self,
        audience: Audience,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        self.end_run();
        let (Self { by_id, batch, framer, shared, .. }, mut scratch) = (self, Vec::new());
        let mut frame =
            Translations::new(Encoded::new(framer, message, &mut scratch, &shared.memory)?, shared);
        audience.visit(by_id, |client| {
            let (frame, failure) = frame.for_client(client.shipped.as_deref());
            if let Some(failure) = failure {
                client.end_as_incompatible(failure);
            } else if !frame.bytes().is_empty() {
                batch.add_unreliable(client, frame);
            }
        });
        batch.len += frame.len();
        batch.flush_if_large(by_id);
        Ok(())
    }

    pub(super) fn sync(
        &mut self,
        audience: Audience,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        self.end_run();
        let Self { by_id, batch, formats, shared, .. } = self;
        let mut update = Update::new(message, shared)?;
        audience.visit(by_id, |client| update.send_to(client, batch, formats));
        batch.len += update.len();
        batch.flush_if_large(by_id);
        let states_len = update.states_len();
        drop(update);
        self.count_states(states_len);
        Ok(())
    }

    fn count_states(&mut self, memory: usize) {
        self.new_states.0 += memory;
        self.new_states.sweep_if_due(
            self.by_id.values_mut().map(|client| &mut client.books),
            &self.shared.config,
        );
    }

    /// A view that fails keeps no other client from getting its own.
    pub(super) fn sync_views<M: HasViews, V: ViewOf<M>>(
        &mut self,
        audience: Audience,
        message: &M,
        mut view_of: impl FnMut(ClientId) -> V,
    ) -> Result<(), EncodeError> {
        let parts = Arc::new(Parts::of(message)?);
        let (mut view, mut views) = (View::new(message, &parts), Views::new(parts.clone()));
        let (mut ids, mut outcome) = (Vec::new(), Ok(()));
        self.end_run();
        audience.visit(&mut self.by_id, |client| ids.push(client.session().id));
        for id in ids {
            view.set(view_of(id));
            let Self { by_id, batch, formats, new_states, shared, .. } = self;
            let Some(client) = by_id.get_mut(&id) else { continue };
            if !send_view((&view, &mut views), client, batch, (formats, new_states), shared) {
                outcome = outcome.and(self.sync(Audience::group([id]), &view));
            }
            self.batch.flush_if_large(&mut self.by_id);
        }
        self.count_states(parts.memory());
        outcome
    }

    pub(super) fn disconnect_with(
        &mut self,
        audience: Audience,
        message: &impl ToFrame,
    ) -> Result<(), EncodeError> {
        self.end_run();
        let mut scratch = Vec::new();
        let frame = Encoded::new(&self.framer, message, &mut scratch, &self.shared.memory)?;
        let mut frame = Translations::new(frame, &self.shared);
        audience.visit(&mut self.by_id, |client| client.kick_with(&mut frame));
        Ok(())
    }

    pub(super) fn flush(&mut self) {
        self.end_run();
        // For one client, writing here is quicker than waking its task. More are written in parallel.
        let write_here = self.batch.to_flush.len() == 1 || self.shares_thread();
        self.batch.flush(&mut self.by_id, write_here);
    }

    /// Sends a client its replies as soon as its turn is over, if nothing else is queued and the write
    /// would be this thread's work anyway. It then does not wait for the other clients' turns.
    pub(super) fn flush_replies(&mut self, id: ClientId) {
        if self.batch.to_flush == [id] && self.run.frames == 0 && self.shares_thread() {
            self.flush();
        }
    }

    /// Whether the clients' tasks run on this thread, so that waking them to write gains nothing.
    fn shares_thread(&self) -> bool {
        self.may_share_thread && runtime::Handle::try_current().is_ok()
    }

    #[inline]
    fn end_run(&mut self) {
        if self.run.frames > 0 {
            self.queue_run();
        }
    }

    fn queue_run(&mut self) {
        let Run { audience, bytes, frames } = &mut self.run;
        let encoded = Encoded::of_frames(bytes, mem::take(frames), &self.shared.memory);
        audience.push(Translations::new(encoded, &self.shared), &mut self.batch, &mut self.by_id);
        bytes.clear();
    }
}

impl Drop for Clients {
    fn drop(&mut self) {
        self.end_run();
    }
}

impl Audience {
    pub(super) fn group(ids: impl IntoIterator<Item = ClientId>) -> Self {
        let mut ids = Vec::from_iter(ids);
        ids.sort_unstable();
        Self::Group(ids)
    }

    fn push(
        &self,
        mut frames: Translations<'_>,
        batch: &mut Batch,
        clients: &mut BTreeMap<ClientId, Client>,
    ) {
        self.visit(clients, |client| {
            let (frames, failure) = frames.for_client(client.shipped.as_deref());
            batch.add(client, |queue| queue.push(frames));
            if let Some(failure) = failure {
                client.end_as_incompatible(failure);
            }
        });
        batch.len += frames.len();
        batch.flush_if_large(clients);
    }

    #[inline]
    fn visit(&self, clients: &mut BTreeMap<ClientId, Client>, mut visit: impl FnMut(&mut Client)) {
        match self {
            Self::Group(ids) => {
                ids.iter().for_each(|id| clients.get_mut(id).map_or((), &mut visit))
            }
            Self::All => clients.values_mut().for_each(visit),
        }
    }
}
