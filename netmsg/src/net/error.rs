use alloc::boxed::Box;
use alloc::string::ToString;
use core::fmt;
use core::time::Duration;
use std::io;

use super::goodbye::Goodbye;
use crate::{DecodeError, EncodeError, FrameError};

/// Why a message was not sent or received.
///
/// ```
/// use netmsg::net::{Error, ErrorKind};
///
/// let error = Error::from(std::io::Error::from(std::io::ErrorKind::ConnectionReset));
/// assert!(error.kind() == ErrorKind::Io && error.is_fatal());
/// ```
#[derive(Debug)]
pub struct Error(pub(super) Cause);

#[derive(Debug)]
pub(super) enum Cause {
    Decode(DecodeError),
    Encode(EncodeError),
    QueueFull {
        limit: usize,
    },
    #[cfg(feature = "tokio")]
    CutDatagram(FrameError),
    #[cfg(feature = "tokio")]
    LargeDatagram {
        limit: usize,
    },
    NoMessageYet(Duration),
    NoReply(Duration),
    BacklogFull {
        limit: usize,
    },
    Frame(FrameError),
    Idle(Duration),
    Stalled(Duration),
    /// With the number of bytes that the game has not received.
    StalledUnread(Duration, usize),
    /// With any details.
    Goodbye(Goodbye, Box<str>),
    Io(io::Error),
}

/// The kinds of [`Error`].
///
/// ```
/// # use netmsg::{net::{BlockingClient, ErrorKind}, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
/// # let echo_server = listener.local_addr()?;
/// # std::thread::spawn(move || listener.accept().and_then(|(s, _)| std::io::copy(&mut &s, &mut &s)));
/// let mut client = BlockingClient::<Chat, Chat>::connect(echo_server)?;
/// let error = client.recv_timeout(std::time::Duration::from_millis(1)).err().unwrap();
/// assert_eq!(error.kind(), ErrorKind::NoMessageYet);
/// assert!(!error.is_fatal());
/// # Ok::<(), netmsg::net::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A frame had an unknown id or a bad body. Only that frame is lost.
    Decode,
    /// A message cannot be encoded. Nothing of it was queued.
    Encode,
    /// The send queue has no room for the message. Flush, then queue it again.
    QueueFull,
    /// A datagram was cut short or too large. Only that datagram is lost.
    Datagram,
    /// No message came in the time that the caller gave. Nothing is lost.
    NoMessageYet,
    /// A header was bad, or the stream ended inside a frame. Fatal.
    Frame,
    /// No byte came within the idle timeout, or a managed connection stayed silent. Fatal.
    Idle,
    /// The peer accepted no bytes within the stall timeout. Fatal.
    Stalled,
    /// The socket failed. Fatal.
    Io,
    /// A call got no reply within its timeout. If the reply comes later, `recv` returns it.
    NoReply,
    /// More than a [receive queue](super::Config::with_max_recv_queue) of other messages came during
    /// calls. None is lost: receive them. The request may have been sent, as with `NoReply`.
    BacklogFull,
    /// The server ended a managed connection, or refused it. [`Error::goodbye`] says why. Fatal.
    Goodbye,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Cause::Decode(_) => ErrorKind::Decode,
            Cause::Encode(_) => ErrorKind::Encode,
            Cause::QueueFull { .. } => ErrorKind::QueueFull,
            #[cfg(feature = "tokio")]
            Cause::CutDatagram(_) | Cause::LargeDatagram { .. } => ErrorKind::Datagram,
            Cause::NoMessageYet(_) => ErrorKind::NoMessageYet,
            Cause::Frame(_) => ErrorKind::Frame,
            Cause::Idle(_) => ErrorKind::Idle,
            Cause::NoReply(_) => ErrorKind::NoReply,
            Cause::BacklogFull { .. } => ErrorKind::BacklogFull,
            Cause::Stalled(_) | Cause::StalledUnread(..) => ErrorKind::Stalled,
            Cause::Goodbye(..) => ErrorKind::Goodbye,
            Cause::Io(_) => ErrorKind::Io,
        }
    }

    /// Whether this direction of the connection is over. If not, one message at most was lost.
    pub fn is_fatal(&self) -> bool {
        use ErrorKind::{Frame, Goodbye, Idle, Io, Stalled};
        matches!(self.kind(), Frame | Idle | Stalled | Io | Goodbye)
    }

    /// The server's reason, if the kind is [`Goodbye`](ErrorKind::Goodbye). When `open` or `connect_with`
    /// is refused, convert its `io::Error` with `Error::from` to get this.
    pub fn goodbye(&self) -> Option<Goodbye> {
        if let Cause::Goodbye(goodbye, _) = self.0 { Some(goodbye) } else { None }
    }

    /// The peer broke a rule of managed connections.
    pub(super) fn violation(cause: impl fmt::Display) -> Self {
        io::Error::new(io::ErrorKind::InvalidData, cause.to_string()).into()
    }

    /// The [`DecodeError`], [`EncodeError`], [`FrameError`] or [`io::Error`] that this one wraps.
    pub fn downcast_ref<E: core::error::Error + 'static>(&self) -> Option<&E> {
        self.inner()?.downcast_ref()
    }

    fn inner(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match &self.0 {
            Cause::Decode(error) => Some(error),
            Cause::Encode(error) => Some(error),
            #[cfg(feature = "tokio")]
            Cause::CutDatagram(error) => Some(error),
            Cause::Frame(error) => Some(error),
            Cause::Io(error) => Some(error),
            _ => None,
        }
    }
}

