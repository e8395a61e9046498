use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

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
    pub(super) recv_framing: Framing,
    pub(super) send_framing: Framing,
    pub(super) limits: Limits,
    pub(super) heartbeat: Option<Heartbeat>,
    pub(super) heartbeat_interval: Duration,
    /// `None` until it is set, since servers and connections have different defaults.
    pub(super) idle_timeout: Option<Duration>,
    pub(super) stall_timeout: Duration,
    pub(super) max_send_queue: usize,
    #[cfg(feature = "tokio")]
    pub(super) max_datagram: usize,
    #[cfg(feature = "tokio")]
    pub(super) server: super::server::Settings,
}

impl Config {
    /// How often hand-written `BaseMsg` clients send their heartbeat.
    pub const DEFAULT_HEARTBEAT_INTERVAL: Duration = Duration::from_secs(2);

    /// Five missed heartbeats, after which the servers of those clients drop them.
    pub const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(10);

    /// A peer may be deaf for as long as it may be silent.
    pub const DEFAULT_STALL_TIMEOUT: Duration = Self::DEFAULT_IDLE_TIMEOUT;

    /// Room for a few of the largest frames, so that one of them never costs a connection.
    pub const DEFAULT_MAX_SEND_QUEUE: usize = 4 * Framing::DEFAULT_MAX_BODY;

    /// The defaults.
    pub const fn new() -> Self {
        Self {
            recv_framing: Framing::ID_LEN,
            send_framing: Framing::ID_LEN,
            limits: Limits::new(),
            heartbeat: None,
            heartbeat_interval: Self::DEFAULT_HEARTBEAT_INTERVAL,
            idle_timeout: None,
            stall_timeout: Self::DEFAULT_STALL_TIMEOUT,
            max_send_queue: Self::DEFAULT_MAX_SEND_QUEUE,
            #[cfg(feature = "tokio")]
            max_datagram: Self::DEFAULT_MAX_DATAGRAM,
            #[cfg(feature = "tokio")]
            server: super::server::Settings::DEFAULT,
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

    /// Sets the limits that messages are decoded under.
    pub const fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Sends `message` at each interval, even amid other messages, since some peers count nothing
    /// else as life. The peer's heartbeat arrives like any message: give it a variant in the set.
    pub fn with_heartbeat(mut self, message: impl ToFrame + Send + Sync + 'static) -> Self {
        self.heartbeat =
            Some(Heartbeat(Arc::new(move |framing, buf| framing.write(&message, buf))));
        self
    }

    /// Sets the time between heartbeats. It is raised to at least a millisecond.
    pub fn with_heartbeat_interval(mut self, interval: Duration) -> Self {
        self.heartbeat_interval = interval.max(Duration::from_millis(1));
        self
    }

    /// Drops a peer from which no whole frame has come for this long.
    ///
    /// A server's default is [`DEFAULT_IDLE_TIMEOUT`](Self::DEFAULT_IDLE_TIMEOUT). A connection or
    /// blocking client has none by default, since many servers send no heartbeat.
    pub const fn with_idle_timeout(mut self, timeout: Duration) -> Self {
        self.idle_timeout = Some(timeout);
        self
    }

    /// Gives up on a peer that takes none of the bytes waiting for it for this long.
    pub fn with_stall_timeout(mut self, timeout: Duration) -> Self {
        self.stall_timeout = timeout.max(Duration::from_millis(1));
        self
    }

    /// Sets how many bytes may wait for one peer. Beyond that a connection refuses messages, and
    /// a server drops the client. An empty queue takes a frame of any size.
    pub const fn with_max_send_queue(mut self, bytes: usize) -> Self {
        self.max_send_queue = bytes;
        self
    }

    pub(super) fn splitter(&self) -> crate::Splitter {
        crate::Splitter::with_framing(self.recv_framing).with_limits(self.limits)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new()
    }
}

type WriteFrame = dyn Fn(&Framing, &mut Vec<u8>) -> Result<(), EncodeError> + Send + Sync;

/// The game's heartbeat message. It is encoded late, so that the framing may be set after it.
#[derive(Clone)]
pub(super) struct Heartbeat(Arc<WriteFrame>);

impl Heartbeat {
    pub(super) fn write(&self, framing: &Framing, buf: &mut Vec<u8>) -> Result<(), EncodeError> {
        (self.0)(framing, buf)
    }
}

impl fmt::Debug for Heartbeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Heartbeat")
    }
}
