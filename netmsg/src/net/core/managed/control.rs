//! The control frames of a managed connection. docs/wire-format.md describes their bytes.

// `netmsg decode` reads them too.
#![allow(missing_docs, clippy::missing_errors_doc)]

use alloc::vec::Vec;
use core::fmt;

use crate::net::config::Config;
use crate::net::error::Error;
use crate::net::frames::control_key;
use crate::{Decode, DecodeError, Encode, Limits, Reader, to_vec};

/// The revision of these rules. A client names the highest that it knows, and the welcome names the one
/// that both then use.
const REVISION: u8 = 1;

/// No control frame's body is longer than this and a version.
#[cfg(feature = "schema")]
pub(crate) const CONTROL_ROOM: usize = 32;

pub(crate) const MAX_VERSION_LEN: usize = 64;

const GREETING: u8 = 1;
const RESUME: u8 = 2;
const WELCOME: u8 = 3;
const PING: u8 = 4;
const PONG: u8 = 5;
const GOODBYE: u8 = 6;
const ACKNOWLEDGEMENT: u8 = 11;
const UNRELIABLE: u8 = 12;

/// The flags of a greeting.
const RESUMES: u8 = 1;
const DATAGRAMS: u8 = 2;

/// What a client says that it can do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Abilities {
    pub(in crate::net) resumes: bool,
    /// This link, or a later one, may have datagrams.
    pub(in crate::net) datagrams: bool,
}

/// Versions end up in logs, so they hold no control characters.
pub(crate) fn is_version(text: &str) -> bool {
    (1..=MAX_VERSION_LEN).contains(&text.len()) && !text.contains(char::is_control)
}

/// The secret with which a client resumes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Token(pub [u8; 16]);

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token")
    }
}

/// Where the token is in the body of a control frame that has one.
#[cfg(feature = "tokio")]
pub(in crate::net) const TOKEN_RANGE: core::ops::Range<usize> = 2..2 + size_of::<Token>();

#[cfg(feature = "tokio")]
pub(in crate::net) fn has_token(kind: u8) -> bool {
    matches!(kind, RESUME | WELCOME)
}

/// `sent` and `received` count the bytes of the game's frames, from the start of the connection.
#[derive(Debug, PartialEq)]
pub enum Control<'a> {
    Greeting {
        abilities: Abilities,
        fingerprint: [u8; 8],
        version: &'a str,
    },
    Resume {
        token: Token,
        received: u64,
    },
    Welcome {
        token: Token,
        window_ms: u32,
        received: u64,
    },
    Ping {
        sent: u64,
        stamp: u32,
        round_trip_us: u32,
    },
    Pong {
        received: u64,
        stamp: u32,
    },
    Goodbye {
        code: u8,
        text: &'a str,
    },
    /// The client has this numbered state.
    Acknowledgement {
        slot: u32,
        number: u32,
    },
    /// The next message is from `send_unreliable`, and has this number.
    Unreliable {
        number: u32,
    },
    /// A kind that a later release adds. It is ignored.
    Unknown,
}

impl<'a> Control<'a> {
    /// Bytes after the known fields are ignored, so that a later release can add fields.
    pub fn read(body: &'a [u8]) -> Result<Self, Error> {
        Self::read_fields(&mut Reader::new(body, Limits::new()))
            .map_err(|error| Error::violation(format_args!("bad control frame: {error}")))
    }

    fn read_fields(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        Ok(match u8::decode(reader)? {
            GREETING => {
                let (_revision, flags, fingerprint): (u8, u8, _) = reader.read()?;
                let version = read_text(reader)?;
                let abilities =
                    Abilities { resumes: flags & RESUMES != 0, datagrams: flags & DATAGRAMS != 0 };
                Self::Greeting { abilities, fingerprint, version }
            }
            RESUME => {
                let (_revision, token, received): (u8, _, _) = reader.read()?;
                Self::Resume { token: Token(token), received }
            }
            WELCOME => {
                let (_revision, token, window_ms, received): (u8, _, _, _) = reader.read()?;
                Self::Welcome { token: Token(token), window_ms, received }
            }
            PING => {
                let (sent, stamp, round_trip_us) = reader.read()?;
                Self::Ping { sent, stamp, round_trip_us }
            }
            PONG => Self::Pong { received: reader.read()?, stamp: reader.read()? },
            GOODBYE => Self::Goodbye { code: reader.read()?, text: read_text(reader)? },
            ACKNOWLEDGEMENT => {
                Self::Acknowledgement { slot: reader.read()?, number: reader.read()? }
            }
            UNRELIABLE => Self::Unreliable { number: reader.read()? },
            _ => Self::Unknown,
        })
    }

    /// The whole frame. A text is cut to what the framing has room for.
    pub(super) fn to_frame(&self, config: &Config) -> Vec<u8> {
        let framing = &config.send_framing;
        let (mut body, text) = match *self {
            Self::Greeting {
                abilities: Abilities { resumes, datagrams },
                fingerprint,
                version,
            } => {
                let flags =
                    if resumes { RESUMES } else { 0 } | if datagrams { DATAGRAMS } else { 0 };
                (encode((GREETING, REVISION, flags, fingerprint)), Some(version))
            }
            Self::Resume { token, received } => {
                (encode((RESUME, REVISION, token.0, received)), None)
            }
            Self::Welcome { token, window_ms, received } => {
                (encode((WELCOME, REVISION, token.0, window_ms, received)), None)
            }
            Self::Ping { sent, stamp, round_trip_us } => {
                (encode((PING, sent, stamp, round_trip_us)), None)
            }
            Self::Pong { received, stamp } => (encode((PONG, received, stamp)), None),
            Self::Goodbye { code, text } => (encode((GOODBYE, code)), Some(text)),
            Self::Acknowledgement { slot, number } => {
                (encode((ACKNOWLEDGEMENT, slot, number)), None)
            }
            Self::Unreliable { number } => (encode((UNRELIABLE, number)), None),
            Self::Unknown => return Vec::new(),
        };
        if let Some(text) = text {
            let room = framing.max_body().saturating_sub(body.len() + 1).min(u8::MAX.into());
            let len = (0..=room).rfind(|&len| text.is_char_boundary(len)).unwrap_or(0);
            body.push(len as u8);
            body.extend_from_slice(&text.as_bytes()[..len]);
        }
        let mut frame = Vec::with_capacity(framing.header_len() + body.len());
        let written = control_key(framing).map(|key| framing.write_keyed(key, &body, &mut frame));
        debug_assert!(matches!(written, Some(Ok(()))), "the schema makes room for control frames");
        frame
    }
}

fn encode(numbers: impl Encode) -> Vec<u8> {
    to_vec(&numbers).expect("numbers can always be encoded")
}

fn read_text<'a>(reader: &mut Reader<'a>) -> Result<&'a str, DecodeError> {
    let (len, start) = (u8::decode(reader)?, reader.position());
    str::from_utf8(reader.read_bytes(len.into())?).map_err(|_| DecodeError::invalid_utf8(start))
}
