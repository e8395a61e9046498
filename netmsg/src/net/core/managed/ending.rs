//! How a link is lost, and how a managed connection ends.
//!
//! Each end says goodbye after its last frame. The stream is ended only when both have, so a goodbye
//! also confirms the peer's. A link that ends earlier is lost, and the connection waits for the next.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::ToString;
use core::mem;
use core::time::Duration;
use std::io;
use std::time::Instant;

use super::control::Control;
use super::greeting::NO_WELCOME;
use super::{Managed, Stage};
use crate::net::config::{Config, Side};
use crate::net::core::{Core, FrameQueue, Input, Output, Watchdog};
use crate::net::error::{Cause, Error, copy_of};
use crate::net::goodbye::Goodbye;

/// The code of a client's goodbye, and of the server's answer to it.
const CLOSED: u8 = 0;

/// Once the server has ended a connection, each resume uses up at least this much of the resume window.
const SHORTEST_ABSENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Farewell {
    /// The reason of a server that ends the connection, with any details.
    own: Option<(Goodbye, Box<str>)>,
    /// Whether this end's goodbye has been queued on the current link.
    has_said: bool,
    peer: Peer,
    /// Frames were dropped, so the peer cannot get everything.
    is_abandoned: bool,
    /// How long the client has been away since the server ended the connection. It counts against the
    /// window, or a kicked client could keep its place by resuming again and again.
    pub(super) time_away: Duration,
    /// The clock of an absence that has just ended, until the time is known.
    last_absence: Option<Watchdog>,
    /// A client says goodbye only once all is acknowledged, so that it knows if its close worked.
    waits_for_delivery: bool,
    has_delivered: bool,
}

#[derive(Default)]
enum Peer {
    #[default]
    Sending,
    /// It has said goodbye, or nothing more that it sends is of use.
    Done(Option<(Goodbye, Box<str>)>),
}

impl Farewell {
    #[inline]
    pub(super) fn is_peer_done(&self) -> bool {
        matches!(self.peer, Peer::Done(_))
    }

    #[inline]
    pub(super) fn is_complete(&self) -> bool {
        self.has_said && self.is_peer_done()
    }

    pub(super) fn peers_reason(&self) -> Option<Goodbye> {
        if let Peer::Done(Some((reason, _))) = self.peer { Some(reason) } else { None }
    }

    pub(super) fn on_goodbye(&mut self, code: u8, text: &str, config: &Config) {
        let reason = Goodbye::from_code(code).unwrap_or(Goodbye::ProtocolError);
        let text = text.replace(char::is_control, " ");
        let details = match (reason, config.identity()) {
            (Goodbye::Incompatible, Some(own)) => incompatibility(&own.version, &text),
            _ => text.into(),
        };
        self.peer = Peer::Done((code != CLOSED).then_some((reason, details)));
    }

    pub(super) fn on_return(&mut self, clock: Option<Watchdog>, side: Side) {
        self.last_absence = clock.filter(|_| side == Side::Server && self.own.is_some());
    }

    #[inline]
    pub(super) fn count_time_away(&mut self, now: Instant) {
        if let Some(clock) = self.last_absence.take() {
            self.time_away += clock.waited(now).max(SHORTEST_ABSENCE);
        }
    }

    fn peers_error(&self) -> Option<Error> {
        let Peer::Done(Some((reason, details))) = &self.peer else { return None };
        Some(Error(Cause::Goodbye(*reason, details.clone())))
    }
}

fn incompatibility(client: &str, server: &str) -> Box<str> {
    if client == server {
        return format!(
            "the client and the server both have version {client}, but their schemas differ"
        )
        .into();
    }
    format!("the client has version {client}, and the server has version {server}").into()
}

impl Managed {
    #[inline]
    pub(super) fn may_say_goodbye(&self) -> bool {
        let refuses_link = self.side == Side::Server && self.farewell.is_peer_done();
        !self.farewell.has_said && (self.is_linked() || refuses_link)
    }

    pub(super) fn say_goodbye(&mut self, config: &Config) {
        let is_acknowledged = self.ledger.in_flight() == 0;
        if self.farewell.waits_for_delivery && self.resumes() && !is_acknowledged {
            return;
        }
        self.farewell.has_delivered |= is_acknowledged && !self.farewell.is_abandoned;
        let own = self.farewell.own.clone();
        let (code, text) =
            own.as_ref().map_or((CLOSED, ""), |(reason, text)| (reason.code(), text));
        self.queue(&Control::Goodbye { code, text }, config);
        self.farewell.has_said = true;
    }

