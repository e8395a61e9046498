use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;

use tokio::io::AsyncWrite;

use crate::ToFrame;
use crate::net::alarm::{Alarm, now};
use crate::net::error::Cause;
use crate::net::liveness::Watchdog;
use crate::net::send_buffer::SendBuffer;
use crate::net::{Config, Error};

/// The sending side of a connection. All its state is here and none in a future, which is what
/// makes sending cancel safe.
#[derive(Debug)]
pub(super) struct Writing {
    buffer: SendBuffer,
    /// Bytes were written, and a stream such as TLS may still hold them.
    needs_flush: bool,
    is_closing: bool,
    stall: Watchdog,
    stall_alarm: Alarm,
    heartbeat_alarm: Alarm,
}

impl Writing {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            buffer: SendBuffer::new(config, now()),
            needs_flush: false,
            is_closing: false,
            stall: Watchdog::new(config.stall_timeout),
            stall_alarm: Alarm::default(),
            heartbeat_alarm: Alarm::default(),
        }
    }

    #[inline]
    pub(super) fn queue(&mut self, message: &impl ToFrame) -> Result<(), Error> {
        self.buffer.push(message)
    }

    pub(super) fn queued(&self) -> usize {
        self.buffer.unwritten().len()
    }

    #[inline]
    pub(super) fn is_heartbeat_due(&self) -> bool {
        self.buffer.next_heartbeat().is_some_and(|next| next <= now())
    }

    pub(super) async fn flush(
        &mut self,
        stream: &mut (impl AsyncWrite + Unpin),
    ) -> Result<(), Error> {
        poll_fn(|cx| self.poll_flush(cx, stream)).await
    }

    pub(super) async fn close(
        &mut self,
        stream: &mut (impl AsyncWrite + Unpin),
    ) -> Result<(), Error> {
        if !self.is_closing {
            self.flush(stream).await?;
            self.buffer.close(io::ErrorKind::BrokenPipe);
            self.is_closing = true;
        }
        poll_fn(|cx| match Pin::new(&mut *stream).poll_shutdown(cx) {
            Poll::Ready(result) => Poll::Ready(Ok(result?)),
            Poll::Pending => self.poll_stalled(cx).map(Err),
        })
        .await
    }

    /// Writes what is queued, and each heartbeat in its time. Ready only with an error.
    pub(super) fn poll_keep_alive(
        &mut self,
        cx: &mut Context<'_>,
        stream: &mut (impl AsyncWrite + Unpin),
    ) -> Poll<Error> {
        loop {
            if let Err(error) = ready!(self.poll_flush(cx, stream)) {
                return Poll::Ready(error);
            }
            ready!(self.heartbeat_alarm.poll(cx, self.buffer.next_heartbeat()));
        }
    }

    fn poll_flush(
        &mut self,
        cx: &mut Context<'_>,
        stream: &mut (impl AsyncWrite + Unpin),
    ) -> Poll<Result<(), Error>> {
        self.buffer.check_open()?;
        if self.is_heartbeat_due() {
            self.buffer.beat(now())?;
        }
        match self.poll_write_all(cx, stream) {
            Poll::Pending => self.poll_stalled(cx).map(Err),
            ready => ready,
        }
    }

    fn poll_write_all(
        &mut self,
        cx: &mut Context<'_>,
        stream: &mut (impl AsyncWrite + Unpin),
    ) -> Poll<Result<(), Error>> {
        while let bytes @ [_, ..] = self.buffer.unwritten() {
            let result = ready!(Pin::new(&mut *stream).poll_write(cx, bytes));
            self.buffer.advance(result)?;
            self.needs_flush = true;
            self.stall.feed();
        }
        if self.needs_flush {
            ready!(Pin::new(stream).poll_flush(cx)).map_err(|error| self.buffer.fail(error))?;
            self.needs_flush = false;
            self.stall.feed();
        }
        Poll::Ready(Ok(()))
    }

    fn poll_stalled(&mut self, cx: &mut Context<'_>) -> Poll<Error> {
        self.stall.wait(now());
        ready!(self.stall_alarm.poll(cx, self.stall.deadline()));
        self.buffer.close(io::ErrorKind::TimedOut);
        Poll::Ready(Error(Cause::Stalled(self.stall.timeout())))
    }
}
