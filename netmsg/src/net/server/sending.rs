//! A server's methods for sending.

use core::borrow::Borrow;

use super::clients::Audience;
use super::event::{ClientId, DisconnectReason};
use super::game_loop::Server;
use super::handle::ServerHandle;
use super::recipients::Recipients;
use crate::{EncodeError, ToFrame};

impl<In, Out: ToFrame> Server<In, Out> {
    /// Queues a message for one client. If the client is gone, it does nothing.
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
    /// server.send(id, &Chat("welcome".into()))?;
    /// server.flush();
    /// assert_eq!(client.recv().await?.unwrap().0, "welcome");
    /// # Ok(()) }
    /// ```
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
        self.to_group(group).send::<Out>(message)
    }

    /// Encodes a message once, and queues it for all clients.
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(_, _)) = server.recv().await else { panic!() };
    /// # let mut other = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # server.recv().await;
    /// server.broadcast(&Chat("go".into()))?;
    /// server.flush();
    /// assert_eq!(client.recv().await?.unwrap().0, "go");
    /// assert_eq!(other.recv().await?.unwrap().0, "go");
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn broadcast(&mut self, message: &Out) -> Result<(), EncodeError> {
        self.to_all().send::<Out>(message)
    }

    /// Encodes a message once, and queues it for the clients that `is_chosen` accepts.
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn broadcast_where(
        &mut self,
        message: &Out,
        mut is_chosen: impl FnMut(ClientId) -> bool,
    ) -> Result<(), EncodeError> {
        let chosen = Audience::group(self.clients().filter(|&client| is_chosen(client)));
        self.clients.send_to_many(chosen, message)
    }
}

impl<In, Out> Server<In, Out> {
    /// Addresses one client. [`Recipients`] has an example.
    pub fn to(&mut self, client: ClientId) -> Recipients<'_, Out> {
        Recipients::one(&mut self.clients, client)
    }

    /// Addresses each client of a group: any collection or iterator of ids.
    pub fn to_group<Group: IntoIterator<Item: Borrow<ClientId>>>(
        &mut self,
        group: Group,
    ) -> Recipients<'_, Out, Group::IntoIter> {
        Recipients::group(&mut self.clients, group.into_iter())
    }

    /// Addresses all clients.
    pub fn to_all(&mut self) -> Recipients<'_, Out> {
        Recipients::all(&mut self.clients)
    }

    /// Starts writing what is queued, and does not wait. Call it at the end of each tick.
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
    /// server.send(id, &Chat("one".into()))?;
    /// server.send(id, &Chat("two".into()))?;
    /// server.flush(); // both leave in one write
    /// assert_eq!(client.recv().await?.unwrap().0, "one");
    /// assert_eq!(client.recv().await?.unwrap().0, "two");
    /// # Ok(()) }
    /// ```
    pub fn flush(&mut self) {
        self.clients.flush();
    }

    /// Drops a client, after delivering what is queued for it. No more of its messages are returned,
    /// and its `Disconnected` event follows. To tell a lagging client why, use
    /// [`disconnect_with`](Recipients::disconnect_with).
    ///
    /// ```
    /// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
    /// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
    /// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
    /// server.send(id, &Chat("bye".into()))?;
    /// server.disconnect(id);
    /// assert!(matches!(server.recv().await, Some(Event::Disconnected(..))));
    /// assert_eq!(client.recv().await?.unwrap().0, "bye");
    /// assert!(client.recv().await?.is_none());
    /// # Ok(()) }
    /// ```
    pub fn disconnect(&mut self, client: ClientId) {
        if let Some(client) = self.clients.by_id().get(&client) {
            client.session().expel(DisconnectReason::Kicked);
        }
    }

    /// Returns a handle with which other tasks and threads can send. [`ServerHandle`] has an example.
    pub fn handle(&self) -> ServerHandle<Out> {
        ServerHandle::new(self.shared.clone())
    }
}
