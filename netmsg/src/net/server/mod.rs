//! Many clients, one game loop.
//!
//! Each client has a `task` that moves bytes between its socket and its `link`. The game loop takes
//! frames from the links in `rounds`, decodes them itself, and queues replies in `clients`.

mod acceptor;
mod byte_queue;
mod clients;
mod event;
mod lifecycle;
mod link;
mod outbox;
mod rounds;
mod settings;
mod task;
mod throttle;

use core::borrow::Borrow;
use core::net::SocketAddr;
use core::{fmt, iter, mem};

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::AbortHandle;

use self::clients::Clients;
pub use self::event::{ClientId, DisconnectReason, Event};
use self::link::Notice;
use self::rounds::{Rounds, Step};
pub(super) use self::settings::Settings;
use super::Messages;
use crate::{EncodeError, Frame, FromFrame, ToFrame};

/// A TCP server that receives `In` from many clients and sends them `Out`.
///
/// Events come in rounds, in which each client may give a
/// [limited number](super::Config::with_messages_per_round) of messages. Sending never waits: it
/// queues, and each client's messages leave in one write at the next [`flush`](Self::flush) or round.
///
/// Dropping the server closes its connections in the background, after what is queued. To wait for
/// that, call [`shutdown`](Self::shutdown).
///
/// ```no_run
/// use netmsg::net::{Event, Server};
/// use netmsg::prelude::*;
///
/// #[derive(NetMessage)]
/// #[msg(id = 1002)]
/// struct Chat(String);
///
/// # async fn run() -> std::io::Result<()> {
/// let mut server = Server::<Chat, Chat>::bind("[::]:8080").await?;
/// while let Some(event) = server.recv().await {
///     if let Event::Message(_, chat) = event {
///         server.broadcast(&chat)?;
///     }
/// }
/// # Ok(()) }
/// ```
pub struct Server<In, Out> {
    local_addr: SocketAddr,
    acceptor: AbortHandle,
    notices: UnboundedReceiver<Notice>,
    rounds: Rounds,
    clients: Clients,
    /// `try_recv` has started a round, and has not yet given the `None` that ends it.
    is_in_round: bool,
    /// `recv` has let other tasks run since the last round. Kept here, since it may be cancelled.
    has_yielded: bool,
    is_closed: bool,
    messages: Messages<In, Out>,
}

impl<In: for<'de> FromFrame<'de>, Out> Server<In, Out> {
    /// Waits for an event, and flushes before it waits. It is cancel safe. `None` comes only after
    /// [`close`](Self::close), once every connection is closed.
    pub async fn recv(&mut self) -> Option<Event<In>> {
        self.recv_frame().await.map(Event::decode)
    }

    /// Gives the next event of this round, without waiting: for a loop with a fixed tick.
    ///
    /// `None` is the end of the round, so `while let Some(event) = server.try_recv()` ends however
    /// fast clients send. The next call flushes, and starts a new round.
    pub fn try_recv(&mut self) -> Option<Event<In>> {
        self.try_recv_frame().map(Event::decode)
    }
}

impl<In, Out: ToFrame> Server<In, Out> {
    /// Queues a message for one client. If the client is gone, it does nothing.
    ///
    /// # Errors
    /// The message cannot be encoded, or is too large for the framing. Nothing was queued.
    pub fn send(&mut self, client: ClientId, message: &Out) -> Result<(), EncodeError> {
        self.clients.send(client, message)
    }

    /// Encodes a message once, and queues it for each client of a group, such as a room's set.
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn send_to_group(
        &mut self,
        group: impl IntoIterator<Item: Borrow<ClientId>>,
        message: &Out,
    ) -> Result<(), EncodeError> {
        self.clients.send_to_group(group.into_iter().map(|client| *client.borrow()), message)
    }

