//! The task that serves one client's stream.

use alloc::sync::Arc;
use core::future::poll_fn;
use core::mem;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::time::Instant;

use tokio::io::AsyncWrite;

use super::event::DisconnectReason;
use super::frame_queue::{Encoded, FrameQueue};
use super::link::{Link, Phase, State};
use super::reader::{Reader, poll_discard};
use super::relay::READER_PATIENCE;
use super::shared::{Registration, SharedState};
use crate::net::alarm::{Alarm, now};
use crate::net::probe::SocketProbe;
use crate::net::state::{Closing, Sending, Step, WakeAt, earliest};

/// Serves a client until its connection is closed.
pub(super) async fn serve(registration: Registration) {
    let Registration { link, shared, .. } = &registration;
    let probe = link.lock().stream.as_ref().map(|stream| stream.probe()).unwrap_or_default();
    let mut alarm = Alarm::default();
    {
        let mut open = Open {
            reader: Reader::new(&shared.config, now()),
            timers: Sending::new(&shared.config, now(), probe.is_tcp()),
            probe,
        };
        poll_fn(|cx| {
            drive(link, &mut alarm, cx, |state, cx, now| open.step(state, shared, cx, now))
        })
        .await;
    }
    let mut ending = Ending { closing: None, is_input_over: false, is_output_over: false, probe };
    poll_fn(|cx| drive(link, &mut alarm, cx, |state, cx, now| ending.step(state, shared, cx, now)))
        .await;
}

/// Repeats `step` under the link's lock, until it is done.
fn drive(
    link: &Arc<Link>,
    alarm: &mut Alarm,
    cx: &mut Context<'_>,
    mut step: impl FnMut(&mut State, &mut Context<'_>, Instant) -> Step,
) -> Poll<()> {
    loop {
        let outcome = link.update(|state| {
            state.waker.clone_from(cx.waker());
            step(state, cx, now())
        });
        match outcome {
            Step::Done => return Poll::Ready(()),
            Step::Wait(wake_at) => ready!(alarm.poll(cx, wake_at)),
        }
    }
}

/// The task's own state while the client is connected.
struct Open {
    reader: Reader,
    timers: Sending,
    probe: SocketProbe,
}

impl Open {
    /// Done once reading is over.
    fn step(
        &mut self,
        state: &mut State,
        shared: &SharedState,
        cx: &mut Context<'_>,
        now: Instant,
    ) -> Step {
        if self.timers.take_heartbeat(now) && state.phase == Phase::Open {
            state.push(FrameQueue::of(&Encoded::Copied { bytes: &shared.heartbeat, frames: 1 }));
        }
        if state.phase != Phase::Open {
            return Step::Done;
        }
        let wake_at = self.write(state, now).and_then(|write_at| {
            let read_at = self.reader.read(state, &shared.config, self.probe, cx, now)?;
            let release_at = state.debt.try_release(now);
            Ok(earliest([write_at, read_at, release_at, self.timers.next_heartbeat()]))
        });
        wake_at.map(Step::Wait).unwrap_or_else(|reason| {
            state.end(reason);
            Step::Done
        })
    }

    fn write(&mut self, state: &mut State, now: Instant) -> Result<WakeAt, DisconnectReason> {
        state.write();
        if mem::take(&mut state.outbox.has_progressed) || !state.outbox.is_behind() {
            self.timers.on_progress();
            state.is_stuck = false;
        }
        if !state.outbox.is_behind() {
            return Ok(None);
        }
        let stall_at =
            self.timers.on_blocked(now, &self.probe).map_err(|_| DisconnectReason::SlowReader)?;
        let patience = self.timers.allow_for_buffer(READER_PATIENCE);
        let patience_left = patience.saturating_sub(self.timers.blocked_for(now));
        state.is_stuck = patience_left.is_zero();
        Ok(earliest([stall_at, (!state.is_stuck).then(|| now + patience_left)]))
    }
}

/// The task's own state after reading has stopped.
struct Ending {
    closing: Option<Closing>,
    is_input_over: bool,
    is_output_over: bool,
    probe: SocketProbe,
}

impl Ending {
    /// Delivers what is queued, ends the stream, and waits for the client to end its own.
    fn step(
        &mut self,
        state: &mut State,
        shared: &SharedState,
        cx: &mut Context<'_>,
        now: Instant,
    ) -> Step {
        state.write();
        let stream = match (state.phase, &mut state.stream) {
            (Phase::Released, Some(stream)) => stream,
            (Phase::Open | Phase::Ending, Some(_)) => return Step::Wait(None),
            (Phase::Aborted, _) | (_, None) => return Step::Done,
        };
        if !self.is_output_over && !state.outbox.is_behind() {
            // A failure means that the client is gone, which reading finds too.
            self.is_output_over = Pin::new(&mut *stream).poll_shutdown(cx).is_ready();
        }
        self.is_input_over = self.is_input_over || poll_discard(stream, cx).is_ready();
        if self.is_input_over && self.is_output_over {
            return Step::Done;
        }
        let timeout = shared.config.close_timeout;
        let closing = self.closing.get_or_insert_with(|| Closing::new(timeout, now));
        // An ended stream is always readable, which must not put the timeout off.
        let probe = if self.is_input_over { SocketProbe::default() } else { self.probe };
        closing.wait_for_end(now, &probe).map(Step::Wait).unwrap_or_else(|_| {
            if state.outbox.is_behind() {
                tracing::warn!(unsent = state.outbox.len(), "closed before all was delivered");
                state.abort();
            }
            Step::Done
        })
    }
}
