//! The HTTP exchange that starts a WebSocket, on both ends.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use std::io::{self, Read, Write};

use tungstenite::handshake::client::generate_key;
use tungstenite::handshake::derive_accept_key;

use super::WebSocket;
use super::decoder::Role;
use super::request::{Other, Request, has_token, lines, room_for_headers};
use crate::frame::ForeignProtocol;
use crate::net::transport::{Opening, invalid};

/// The largest head of a request or response, with room for a browser's cookies.
const MAX_HEAD: usize = 16 << 10;

impl Opening {
    /// Reads a client's request for a WebSocket. It answers any other request itself: a plain one with
    /// status 200, and then it returns `None`.
    pub(in crate::net) async fn read_request(&mut self) -> io::Result<Option<Request>> {
        const BAD_REQUEST: &str = "400 Bad Request";
        let (status, outcome) = match self.read_head().await {
            Err(error) => (BAD_REQUEST, Err(error)),
            Ok((head, rest)) => match Request::parse(&head, rest) {
                Ok(request) => return Ok(Some(request)),
                Err(Other::NoUpgrade) => ("200 OK", Ok(None)),
                Err(Other::Bad(cause)) => (BAD_REQUEST, Err(invalid(cause))),
                Err(Other::WrongVersion) => (
                    "426 Upgrade Required\r\nSec-WebSocket-Version: 13",
                    Err(invalid("the client does not speak version 13 of WebSocket")),
                ),
            },
        };
        self.answer_and_end(status).await;
        outcome
    }

    pub(in crate::net) async fn accept_request(&mut self, request: Request) -> io::Result<()> {
        self.send(&request.acceptance).await?;
        self.link.websocket = Some(Box::new(WebSocket::new(Role::Server, request.early_input)));
        Ok(())
    }

    /// Sends a response that has no body, and ends the stream.
    pub(in crate::net) async fn answer_and_end(&mut self, status: &str) {
        let response =
            format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
        let sent = async {
            self.send(&response).await?;
            self.run(|link, stream| link.wire.on(stream).shutdown()).await
        };
        if let Err(error) = sent.await {
            tracing::debug!(%error, "a client left before its request was answered");
        }
    }

    /// Asks a server for a WebSocket.
    pub(in crate::net) async fn request(&mut self, host: &str, target: &str) -> io::Result<()> {
        let key = generate_key();
        self.send(&format!(
            "GET {target} HTTP/1.1\r\nHost: {host}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
             Sec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n\r\n"
        ))
        .await?;
        let (head, rest) = self.read_head().await?;
        check_response(&head, &key)?;
        self.link.websocket = Some(Box::new(WebSocket::new(Role::Client, rest)));
        Ok(())
    }

    async fn send(&mut self, text: &str) -> io::Result<()> {
        let mut rest = text.as_bytes();
        self.run(|link, stream| {
            let mut wire = link.wire.on(stream);
            while !rest.is_empty() {
                rest = &rest[wire.write(rest)?..];
            }
            wire.flush()
        })
        .await
    }

    /// Reads up to the empty line that ends an HTTP head. Returns the head, and what came after it.
    async fn read_head(&mut self) -> io::Result<(Vec<u8>, Vec<u8>)> {
        let mut bytes = Vec::new();
        while bytes.len() < MAX_HEAD {
            let searched = bytes.len();
            self.run(|link, stream| {
                let mut buffer = [0; 2048];
                let count = link.wire.on(stream).read(&mut buffer)?;
                bytes.extend_from_slice(&buffer[..count]);
                Ok(())
            })
            .await?;
            self.count_input(bytes.len() - searched)?;
            if bytes.len() == searched {
                let cause = "the peer closed the connection in the WebSocket handshake";
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause));
            }
            if ForeignProtocol::of(&bytes) == Some(ForeignProtocol::Tls) {
                return Err(invalid("the peer speaks TLS, but this side expects plain WebSocket"));
            }
            if !bytes.trim_ascii_start().iter().take(3).all(u8::is_ascii_uppercase) {
                return Err(invalid("the peer does not speak HTTP, which starts a WebSocket"));
            }
            let is_end =
                |&len: &usize| bytes[..len].ends_with(b"\n\r\n") || bytes[..len].ends_with(b"\n\n");
            if let Some(len) = (searched..=bytes.len().min(MAX_HEAD)).find(is_end) {
                let rest = bytes.split_off(len);
                return Ok((bytes, rest));
            }
        }
        Err(invalid("the HTTP headers are over the limit of 16 KiB"))
    }
}

fn check_response(head: &[u8], key: &str) -> io::Result<()> {
    let mut headers = room_for_headers(head);
    let mut response = httparse::Response::new(&mut headers);
    response.parse(head).map_err(|error| invalid(format!("bad HTTP response: {error}")))?;
    let (status, headers) = (response.code.unwrap_or_default(), &*response.headers);
    if status != 101 {
        return Err(invalid(format!("the server answered with HTTP status {status}")));
    }
    let accept_key = derive_accept_key(key.as_bytes());
    let is_accepted = has_token(headers, "upgrade", "websocket")
        && lines(headers, "sec-websocket-accept").eq([accept_key.as_bytes()]);
    if is_accepted { Ok(()) } else { Err(invalid("the response does not accept this WebSocket")) }
}
