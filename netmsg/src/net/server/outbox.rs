use core::mem;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io::{self, IoSlice};

use super::frame_queue::FrameQueue;
use crate::Framing;
use crate::net::transport::TransportStream;

/// The most separate pieces in one write.
const MAX_SLICES: usize = 64;

/// The frames that the game has flushed to one client, and the writing of them.
pub(super) struct Outbox {
    queue: FrameQueue,
    limit: usize,
    /// Bytes were written, and a stream such as TLS may still hold them.
    needs_flush: bool,
    /// No more frames are accepted.
    is_sealed: bool,
    /// The stream has taken bytes since the client's task last looked.
    pub(super) has_progressed: bool,
    /// A write's error, kept until the client's last messages have been read.
    pub(super) failure: Option<io::Error>,
    pub(super) bytes_sent: u64,
    pub(super) frames_sent: u64,
}

impl Outbox {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            queue: FrameQueue::default(),
            limit,
            needs_flush: false,
            is_sealed: false,
            has_progressed: false,
            failure: None,
            bytes_sent: 0,
            frames_sent: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.queue.len()
    }

    pub(super) fn limit(&self) -> usize {
        self.limit
    }

    /// Whether any bytes wait, here or in the stream's own buffer.
    pub(super) fn is_behind(&self) -> bool {
        self.needs_flush || !self.queue.is_empty()
    }

    /// Queues `frames`, and returns whether the queue is still within its limit. An empty queue takes
    /// any amount.
    #[must_use]
    pub(super) fn push(&mut self, frames: FrameQueue) -> bool {
        if self.is_sealed {
            return true;
        }
        let pushed = frames.len();
        self.queue.append(frames);
        self.len() <= self.limit.max(pushed)
    }

    /// Replaces the frames that have not begun to leave by `last`, and accepts no more.
    pub(super) fn replace_backlog(&mut self, last: FrameQueue, framing: &Framing) {
        if !mem::replace(&mut self.is_sealed, true) {
            self.queue.drop_backlog(framing);
            self.queue.append(last);
        }
    }

    pub(super) fn seal(&mut self) {
        self.is_sealed = true;
    }

    /// Drops what is queued, and accepts no more.
    pub(super) fn discard(&mut self) {
        (self.queue, self.needs_flush, self.is_sealed) = (FrameQueue::default(), false, true);
    }

    /// Writes as much as the stream takes. If anything is left, `cx` is woken when it takes more.
    pub(super) fn write(&mut self, stream: &mut dyn TransportStream, cx: &mut Context<'_>) {
        let unflushed = stream.unflushed();
        if let Poll::Ready(Err(error)) = self.poll_write_all(Pin::new(stream), cx) {
            self.failure = Some(error);
            self.discard();
        }
        self.has_progressed |= stream.unflushed() < unflushed;
    }

    fn poll_write_all(
        &mut self,
        mut stream: Pin<&mut dyn TransportStream>,
        cx: &mut Context<'_>,
    ) -> Poll<io::Result<()>> {
        loop {
            // Flushing before each write keeps the backlog here, where it can still be replaced.
            if self.needs_flush {
                ready!(stream.as_mut().poll_flush(cx))?;
                (self.needs_flush, self.has_progressed) = (false, true);
            }
            if self.queue.is_empty() {
                return Poll::Ready(Ok(()));
            }
            let mut slices = [IoSlice::new(&[]); MAX_SLICES];
            let count = ready!(match self.queue.front(&mut slices) {
                1 => stream.as_mut().poll_write(cx, &slices[0]),
                used => stream.as_mut().poll_write_vectored(cx, &slices[..used]),
            })?;
            if count == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
            self.frames_sent += self.queue.advance(count) as u64;
            self.bytes_sent += count as u64;
            (self.needs_flush, self.has_progressed) = (true, true);
        }
    }
}
