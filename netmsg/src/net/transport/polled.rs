use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;
use std::io::{self, IoSlice, Read, Write};

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};
use tokio::net::TcpStream;

use super::{ByteStream, tcp};

/// Finds the socket of a stream that netmsg opened or accepted. A game's own stream has none.
pub(in crate::net) type SocketOf<S> = fn(&S) -> Option<&TcpStream>;

/// An async stream seen as a non-blocking one: `Pending` becomes `WouldBlock`.
pub(in crate::net) struct Polled<'a, 'cx, S: ?Sized> {
    pub(in crate::net) stream: Pin<&'a mut S>,
    pub(in crate::net) socket_of: SocketOf<S>,
    pub(in crate::net) cx: &'a mut Context<'cx>,
    /// For a stream that has a socket.
    pub(in crate::net) send_flags: i32,
}

fn or_would_block<T>(poll: Poll<io::Result<T>>) -> io::Result<T> {
    match poll {
        Poll::Ready(result) => result,
        Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
    }
}

impl<'a, 'cx, S: ?Sized> Polled<'a, 'cx, S> {
    pub(in crate::net) fn new(
        stream: Pin<&'a mut S>,
        socket_of: SocketOf<S>,
        cx: &'a mut Context<'cx>,
    ) -> Self {
        Self { stream, socket_of, cx, send_flags: tcp::NO_SIGNAL }
    }
}

/// Asks the socket itself if the runtime says `Pending`. The runtime knows only what the system last told it:
/// nothing about a new socket, and nothing while a slow peer makes room in small steps.
#[inline]
fn send_on(
    socket: &TcpStream,
    cx: &mut Context<'_>,
    send: impl Fn(SockRef<'_>) -> io::Result<usize>,
) -> io::Result<usize> {
    while socket.poll_write_ready(cx)?.is_ready() {
        match socket.try_io(Interest::WRITABLE, || send(socket.into())) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            written => return written,
        }
    }
    send(socket.into())
}

impl<S: AsyncRead + ?Sized> Read for Polled<'_, '_, S> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(buffer);
        or_would_block(self.stream.as_mut().poll_read(self.cx, &mut buffer))?;
        Ok(buffer.filled().len())
    }
}

impl<S: AsyncWrite + ?Sized> Write for Polled<'_, '_, S> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match (self.socket_of)(&self.stream) {
            Some(socket) => {
                send_on(socket, self.cx, |socket| socket.send_with_flags(bytes, self.send_flags))
            }
            None => or_would_block(self.stream.as_mut().poll_write(self.cx, bytes)),
        }
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        match (self.socket_of)(&self.stream) {
            Some(socket) => send_on(socket, self.cx, |socket| {
                socket.send_vectored_with_flags(slices, self.send_flags)
            }),
            None => or_would_block(self.stream.as_mut().poll_write_vectored(self.cx, slices)),
        }
    }

    #[inline]
    fn flush(&mut self) -> io::Result<()> {
        or_would_block(self.stream.as_mut().poll_flush(self.cx))
    }
}

impl<S: AsyncRead + AsyncWrite + ?Sized> ByteStream for Polled<'_, '_, S> {
    fn shutdown(&mut self) -> io::Result<()> {
        or_would_block(self.stream.as_mut().poll_shutdown(self.cx))
    }

    fn set_patience(&mut self, patience: Duration) {
        if let Some(socket) = (self.socket_of)(&self.stream) {
            tcp::set_patience(&SockRef::from(socket), patience);
        }
    }
}
