use core::pin::Pin;
use core::task::{Context, Poll, ready};
use core::time::Duration;

use tokio::io::{AsyncRead, ReadBuf};

use crate::net::alarm::{Alarm, now};
use crate::net::error::Cause;
use crate::net::liveness::Watchdog;
use crate::net::{Config, Error};
use crate::{Frame, Splitter};

/// The receiving side of a connection. All its state is here and none in a future, which is what
/// makes receiving cancel safe.
#[derive(Debug)]
pub(super) struct Reading {
    splitter: Splitter,
    idle: Watchdog,
    alarm: Alarm,
    has_ended: bool,
}

impl Reading {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            splitter: config.splitter(),
            idle: Watchdog::new(config.idle_timeout.unwrap_or(Duration::MAX)),
            alarm: Alarm::default(),
            has_ended: false,
        }
    }

    #[inline]
    pub(super) fn has_frame(&self) -> bool {
        self.splitter.has_frame() == Ok(true)
    }

    /// Ready once `take_frame` has its answer.
    #[inline]
    pub(super) fn poll_ready(
        &mut self,
        cx: &mut Context<'_>,
        stream: &mut (impl AsyncRead + Unpin),
    ) -> Poll<Result<(), Error>> {
        if self.has_ended || self.has_frame() {
            return Poll::Ready(Ok(()));
        }
        let result = ready!(self.poll_fill(cx, stream));
        if let Err(error) = &result {
            tracing::debug!(%error, "the connection is lost");
            self.has_ended = true;
        }
        Poll::Ready(result)
    }

    #[inline]
    pub(super) fn take_frame(&mut self) -> Option<Frame<'_>> {
        self.idle.feed();
        self.splitter.next_frame().ok().flatten()
    }

    fn poll_fill(
        &mut self,
        cx: &mut Context<'_>,
        stream: &mut (impl AsyncRead + Unpin),
    ) -> Poll<Result<(), Error>> {
        while !self.splitter.has_frame()? {
            let mut room = ReadBuf::new(self.splitter.read_room());
            if Pin::new(&mut *stream).poll_read(cx, &mut room)?.is_pending() {
                self.idle.wait(now());
                ready!(self.alarm.poll(cx, self.idle.deadline()));
                return Poll::Ready(Err(Error(Cause::Idle(self.idle.timeout()))));
            }
            let count = room.filled().len();
            if count == 0 {
                self.has_ended = true;
                return Poll::Ready(Ok(self.splitter.finish()?));
            }
            self.splitter.advance(count);
        }
        Poll::Ready(Ok(()))
    }
}
