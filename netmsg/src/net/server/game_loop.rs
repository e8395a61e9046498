//! The `Server` type, and receiving its events.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::net::SocketAddr;
use core::time::Duration;
use core::{fmt, iter, mem};
use std::thread::JoinHandle;

use tokio::sync::mpsc::UnboundedReceiver;

use super::acceptor::Acceptor;
use super::clients::Clients;
use super::event::{DisconnectReason, Event};
use super::rounds::{Next, Rounds};
use super::session::{Change, Notice};
use super::shared::Shared;
use crate::net::config::Config;
use crate::net::marker::Messages;
use crate::net::recording::Recording;
use crate::{Frame, FromFrame};

/// A server that receives `In` from many clients and sends them `Out`.
///
/// [`bind`](Self::bind) listens on TCP, and [`builder`](Self::builder) on TLS and WebSocket too.
///
/// Events come in rounds, in which each client has a turn of a
/// [limited number](crate::net::Config::with_messages_per_round) of messages. Sending never waits: it
/// queues, and each client's messages leave in one write at the next [`flush`](Self::flush) or round.
///
/// Dropping the server closes its connections in the background, after what is queued. To wait for
/// that, call [`shutdown`](Self::shutdown).
///
/// ```
/// use netmsg::net::{Connection, Event, Server};
/// use netmsg::prelude::*;
///
/// #[derive(NetMessage)]
/// #[msg(id = 1002)]
/// struct Chat(String);
///
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
/// tokio::spawn(async move {
///     while let Some(event) = server.recv().await {
///         if let Event::Message(_, chat) = event {
///             server.broadcast(&chat).unwrap();
///         }
///     }
/// });
///
/// client.send(&Chat("hello".into())).await?;
/// assert_eq!(client.recv().await?.unwrap().0, "hello");
/// # Ok(()) }
/// ```
pub struct Server<In, Out> {
    pub(super) local_addrs: Vec<SocketAddr>,
    pub(super) acceptors: Vec<Acceptor>,
    pub(super) shared: Arc<Shared>,
    pub(super) notices: UnboundedReceiver<Notice>,
    pub(super) rounds: Rounds,
    pub(super) clients: Clients,
    /// `try_recv` has started a round, and has not yet returned the `None` that ends it.
    pub(super) is_in_round: bool,
    /// Whether `recv` has yielded to other tasks since the last round. It is stored here because
    /// `recv` may be cancelled.
    pub(super) has_yielded: bool,
    pub(super) is_closed: bool,
    pub(super) messages: Messages<In, Out>,
    /// Dropped last, because the thread ends only after every client above has been released.
    pub(super) thread: SocketThread,
}

/// The thread that serves the sockets, if the server has its own.
#[derive(Default)]
pub(super) struct SocketThread {
    pub(super) handle: Option<JoinHandle<()>>,
    pub(super) is_joined_on_drop: bool,
    /// Any recording, and how long to wait for its disk. It is completed after the sockets' thread has ended.
    pub(super) recording: Option<(Arc<Recording>, Duration)>,
}

impl SocketThread {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            handle: None,
            is_joined_on_drop: false,
            recording: config.recording.clone().map(|recording| (recording, config.close_timeout)),
        }
    }
}

impl Drop for SocketThread {
    fn drop(&mut self) {
        if let Some(handle) = self.handle.take().filter(|_| self.is_joined_on_drop)
            && handle.join().is_err()
        {
            tracing::error!("the server's thread panicked");
        }
        if let Some((recording, timeout)) = self.recording.take() {
            recording.flush(timeout);
        }
    }
}

impl<In: for<'de> FromFrame<'de>, Out> Server<In, Out> {
    /// Waits for an event, and flushes before it waits. It is cancel safe. It returns `None` only
    /// after [`close`](Self::close), once every connection is closed.
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
    /// client.send(&Chat("hello".into())).await?;
    /// let Some(Event::Message(from, chat)) = server.recv().await else { panic!() };
    /// assert_eq!((from, chat.0.as_str()), (id, "hello"));
    /// # Ok(()) }
    /// ```
    pub async fn recv(&mut self) -> Option<Event<In>> {
        // Most events are frames that have come already, and they skip the general path.
        if self.rounds.has_frame() {
            self.is_in_round = false;
            return Some(self.take_message()?.decode());
        }
        self.recv_frame().await.map(Event::decode)
    }

