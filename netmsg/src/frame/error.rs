use core::fmt;

/// Why a stream or datagram cannot be cut into frames. Nothing after it can be trusted.
///
/// ```
/// let error = netmsg::Framing::LEN.frames(&[0xFF; 4]).next().unwrap().unwrap_err();
/// assert_eq!(error.to_string(), "negative frame length -1");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct FrameError(pub(super) Fault);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Length {
        claimed: i32,
        counted_header: u8,
        max_body: u32,
    },
    Truncated {
        got: u32,
        needed: u32,
        in_header: bool,
    },
    #[cfg(feature = "std")]
    OtherProtocol(ForeignProtocol),
}

/// What peers speak to a plain TCP port by mistake.
#[cfg(feature = "std")]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ForeignProtocol {
    Tls,
    Http,
}

#[cfg(feature = "std")]
impl ForeignProtocol {
    /// The protocol that a stream with these first bytes speaks.
    pub(crate) fn of(start: &[u8]) -> Option<Self> {
        const HTTP: [&[u8]; 6] = [b"GET ", b"HEAD", b"POST", b"PUT ", b"OPTI", b"HTTP"];
        match start {
            // A record that holds an alert or a handshake.
            [21 | 22, 3, 0..=4, ..] => Some(Self::Tls),
            _ => HTTP.iter().any(|word| start.starts_with(word)).then_some(Self::Http),
        }
    }
}

/// The kinds of [`FrameError`].
///
/// ```
/// let error = netmsg::Framing::LEN.frames(&[9, 0, 0, 0]).next().unwrap().unwrap_err();
/// assert_eq!(error.kind(), netmsg::FrameErrorKind::Truncated);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FrameErrorKind {
    /// A length is negative, or less than the part of the header that it counts.
    InvalidLength,
    /// A body is larger than the framing allows.
    TooLarge,
    /// The bytes end inside a frame.
    Truncated,
    /// The peer speaks TLS or HTTP, on a connection that expects plain frames.
    OtherProtocol,
}

impl FrameError {
    /// What went wrong.
    pub fn kind(&self) -> FrameErrorKind {
        match self.0 {
            Fault::Length { claimed, counted_header, .. } if claimed < counted_header.into() => {
                FrameErrorKind::InvalidLength
            }
            Fault::Length { .. } => FrameErrorKind::TooLarge,
            Fault::Truncated { .. } => FrameErrorKind::Truncated,
            #[cfg(feature = "std")]
            Fault::OtherProtocol(_) => FrameErrorKind::OtherProtocol,
        }
    }

    /// Names the real cause, if the bad first bytes of a stream are those of another protocol.
    #[cfg(feature = "std")]
    pub(crate) fn or_other_protocol(self, start: &[u8]) -> Self {
        ForeignProtocol::of(start).map_or(self, |protocol| Self(Fault::OtherProtocol(protocol)))
    }
}

impl fmt::Display for FrameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Fault::Length { claimed: claimed @ ..0, .. } => {
                write!(f, "negative frame length {claimed}")
            }
            Fault::Length { claimed, counted_header, max_body } => {
                match claimed - i32::from(counted_header) {
                    ..0 => write!(
                        f,
                        "frame length {claimed} is less than the {counted_header} header bytes that it counts"
                    ),
                    body => write!(f, "frame body of {body} bytes is over the limit of {max_body}"),
                }
            }
            Fault::Truncated { got, needed, in_header } => {
                let part = if in_header { "frame header" } else { "frame" };
                write!(f, "{part} cut short: {got} of {needed} bytes")
            }
            #[cfg(feature = "std")]
            Fault::OtherProtocol(protocol) => {
                let name =
                    if protocol == ForeignProtocol::Tls { "TLS" } else { "HTTP or WebSocket" };
                write!(f, "the peer speaks {name}, but this side expects plain frames")
            }
        }
    }
}

impl fmt::Debug for FrameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FrameError({:?}, {self})", self.kind())
    }
}

impl core::error::Error for FrameError {}

#[cfg(feature = "std")]
impl From<FrameError> for std::io::Error {
    fn from(error: FrameError) -> Self {
        let kind = match error.kind() {
            FrameErrorKind::Truncated => std::io::ErrorKind::UnexpectedEof,
            _ => std::io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
