//! The settings of handshakes and datagrams.

use core::time::Duration;

use super::general::Config;

impl Config {
    /// How long the TLS and WebSocket handshakes may take together: 10 s.
    pub const DEFAULT_HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

    /// The largest datagram: the most that UDP over IPv4 can carry, so no valid one is refused.
    pub const DEFAULT_MAX_DATAGRAM: usize = 65_507;

    /// Sets how long a server gives a client for its TLS and WebSocket handshakes, and how long
    /// [`Connection::open`](crate::net::Connection::open) may take.
    pub const fn with_handshake_timeout(mut self, timeout: Duration) -> Self {
        self.handshake_timeout = timeout;
        self
    }

    /// Sets the largest datagram, sent or received; it is lowered to the default. Up to 1,200 bytes
    /// cross the internet without being fragmented.
    pub fn with_max_datagram(mut self, bytes: usize) -> Self {
        self.max_datagram = bytes.min(Self::DEFAULT_MAX_DATAGRAM);
        self
    }
}

#[cfg(feature = "tls")]
impl Config {
    /// Makes [`Connection::open`](crate::net::Connection::open) trust the certificates in `pem`, besides
    /// the system's: for a private certificate authority, or a self-signed server.
    ///
    /// # Errors
    /// `pem` holds no certificate, or one that is not valid.
    pub fn with_root_certificate(mut self, pem: &[u8]) -> std::io::Result<Self> {
        self.roots.add_pem(pem)?;
        Ok(self)
    }
}