    /// Returns the next event of this round, without waiting: for a loop with a fixed tick.
    ///
    /// `None` is the end of the round, so `while let Some(event) = server.try_recv()` ends however
    /// fast clients send. The next call flushes, and starts a new round.
    /// [`bind_on_thread`](Self::bind_on_thread) shows such a loop without async.
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(_, _)) = server.recv().await else { panic!() };
    /// client.send(&Chat("hello".into())).await?;
    /// let mut chats = Vec::new();
    /// while chats.is_empty() {
    ///     while let Some(event) = server.try_recv() {
    ///         if let Event::Message(_, chat) = event {
    ///             chats.push(chat.0);
    ///         }
    ///     }
    ///     tokio::task::yield_now().await; // a game waits for its next tick here
    /// }
    /// assert_eq!(chats, ["hello"]);
    /// # Ok(()) }
    /// ```
    pub fn try_recv(&mut self) -> Option<Event<In>> {
        self.try_recv_frame().map(Event::decode)
    }
}

impl<In, Out> Server<In, Out> {
    /// As [`try_recv`](Self::try_recv), but returns borrowed frames.
    pub fn try_recv_frame(&mut self) -> Option<Event<Frame<'_>>> {
        if !self.is_in_round {
            self.clients.flush();
            self.begin_round(None);
        }
        let next = self.rounds.next();
        self.is_in_round = next.is_some();
        self.event_of(next?)
    }

    /// As [`recv`](Self::recv), but returns borrowed frames: for messages that borrow, and for
    /// registries and routers.
    pub async fn recv_frame(&mut self) -> Option<Event<Frame<'_>>> {
        self.is_in_round = false;
        if let Some(client) = self.rounds.finished_turn() {
            self.clients.flush_replies(client);
        }
        loop {
            if let Some(next) = self.rounds.next() {
                return self.event_of(next);
            }
            self.clients.flush();
            let mut first = None;
            if !self.rounds.has_leftovers() {
                first = Some(self.notices.recv().await?);
            } else if !mem::replace(&mut self.has_yielded, true) {
                // Under a flood `recv` never has to wait, so yield to let other clients' tasks run.
                tokio::task::yield_now().await;
            }
            self.begin_round(first);
        }
    }

    pub(super) fn begin_round(&mut self, first: Option<Notice>) {
        self.has_yielded = false;
        self.rounds.begin(first.into_iter().chain(iter::from_fn(|| self.notices.try_recv().ok())));
    }

    #[inline(always)]
    fn take_message(&mut self) -> Option<Event<Frame<'_>>> {
        self.rounds.take_frame().map(|(id, frame)| Event::Message(id, frame))
    }

    #[inline]
    fn event_of(&mut self, next: Next) -> Option<Event<Frame<'_>>> {
        match next {
            Next::Frame => self.take_message(),
            Next::Translated(id, Ok(())) => {
                Some(Event::Message(id, self.rounds.translated_frame()?))
            }
            Next::Translated(id, Err(error)) => {
                tracing::debug!(client = %id, %error, "bad message");
                Some(Event::BadMessage(id, error))
            }
            Next::Joined(membership, peer) => {
                let (id, addr) = (membership.0.id, peer.addr);
                tracing::info!(client = %id, %addr, "connected");
                if self.is_closed {
                    membership.0.end(DisconnectReason::Shutdown);
                }
                self.clients.insert(membership, peer);
                Some(Event::Connected(id, addr))
            }
            Next::Changed(id, Change::Away) => {
                tracing::info!(client = %id, "away");
                Some(Event::Away(id))
            }
            Next::Changed(id, Change::Back(peer)) => {
                tracing::info!(client = %id, "back");
                peer.into_iter().for_each(|peer| self.clients.set_peer(id, peer));
                Some(Event::Back(id))
            }
            Next::Changed(id, Change::Left(reason)) => {
                tracing::info!(client = %id, %reason, "disconnected");
                self.clients.remove(id);
                self.shared.count(|stats| stats.departures.count(&reason));
                Some(Event::Disconnected(id, reason))
            }
        }
    }
}

impl<In, Out> fmt::Debug for Server<In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("local_addrs", &self.local_addrs)
            .field("clients", &self.clients.by_id().len())
            .finish_non_exhaustive()
    }
}
