//! Runs an endpoint's non-blocking operations on an async stream.

use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io::{self, Read, Write};
use std::time::Instant;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::net::alarm::{Alarm, now};
use crate::net::endpoint::Shutdown;
use crate::net::error::Error;
use crate::net::state::Step;

/// An async stream, and the timer for the operation that is waiting on it.
#[derive(Debug)]
pub(super) struct Driver<S> {
    pub(super) stream: S,
    alarm: Alarm,
}

impl<S: Unpin> Driver<S> {
    pub(super) fn new(stream: S) -> Self {
        Self { stream, alarm: Alarm::default() }
    }

    /// Repeats `operation` until it is done.
    pub(super) async fn run(
        &mut self,
        mut operation: impl FnMut(&mut Polled<'_, '_, S>, Instant) -> Result<Step, Error>,
    ) -> Result<(), Error> {
        poll_fn(|cx| {
            while let Step::Wait(wake_at) =
                operation(&mut Polled { stream: &mut self.stream, cx }, now())?
            {
                ready!(self.alarm.poll(cx, wake_at));
            }
            Poll::Ready(Ok(()))
        })
        .await
    }
}

/// An async stream seen as a non-blocking one: `Pending` becomes `WouldBlock`.
pub(super) struct Polled<'a, 'cx, S> {
    stream: &'a mut S,
    cx: &'a mut Context<'cx>,
}

fn or_would_block<T>(poll: Poll<io::Result<T>>) -> io::Result<T> {
    match poll {
        Poll::Ready(result) => result,
        Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
    }
}

impl<S: AsyncRead + Unpin> Read for Polled<'_, '_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(buffer);
        or_would_block(Pin::new(&mut *self.stream).poll_read(self.cx, &mut buffer))?;
        Ok(buffer.filled().len())
    }
}

impl<S: AsyncWrite + Unpin> Write for Polled<'_, '_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        or_would_block(Pin::new(&mut *self.stream).poll_write(self.cx, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        or_would_block(Pin::new(&mut *self.stream).poll_flush(self.cx))
    }
}

impl<S: AsyncWrite + Unpin> Shutdown for Polled<'_, '_, S> {
    fn shutdown(&mut self) -> io::Result<()> {
        or_would_block(Pin::new(&mut *self.stream).poll_shutdown(self.cx))
    }
}
