//! The tokens with which clients resume.

use alloc::boxed::Box;
use std::collections::HashMap;
use std::sync::Mutex;

use super::event::ClientId;
use super::peer::Peer;
use crate::net::core::Token;
use crate::net::lock;

/// Finds the client that a token was given to.
#[derive(Default)]
pub(super) struct Tokens(Mutex<HashMap<Token, ClientId>>);

/// A client's right to resume. Each resume replaces the token, so one that was overheard is soon worthless.
pub(super) struct Ticket {
    latest: Token,
    /// The token before, which is valid until the client shows that the latest has reached it.
    previous: Option<Token>,
    is_encrypted: bool,
    /// From the greeting, which a resume does not repeat.
    pub(super) version: Option<Box<str>>,
}

impl Tokens {
    pub(super) fn owner(&self, token: &Token) -> Option<ClientId> {
        lock(&self.0).get(token).copied()
    }

    /// `None` if the system has no random numbers to give.
    pub(super) fn issue(&self, client: ClientId, peer: &Peer) -> Option<Ticket> {
        let (is_encrypted, version) = (peer.is_encrypted(), peer.version.clone());
        Some(Ticket { latest: self.new_token(client)?, previous: None, is_encrypted, version })
    }

    /// Returns the token for the next link of a client that has shown a token which `ticket` accepts.
    pub(super) fn renew(
        &self,
        ticket: &mut Ticket,
        shown: Token,
        client: ClientId,
        peer: &Peer,
    ) -> Token {
        ticket.is_encrypted |= peer.is_encrypted();
        // Several attempts with the previous token all get the same one, whichever the client then uses.
        if shown == ticket.latest
            && let Some(next) = self.new_token(client)
        {
            self.confirm(ticket);
            (ticket.previous, ticket.latest) = (Some(shown), next);
        }
        ticket.latest
    }

    /// The latest token has reached its client.
    #[inline]
    pub(super) fn confirm(&self, ticket: &mut Ticket) {
        if let Some(previous) = ticket.previous.take() {
            lock(&self.0).remove(&previous);
        }
    }

    pub(super) fn revoke(&self, mut ticket: Ticket) {
        self.confirm(&mut ticket);
        lock(&self.0).remove(&ticket.latest);
    }

    fn new_token(&self, client: ClientId) -> Option<Token> {
        let mut token = Token::default();
        let drawn = getrandom::fill(&mut token.0);
        drawn.inspect_err(|error| tracing::error!(%error, "cannot make a resume token")).ok()?;
        lock(&self.0).insert(token, client);
        Some(token)
    }
}

impl Ticket {
    pub(super) fn latest(&self) -> Token {
        self.latest
    }

    pub(super) fn accepts(&self, token: Token, peer: &Peer) -> bool {
        (token == self.latest || Some(token) == self.previous)
            && (peer.is_encrypted() || peer.is_proxied || !self.is_encrypted)
    }
}
