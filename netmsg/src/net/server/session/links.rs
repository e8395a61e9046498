//! How the session of a managed client gets its links, and loses them.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::mem;
use core::pin::Pin;

use super::state::{Phase, State};
use super::stream::Duplex;
use crate::net::core::{Tap, Token};
use crate::net::error::Error;
use crate::net::goodbye::Goodbye;
use crate::net::server::event::DisconnectReason;
use crate::net::server::peer::Peer;
use crate::net::server::slots::Slot;
use crate::net::server::tickets::{Ticket, Tokens};
use crate::net::transport::{Link, tcp};

/// A stream with its TLS, WebSocket and recording, on their way from one session to another.
type LooseLink = Option<(Pin<Box<dyn Duplex>>, Link, Option<Box<dyn Tap>>)>;

impl State {
    pub(in crate::net::server) fn take_slot(&mut self) -> Option<Slot> {
        self.registration.as_mut()?.slot.take()
    }

    pub(in crate::net::server) fn return_slot(&mut self, slot: Option<Slot>) {
        if let Some(registration) = &mut self.registration {
            registration.slot = slot;
        }
    }

    /// Frees the slot while the session is still closing. Returns whether that was allowed.
    pub(in crate::net::server) fn give_up_slot(&mut self) -> bool {
        self.registration.as_mut().and_then(|it| it.slot.as_mut()).is_some_and(Slot::give_up)
    }

    pub(in crate::net::server) fn ticket(&self) -> Option<&Ticket> {
        self.registration.as_ref().filter(|_| !self.is_done)?.ticket.as_ref()
    }

    pub(in crate::net::server) fn renew_ticket(
        &mut self,
        renew: impl FnOnce(&mut Ticket) -> Token,
    ) -> Token {
        self.registration.as_mut().and_then(|it| it.ticket.as_mut()).map(renew).unwrap_or_default()
    }

    /// Once the client has answered a welcome, its older token is void.
    #[inline]
    pub(super) fn confirm_ticket(&mut self, tokens: &Tokens) {
        if let Some(ticket) = self.registration.as_mut().and_then(|it| it.ticket.as_mut())
            && self.core.is_link_open()
        {
            tokens.confirm(ticket);
        }
    }

    pub(in crate::net::server) fn welcome(&mut self, peer: Box<Peer>, ticket: Option<Ticket>) {
        // The server may have begun to close while the game was asked.
        if self.is_open() {
            self.core.welcome(ticket.as_ref().map(Ticket::latest));
        }
        self.presence.peer = Some(peer);
        if let Some(registration) = &mut self.registration {
            registration.ticket = ticket;
        }
    }

    pub(in crate::net::server) fn refuse(&mut self, goodbye: Goodbye, details: &str) {
        self.core.refuse(goodbye, details);
        self.end(DisconnectReason::Kicked);
    }

    /// Ends the session without delivering what waits, and with a goodbye of its own.
    pub(in crate::net::server) fn end_at_once(
        &mut self,
        reason: DisconnectReason,
        goodbye: Goodbye,
    ) {
        self.core.end_with(goodbye, "");
        self.core.abandon();
        self.end(reason);
    }

    pub(in crate::net::server) fn take_link(&mut self) -> LooseLink {
        Some((self.stream.take()?, mem::take(&mut self.link), self.core.tap.take()))
    }

    /// If another session has taken the link, this one is over.
    pub(in crate::net::server) fn return_link(&mut self, link: LooseLink) {
        match link {
            Some(_) => self.set_link(link),
            None => self.finish(),
        }
    }

    /// Replaces the link by `new`. If the client's count cannot be right, the session ends, and this
    /// returns why.
    pub(in crate::net::server) fn resume(
        &mut self,
        new: &mut LooseLink,
        peer: Box<Peer>,
        token: Token,
        received: u64,
    ) -> Result<(), String> {
        self.drop_stream();
        self.note_presence(true);
        self.must_wake = true;
        if let Err(error) = self.core.welcome_back(token, received) {
            let details = error.to_string();
            self.core.refuse(Goodbye::ProtocolError, &details);
            self.end(DisconnectReason::of(Error::violation(&details)));
            return Err(details);
        }
        self.set_link(new.take());
        self.presence.peer = Some(peer);
        self.note_presence(false);
        Ok(())
    }

    #[inline]
    pub(super) fn note_presence(&mut self, is_away: bool) {
        if self.is_open() {
            self.presence.set_away(is_away);
        }
    }

    /// Resets the socket, so that the system drops what it has not sent.
    pub(super) fn drop_stream(&mut self) {
        if let Some(socket) = self.socket() {
            tcp::reset_on_drop(socket);
        }
        self.set_link(None);
    }

    pub(super) fn set_link(&mut self, link: LooseLink) {
        (self.stream, self.link, self.core.tap) =
            link.map(|(stream, link, tap)| (Some(stream), link, tap)).unwrap_or_default();
    }

    /// Whether the game knows the client, or is about to. One that can resume is a player only once it has
    /// its token. Otherwise a welcome that was lost would leave the game with a ghost.
    #[inline]
    pub(super) fn is_player(&self) -> bool {
        let core = &self.core;
        self.presence.is_introduced
            || core.has_opened()
                && (!self.was_given_token() || core.is_link_open() || core.inbox.len() > 0)
    }

    /// Returns the client's peer if the game must be told of it now.
    #[inline]
    pub(super) fn take_introduction(&mut self) -> Option<Box<Peer>> {
        if self.presence.is_introduced || self.phase == Phase::Released || !self.is_player() {
            return None;
        }
        self.presence.is_introduced = true;
        self.presence.peer.take()
    }

    fn was_given_token(&self) -> bool {
        self.registration.as_ref().is_some_and(|it| it.ticket.is_some())
    }
}
