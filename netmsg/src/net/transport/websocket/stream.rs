use alloc::vec::Vec;
use core::mem;
use core::pin::Pin;
use core::task::{Context, Poll, Waker, ready};
use std::io::{self, IoSlice};

use bytes::Bytes;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_websockets::{CloseCode, Error};

use super::decoder::Decoder;
use super::encoder::{encode_close, encode_frames, to_io_error};
use super::role::Role;
use super::source::move_bytes;
use crate::Framing;
use crate::net::transport::stream::{BoxedStream, TransportStream};

/// The size of the output at which pings go unanswered, so that they cannot make it grow.
const MAX_OUTPUT_FOR_PONG: usize = 64 << 10;

/// The most messages that one read decodes, so that a flood of tiny ones cannot hold the thread.
const MAX_MESSAGES_PER_READ: usize = 1024;

pub(in crate::net::transport) struct WebSocket {
    decoder: Decoder,
    /// The rest of the binary message that is being read.
    message: Bytes,
    input: Input,
    /// Encoded messages, of which `output[written..]` has not reached the stream.
    output: Vec<u8>,
    written: usize,
    /// A write waits for the stream. A read must then not poll it, which would take over its waker.
    is_writer_waiting: bool,
    /// The Close message to end with, if the peer has closed or broken the protocol.
    close_answer: Vec<u8>,
    has_sent_close: bool,
    framing: Framing,
}

enum Input {
    Open,
    /// Reading ended with this error, which is reported after the bytes that came before it.
    Failed(io::Error),
    /// The error was reported. Further input is not decoded, only drained.
    Broken,
    Ended,
}

impl WebSocket {
    /// `framing` is that of the frames that will be written.
    pub(in crate::net::transport) fn new(decoder: Decoder, framing: Framing) -> Self {
        Self {
            decoder,
            message: Bytes::new(),
            input: Input::Open,
            output: Vec::new(),
            written: 0,
            is_writer_waiting: false,
            close_answer: Vec::new(),
            has_sent_close: false,
            framing,
        }
    }

    fn stream(&mut self) -> Pin<&mut BoxedStream> {
        Pin::new(&mut self.decoder.source_mut().stream)
    }

    /// Handles the next message, and returns its bytes if it is a binary one.
    fn poll_message(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<Bytes>> {
        match ready!(self.decoder.poll_next(cx)) {
            Some(Ok(message)) if message.is_binary() => {
                return Poll::Ready(Ok(message.into_payload().into()));
            }
            Some(Ok(message)) if message.is_text() => {
                const CAUSE: &str = "a WebSocket text message came; only binary ones carry frames";
                encode_close(
                    self.decoder.role(),
                    CloseCode::UNSUPPORTED_DATA,
                    CAUSE,
                    &mut self.close_answer,
                )?;
                return Poll::Ready(Err(io::Error::new(io::ErrorKind::InvalidData, CAUSE)));
            }
            Some(Ok(message)) if message.is_close() => {
                (self.close_answer, self.input) = (self.decoder.take_answer()?, Input::Ended);
            }
            Some(Ok(_ping_or_pong)) => {
                let pong = self.decoder.take_answer()?;
                if !self.has_sent_close && self.output.len() < MAX_OUTPUT_FOR_PONG {
                    self.output.extend(pong);
                }
            }
            Some(Err(error)) => {
                self.close_answer = self.decoder.take_answer()?;
                // The library prepares no Close message when a fragmented message exceeds the size
                // limit.
                if self.close_answer.is_empty() && matches!(error, Error::PayloadTooLong { .. }) {
                    encode_close(
                        self.decoder.role(),
                        CloseCode::MESSAGE_TOO_BIG,
                        "",
                        &mut self.close_answer,
                    )?;
                }
                return Poll::Ready(Err(to_io_error(error)));
            }
            None => self.input = Input::Ended,
        }
        Poll::Ready(Ok(Bytes::new()))
    }

    fn poll_write_output(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        while self.written < self.output.len() {
            let stream = Pin::new(&mut self.decoder.source_mut().stream);
            match ready!(stream.poll_write(cx, &self.output[self.written..]))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                count => self.written += count,
            }
        }
        (self.output, self.written) = (Vec::new(), 0);
        self.stream().poll_flush(cx)
    }

    fn queue_close(&mut self) -> io::Result<()> {
        if mem::replace(&mut self.has_sent_close, true) {
            return Ok(());
        }
        if self.close_answer.is_empty() {
            return encode_close(
                self.decoder.role(),
                CloseCode::NORMAL_CLOSURE,
                "",
                &mut self.output,
            );
        }
        self.output.append(&mut self.close_answer);
        Ok(())
    }
}

impl AsyncRead for WebSocket {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let (this, start) = (self.get_mut(), buffer.filled().len());
        move_bytes(&mut this.message, buffer);
        let mut messages = 0;
        while buffer.remaining() > 0 && matches!(this.input, Input::Open) {
            messages += 1;
            if messages > MAX_MESSAGES_PER_READ {
                cx.waker().wake_by_ref();
                break;
            }
            match this.poll_message(cx) {
                Poll::Ready(Ok(message)) => this.message = message,
                Poll::Ready(Err(error)) => this.input = Input::Failed(error),
                Poll::Pending => break,
            }
            move_bytes(&mut this.message, buffer);
        }
        if !this.output.is_empty() && !this.is_writer_waiting {
            // Sends pongs. If the stream has failed, the next read or write reports it.
            let _ = this.poll_write_output(cx);
        }
        if buffer.filled().len() > start || buffer.remaining() == 0 {
            return Poll::Ready(Ok(()));
        }
        match &mut this.input {
            Input::Open => Poll::Pending,
            Input::Ended => Poll::Ready(Ok(())),
            Input::Broken => this.stream().poll_read(cx, buffer),
            Input::Failed(error) => {
                let error = mem::replace(error, io::ErrorKind::Other.into());
                this.input = Input::Broken;
                Poll::Ready(Err(error))
            }
        }
    }
}

impl AsyncWrite for WebSocket {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    /// Takes only whole frames, so that the next write starts at a frame too.
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        ready!(self.as_mut().poll_flush(cx))?;
        let this = self.get_mut();
        Poll::Ready(encode_frames(this.decoder.role(), &this.framing, slices, &mut this.output))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let result = self.poll_write_output(cx);
        self.is_writer_waiting = result.is_pending();
        result
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.queue_close()?;
        ready!(self.as_mut().poll_flush(cx))?;
        // The protocol leaves it to the server to end the stream underneath.
        match self.decoder.role() {
            Role::Server => self.stream().poll_shutdown(cx),
            Role::Client => Poll::Ready(Ok(())),
        }
    }
}

impl TransportStream for WebSocket {
    fn socket(&self) -> Option<&TcpStream> {
        self.decoder.source().stream.socket()
    }

    fn unflushed(&self) -> usize {
        self.output.len() - self.written
    }
}

impl Drop for WebSocket {
    /// A client that is dropped after the server's close still answers it, if that needs no wait.
    fn drop(&mut self) {
        if self.decoder.role() == Role::Client && !self.close_answer.is_empty() {
            let _ = Pin::new(self).poll_shutdown(&mut Context::from_waker(Waker::noop()));
        }
    }
}
