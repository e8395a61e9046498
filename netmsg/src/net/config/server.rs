use alloc::sync::Arc;
use std::io;
use std::path::Path;

use super::general::{Config, ServerLimits};
use crate::net::recording::Recording;

impl ServerLimits {
    pub(super) const DEFAULT: Self = Self {
        max_clients: Config::DEFAULT_MAX_CLIENTS,
        max_clients_per_address: None,
        max_buffered: Config::DEFAULT_MAX_BUFFERED,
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

    /// How much memory the buffers of all clients may hold together: 256 MiB, which leaves the game
    /// room in a container of 512 MiB.
    pub const DEFAULT_MAX_BUFFERED: usize = 256 << 20;

    /// How many messages of one client a round returns: 128. At 20 ticks a second this is 2,560
    /// messages a second, far above a player's input.
    pub const DEFAULT_MESSAGES_PER_ROUND: usize = 128;

    /// The rate to which a flooding client is slowed: 64 KiB/s. That is above what a player sends, and
    /// below what one can receive.
    pub const DEFAULT_ASSURED_RATE: u32 = 64 << 10;

    /// Makes a server write the frames of every connection to a file, for `netmsg decode` and Wireshark. It holds
    /// them as they are above TLS, logins included, so on Unix only its owner may read it. It holds no resume token.
    ///
    /// The file is complete once the server and its connections have ended. A full or slow disk never holds up the
    /// game: the file notes the gap. An earlier recording at `path` gets a number added to its name, from `.1` up.
    ///
    /// ```
    /// # use netmsg::{net::{Config, Server}, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # let path = std::env::temp_dir().join(format!("netmsg-{}.pcapng", std::process::id()));
    /// let config = Config::new().with_recording(&path)?;
    /// let server = Server::<Chat, Chat>::bind_on_thread("127.0.0.1:0", &config)?;
    /// server.shutdown_blocking();
    /// # std::fs::remove_file(path)?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be created, or another server is recording to it.
    pub fn with_recording(mut self, path: impl AsRef<Path>) -> io::Result<Self> {
        self.recording = Some(Arc::new(Recording::create(path.as_ref())?));
        Ok(self)
    }

    /// Sets how many clients a server takes, including those that are still opening or closing. When it
    /// is full, a new client takes the place of a [silent](Self::DEFAULT_IDLE_TIMEOUT) one, or is refused.
    pub fn with_max_clients(mut self, count: usize) -> Self {
        self.server.max_clients = count;
        self
    }

    /// Sets how many clients a server takes from one IPv4 address, or one IPv6 /64.
    ///
    /// A school or a mobile network puts many players behind one address. So by default there is only
    /// this rule: the last tenth of the slots goes to addresses that hold fewer than 16.
    pub const fn with_max_clients_per_address(mut self, count: usize) -> Self {
        self.server.max_clients_per_address = Some(count);
        self
    }

    /// Sets how much memory the buffers of all clients may hold together. A frame that is queued for
    /// many clients counts once. Past the limit, the address that holds most loses its largest client.
    pub const fn with_max_buffered(mut self, bytes: usize) -> Self {
        self.server.max_buffered = bytes;
        self
    }

    /// Sets how many of one client's messages a server returns before the others have had their
    /// turn, and so how many in one tick. It is raised to at least 1.
    pub fn with_messages_per_round(mut self, count: usize) -> Self {
        self.server.messages_per_round = count.max(1);
        self
    }

    /// Sets the rate to which a flooding client is slowed. While any reader lags, that happens to each
    /// client that sends over eight times this rate, so that its flood does not overflow the reader's
    /// queue. It loses nothing.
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

    /// How many bytes of frames a client's inbox takes. The other half of the receive queue is the
    /// batch that the game loop is working through.
    #[inline]
    pub(in crate::net) fn inbox_limit(&self) -> usize {
        (self.max_recv_queue / 2).max(1)
    }
}
