use alloc::vec::Vec;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;

use bytes::{Buf, Bytes};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::net::transport::stream::BoxedStream;

/// The stream that tokio-websockets reads from.
///
/// The library answers pings and closes while it reads. Those answers are collected here instead of
/// being sent, so that reading never waits for a write, and a close is answered only after the last
/// reply to the peer's messages.
pub(in crate::net::transport) struct Source {
    pub(super) stream: BoxedStream,
    /// Bytes that were read together with the HTTP request.
    read_ahead: Bytes,
    /// The address where the last read ended in the library's buffer, until all of that is parsed.
    unparsed_end: Option<usize>,
    /// `None` during a client's handshake, whose writes do go to the stream.
    pub(super) answers: Option<Vec<u8>>,
}

impl Source {
    pub(in crate::net::transport) fn new(stream: BoxedStream, read_ahead: &[u8]) -> Self {
        let read_ahead = Bytes::copy_from_slice(read_ahead);
        Self { stream, read_ahead, unparsed_end: None, answers: None }
    }

    /// The library has returned a whole binary message.
    ///
    /// It does not say whether its buffer is empty. But a payload is a slice of that buffer, so one
    /// that ends where the last read ended has left nothing behind.
    pub(super) fn note_parsed(&mut self, payload: &[u8]) {
        if !payload.is_empty() && self.unparsed_end == Some(payload.as_ptr_range().end.addr()) {
            self.unparsed_end = None;
        }
    }

    /// Whether the library is known to hold no bytes.
    pub(super) fn is_all_parsed(&self) -> bool {
        self.unparsed_end.is_none()
    }
}

impl AsyncRead for Source {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.read_ahead.is_empty() {
            ready!(Pin::new(&mut self.stream).poll_read(cx, buffer))?;
        } else {
            move_bytes(&mut self.read_ahead, buffer);
        }
        self.unparsed_end = Some(buffer.filled().as_ptr_range().end.addr());
        Poll::Ready(Ok(()))
    }
}

/// Moves as many bytes as fit. An emptied `source` lets go of its memory.
pub(super) fn move_bytes(source: &mut Bytes, buffer: &mut ReadBuf<'_>) {
    let count = source.len().min(buffer.remaining());
    buffer.put_slice(&source[..count]);
    if count == source.len() { *source = Bytes::new() } else { source.advance(count) }
}

impl AsyncWrite for Source {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        match &mut self.answers {
            Some(answers) => Pin::new(answers).poll_write(cx, bytes),
            None => Pin::new(&mut self.stream).poll_write(cx, bytes),
        }
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        match self.answers {
            Some(_) => Poll::Ready(Ok(())),
            None => Pin::new(&mut self.stream).poll_flush(cx),
        }
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
