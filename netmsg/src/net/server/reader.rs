//! Reads one client's stream into its inbox.

use alloc::vec::Vec;
use core::mem::{self, MaybeUninit};
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;
use std::time::Instant;

use tokio::io::{AsyncRead, ReadBuf};

use super::event::DisconnectReason;
use super::link::State;
use super::throttle::Throttle;
use crate::net::config::Config;
use crate::net::frames::first_frame;
use crate::net::probe::SocketProbe;
use crate::net::state::{WakeAt, Watchdog};
use crate::net::transport::BoxedStream;

/// The most bytes in one read. Reads go to the stack, so that a quiet client holds no buffer.
const READ_SIZE: usize = 32 << 10;

/// The most reads before the task lets others run, since it holds its link's lock meanwhile.
const MAX_READS: usize = 4;

pub(super) struct Reader {
    /// The start of a frame whose remaining bytes have not arrived yet.
    partial: Vec<u8>,
    idle: Watchdog,
    rate_limit: Option<Throttle>,
}

impl Reader {
    pub(super) fn new(config: &Config, now: Instant) -> Self {
        Self {
            partial: Vec::new(),
            idle: Watchdog::new(config.idle_timeout.unwrap_or(Config::DEFAULT_IDLE_TIMEOUT)),
            rate_limit: config.server.max_recv_rate.map(|rate| Throttle::new(rate, now)),
        }
    }

    /// Reads until it must wait. An error means that reading is over.
    pub(super) fn read(
        &mut self,
        state: &mut State,
        config: &Config,
        probe: SocketProbe,
        cx: &mut Context<'_>,
        now: Instant,
    ) -> Result<WakeAt, DisconnectReason> {
        // The other half of the queue is the batch that the game loop is working through.
        let inbox_limit = (config.max_recv_queue / 2).max(1);
        let mut buffer = [MaybeUninit::uninit(); READ_SIZE];
        for _ in 0..MAX_READS {
            let room = inbox_limit.saturating_sub(state.inbox.len()).min(READ_SIZE);
            let allowed = self.rate_limit.as_ref().map_or(room, |limit| limit.allowance(now));
            if room == 0 || allowed == 0 {
                self.idle.pause(now);
                state.is_inbox_full = room == 0;
                return Ok((room > 0).then(|| Throttle::retry_at(now)));
            }
            let mut bytes = ReadBuf::uninit(&mut buffer[..room.min(allowed)]);
            let stream = state.stream.as_mut().ok_or(DisconnectReason::Shutdown)?;
            let read = Pin::new(stream).poll_read(cx, &mut bytes);
            if read.map_err(DisconnectReason::Io)?.is_pending() {
                return self.idle.wait(now, &probe).map_err(|_| DisconnectReason::Idle);
            }
            if bytes.filled().is_empty() {
                return Err(self.reason_at_end_of_stream(state, config));
            }
            if let Some(limit) = &mut self.rate_limit {
                limit.spend(bytes.filled().len(), now);
            }
            self.absorb(bytes.filled(), state, config)?;
        }
        cx.waker().wake_by_ref();
        Ok(None)
    }

    /// Moves the frames that `bytes` completes to the inbox, and keeps the rest.
    fn absorb(
        &mut self,
        bytes: &[u8],
        state: &mut State,
        config: &Config,
    ) -> Result<(), DisconnectReason> {
        state.bytes_received += bytes.len() as u64;
        self.partial.extend_from_slice(bytes);
        let mut whole = 0;
        let fault = loop {
            match first_frame(&config.recv_framing, &config.limits, &self.partial[whole..]) {
                Ok(Some((_, len))) => whole += len,
                rest => break rest.err(),
            }
            state.frames_received += 1;
        };
        if whole > 0 {
            self.idle.reset();
            let rest = self.partial.split_off(whole);
            let frames = mem::replace(&mut self.partial, rest);
            if state.inbox.is_empty() {
                state.inbox = frames;
            } else {
                state.inbox.extend_from_slice(&frames);
            }
        }
        fault.map_or(Ok(()), |error| Err(DisconnectReason::Frame(error)))
    }

    fn reason_at_end_of_stream(&self, state: &mut State, config: &Config) -> DisconnectReason {
        // The system reports a reset once, perhaps to a write. A broken pipe follows a clean close.
        let failure = state.outbox.failure.take();
        if let Some(error) = failure.filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            return DisconnectReason::Io(error);
        }
        let cut = config.recv_framing.frames(&self.partial).find_map(Result::err);
        cut.map_or(DisconnectReason::Closed, DisconnectReason::Frame)
    }
}

/// Reads and drops input. Ready at the end of the stream.
pub(super) fn poll_discard(stream: &mut BoxedStream, cx: &mut Context<'_>) -> Poll<()> {
    let mut buffer = [MaybeUninit::uninit(); READ_SIZE];
    for _ in 0..MAX_READS {
        let mut bytes = ReadBuf::uninit(&mut buffer);
        let read = ready!(Pin::new(&mut *stream).poll_read(cx, &mut bytes));
        if read.is_err() || bytes.filled().is_empty() {
            return Poll::Ready(());
        }
    }
    cx.waker().wake_by_ref();
    Poll::Pending
}
