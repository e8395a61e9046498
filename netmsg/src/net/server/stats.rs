use core::time::Duration;

use super::event::DisconnectReason;

/// A server's counters, from [`Server::stats`](super::Server::stats).
///
/// Bytes are those of frames, headers included, without control frames and what the transport adds. Frames in
/// datagrams count too. Except for `clients` and `bytes_queued`, each counts from the server's start.
///
/// ```
/// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
/// # let Some(Event::Connected(_, _)) = server.recv().await else { panic!() };
/// client.send(&Chat("hello".into())).await?;
/// server.recv().await;
/// let stats = server.stats();
/// assert_eq!((stats.clients, stats.frames_received), (1, 1));
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerStats {
    /// The clients between their `Connected` and `Disconnected` events.
    pub clients: usize,
    /// Connections that a limit on clients or `accept_if` turned away, whose version is not served, or
    /// that tried to resume in vain.
    pub refusals: u64,
    /// Connections whose TLS, WebSocket or WebTransport handshake, or whose greeting, failed or timed out.
    pub failed_handshakes: u64,
    /// The `Disconnected` events so far, by reason.
    pub departures: Departures,
    /// Bytes read from all clients.
    pub bytes_received: u64,
    /// Whole frames read from all clients.
    pub frames_received: u64,
    /// Bytes written to all clients.
    pub bytes_sent: u64,
    /// Frames written to all clients, heartbeats included.
    pub frames_sent: u64,
    /// The frames received that came in datagrams.
    pub datagrams_received: u64,
    /// The frames sent that went in datagrams, whether or not they arrived.
    pub datagrams_sent: u64,
    /// The sum of [`ClientStats::stream_fallbacks`].
    pub stream_fallbacks: u64,
    /// Messages that were not sent to a client, because its shipped version lacks them.
    pub frames_left_out: u64,
    /// Messages from clients of shipped versions that were dropped, because their id is `retired`.
    pub frames_retired: u64,
    /// Bytes that wait to be written now.
    pub bytes_queued: usize,
}

/// One client's counters, from [`Server::client_stats`](super::Server::client_stats).
///
/// ```
/// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// # let mut client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
/// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
/// client.send(&Chat("hello".into())).await?;
/// server.recv().await;
/// let stats = server.client_stats(id).unwrap();
/// assert_eq!((stats.frames_received, stats.frames_sent), (1, 0));
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Bytes read from the client.
    pub bytes_received: u64,
    /// Whole frames read from the client.
    pub frames_received: u64,
    /// Bytes written to the client.
    pub bytes_sent: u64,
    /// Frames written to the client, heartbeats included.
    pub frames_sent: u64,
    /// The frames received that came in datagrams.
    pub datagrams_received: u64,
    /// The frames sent that went in datagrams, whether or not they arrived.
    pub datagrams_sent: u64,
    /// The unreliable messages and synced states for it that had to take the stream, though its link has
    /// datagrams. If it grows with each tick, they are too large for a datagram, or the link is too slow.
    pub stream_fallbacks: u64,
    /// Bytes that wait to be written now.
    pub bytes_queued: usize,
    /// The smoothed time from a ping to its answer. Only a managed connection has it.
    pub round_trip: Option<Duration>,
}

/// How many clients have left for each [`DisconnectReason`].
///
/// ```
/// # use netmsg::{net::{Connection, Event, Server}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let mut server = Server::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// # let _client = Connection::<Chat, Chat>::connect(server.local_addr()).await?;
/// # let Some(Event::Connected(id, _)) = server.recv().await else { panic!() };
/// server.disconnect(id);
/// server.recv().await; // its `Disconnected` event
/// let departures = server.stats().departures;
/// assert_eq!((departures.kicked, departures.idle), (1, 0));
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Departures {
    /// For [`DisconnectReason::Closed`].
    pub closed: u64,
    /// For [`DisconnectReason::Frame`].
    pub frame: u64,
    /// For [`DisconnectReason::Io`].
    pub io: u64,
    /// For [`DisconnectReason::Idle`].
    pub idle: u64,
    /// For [`DisconnectReason::SlowReader`].
    pub slow_reader: u64,
    /// For [`DisconnectReason::OutOfMemory`].
    pub out_of_memory: u64,
    /// For [`DisconnectReason::Kicked`].
    pub kicked: u64,
    /// For [`DisconnectReason::Incompatible`].
    pub incompatible: u64,
    /// For [`DisconnectReason::Shutdown`].
    pub shutdown: u64,
}

impl ServerStats {
    pub(super) fn add(&mut self, client: ClientStats) {
        self.bytes_received += client.bytes_received;
        self.frames_received += client.frames_received;
        self.bytes_sent += client.bytes_sent;
        self.frames_sent += client.frames_sent;
        self.datagrams_received += client.datagrams_received;
        self.datagrams_sent += client.datagrams_sent;
        self.stream_fallbacks += client.stream_fallbacks;
        self.bytes_queued += client.bytes_queued;
    }
}

impl Departures {
    pub(super) fn count(&mut self, reason: &DisconnectReason) {
        *match reason {
            DisconnectReason::Closed => &mut self.closed,
            DisconnectReason::Frame(_) => &mut self.frame,
            DisconnectReason::Io(_) => &mut self.io,
            DisconnectReason::Idle => &mut self.idle,
            DisconnectReason::SlowReader => &mut self.slow_reader,
            DisconnectReason::OutOfMemory => &mut self.out_of_memory,
            DisconnectReason::Kicked => &mut self.kicked,
            DisconnectReason::Incompatible(_) => &mut self.incompatible,
            DisconnectReason::Shutdown => &mut self.shutdown,
        } += 1;
    }
}
