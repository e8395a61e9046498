use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::protocol::{SchemaSettings, Shipped};
#[cfg(feature = "tls")]
use crate::net::certificates::Roots;
use crate::net::frames::Framer;
use crate::{EncodeError, Framing, Limits, ToFrame};

/// The framing, limits and timers of a connection, server, codec or UDP endpoint. Each takes the
/// settings that apply to it. A timeout of [`Duration::MAX`] never ends.
///
/// ```
/// use netmsg::{Framing, net::Config};
///
/// let config = Config::new()
///     .with_recv_framing(Framing::LEN_GROUP_ID.with_max_body(4096))
///     .with_send_framing(Framing::LEN_ID);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Config {
    pub(in crate::net) recv_framing: Framing,
    pub(in crate::net) send_framing: Framing,
    pub(in crate::net) limits: Limits,
    pub(super) protocol: Option<Arc<SchemaSettings>>,
    pub(in crate::net) resume_window: Duration,
    pub(in crate::net) heartbeat: Option<Heartbeat>,
    pub(in crate::net) heartbeat_interval: Duration,
    pub(in crate::net) idle_timeout: Duration,
    pub(in crate::net) stall_timeout: Duration,
    pub(in crate::net) close_timeout: Duration,
    pub(in crate::net) max_send_queue: usize,
    pub(in crate::net) max_recv_queue: usize,
    pub(in crate::net) handshake_timeout: Duration,
    #[cfg(feature = "tokio")]
    pub(in crate::net) max_datagram: usize,
    #[cfg(feature = "tokio")]
    pub(in crate::net) server: ServerLimits,
    #[cfg(feature = "tokio")]
    pub(in crate::net) recording: Option<Arc<crate::net::recording::Recording>>,
    #[cfg(feature = "tls")]
    pub(in crate::net) roots: Roots,
}

impl Config {
    /// The default time between heartbeats: 2 s, as hand-written `BaseMsg` clients use.
    pub const DEFAULT_HEARTBEAT_INTERVAL: Duration = Duration::from_secs(2);

    /// How long a client must have been silent before a full server drops it to make room: 10 s, or
    /// five heartbeats. Pass it to [`with_idle_timeout`](Self::with_idle_timeout) to drop every such
    /// client.
    pub const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(10);

    /// How long a peer may accept no data before it is disconnected: 60 s, because TCP shows a slow
    /// reader's progress only in large steps.
    pub const DEFAULT_STALL_TIMEOUT: Duration = Duration::from_secs(60);

    /// How long connecting, the TLS and WebSocket handshakes, and the greeting may take: 10 s.
    pub const DEFAULT_HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

    /// How long a close may take: 5 s. That lets the last messages cross a poor link, within the 10 s
    /// that `docker stop` allows.
    pub const DEFAULT_CLOSE_TIMEOUT: Duration = Duration::from_secs(5);

    /// How many bytes may wait to be sent to one peer: 16 MiB, so that a level sent in one burst does
    /// not cost the connection.
    pub const DEFAULT_MAX_SEND_QUEUE: usize = 16 << 20;

    /// How many received bytes of one peer may wait for the game: 64 KiB, or about two thousand
    /// ordinary messages.
    pub const DEFAULT_MAX_RECV_QUEUE: usize = 64 << 10;

    /// Returns the defaults.
    pub const fn new() -> Self {
        Self {
            recv_framing: Framing::ID_LEN,
            send_framing: Framing::ID_LEN,
            limits: Limits::new(),
            protocol: None,
            resume_window: Self::DEFAULT_RESUME_WINDOW,
            heartbeat: None,
            heartbeat_interval: Self::DEFAULT_HEARTBEAT_INTERVAL,
            idle_timeout: Duration::MAX,
            stall_timeout: Self::DEFAULT_STALL_TIMEOUT,
            close_timeout: Self::DEFAULT_CLOSE_TIMEOUT,
            max_send_queue: Self::DEFAULT_MAX_SEND_QUEUE,
            max_recv_queue: Self::DEFAULT_MAX_RECV_QUEUE,
            handshake_timeout: Self::DEFAULT_HANDSHAKE_TIMEOUT,
            #[cfg(feature = "tokio")]
            max_datagram: Self::DEFAULT_MAX_DATAGRAM,
            #[cfg(feature = "tokio")]
            server: ServerLimits::DEFAULT,
            #[cfg(feature = "tokio")]
            recording: None,
            #[cfg(feature = "tls")]
            roots: Roots::SYSTEM,
        }
    }

    /// Sets the framing of both directions. The default is [`Framing::ID_LEN`].
    pub const fn with_framing(self, framing: Framing) -> Self {
        self.with_recv_framing(framing).with_send_framing(framing)
    }

    /// Sets the framing of what this side receives.
    pub const fn with_recv_framing(mut self, framing: Framing) -> Self {
        self.recv_framing = framing;
        self
    }

