//! Reads the HTTP request that opens a WebSocket.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use httparse::{EMPTY_HEADER, Header};
use tungstenite::handshake::derive_accept_key;

use crate::net::transport::http::HttpRequest;

/// A valid request for a WebSocket that has not been answered yet.
pub(in crate::net) struct Request {
    pub(in crate::net) http: HttpRequest,
    /// The response that accepts it.
    pub(super) acceptance: String,
    pub(super) early_input: Vec<u8>,
}

/// Why a request opens no WebSocket.
pub(super) enum Other {
    /// A plain request, such as a proxy's health check.
    NoUpgrade,
    WrongVersion,
    Bad(&'static str),
}

impl Request {
    pub(super) fn parse(head: &[u8], early_input: Vec<u8>) -> Result<Self, Other> {
        let mut headers = room_for_headers(head);
        let mut request = httparse::Request::new(&mut headers);
        request.parse(head).map_err(|_| Other::Bad("the HTTP request is not valid"))?;
        let (method, headers) = (request.method.unwrap_or_default(), &*request.headers);
        if !has_token(headers, "upgrade", "websocket") {
            let is_harmless = matches!(method, "GET" | "HEAD" | "OPTIONS");
            let bad = Other::Bad("the HTTP request does not ask for a WebSocket");
            return Err(if is_harmless { Other::NoUpgrade } else { bad });
        }
        if method != "GET" || !has_token(headers, "connection", "upgrade") {
            return Err(Other::Bad("a WebSocket request must be a GET with `Connection: Upgrade`"));
        }
        if !has_token(headers, "sec-websocket-version", "13") {
            return Err(Other::WrongVersion);
        }
        let key = lines(headers, "sec-websocket-key").next().filter(|key| key.len() == 24);
        let key = key.ok_or(Other::Bad("the request has no valid `Sec-WebSocket-Key`"))?;
        // A browser that offers subprotocols fails unless the server chooses one.
        let protocol = entries(headers, "sec-websocket-protocol").next();
        let protocol = protocol.map(|name| format!("Sec-WebSocket-Protocol: {name}\r\n"));
        let acceptance = format!(
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
             Sec-WebSocket-Accept: {}\r\n{}\r\n",
            derive_accept_key(key),
            protocol.unwrap_or_default(),
        );
        let path = path_of(request.path.unwrap_or_default())?;
        Ok(Self {
            http: HttpRequest::new(&path, headers.iter().map(|header| (header.name, header.value))),
            acceptance,
            early_input,
        })
    }
}

/// The path and query of a request's target, which may also be a whole URL.
fn path_of(target: &str) -> Result<String, Other> {
    if target.starts_with('/') {
        return Ok(target.into());
    }
    let (_, rest) =
        target.split_once("://").ok_or(Other::Bad("the HTTP request has a bad path"))?;
    let path = &rest[rest.find(['/', '?']).unwrap_or(rest.len())..];
    Ok(format!("/{}", path.strip_prefix('/').unwrap_or(path)))
}

pub(super) fn room_for_headers(head: &[u8]) -> Vec<Header<'_>> {
    vec![EMPTY_HEADER; head.split(|&byte| byte == b'\n').count()]
}

pub(super) fn has_token(headers: &[Header<'_>], name: &str, token: &str) -> bool {
    entries(headers, name).any(|entry| entry.eq_ignore_ascii_case(token))
}

pub(super) fn lines<'a>(headers: &[Header<'a>], name: &str) -> impl Iterator<Item = &'a [u8]> {
    let named = headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
    named.map(|header| header.value)
}

/// The entries of a header that is a list. A byte that is not text spoils only its own entry.
fn entries(headers: &[Header<'_>], name: &str) -> impl Iterator<Item = String> {
    let entries = lines(headers, name).flat_map(|line| line.split(|&byte| byte == b','));
    let entries = entries.map(<[u8]>::trim_ascii).filter(|entry| !entry.is_empty());
    entries.map(|entry| String::from_utf8_lossy(entry).into())
}