    /// Whether both ends have said goodbye, and all is written.
    #[inline]
    pub(in crate::net::core) fn is_finished(&self) -> bool {
        self.farewell.is_complete() && self.control.is_empty()
    }

    /// The error for a message that is sent after the server's goodbye.
    pub(in crate::net::core) fn peers_error(&self) -> Option<Error> {
        self.farewell.peers_error()
    }

    pub(in crate::net::core) fn is_peer_done(&self) -> bool {
        self.farewell.is_peer_done()
    }

    fn stop_resuming(&mut self, config: &Config) {
        self.window = Duration::ZERO;
        self.ledger.forget(&config.send_framing);
    }
}

impl Core {
    /// Chooses the reason that a server gives when it has sent its last frame. The first choice is kept.
    pub(in crate::net) fn end_with(&mut self, reason: Goodbye, details: &str) {
        if let Some(managed) = &mut self.managed {
            managed.farewell.own.get_or_insert_with(|| (reason, details.into()));
        }
    }

    /// Drops all that waits or is kept, and says goodbye next. The connection can no longer be resumed,
    /// but it waits as before, so that a client that dials can be told [why](Self::refusal).
    pub(in crate::net) fn abandon(&mut self) {
        let Some(managed) = &mut self.managed else { return };
        managed.farewell.is_abandoned = true;
        managed.ledger.forget(&self.config.send_framing);
        self.drop_backlog();
        self.seal();
    }

    /// As `abandon`, and also drops the link, so that the connection holds no buffer at all.
    pub(in crate::net) fn abandon_link(&mut self) {
        self.abandon();
        self.drop_link();
        self.output = Output::Ended;
    }

    pub(in crate::net) fn is_abandoned(&self) -> bool {
        self.managed.as_ref().is_some_and(|managed| managed.farewell.is_abandoned)
    }

    /// The reason to give a client that tries to resume an abandoned connection.
    pub(in crate::net) fn refusal(&self) -> Option<(Goodbye, Box<str>)> {
        let managed = self.managed.as_ref().filter(|managed| !managed.ledger.keeps)?;
        Some(managed.farewell.own.clone().unwrap_or((Goodbye::Expired, "".into())))
    }

    /// Turns a link away: says goodbye at once, and waits for no answer.
    pub(in crate::net) fn refuse(&mut self, reason: Goodbye, details: &str) {
        self.end_with(reason, details);
        self.stop_listening();
        if !self.has_opened() {
            self.outbox = FrameQueue::default();
        }
    }

    /// Seals the output of a client that will wait for the end, and then report whether all has arrived.
    pub(in crate::net) fn seal_and_confirm(&mut self) {
        self.seal();
        if let Some(managed) = &mut self.managed {
            managed.farewell.waits_for_delivery = true;
        }
    }

    /// Whether the peer acknowledged every message before this end said goodbye.
    pub(in crate::net) fn has_delivered(&self) -> bool {
        self.managed.as_ref().is_some_and(|managed| managed.farewell.has_delivered)
    }

    /// Whether every message has been written and acknowledged, or never will be.
    pub(in crate::net) fn is_delivered(&self) -> bool {
        self.managed.as_ref().is_none_or(|managed| {
            let is_waiting = !self.outbox.is_empty() || !managed.ledger.replay.is_empty();
            !is_waiting && managed.ledger.in_flight() == 0 || managed.farewell.is_peer_done()
        })
    }

    /// Forgets the link, and what was on its way through it.
    pub(in crate::net) fn drop_link(&mut self) {
        let Some(managed) = &mut self.managed else { return };
        // The peer may have some frames of a chunk that had begun to leave, so all of it counts as sent.
        let (rest, ledger) = (self.outbox.rest_of_begun(), &mut managed.ledger);
        if rest > 0 {
            self.traffic.frames_sent += ledger.on_sent(&mut self.outbox, rest) as u64;
            self.traffic.bytes_sent += rest as u64;
        }
        ledger.on_replayed(ledger.replay.len());
        (managed.stage, managed.control) = (Stage::Lost, FrameQueue::default());
        managed.farewell.has_said = false;
        managed.pings.on_lost_link();
        managed.datagrams.iter_mut().for_each(|datagrams| datagrams.on_lost_link());
        managed.begin_absence();
        self.inbox.drop_partial_frame();
        (self.has_stream_ended, self.is_behind) = (true, false);
    }

