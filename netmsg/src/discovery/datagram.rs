//! The two datagrams of the protocol: a browser's request and a host's response.

use core::any::type_name;
use std::vec::Vec;

use super::server_id::{self, Layout};
use super::uri::Uri;
use crate::{DecodeBody, DecodeError, EncodeError, EncodeErrorKind, Limits, Reader};

/// The size of the largest datagram that netmsg sends, in bytes. It fits one Ethernet packet,
/// because networks often lose fragments. Longer datagrams can still be received.
pub const MAX_SENT_LEN: usize = 1472;

/// The datagram that a browser sends to ask for hosts.
///
/// ```
/// use netmsg::discovery::Request;
///
/// let datagram = Request::new(1234).with_data(b"ranked").to_bytes()?;
/// assert_eq!(Request::from_bytes(&datagram)?.data, b"ranked");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The number that tells this game's datagrams from other games'.
    pub handshake: i64,
    /// The bytes of the game's own data. Stock Mirror sends none, and ignores any.
    pub data: &'a [u8],
}

impl<'a> Request<'a> {
    /// A request with no data.
    pub const fn new(handshake: i64) -> Self {
        Self { handshake, data: &[] }
    }

    /// Sets the bytes of the game's own data.
    #[must_use]
    pub const fn with_data(mut self, data: &'a [u8]) -> Self {
        self.data = data;
        self
    }

    /// Reads a datagram.
    ///
    /// # Errors
    /// The datagram is shorter than a handshake, or is a response. Both start with the handshake.
    pub fn from_bytes(datagram: &'a [u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::new(datagram, Limits::new());
        let handshake = reader.read()?;
        let start = reader.position();
        if is_response(datagram) {
            return Err(DecodeError::invalid(start, "this is a response, not a request"));
        }
        Ok(Self { handshake, data: &datagram[start..] })
    }

    /// Writes the datagram. Data that happens to spell a null uri and a server id gains a zero
    /// byte or two, so that hosts do not take it for a response.
    ///
    /// # Errors
    /// The datagram would be longer than [`MAX_SENT_LEN`], or would still look like a response.
    pub fn to_bytes(&self) -> Result<Vec<u8>, EncodeError> {
        let mut bytes = [&self.handshake.to_le_bytes(), self.data].concat();
        for _ in 0..3 {
            if !is_response(&bytes) {
                return within_limit(bytes);
            }
            bytes.push(0);
        }
        Err(EncodeError::invalid(
            "the request's data reads as a response, which no host answers: put another field first",
        ))
    }

    /// Decodes the game's own data, ignoring bytes left over. `None` where there is none.
    ///
    /// # Errors
    /// The bytes are not a valid `T`.
    pub fn decode_data<T: DecodeBody<'a>>(&self) -> Result<Option<T>, DecodeError> {
        decode_data(self.data)
    }
}

/// The datagram with which a host answers a request.
///
/// ```
/// use netmsg::discovery::Response;
///
/// let datagram = Response::new(1234, "kcp://my-pc:7777/", 42).to_bytes(None)?;
/// assert_eq!(Response::from_bytes(&datagram, None)?.server_id, 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Response<'a> {
    /// The number that tells this game's datagrams from other games'.
    pub handshake: i64,
    /// Where to connect, exactly as it was sent. `None` if Mirror sent a null uri.
    pub uri: Option<&'a str>,
    /// A random number that identifies one run of a host.
    pub server_id: i64,
    /// The bytes of the game's own data. Stock Mirror sends none, and ignores any.
    pub data: &'a [u8],
}

impl<'a> Response<'a> {
    /// A response with no data.
    pub const fn new(handshake: i64, uri: &'a str, server_id: i64) -> Self {
        Self { handshake, uri: Some(uri), server_id, data: &[] }
    }

    /// Sets the bytes of the game's own data.
    #[must_use]
    pub const fn with_data(mut self, data: &'a [u8]) -> Self {
        self.data = data;
        self
    }

    /// Reads a datagram. With no layout, the id is a varint where it has under eight bytes or
    /// starts as a varint of eight or nine does, and is fixed otherwise.
    ///
    /// # Errors
    /// It ends early, or its uri is not UTF-8 of the form `scheme://host[:port][/path]`.
    pub fn from_bytes(datagram: &'a [u8], layout: Option<Layout>) -> Result<Self, DecodeError> {
        Self::with_id_bytes(datagram, layout).map(|(response, _)| response)
    }

