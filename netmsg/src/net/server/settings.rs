use core::time::Duration;

use crate::net::Config;

/// The part of a [`Config`] that only servers read.
#[derive(Clone, Debug)]
pub(in crate::net) struct Settings {
    pub(super) max_clients: u32,
    pub(super) max_recv_queue: usize,
    pub(super) messages_per_round: usize,
    pub(super) assured_rate: u32,
    pub(super) close_timeout: Duration,
}

impl Settings {
    pub(in crate::net) const DEFAULT: Self = Self {
        max_clients: Config::DEFAULT_MAX_CLIENTS as u32,
        max_recv_queue: Config::DEFAULT_MAX_RECV_QUEUE,
        messages_per_round: Config::DEFAULT_MESSAGES_PER_ROUND,
        assured_rate: Config::DEFAULT_ASSURED_RATE,
        close_timeout: Config::DEFAULT_CLOSE_TIMEOUT,
    };
}

/// More than any system has sockets for, and few enough for a semaphore on a 32-bit target.
const MOST_CLIENTS: usize = 1 << 26;

/// Settings of a [`Server`](super::Server).
impl Config {
    /// More than one game loop can serve, so that it bounds memory and turns no player away.
    pub const DEFAULT_MAX_CLIENTS: usize = 10_000;

    /// About two thousand ordinary messages: many ticks of the busiest player.
    pub const DEFAULT_MAX_RECV_QUEUE: usize = 64 << 10;

    /// At 20 ticks a second this is 2,560 messages a second, far above a player's input.
    pub const DEFAULT_MESSAGES_PER_ROUND: usize = 128;

    /// Sixty inputs of 1 KiB a second: above what a player sends, and below what one can receive.
    pub const DEFAULT_ASSURED_RATE: u32 = 64 << 10;

    /// Time for last words to cross a poor link, and within the 10 s that `docker stop` allows.
    pub const DEFAULT_CLOSE_TIMEOUT: Duration = Duration::from_secs(5);

    /// Sets how many clients a server takes. It closes further connections at once.
    pub fn with_max_clients(mut self, count: usize) -> Self {
        self.server.max_clients = count.min(MOST_CLIENTS) as u32;
        self
    }

    /// Sets how many bytes of one client's frames may wait for the game loop before the server
    /// stops reading from it. A larger frame still passes.
    pub const fn with_max_recv_queue(mut self, bytes: usize) -> Self {
        self.server.max_recv_queue = bytes;
        self
    }

    /// Sets how many of one client's messages a server gives before the others have had their turn,
    /// and so how many in one tick. It is raised to at least 1.
    pub fn with_messages_per_round(mut self, count: usize) -> Self {
        self.server.messages_per_round = count.max(1);
        self
    }

    /// Sets the rate that a server holds each client to while some reader is falling behind, so
    /// that a relayed flood does not overflow that reader's queue. There is no limit otherwise.
    pub fn with_assured_rate(mut self, bytes_per_second: u32) -> Self {
        self.server.assured_rate = bytes_per_second.max(1);
        self
    }

    /// Sets how long a server goes on delivering queued bytes to a client that it is closing.
    pub const fn with_close_timeout(mut self, timeout: Duration) -> Self {
        self.server.close_timeout = timeout;
        self
    }
}