    /// Sets the framing of what this side sends.
    pub const fn with_send_framing(mut self, framing: Framing) -> Self {
        self.send_framing = framing;
        self
    }

    /// Sets the limits that apply when messages are decoded.
    pub const fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Sends `message` at each interval, even amid other messages, since some peers reset their
    /// timeout only for heartbeats. The peer's heartbeat arrives like any message: add a variant for it to the set.
    pub fn with_heartbeat(mut self, message: impl ToFrame + Send + Sync + 'static) -> Self {
        self.heartbeat = Some(Heartbeat(Arc::new(move |framer, buf| framer.write(&message, buf))));
        self
    }

    /// Sets the time between heartbeats. It is raised to at least a millisecond.
    pub fn with_heartbeat_interval(mut self, interval: Duration) -> Self {
        self.heartbeat_interval = interval.max(Duration::from_millis(1));
        self
    }

    /// Drops a peer that has sent no byte for this long. Pings and pongs do not count, neither those of
    /// WebSocket nor those of a managed connection.
    ///
    /// There is none by default: a quiet player is not gone, and a dead peer is found without it.
    pub const fn with_idle_timeout(mut self, timeout: Duration) -> Self {
        self.idle_timeout = timeout;
        self
    }

    /// Sets how long a peer may accept none of the bytes queued for it before it is disconnected.
    pub fn with_stall_timeout(mut self, timeout: Duration) -> Self {
        self.stall_timeout = timeout.max(Duration::from_millis(1));
        self
    }

    /// Sets how many bytes may be queued for one peer. Beyond that a connection refuses messages,
    /// and a server drops the client. An empty queue accepts a frame of any size. Bytes that are kept
    /// until the peer acknowledges them count too, and take half of it at most.
    pub const fn with_max_send_queue(mut self, bytes: usize) -> Self {
        self.max_send_queue = bytes;
        self
    }

    /// Sets how many bytes of one peer's frames may wait for the game. Beyond that a server stops
    /// reading from the client, and a `call` fails. A single larger frame still passes.
    pub const fn with_max_recv_queue(mut self, bytes: usize) -> Self {
        self.max_recv_queue = bytes;
        self
    }

    /// Sets how long a server gives a client for its TLS and WebSocket handshakes, and then for its
    /// greeting, and how long a client may take to connect.
    pub const fn with_handshake_timeout(mut self, timeout: Duration) -> Self {
        self.handshake_timeout = timeout;
        self
    }

    /// What is left of the handshake timeout, for a client that has `spent` some on earlier links.
    pub(in crate::net) fn time_to_connect(&self, spent: Duration) -> Duration {
        self.handshake_timeout.saturating_sub(spent)
    }

    /// Sets how long a close waits for the peer to close too, once all is sent. When a server shuts down,
    /// it limits the sending as well.
    pub const fn with_close_timeout(mut self, timeout: Duration) -> Self {
        self.close_timeout = timeout;
        self
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new()
    }
}

/// The part of a [`Config`] that only servers read.
#[cfg(feature = "tokio")]
#[derive(Clone, Debug)]
pub(in crate::net) struct ServerLimits {
    pub(in crate::net) max_clients: usize,
    pub(in crate::net) max_clients_per_address: Option<usize>,
    pub(in crate::net) max_buffered: usize,
    pub(in crate::net) messages_per_round: usize,
    pub(in crate::net) assured_rate: u32,
    pub(in crate::net) max_recv_rate: Option<u32>,
}

type WriteFrame = dyn Fn(&Framer, &mut Vec<u8>) -> Result<(), EncodeError> + Send + Sync;

/// The game's heartbeat message. It is encoded only when needed, so that the framing may be set
/// after it.
#[derive(Clone)]
pub(in crate::net) struct Heartbeat(Arc<WriteFrame>);

impl Heartbeat {
    /// Its frame for a client of the current or a shipped version. It is empty for a managed version that lacks the
    /// message, since pings keep that client alive.
    pub(in crate::net) fn frame(
        &self,
        framer: &Framer,
        shipped: Option<&Shipped>,
    ) -> Result<Vec<u8>, EncodeError> {
        let (mut frame, mut translated) = (Vec::new(), Vec::new());
        (self.0)(framer, &mut frame)?;
        let Some(shipped) = shipped else { return Ok(frame) };
        let outcome = shipped.translator.outgoing(&frame, &mut translated);
        if outcome.left_out > 0 && shipped.identity.is_none() {
            return Err(EncodeError::invalid(
                "the shipped schema with no version lacks the heartbeat's message, so its clients would get none",
            ));
        }
        outcome.failure.map_or(Ok(translated), |failure| Err(EncodeError::invalid(failure)))
    }
}

impl fmt::Debug for Heartbeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Heartbeat")
    }
}
