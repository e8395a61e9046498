use super::general::{Config, ServerLimits};

impl ServerLimits {
    pub(super) const DEFAULT: Self = Self {
        max_clients: Config::DEFAULT_MAX_CLIENTS,
        max_clients_per_address: None,
        messages_per_round: Config::DEFAULT_MESSAGES_PER_ROUND,
        assured_rate: Config::DEFAULT_ASSURED_RATE,
        max_recv_rate: None,
    };
}

/// Settings of a [`Server`](crate::net::Server).
impl Config {
    /// How many clients a server takes: 10,000. That bounds memory, and is more than one game loop
    /// can serve.
    pub const DEFAULT_MAX_CLIENTS: usize = 10_000;

    /// How many messages of one client a round returns: 128. At 20 ticks a second this is 2,560
    /// messages a second, far above a player's input.
    pub const DEFAULT_MESSAGES_PER_ROUND: usize = 128;

    /// The rate at which a client's messages are relayed to a lagging reader: 64 KiB/s. That is above
    /// what a player sends, and below what one can receive.
    pub const DEFAULT_ASSURED_RATE: u32 = 64 << 10;

    /// Sets how many clients a server takes, including those still in a handshake. It closes further
    /// connections at once.
    pub fn with_max_clients(mut self, count: usize) -> Self {
        self.server.max_clients = count;
        self
    }

    /// Sets how many clients a server takes from one IP address. There is no limit by default, since
    /// a school or a mobile network puts many players behind one address.
    pub const fn with_max_clients_per_address(mut self, count: usize) -> Self {
        self.server.max_clients_per_address = Some(count);
        self
    }

    /// Sets how many of one client's messages a server returns before the others have had their
    /// turn, and so how many in one tick. It is raised to at least 1.
    pub fn with_messages_per_round(mut self, count: usize) -> Self {
        self.server.messages_per_round = count.max(1);
        self
    }

    /// Sets how fast one client's messages may be relayed to a reader that is falling behind. A
    /// faster client is slowed, so that its flood does not overflow that reader's queue.
    ///
    /// A message counts as relayed if the game sends it while handling one of that client's messages.
    pub fn with_assured_rate(mut self, bytes_per_second: u32) -> Self {
        self.server.assured_rate = bytes_per_second.max(1);
        self
    }

    /// Sets how fast a server reads from each client, after a burst of a quarter of a second's worth.
    /// A faster client is slowed, and loses nothing. There is no limit by default.
    pub fn with_max_recv_rate(mut self, bytes_per_second: u32) -> Self {
        self.server.max_recv_rate = Some(bytes_per_second.max(1));
        self
    }
}
