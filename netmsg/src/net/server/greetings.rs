//! Answers the greeting that begins each link of a managed server.
//!
//! Every link starts as a session of its own, which the game does not know. A new client's session is
//! then introduced to the game. A resuming client's link moves to its old session.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;

use super::event::DisconnectReason;
use super::peer::Peer;
use super::session::{Session, State};
use super::shared::Shared;
use super::slots::Address;
use crate::net::config::{Identity, Shipped};
use crate::net::core::{Greeting, Token};
use crate::net::goodbye::Goodbye;

/// Why a link is turned away: what the client is told, and what is logged.
struct Rejection {
    goodbye: Goodbye,
    details: Box<str>,
    log: String,
}

impl Rejection {
    fn new(goodbye: Goodbye, log: impl Into<String>) -> Self {
        Self { goodbye, details: "".into(), log: log.into() }
    }
}

impl Shared {
    /// It runs outside the session's lock, since it calls the game and may lock other sessions.
    #[cold]
    pub(super) fn answer_greeting(
        &self,
        link: &Arc<Session>,
        greeting: Greeting,
        mut peer: Box<Peer>,
    ) {
        let addr = peer.addr;
        let answer = match greeting {
            Greeting::New { identity, resumes } => {
                peer.version = Some(identity.version.clone());
                self.check_version(&identity)
                    .and_then(|shipped| self.admit_new(link, peer, shipped, resumes))
            }
            Greeting::Absent => self.admit_new(link, peer, self.config.shipped_with(None), false),
            Greeting::Resume { token, received } => self.resume(link, peer, token, received),
        };
        if let Err(Rejection { goodbye, details, log }) = answer {
            self.note_refusal(addr, &log);
            link.update(|state| state.refuse(goodbye, &details));
        }
    }

    /// Returns the client's shipped version, or `None` for the current one.
    fn check_version(&self, client: &Identity) -> Result<Option<&Arc<Shipped>>, Rejection> {
        let Some(own) = self.config.identity().filter(|own| own.fingerprint != client.fingerprint)
        else {
            return Ok(None);
        };
        if let Some(shipped) = self.config.shipped_with(Some(client.fingerprint)) {
            return Ok(Some(shipped));
        }
        let log = format!("its schema, of version {}, is not one that is served", client.version);
        Err(Rejection {
            details: own.version.clone(),
            ..Rejection::new(Goodbye::Incompatible, log)
        })
    }

    fn admit_new(
        &self,
        link: &Arc<Session>,
        peer: Box<Peer>,
        shipped: Option<&Arc<Shipped>>,
        resumes: bool,
    ) -> Result<(), Rejection> {
        self.ask_game(&peer).map_err(|why| Rejection::new(Goodbye::Refused, why))?;
        let held = link.lock().take_slot();
        let (slot, settled) = match self.settle_slot(held, &peer) {
            Ok(slot) => (Some(slot), Ok(())),
            Err(why) => (self.slots.take_extra(Some(Address::of(&peer))), Err(why)),
        };
        link.update(|state| {
            state.return_slot(slot);
            settled.map_err(|why| Rejection::new(Goodbye::Full, why))?;
            let resumes =
                resumes && !self.config.resume_window.is_zero() && state.core.awaits_goodbye();
            let ticket = resumes.then(|| self.tokens.issue(link.id, &peer)).flatten();
            state.welcome(peer, ticket);
            if let Some(version) = shipped {
                state.set_version(version, self);
            }
            Ok(())
        })
    }

    fn resume(
        &self,
        link: &Arc<Session>,
        mut peer: Box<Peer>,
        token: Token,
        received: u64,
    ) -> Result<(), Rejection> {
        let unknown = || Rejection::new(Goodbye::Expired, "its token to resume is not valid");
        if !link.lock().core.has_only_greeting() {
            return Err(Rejection::new(Goodbye::ProtocolError, "it did not wait for its resume"));
        }
        let session =
            self.tokens.owner(&token).and_then(|id| self.session(id)).ok_or_else(unknown)?;
        let check = |state: &State, peer: &Peer| {
            let ticket = state.ticket().filter(|ticket| ticket.accepts(token, peer));
            let version = ticket.ok_or_else(unknown)?.version.clone();
            let Some((goodbye, details)) = state.core.refusal() else { return Ok(version) };
            Err(Rejection { details, ..Rejection::new(goodbye, "its connection has ended") })
        };
        peer.version = check(&session.lock(), &peer)?;
        if let Err(why) = self.ask_game(&peer) {
            session.update(|state| state.end_at_once(DisconnectReason::Kicked, Goodbye::Refused));
            return Err(Rejection::new(Goodbye::Refused, why));
        }
        let mut new_link = link.lock().take_link();
        let resumed = session.update(|state| {
            // Another link may have come while the game was asked.
            check(state, &peer)?;
            let next =
                state.renew_ticket(|ticket| self.tokens.renew(ticket, token, session.id, &peer));
            state.resume(&mut new_link, peer, next, received).map_err(|details| Rejection {
                details: details.as_str().into(),
                ..Rejection::new(Goodbye::ProtocolError, details)
            })
        });
        link.update(|state| state.return_link(new_link));
        resumed
    }
}
