use core::borrow::Borrow;
use core::fmt;
use core::iter::Empty;
use core::marker::PhantomData;

use super::clients::{Audience, Clients};
use super::event::ClientId;
use crate::frame::Holds;
use crate::net::frames::SENT_WHOLE;
use crate::view::{HasViews, ViewOf};
use crate::{EncodeError, ToFrame};

/// The clients that a message is for, from [`Server::to`](super::Server::to),
/// [`to_group`](super::Server::to_group) or [`to_all`](super::Server::to_all).
///
/// The message can be an `Out`, or any message that the set `Out` holds. It can borrow, so a snapshot
/// need not be cloned. It is encoded once, and clients that are gone are skipped.
///
/// ```
/// use netmsg::net::{Config, Server};
/// use netmsg::prelude::*;
///
/// #[derive(NetMessage)]
/// #[msg(id = 1)]
/// struct Snapshot<'a> { tiles: &'a [u8] }
///
/// #[derive(NetMessage)]
/// #[msg(id = 2)]
/// struct Kick { reason: String }
///
/// #[derive(MessageSet)]
/// enum ServerMsg<'a> { Snapshot(Snapshot<'a>), Kick(Kick) }
///
/// let mut server = Server::<Kick, ServerMsg<'static>>::bind_on_thread("127.0.0.1:0", &Config::new())?;
/// let (tiles, room) = (vec![1, 2, 3], server.clients().collect::<Vec<_>>());
/// server.to_group(&room).send_latest(&Snapshot { tiles: &tiles })?;
/// server.to_all().disconnect_with(&Kick { reason: "maintenance".into() })?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use = "nothing is sent until one of its methods is called"]
pub struct Recipients<'a, Out, Group = Empty<ClientId>> {
    clients: &'a mut Clients,
    who: Who<Group>,
    /// Covariant, so that `ServerMsg<'static>` can stand for a `ServerMsg` that borrows.
    message: PhantomData<fn() -> Out>,
}

enum Who<Group> {
    One(ClientId),
    Group(Group),
    All,
}

impl<'a, Out, Group> Recipients<'a, Out, Group> {
    pub(super) fn one(clients: &'a mut Clients, client: ClientId) -> Self {
        Self { clients, who: Who::One(client), message: PhantomData }
    }

    pub(super) fn group(clients: &'a mut Clients, group: Group) -> Self {
        Self { clients, who: Who::Group(group), message: PhantomData }
    }

    pub(super) fn all(clients: &'a mut Clients) -> Self {
        Self { clients, who: Who::All, message: PhantomData }
    }
}