    /// Returns false if no link can follow, so that the failure ends the output.
    pub(in crate::net::core) fn survive_write_error(&mut self, error: &io::Error) -> bool {
        let Some(managed) = self.managed.as_mut().filter(|it| it.resumes()) else { return false };
        managed.begin_absence().cause.get_or_insert(copy_of(error));
        match managed.stage {
            Stage::Open | Stage::Failing => managed.stage = Stage::Failing,
            _ => self.drop_link(),
        }
        true
    }

    /// The link has ended before the peer's goodbye.
    pub(in crate::net::core) fn on_link_end(&mut self, end: io::Result<()>) {
        let Some(managed) = &mut self.managed else { return };
        let cause = end.err().unwrap_or_else(|| {
            let is_unanswered = managed.side == Side::Client && !managed.has_opened;
            let text = if is_unanswered { NO_WELCOME } else { "the link ended without a goodbye" };
            io::Error::new(io::ErrorKind::UnexpectedEof, text)
        });
        if managed.resumes() {
            managed.begin_absence().cause.get_or_insert(cause);
            return self.drop_link();
        }
        self.on_write_error(copy_of(&cause));
        self.give_up(cause.into());
        self.has_stream_ended = true;
    }

    pub(super) fn on_peers_goodbye(&mut self) {
        let Some(managed) = &mut self.managed else { return };
        let error = managed.peers_error().filter(|_| managed.side == Side::Client);
        let is_whole = managed.is_linked() || matches!(managed.stage, Stage::Failing);
        let error =
            error.filter(|error| !(is_whole && error.goodbye().is_some_and(Goodbye::is_orderly)));
        if managed.side == Side::Client || !managed.can_write() {
            self.stop_listening();
        } else {
            // The game may still answer the client's last messages, but not over another link.
            let replay = mem::take(&mut managed.ledger.replay);
            managed.stop_resuming(&self.config);
            managed.ledger.replay = replay;
            self.inbox.drop_partial_frame();
        }
        self.end_input(error.map_or(Ok(()), Err));
    }

    pub(super) fn on_violation(&mut self, error: Error) {
        if self.managed.as_ref().is_some_and(|managed| managed.side == Side::Server) {
            self.end_with(Goodbye::ProtocolError, &error.to_string());
        }
        self.stop_listening();
        self.end_input(Err(error));
    }

    /// Waits for no more links. A server still says goodbye, in case the client is only silent.
    pub(super) fn give_up(&mut self, error: Error) {
        let Some(managed) = &self.managed else { return };
        match (managed.side, managed.has_opened) {
            (Side::Server, true) => self.end_with(Goodbye::Idle, ""),
            (Side::Server, false) => self.end_with(Goodbye::ProtocolError, &error.to_string()),
            (Side::Client, _) => {
                let kind = error.downcast_ref().map_or(io::ErrorKind::TimedOut, io::Error::kind);
                self.fail(Output::Failed(io::Error::new(kind, error.to_string())));
                self.has_stream_ended = true;
            }
        }
        self.stop_listening();
        self.end_input(Err(error));
    }

    /// Ignores the rest of the stream, drops what waits, and says goodbye if the link allows it.
    fn stop_listening(&mut self) {
        let Some(managed) = &mut self.managed else { return };
        if !managed.farewell.is_peer_done() {
            managed.farewell.peer = Peer::Done(None);
        }
        managed.stop_resuming(&self.config);
        // A client says nothing on a link that was not welcomed.
        managed.farewell.has_said |= managed.side == Side::Client && !managed.is_linked();
        if !managed.can_write() && !self.has_output_failed() {
            (self.outbox, self.output) = (FrameQueue::default(), Output::Ended);
        }
        self.inbox.drop_partial_frame();
        self.abandon();
    }

    fn end_input(&mut self, end: Result<(), Error>) {
        if self.is_receiving() {
            self.input = Input::Ended(end);
        }
    }
}
