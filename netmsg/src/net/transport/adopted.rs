//! A stream that the game supplies, such as an in-memory pipe or its own encryption.

use alloc::boxed::Box;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::io;
use std::sync::{Mutex, PoisonError};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use super::stream::{BoxedStream, TransportStream, forward_async_write};

/// The mutex is never locked. It makes the type `Sync` without asking that of the stream.
struct Adopted<S>(Mutex<Pin<Box<S>>>);

pub(in crate::net) fn adopt(stream: impl AsyncRead + AsyncWrite + Send + 'static) -> BoxedStream {
    Box::new(Adopted(Mutex::new(Box::pin(stream))))
}

impl<S> Adopted<S> {
    fn stream(&mut self) -> Pin<&mut S> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut()
    }
}

impl<S: AsyncRead> AsyncRead for Adopted<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.get_mut().stream().poll_read(cx, buffer)
    }
}

forward_async_write!(impl<S: AsyncWrite> for Adopted<S>, |this| this.stream());

impl<S: AsyncRead + AsyncWrite + Send> TransportStream for Adopted<S> {
    fn socket(&self) -> Option<&TcpStream> {
        None
    }
}
