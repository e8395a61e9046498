//! A request that waits for its reply, while other messages keep their order.

use core::time::Duration;
use std::io;
use std::time::Instant;

use crate::frame::HasRequestId;
use crate::net::core::{Core, Received, TimedOut, WakeAt, Watchdog};
use crate::net::error::{Cause, Error};
use crate::net::frames::{control_key, first_frame};
use crate::{Frame, FromFrame};

pub(super) struct Call<Reply> {
    id: u32,
    timeout: Duration,
    watchdog: Watchdog,
    reply: Option<Reply>,
    /// How many bytes of the inbox have been searched, and how many of those are ordinary messages.
    searched: usize,
    messages_len: usize,
}

impl<Reply> Call<Reply> {
    pub(super) fn new(id: u32, timeout: Duration) -> Self {
        Self {
            id,
            timeout,
            watchdog: Watchdog::default(),
            reply: None,
            searched: 0,
            messages_len: 0,
        }
    }

    /// Returns when the reply is overdue, or fails if it is already.
    pub(super) fn wait(&mut self, now: Instant) -> Result<WakeAt, Error> {
        self.watchdog
            .wait(self.timeout, now)
            .map_err(|TimedOut(timeout)| Error(Cause::NoReply(timeout)))
    }

    /// The reply, once `find_reply` has found it.
    pub(super) fn finish(self) -> Result<Reply, Error> {
        let cause = "the connection closed before the reply came";
        self.reply.ok_or_else(|| io::Error::new(io::ErrorKind::UnexpectedEof, cause).into())
    }
}

impl<Reply: for<'de> FromFrame<'de> + HasRequestId> Call<Reply> {
    /// Takes the reply out of what has arrived. Synced states stay in the inbox, where they are small. They
    /// may fill `max_states_len`, and do not count as a backlog of messages.
    pub(super) fn find_reply(
        &mut self,
        core: &mut Core,
        taken: &mut Received,
        max_states_len: usize,
    ) -> Result<bool, Error> {
        if !core.has_states() {
            taken.append(core.take_frames());
        }
        // Decoding checks the message's id. Whatever fails is left for `recv` to report.
        let read = |frame: &Frame<'_>| {
            frame.decode().ok().filter(|reply: &Reply| reply.request_id() == self.id)
        };
        let (config, limit) = (&core.config, core.config.max_recv_queue);
        self.reply = taken.extract(config, read);
        while self.reply.is_none() {
            if taken.skipped() + self.messages_len > limit || self.searched > limit + max_states_len
            {
                return Err(Error(Cause::BacklogFull { limit }));
            }
            let rest = &core.inbox.whole_frames()[self.searched..];
            let Ok(Some((frame, len))) = first_frame(&config.recv_framing, &config.limits, rest)
            else {
                return Ok(false);
            };
            // The only control frames in an inbox are those of synced states.
            if frame.key != control_key(&config.recv_framing) {
                (self.reply, self.messages_len) = (read(&frame), self.messages_len + len);
            }
            if self.reply.is_some() {
                core.inbox.remove(self.searched..self.searched + len);
            }
            self.searched += len;
        }
        Ok(true)
    }
}
