//! What a server can tell about itself and its clients.

use core::net::{Ipv4Addr, SocketAddr};

use super::event::ClientId;
use super::game_loop::Server;
use super::peer::Peer;
use super::stats::{ClientStats, ServerStats};

impl<In, Out> Server<In, Out> {
    /// Returns the clients between their `Connected` and `Disconnected` events, oldest first.
    pub fn clients(&self) -> impl ExactSizeIterator<Item = ClientId> {
        self.clients.by_id().keys().copied()
    }

    /// Returns who a connected client is, and how it connected. After a `Back` event this describes its
    /// new link.
    pub fn peer(&self, client: ClientId) -> Option<&Peer> {
        Some(&self.clients.by_id().get(&client)?.peer)
    }

    /// Returns a connected client's address.
    pub fn peer_addr(&self, client: ClientId) -> Option<SocketAddr> {
        self.peer(client).map(Peer::addr)
    }

    /// Returns how many bytes wait for a connected client: to pace a download, or to skip a snapshot.
    /// Bytes that the system has taken are not counted.
    pub fn queued(&self, client: ClientId) -> Option<usize> {
        Some(self.client_stats(client)?.bytes_queued)
    }

    /// Returns whether a client's socket has refused bytes, which still wait. A game that sends
    /// deltas skips such a client for this tick. It is false for a client that is gone. It is also true
    /// while messages wait for a managed client to resume.
    pub fn is_behind(&self, client: ClientId) -> bool {
        self.clients
            .by_id()
            .get(&client)
            .is_some_and(|client| client.session().lock().core.is_behind())
    }

    /// Returns the first listener's address, with the port that the system chose for port 0. A server
    /// without listeners returns `0.0.0.0:0`.
    pub fn local_addr(&self) -> SocketAddr {
        self.local_addrs.first().copied().unwrap_or((Ipv4Addr::UNSPECIFIED, 0).into())
    }

    /// Returns each listener's address, in the order in which the builder got them.
    pub fn local_addrs(&self) -> &[SocketAddr] {
        &self.local_addrs
    }

    /// Returns the server's counters. It visits every client, so call it each second rather than for
    /// each message.
    ///
    /// ```
    /// # use netmsg::{net::{Config, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// let server = Server::<Chat, Chat>::bind_on_thread("127.0.0.1:0", &Config::new())?;
    /// let stats = server.stats();
    /// assert_eq!((stats.clients, stats.bytes_sent, stats.departures.idle), (0, 0, 0));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn stats(&self) -> ServerStats {
        let mut stats = self.shared.stats();
        stats.clients = self.clients.by_id().len();
        for client in self.clients.by_id().values() {
            stats.bytes_queued += self.clients.unflushed_len(client);
        }
        stats
    }

    /// Returns a connected client's counters.
    pub fn client_stats(&self, client: ClientId) -> Option<ClientStats> {
        let client = self.clients.by_id().get(&client)?;
        let mut stats = client.session().lock().stats();
        stats.bytes_queued += self.clients.unflushed_len(client);
        Some(stats)
    }
}
