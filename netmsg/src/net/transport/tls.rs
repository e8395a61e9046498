//! TLS over another stream, by rustls.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;

use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::TcpStream;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::{TlsAcceptor, TlsConnector, TlsStream};

use super::stream::{BoxedStream, TransportStream, forward_async_write};
use crate::net::certificates::{Roots, Tls};

/// The most bytes that rustls may hold unsent: one record. Bytes there can no longer be replaced by
/// `send_latest`, and `queued` does not count them.
const MAX_UNSENT: usize = 16 << 10;

struct Encrypted(TlsStream<BoxedStream>);

pub(in crate::net) async fn accept(stream: BoxedStream, tls: &Tls) -> io::Result<BoxedStream> {
    let mut stream = TlsAcceptor::from(tls.server_config()).accept(stream).await?;
    stream.get_mut().1.set_buffer_limit(Some(MAX_UNSENT));
    Ok(Box::new(Encrypted(stream.into())))
}

pub(super) async fn connect(
    stream: BoxedStream,
    host: &str,
    roots: &Roots,
) -> io::Result<BoxedStream> {
    let name = ServerName::try_from(host.to_owned())
        .map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
    let stream = TlsConnector::from(roots.client_config()?).connect(name, stream).await?;
    Ok(Box::new(Encrypted(stream.into())))
}

impl AsyncRead for Encrypted {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Poll::Ready(match ready!(Pin::new(&mut self.0).poll_read(cx, buffer)) {
            // Mono closes without TLS's `close_notify`. The framing still detects a cut frame.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(()),
            result => result,
        })
    }
}

forward_async_write!(impl for Encrypted, |this| Pin::new(&mut this.0));

impl TransportStream for Encrypted {
    fn socket(&self) -> Option<&TcpStream> {
        self.0.get_ref().0.socket()
    }
}
