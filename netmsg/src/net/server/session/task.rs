//! The task that serves one client's stream.

use alloc::sync::Arc;
use core::future::poll_fn;
use core::sync::atomic::Ordering::Relaxed;
use core::task::{Context, Poll, ready};
use std::time::Instant;

use super::Session;
use super::state::{Phase, State};
use super::stream::polled;
use crate::net::alarm::{Alarm, now};
use crate::net::core::{Step, WakeAt};
use crate::net::error::Error;
use crate::net::server::bucket::RETRY_AFTER;
use crate::net::server::event::DisconnectReason;
use crate::net::transport::READ_SIZE;

/// A turn ends after this many reads, or `READ_SIZE` bytes, whether or not they held a frame.
const MAX_READS: usize = 8;

/// Serves a client until its connection is closed.
pub(in crate::net::server) fn serve(session: Arc<Session>) -> impl Future<Output = ()> {
    let mut task = Task { session, alarm: Alarm::default() };
    async move {
        while poll_fn(|cx| task.poll_turn(cx)).await == Step::Again {
            // Unlike a wake, this lets the runtime look at the other sockets first.
            tokio::task::yield_now().await;
        }
    }
}

struct Task {
    session: Arc<Session>,
    alarm: Alarm,
}

impl Task {
    fn poll_turn(&mut self, cx: &mut Context<'_>) -> Poll<Step> {
        if self.session.waiting.load(Relaxed) > 0 {
            return Poll::Ready(Step::Again);
        }
        loop {
            match self.session.update(|state| state.take_turn(cx, now())) {
                Step::Wait(wake_at) => ready!(self.alarm.poll(cx, wake_at)),
                step => return Poll::Ready(step),
            }
        }
    }
}

impl Drop for Task {
    /// Also runs if the runtime stops first. The game must then still hear that the client is gone.
    fn drop(&mut self) {
        let _stream = self.session.update(|state| {
            state.end(DisconnectReason::Shutdown);
            state.core.discard_output();
            state.stream.take()
        });
    }
}

impl State {
    /// Reads, writes and looks at the timers. Done once the stream may be dropped.
    #[inline]
    fn take_turn(&mut self, cx: &mut Context<'_>, now: Instant) -> Step {
        self.waker.clone_from(cx.waker());
        let step = self.read(cx, now).and_then(|step| {
            if self.is_open() && !self.core.is_receiving() {
                self.core.stop_receiving()?;
                self.end(DisconnectReason::Closed);
            }
            self.core.queue_heartbeat(now)?;
            if self.link.has_work(&self.core) {
                let had_failed = self.core.has_output_failed();
                self.write(now);
                if self.core.has_output_failed() && !had_failed {
                    return Ok(Step::Again);
                }
            }
            Ok(step.by(self.core.wait_for_output(now)?))
        });
        let step = step.unwrap_or_else(|error| {
            self.end(DisconnectReason::of(error));
            Step::Again
        });
        self.must_wake = false;
        if self.is_aborted || self.stream.is_none() {
            return Step::Done;
        }
        // The close timeout starts once the backlog has left, or at once if the server is closing.
        if self.phase != Phase::Released || self.core.is_behind() && !self.is_server_closing {
            return step;
        }
        match self.core.wait_for_close(now) {
            Ok(Step::Wait(deadline)) => step.by(deadline),
            Ok(_) => Step::Done,
            Err(_) => {
                if self.core.is_behind() {
                    let unsent = self.core.outbox.len();
                    tracing::warn!(unsent, "closed before all was delivered");
                    self.abort();
                }
                Step::Done
            }
        }
    }

    #[inline]
    fn read(&mut self, cx: &mut Context<'_>, now: Instant) -> Result<Step, Error> {
        let mut budget = READ_SIZE;
        for _ in 0..MAX_READS {
            let allowed = match self.may_read(now) {
                Ok(allowed) => allowed.min(budget),
                Err(wake_at) => return Ok(Step::Wait(wake_at)),
            };
            let Some(stream) = self.stream.as_mut().filter(|_| allowed > 0) else { break };
            let Some(count) = self.link.read(&mut polled(stream, cx), &mut self.core, allowed)
            else {
                return self.wait_for_input(now);
            };
            budget -= count;
            self.sender.on_input(&self.core, now);
            if let Some(rate) = self.core.config.server.max_recv_rate {
                self.recv_rate.spend(count, rate.into(), now);
            }
        }
        Ok(Step::Again)
    }

    /// How many bytes may be read now, or else when to ask again.
    #[inline]
    fn may_read(&mut self, now: Instant) -> Result<usize, WakeAt> {
        if self.core.has_stream_ended() || self.is_aborted {
            return Err(None);
        }
        if !self.core.is_receiving() {
            return Ok(READ_SIZE);
        }
        let room = self.core.config.inbox_limit().saturating_sub(self.core.inbox.len());
        let rate = self.core.config.server.max_recv_rate;
        let allowed = rate.map_or(room, |rate| self.recv_rate.allowance(rate, now).min(room));
        if allowed > 0 {
            return Ok(allowed);
        }
        // This side has stopped listening, so the silence is not the client's.
        self.link.reset_silence(&mut self.core);
        self.core.restart_close_timeout();
        self.is_inbox_full = room == 0;
        Err((room > 0).then(|| now + RETRY_AFTER))
    }

    #[inline]
    fn wait_for_input(&mut self, now: Instant) -> Result<Step, Error> {
        if !self.core.is_receiving() {
            return Ok(Step::Wait(None));
        }
        let mut step = Step::Wait(self.core.wait_for_input(now)?);
        // After a failed write, the client's last messages and the end of its stream get a while to arrive.
        if let Err(error) = self.core.check_output() {
            let Ok(Step::Wait(deadline)) = self.core.wait_for_close(now) else { return Err(error) };
            step = step.by(deadline);
        }
        #[cfg(feature = "websocket")]
        if let Some(websocket) = &mut self.link.websocket {
            return Ok(step.by(websocket.watch_peer(&self.core, now)?));
        }
        Ok(step)
    }
}
