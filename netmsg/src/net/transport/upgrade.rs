//! The HTTP handshake that starts a WebSocket.

use alloc::boxed::Box;
use alloc::vec::Vec;
use std::io;

use http::{Request, Uri};
use tokio::io::{AsyncReadExt, AsyncWriteExt, join};
use tokio_websockets::{ClientBuilder, Limits, ServerBuilder};

use super::stream::BoxedStream;
use super::websocket::{Decoder, Role, Source, WebSocket, to_io_error};
use crate::net::config::Config;

/// The largest HTTP request, with room for a browser's cookies. The library itself has no limit.
const MAX_REQUEST: usize = 16 << 10;

/// The lowest limit on a message's size. The library's buffer is this large anyway.
const MIN_MESSAGE_LIMIT: usize = 8 << 10;

/// A valid request for a WebSocket that has not been answered yet.
///
/// The library would answer before it shows the request. So it runs on bytes in memory, and its
/// answer is sent only once the server has decided.
pub(in crate::net) struct Upgrade {
    pub(in crate::net) request: Request<()>,
    stream: BoxedStream,
    acceptance: Vec<u8>,
    /// What came after the request.
    read_ahead: Vec<u8>,
}

impl Upgrade {
    /// Reads a client's request. Anything else is answered with status 400.
    pub(in crate::net) async fn read(mut stream: BoxedStream) -> io::Result<Self> {
        let (mut bytes, mut acceptance) = (Vec::new(), Vec::new());
        let parsed = async {
            let len = read_head(&mut stream, &mut bytes).await?;
            let exchange = join(&bytes[..len], &mut acceptance);
            let (request, _) = ServerBuilder::new().accept(exchange).await.map_err(to_io_error)?;
            Ok((request, bytes.split_off(len)))
        };
        match parsed.await {
            Ok((request, read_ahead)) => Ok(Self { request, stream, acceptance, read_ahead }),
            Err(error) => {
                refuse(stream, "400 Bad Request").await;
                Err(error)
            }
        }
    }

    pub(in crate::net) async fn accept(mut self, config: &Config) -> io::Result<BoxedStream> {
        self.stream.write_all(&self.acceptance).await?;
        self.stream.flush().await?;
        let source = Source::new(self.stream, &self.read_ahead);
        let decoder = Decoder::new(Role::Server.websocket(source, limits(config)), Role::Server);
        Ok(Box::new(WebSocket::new(decoder, config.send_framing)))
    }

    pub(in crate::net) async fn forbid(self) {
        refuse(self.stream, "403 Forbidden").await;
    }
}

pub(super) async fn connect(
    stream: BoxedStream,
    url: &str,
    config: &Config,
) -> io::Result<BoxedStream> {
    let uri = url.parse().map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
    let builder = ClientBuilder::from_uri(uri).limits(limits(config));
    let (websocket, _) = builder.connect_on(Source::new(stream, &[])).await.map_err(to_io_error)?;
    Ok(Box::new(WebSocket::new(Decoder::new(websocket, Role::Client), config.send_framing)))
}

/// A message may be as large as the largest frame.
fn limits(config: &Config) -> Limits {
    let largest_frame = config.recv_framing.header_len() + config.recv_framing.max_body();
    Limits::default().max_payload_len(Some(largest_frame.max(MIN_MESSAGE_LIMIT)))
}

/// Reads up to the empty line that ends an HTTP request, and returns the request's length.
async fn read_head(stream: &mut BoxedStream, bytes: &mut Vec<u8>) -> io::Result<usize> {
    const METHOD: &[u8] = b"GET ";
    let invalid = |cause| Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    loop {
        let searched = bytes.len();
        bytes.reserve(512);
        if stream.read_buf(bytes).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if !bytes.starts_with(&METHOD[..METHOD.len().min(bytes.len())]) {
            return invalid("the client did not start with an HTTP GET request");
        }
        let is_end =
            |&len: &usize| bytes[..len].ends_with(b"\n\r\n") || bytes[..len].ends_with(b"\n\n");
        if let Some(len) = (searched..=bytes.len().min(MAX_REQUEST)).find(is_end) {
            // The library panics on a target that is not a URI.
            let target = bytes[METHOD.len()..].split(|&byte| byte == b' ').next();
            let is_uri = target.is_some_and(|target| Uri::try_from(target).is_ok());
            return if is_uri { Ok(len) } else { invalid("the HTTP request has a bad path") };
        }
        if bytes.len() >= MAX_REQUEST {
            return invalid("the HTTP request is over the limit of 16 KiB");
        }
    }
}

async fn refuse(mut stream: BoxedStream, status: &str) {
    let response =
        alloc::format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
    let sent = async {
        stream.write_all(response.as_bytes()).await?;
        stream.shutdown().await
    };
    if let Err(error) = sent.await {
        tracing::debug!(%error, "a client left before it was refused");
    }
}
