//! The task that serves one client's stream.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::future::poll_fn;
use core::sync::atomic::Ordering::Relaxed;
use core::task::{Context, Poll, ready};
use std::time::Instant;

use super::Session;
use super::state::{Phase, State};
use super::stream::polled;
use crate::net::alarm::{Alarm, now};
use crate::net::core::{Greeting, Step, WakeAt, earliest};
use crate::net::error::Error;
use crate::net::lock;
use crate::net::server::bucket::RETRY_AFTER;
use crate::net::server::event::DisconnectReason;
use crate::net::server::peer::Peer;
use crate::net::server::shared::Shared;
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
            let shared = &self.session.shared;
            let (step, greeting, was_late) = self.session.update(|state| {
                (
                    state.take_turn(shared, cx, now()),
                    state.take_greeting(),
                    state.core.take_lateness(),
                )
            });
            if was_late {
                lock(&shared.latecomers).add(self.session.address, now());
            }
            if let Some((greeting, peer)) = greeting {
                shared.answer_greeting(&self.session, *greeting, peer);
            }
            match step {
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
            let stream = state.stream.take();
            state.finish();
            stream
        });
    }
}

impl State {
    /// Reads, writes and looks at the timers. Done once the stream may be dropped.
    #[inline]
    fn take_turn(&mut self, shared: &Shared, cx: &mut Context<'_>, now: Instant) -> Step {
        self.waker.clone_from(cx.waker());
        if self.is_done {
            return Step::Done;
        }
        let step = self.read(cx, now).and_then(|mut step| {
            if self.core.has_greeting() {
                return Ok(Step::Again);
            }
            if self.core.is_managed() {
                step = step.by(self.watch_link(shared, now));
            }
            if self.is_open() && !self.core.is_receiving() {
                self.core.stop_receiving()?;
                self.end(DisconnectReason::Closed);
            }
            self.core.queue_heartbeat(now)?;
            if self.link.has_work(&self.core) {
                let could_write = self.core.can_write();
                self.write(now);
                if could_write && !self.core.can_write() {
                    return Ok(Step::Again);
                }
            }
            Ok(step.by(self.core.wait_for_output(now)?))
        });
        let step = step.unwrap_or_else(|error| {
            if !self.core.has_opened() && self.is_open() {
                tracing::info!(addr = ?self.presence.peer.as_ref().map(|peer| peer.addr), %error, "a greeting failed");
                shared.count(|stats| stats.failed_handshakes += 1);
            }
            self.end(DisconnectReason::of(error));
            Step::Again
        });
        self.must_wake = false;
        if self.is_aborted || self.is_done {
            return Step::Done;
        }
        if self.phase == Phase::Released { self.close(step, now) } else { step }
    }

    #[inline]
    fn take_greeting(&mut self) -> Option<(Box<Greeting>, Box<Peer>)> {
        let greeting = self.core.take_greeting().filter(|_| self.is_open())?;
        Some((greeting, self.presence.peer.take()?))
    }

    /// Acts on the timers of a managed connection, and on what became of its link.
    #[inline]
    fn watch_link(&mut self, shared: &Shared, now: Instant) -> WakeAt {
        self.confirm_ticket(&shared.tokens);
        let wake_at = earliest([self.core.watch_link(now), self.core.resend_overdue_states(now)]);
        self.note_presence(self.core.is_away());
        if self.core.has_no_link() && self.stream.is_some() {
            self.drop_stream();
        }
        wake_at
    }

    /// Continues a turn that would end with `step`, once the game has let go of the client.
    fn close(&mut self, step: Step, now: Instant) -> Step {
        // A client that missed the goodbye will dial again, and can be told then.
        let waits_for_link = self.core.resumes() && !self.is_server_closing;
        if self.core.has_no_link() {
            self.give_up_slot();
            return if waits_for_link { step } else { Step::Done };
        }
        // The close timeout starts once the backlog has left, or at once if that cannot be waited for.
        if self.core.is_behind() && !self.is_server_closing && !self.core.is_abandoned() {
            return step;
        }
        match self.core.wait_for_close(now) {
            Ok(Step::Wait(deadline)) => step.by(deadline),
            Ok(_) => Step::Done,
            Err(_) if waits_for_link => {
                self.core.drop_link();
                self.drop_stream();
                Step::Again
            }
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
            if self.core.has_greeting() {
                break;
            }
            budget = budget.saturating_sub(count);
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
        if self.core.has_stream_ended() || self.is_aborted || self.stream.is_none() {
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
        if let Some(websocket) = self.link.websocket.as_mut().filter(|_| !self.core.is_managed()) {
            return Ok(step.by(websocket.watch_peer(&self.core, now)?));
        }
        Ok(step)
    }
}
