//! The settings of datagrams and TLS.

use super::general::Config;

impl Config {
    /// The largest datagram: the most that UDP over IPv4 can carry, so no valid one is refused.
    pub const DEFAULT_MAX_DATAGRAM: usize = 65_507;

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
