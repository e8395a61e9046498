use super::event::DisconnectReason;

/// A server's counters, from [`Server::stats`](super::Server::stats), which has an example.
///
/// Bytes are those of frames, headers included, without what TLS and WebSocket add. Except for
/// `clients` and `bytes_queued`, each counts from the server's start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerStats {
    /// The clients between their `Connected` and `Disconnected` events.
    pub clients: usize,
    /// Connections that a limit on clients, or `accept_if`, turned away.
    pub refusals: u64,
    /// Connections whose TLS or WebSocket handshake failed or timed out.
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
    /// Bytes that wait to be written now.
    pub bytes_queued: usize,
}

/// One client's counters, from [`Server::client_stats`](super::Server::client_stats).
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
    /// Bytes that wait to be written now.
    pub bytes_queued: usize,
}

/// How many clients have left for each [`DisconnectReason`].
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
    /// For [`DisconnectReason::Kicked`].
    pub kicked: u64,
    /// For [`DisconnectReason::Shutdown`].
    pub shutdown: u64,
}

impl ServerStats {
    pub(super) fn add(&mut self, client: ClientStats) {
        self.bytes_received += client.bytes_received;
        self.frames_received += client.frames_received;
        self.bytes_sent += client.bytes_sent;
        self.frames_sent += client.frames_sent;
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
            DisconnectReason::Kicked => &mut self.kicked,
            DisconnectReason::Shutdown => &mut self.shutdown,
        } += 1;
    }
}