impl<Out, Group: Iterator<Item: Borrow<ClientId>>> Recipients<'_, Out, Group> {
    /// Queues a message.
    ///
    /// # Errors
    /// The message cannot be encoded, or is too large for the framing. Nothing was queued.
    #[inline]
    pub fn send<M: ToFrame>(self, message: &M) -> Result<(), EncodeError>
    where
        Out: Holds<M>,
    {
        const { assert!(!M::ALWAYS_HAS_VIEWS, "{}", SENT_WHOLE) };
        match self.who {
            Who::One(client) => self.clients.send(client, message),
            who => self.clients.send_to_many(who.audience(), message),
        }
    }

    /// Queues a message at the end, and drops any earlier one with the same id and group that this
    /// method queued and that has not begun to leave. A slow client so gets fewer, fresher snapshots.
    ///
    /// A message that holds a [`Delta`](crate::Delta) is never dropped, since the next may build on it.
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
    /// server.to(id).send_latest(&Chat("old".into()))?;
    /// server.to(id).send_latest(&Chat("new".into()))?;
    /// server.flush();
    /// assert_eq!(client.recv().await?.unwrap().0, "new");
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn send_latest<M: ToFrame>(self, message: &M) -> Result<(), EncodeError>
    where
        Out: Holds<M>,
    {
        const { assert!(!M::ALWAYS_HAS_VIEWS, "{}", SENT_WHOLE) };
        self.clients.send_latest(self.who.audience(), message)
    }

    /// Queues a message that may be lost, such as a sound effect. It is never delivered after a later one of its id.
    ///
    /// Over WebTransport it goes in a datagram if it fits one, and otherwise on the stream. It is dropped for a
    /// client that is away or far behind.
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1)] struct Footstep(u8);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Footstep, Footstep>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Footstep, Footstep>::connect(server.local_addr()).await?;
    /// # server.recv().await;
    /// server.to_all().send_unreliable(&Footstep(7))?;
    /// server.flush();
    /// assert_eq!(client.recv().await?.unwrap().0, 7);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn send_unreliable<M: ToFrame>(self, message: &M) -> Result<(), EncodeError>
    where
        Out: Holds<M>,
    {
        const { assert!(!M::ALWAYS_HAS_VIEWS, "{}", SENT_WHOLE) };
        self.clients.send_unreliable(self.who.audience(), message)
    }

    /// Sends a state, such as the world at this tick. Each client's handler gets the whole message, but on
    /// a managed connection only the changes cross the wire. A client that is behind skips states, and the
    /// last one always arrives. Over WebTransport the changes go in datagrams where they fit. On a raw
    /// connection this is [`send_latest`](Self::send_latest).
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// #[derive(NetMessage)]
    /// #[msg(id = 21)]
    /// struct Scores(Vec<u32>);
    ///
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Scores, Scores>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Scores, Scores>::connect(server.local_addr()).await?;
    /// # server.recv().await;
    /// server.to_all().sync(&Scores(vec![10, 20]))?;
    /// server.flush();
    /// assert_eq!(client.recv().await?.unwrap().0, [10, 20]);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn sync<M: ToFrame>(self, message: &M) -> Result<(), EncodeError>
    where
        Out: Holds<M>,
    {
        const { assert!(!M::ALWAYS_HAS_VIEWS, "{}", SENT_WHOLE) };
        self.clients.sync(self.who.audience(), message)
    }

    /// As [`sync`](Self::sync), but of each `#[msg(view)]` map a client gets only the entries whose keys
    /// `view_of` gives for it. Keys may come in any order, twice, or be absent from the map. Nothing that
    /// a client receives depends on the other entries.
    ///
    /// ```
    /// # use std::collections::BTreeMap;
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// #[derive(NetMessage)]
    /// #[msg(id = 20)]
    /// struct Table {
    ///     turn: u32,
    ///     #[msg(view)]
    ///     hands: BTreeMap<u8, Vec<String>>,
    /// }
    ///
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Table, Table>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Table, Table>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
    /// # let seats = BTreeMap::from([(id, 2)]);
    /// let table = Table { turn: 1, hands: [(1, vec!["ace".into()]), (2, vec!["king".into()])].into() };
    /// server.to_all().sync_views(&table, |client| TableView { hands: seats.get(&client) })?;
    /// server.flush();
    /// assert_eq!(Vec::from_iter(client.recv().await?.unwrap().hands.into_keys()), [2]);
    /// # Ok(()) }
    /// ```
    ///
    /// Every other way to send such a message would show all of it, and is refused:
    ///
    /// ```compile_fail,E0080
    /// # use netmsg::{net::{Config, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 20)] struct Table { #[msg(view)] hands: netmsg::VecMap<u8, u8> }
    /// # let mut server = Server::<Table, Table>::bind_on_thread("127.0.0.1:0", &Config::new()).unwrap();
    /// # let table = Table { hands: Default::default() };
    /// server.to_all().send(&table).unwrap();
    /// ```
    ///
    /// # Errors
    /// A client's view cannot be encoded, or is too large for the framing. That client gets nothing, and
    /// all the others get their views.
    pub fn sync_views<M: HasViews, View: ViewOf<M>>(
        self,
        message: &M,
        view_of: impl FnMut(ClientId) -> View,
    ) -> Result<(), EncodeError>
    where
        Out: Holds<M>,
    {
        self.clients.sync_views(self.who.audience(), message, view_of)
    }

    /// Drops every queued message that has not begun to leave, sends this one, and disconnects. Even
    /// a lagging client so learns why it was kicked. Its `Disconnected` event follows.
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
    /// server.send(id, &Chat("never sent".into()))?;
    /// server.to(id).disconnect_with(&Chat("banned".into()))?;
    /// assert!(matches!(server.recv().await, Some(Event::Disconnected(..))));
    /// assert_eq!(client.recv().await?.unwrap().0, "banned");
    /// assert!(client.recv().await?.is_none());
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`send`](Self::send). Nobody was disconnected.
    pub fn disconnect_with<M: ToFrame>(self, message: &M) -> Result<(), EncodeError>
    where
        Out: Holds<M>,
    {
        const { assert!(!M::ALWAYS_HAS_VIEWS, "{}", SENT_WHOLE) };
        self.clients.disconnect_with(self.who.audience(), message)
    }
}

impl<Group: Iterator<Item: Borrow<ClientId>>> Who<Group> {
    fn audience(self) -> Audience {
        match self {
            Self::One(client) => Audience::group([client]),
            Self::Group(group) => Audience::group(group.map(|client| *client.borrow())),
            Self::All => Audience::All,
        }
    }
}

impl<Out, Group> fmt::Debug for Recipients<'_, Out, Group> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipients").finish_non_exhaustive()
    }
}