    /// Encodes a message once, and queues it for all clients.
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn broadcast(&mut self, message: &Out) -> Result<(), EncodeError> {
        self.broadcast_where(message, |_| true)
    }

    /// Encodes a message once, and queues it for the clients that `is_chosen` accepts.
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn broadcast_where(
        &mut self,
        message: &Out,
        is_chosen: impl FnMut(ClientId) -> bool,
    ) -> Result<(), EncodeError> {
        self.clients.broadcast_where(message, is_chosen)
    }
}

impl<In, Out> Server<In, Out> {
    /// As [`recv`](Self::recv), but lends each frame: for borrowing messages, tables and routers.
    pub async fn recv_frame(&mut self) -> Option<Event<Frame<'_>>> {
        self.is_in_round = false;
        loop {
            if let Some(step) = self.rounds.step() {
                return self.event_of(step);
            }
            self.flush();
            let mut first = None;
            if !self.rounds.has_leftovers() {
                first = Some(self.notices.recv().await?);
            } else if !mem::replace(&mut self.has_yielded, true) {
                // Under a flood this never waits, and other clients' tasks must get the thread.
                tokio::task::yield_now().await;
            }
            self.begin_round(first);
        }
    }

    /// As [`try_recv`](Self::try_recv), but lends each frame.
    pub fn try_recv_frame(&mut self) -> Option<Event<Frame<'_>>> {
        if !self.is_in_round {
            self.flush();
            self.begin_round(None);
        }
        let step = self.rounds.step();
        self.is_in_round = step.is_some();
        self.event_of(step?)
    }

    /// Starts writing what is queued, and does not wait. Call it at the end of each tick.
    pub fn flush(&mut self) {
        self.clients.flush();
    }

    /// Drops a client, after delivering what is queued for it. No more of its messages are given;
    /// its `Disconnected` event follows.
    pub fn disconnect(&mut self, client: ClientId) {
        if let Some(client) = self.clients.by_id.get(&client) {
            client.link.kick();
        }
    }

    /// The clients between their `Connected` and `Disconnected` events, oldest first.
    pub fn clients(&self) -> impl ExactSizeIterator<Item = ClientId> {
        self.clients.by_id.keys().copied()
    }

    /// A connected client's address.
    pub fn peer_addr(&self, client: ClientId) -> Option<SocketAddr> {
        self.clients.by_id.get(&client).map(|client| client.link.addr)
    }

    /// How many bytes wait for a connected client: to pace a download, or to skip a snapshot.
    pub fn queued(&self, client: ClientId) -> Option<usize> {
        self.clients.by_id.get(&client).map(|client| client.queued())
    }

    /// The address that it listens on, with the port that the system chose for port 0.
    pub fn local_addr(&self) -> SocketAddr {
        self.local_addr
    }

    fn begin_round(&mut self, first: Option<Notice>) {
        self.has_yielded = false;
        self.rounds.begin(first.into_iter().chain(iter::from_fn(|| self.notices.try_recv().ok())));
    }

    #[inline]
    fn event_of(&mut self, step: Step) -> Option<Event<Frame<'_>>> {
        match step {
            Step::Frame => self.rounds.take_frame().map(|(id, frame)| Event::Message(id, frame)),
            Step::Joined(client) => {
                let (id, addr) = (client.link.id, client.link.addr);
                tracing::info!(client = %id, %addr, "connected");
                if self.is_closed {
                    client.link.end(DisconnectReason::Shutdown);
                }
                self.clients.by_id.insert(id, client);
                Some(Event::Connected(id, addr))
            }
            Step::Left(id, reason) => {
                tracing::info!(client = %id, %reason, "disconnected");
                self.clients.by_id.remove(&id);
                Some(Event::Disconnected(id, reason))
            }
        }
    }
}

impl<In, Out> fmt::Debug for Server<In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("local_addr", &self.local_addr)
            .field("clients", &self.clients.by_id.len())
            .finish_non_exhaustive()
    }
}