/// `io::Error` is not `Clone`, but one failure is reported to both directions.
pub(super) fn copy_of(error: &io::Error) -> io::Error {
    let with_same_text = || io::Error::new(error.kind(), error.to_string());
    error.raw_os_error().map_or_else(with_same_text, io::Error::from_raw_os_error)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Decode(error) => error.fmt(f),
            Cause::Encode(error) => error.fmt(f),
            Cause::QueueFull { limit } => {
                write!(f, "the send queue would be over its limit of {limit} bytes")
            }
            #[cfg(feature = "tokio")]
            Cause::CutDatagram(error) => write!(f, "bad datagram: {error}"),
            #[cfg(feature = "tokio")]
            Cause::LargeDatagram { limit } => {
                write!(f, "the datagram is over the limit of {limit} bytes")
            }
            Cause::NoMessageYet(time) => write!(f, "no message within {time:?}"),
            Cause::Frame(error) => error.fmt(f),
            Cause::Idle(time) => write!(f, "the peer sent nothing for {time:?}"),
            Cause::Stalled(time) => write!(f, "the peer read nothing for {time:?}"),
            Cause::StalledUnread(time, unread) => write!(
                f,
                "nothing was acknowledged for {time:?}, while {unread} bytes of messages were not received: the acknowledgement may be behind them"
            ),
            Cause::NoReply(time) => write!(f, "no reply within {time:?}"),
            Cause::BacklogFull { limit } => {
                write!(f, "over {limit} bytes of other messages wait: receive them before a call")
            }
            Cause::Goodbye(goodbye, details) if details.is_empty() => goodbye.fmt(f),
            Cause::Goodbye(goodbye, details) => write!(f, "{goodbye}: {details}"),
            Cause::Io(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        // The wrapped error's own text is in `Display` already.
        self.inner()?.source()
    }
}

impl From<DecodeError> for Error {
    fn from(error: DecodeError) -> Self {
        Self(Cause::Decode(error))
    }
}

impl From<EncodeError> for Error {
    fn from(error: EncodeError) -> Self {
        Self(Cause::Encode(error))
    }
}

impl From<FrameError> for Error {
    fn from(error: FrameError) -> Self {
        Self(Cause::Frame(error))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self(Cause::Io(error)))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error.0 {
            Cause::Io(error) => return error,
            Cause::Encode(error) => return error.into(),
            Cause::Frame(error) => return error.into(),
            Cause::QueueFull { .. } | Cause::BacklogFull { .. } => io::ErrorKind::WouldBlock,
            Cause::NoMessageYet(_)
            | Cause::NoReply(_)
            | Cause::Idle(_)
            | Cause::Stalled(_)
            | Cause::StalledUnread(..) => io::ErrorKind::TimedOut,
            Cause::Goodbye(..) => io::ErrorKind::ConnectionRefused,
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
