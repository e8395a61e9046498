use core::fmt;

/// Why the server ended a managed connection.
///
/// ```
/// # use netmsg::net::Goodbye;
/// fn may_come_back(goodbye: Option<Goodbye>) -> bool {
///     !matches!(goodbye, Some(Goodbye::Kicked | Goodbye::Refused | Goodbye::Incompatible))
/// }
/// assert!(may_come_back(Some(Goodbye::Shutdown)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goodbye {
    /// The game disconnected the client.
    Kicked,
    /// The server is shutting down.
    Shutdown,
    /// The server does not serve the client's version of the protocol.
    Incompatible,
    /// The server has no slot or no memory for the client.
    Full,
    /// The game's `accept_if` turned the client away.
    Refused,
    /// The client read too slowly for what the game sent it.
    SlowReader,
    /// The client was silent for too long.
    Idle,
    /// The client tried to resume, but the server no longer knows the connection: it has restarted, or
    /// the resume window has passed.
    Expired,
    /// The client sent a bad header, or broke a rule of control frames.
    ProtocolError,
}

impl Goodbye {
    /// In the order of their codes on the wire, from 1.
    const ALL: [Self; 9] = [
        Self::Kicked,
        Self::Shutdown,
        Self::Incompatible,
        Self::Full,
        Self::Refused,
        Self::SlowReader,
        Self::Idle,
        Self::Expired,
        Self::ProtocolError,
    ];

    pub(super) fn code(self) -> u8 {
        self as u8 + 1
    }

    #[doc(hidden)]
    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code).checked_sub(1)?).copied()
    }

    /// Whether the server sends all that it has queued before it says this.
    pub(super) fn is_orderly(self) -> bool {
        matches!(self, Self::Kicked | Self::Shutdown | Self::Idle)
    }

    /// The WebSocket close code that goes with it. Raw clients reconnect after any but the normal one.
    #[cfg(feature = "websocket")]
    pub(super) fn close_code(self) -> u16 {
        use super::transport::close_code::{GOING_AWAY, NORMAL, POLICY};
        match self {
            Self::Kicked => NORMAL,
            Self::Shutdown => GOING_AWAY,
            _ => POLICY,
        }
    }
}

impl fmt::Display for Goodbye {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Kicked => "the game disconnected the client",
            Self::Shutdown => "the server is shutting down",
            Self::Incompatible => "the server does not serve this version of the protocol",
            Self::Full => "the server is full",
            Self::Refused => "the server refused the client",
            Self::SlowReader => "the client stopped reading, or reads too slowly",
            Self::Idle => "the client was silent for too long",
            Self::Expired => "the server has restarted, or the resume window has passed",
            Self::ProtocolError => "the client broke the rules of a managed connection",
        })
    }
}