    /// Like `from_bytes`, but also returns the bytes of the server id.
    pub(super) fn with_id_bytes(
        datagram: &'a [u8],
        layout: Option<Layout>,
    ) -> Result<(Self, &'a [u8]), DecodeError> {
        let mut reader = Reader::new(datagram, Limits::new());
        let handshake = reader.read().map_err(|error| error.in_field("handshake"))?;
        let uri = read_uri(&mut reader).map_err(|error| error.in_field("uri"))?;
        let tail = &datagram[reader.position()..];
        let layout = layout.unwrap_or_else(|| server_id::guess_layout(tail));
        let server_id =
            server_id::read(layout, &mut reader).map_err(|error| error.in_field("server_id"))?;
        let (id_bytes, data) = tail.split_at(tail.len() - reader.remaining());
        Ok((Self { handshake, uri, server_id, data }, id_bytes))
    }

    /// Writes the datagram. With no layout, the id is `FF` and its eight zigzag bytes.
    ///
    /// # Errors
    /// The datagram would be longer than [`MAX_SENT_LEN`], or the uri is null, is not
    /// `scheme://host[:port][/path]`, or is one that .NET's `Uri` may throw on.
    pub fn to_bytes(&self, layout: Option<Layout>) -> Result<Vec<u8>, EncodeError> {
        let uri = self.uri.ok_or_else(|| EncodeError::invalid("Mirror throws on a null uri"))?;
        let checked = Uri::parse(uri).and_then(|uri| uri.check_for_dotnet());
        checked.map_err(|why| EncodeError::invalid(format_args!("the uri {why}")))?;
        // A length that wraps here is refused below.
        let uri_prefix = (uri.len() + 1) as u16;
        let mut bytes = Vec::from(self.handshake.to_le_bytes());
        bytes.extend(uri_prefix.to_le_bytes());
        bytes.extend(uri.as_bytes());
        server_id::write(self.server_id, layout, &mut bytes);
        bytes.extend(self.data);
        within_limit(bytes)
    }

    /// Decodes the game's own data, ignoring bytes left over. `None` where there is none.
    ///
    /// # Errors
    /// The bytes are not a valid `T`.
    pub fn decode_data<T: DecodeBody<'a>>(&self) -> Result<Option<T>, DecodeError> {
        decode_data(self.data)
    }
}

fn read_uri<'a>(reader: &mut Reader<'a>) -> Result<Option<&'a str>, DecodeError> {
    let start = reader.position();
    let Some(len) = reader.read::<u16>()?.checked_sub(1) else { return Ok(None) };
    let uri = str::from_utf8(reader.take(len.into(), start)?)
        .map_err(|_| DecodeError::invalid_utf8(start))?;
    Uri::parse(uri).map_err(|why| DecodeError::invalid(start, why))?;
    Ok(Some(uri))
}

/// Whether the datagram is a response. A null uri is two zero bytes, and a request's data often
/// starts with those too, so in that case a server id must clearly follow.
fn is_response(datagram: &[u8]) -> bool {
    match datagram.get(size_of::<i64>()..) {
        Some([0, 0, tail @ ..]) => server_id::is_surely_an_id(tail),
        _ => Response::from_bytes(datagram, None).is_ok(),
    }
}

pub(super) fn within_limit(datagram: Vec<u8>) -> Result<Vec<u8>, EncodeError> {
    match datagram.len() {
        ..=MAX_SENT_LEN => Ok(datagram),
        len => Err(EncodeError::new(
            EncodeErrorKind::TooLong,
            format_args!("a discovery datagram of {len} bytes passes the limit of {MAX_SENT_LEN}"),
        )),
    }
}

pub(super) fn decode_data<'a, T: DecodeBody<'a>>(data: &'a [u8]) -> Result<Option<T>, DecodeError> {
    if data.is_empty() {
        return Ok(None);
    }
    T::decode_body(&mut Reader::new(data, Limits::new()))
        .map(Some)
        .map_err(|error| error.in_type(type_name::<T>(), None))
}
