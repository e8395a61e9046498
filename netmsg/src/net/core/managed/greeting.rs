//! How a link begins: the client's greeting, and the server's welcome.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::mem;
use core::time::Duration;
use std::time::Instant;

use super::control::{Abilities, Control, Token, is_version};
use super::{Managed, Stage};
use crate::net::config::{Config, Identity, Side};
use crate::net::core::Core;
use crate::net::error::Error;

/// The first frame of a link.
#[derive(Debug)]
pub(in crate::net) enum Greeting {
    New {
        identity: Identity,
        resumes: bool,
    },
    Resume {
        token: Token,
        received: u64,
    },
    /// The link has become raw.
    Absent,
}

impl Core {
    /// A client's end. If the protocol is managed, its greeting is the first thing that it writes.
    pub(in crate::net) fn client(
        config: Arc<Config>,
        mut abilities: Abilities,
        now: Instant,
    ) -> Self {
        let mut core = Self::new(config, Side::Client, now);
        if let (Some(managed), Some(identity)) = (&mut core.managed, core.config.identity()) {
            let (fingerprint, version) = (identity.fingerprint, &identity.version);
            abilities.resumes &= !core.config.resume_window.is_zero();
            managed.datagrams = abilities.datagrams.then(Box::default);
            managed.queue(&Control::Greeting { abilities, fingerprint, version }, &core.config);
        }
        core
    }

    /// Counts the wait for the first welcome from when the client began to connect. Returns whether
    /// there will be one.
    pub(in crate::net) fn begin_greeting_timeout(&mut self, start: Instant) -> bool {
        self.managed.as_mut().map(|managed| managed.silence.wait(Duration::MAX, start)).is_some()
    }

    /// A client has dialled again, and asks to resume.
    pub(in crate::net) fn on_new_link(&mut self) {
        let Some(managed) = &mut self.managed else { return };
        let (token, received) = (managed.token.unwrap_or_default(), managed.received);
        managed.queue(&Control::Resume { token, received }, &self.config);
        managed.stage = Stage::Greeting;
        managed.silence.reset();
        self.has_stream_ended = false;
    }

    /// The greeting that a server must answer now, with `welcome` or `refuse`.
    #[inline]
    pub(in crate::net) fn take_greeting(&mut self) -> Option<Box<Greeting>> {
        if self.ungreeted.is_untold() {
            return Some(self.ungreeted.tell());
        }
        let Stage::Greeted(greeting) = &mut self.managed.as_mut()?.stage else { return None };
        greeting.take()
    }

    #[inline]
    pub(in crate::net) fn has_greeting(&self) -> bool {
        self.ungreeted.is_untold()
            || self.managed.as_ref().is_some_and(|it| matches!(it.stage, Stage::Greeted(Some(_))))
    }

    /// Whether the link is whole and has brought nothing but its greeting, so another core can take it over.
    pub(in crate::net) fn has_only_greeting(&self) -> bool {
        self.awaits_goodbye() && self.inbox.capacity() == 0
    }

    /// Accepts a new client. With a token, it may resume.
    pub(in crate::net) fn welcome(&mut self, token: Option<Token>) {
        self.ungreeted.admit();
        let Some(managed) = &mut self.managed else { return };
        managed.window = token.map_or(Duration::ZERO, |_| self.config.resume_window);
        managed.ledger.keeps = managed.resumes();
        managed.send_welcome(token.unwrap_or_default(), &self.config);
    }

    /// Goes on over a new link, whose client has `received` so many bytes.
    pub(in crate::net) fn welcome_back(
        &mut self,
        token: Token,
        received: u64,
    ) -> Result<(), Error> {
        self.drop_link();
        let Some(managed) = &mut self.managed else { return Ok(()) };
        managed.ledger.rewind(received, &self.config.send_framing)?;
        managed.send_welcome(token, &self.config);
        managed.on_sign_of_life();
        self.has_stream_ended = false;
        self.idle.reset();
        self.closing.reset();
        Ok(())
    }
}

impl Managed {
    /// Takes the first frame of a link. `control` is `None` for a message of the game.
    pub(super) fn on_first_frame(
        &mut self,
        control: Option<Control<'_>>,
        config: &Config,
    ) -> Result<(), Error> {
        let greeting = match (self.side, control) {
            (Side::Server, Some(Control::Greeting { version, .. })) if !is_version(version) => {
                return Err(Error::violation("the greeting has no valid version"));
            }
            (Side::Server, Some(Control::Greeting { abilities, fingerprint, version })) => {
                self.datagrams = abilities.datagrams.then(Box::default);
                Greeting::New {
                    identity: Identity { version: version.into(), fingerprint },
                    resumes: abilities.resumes,
                }
            }
            (Side::Server, Some(Control::Resume { token, received })) => {
                Greeting::Resume { token, received }
            }
            (Side::Client, Some(Control::Welcome { token, window_ms, received })) => {
                return self.on_welcome(token, window_ms, received, config);
            }
            (Side::Server, _) => return Err(Error::violation(NO_GREETING)),
            (Side::Client, _) => return Err(Error::violation(NO_WELCOME)),
        };
        self.stage = Stage::Greeted(Some(Box::new(greeting)));
        Ok(())
    }

    fn send_welcome(&mut self, token: Token, config: &Config) {
        let window_ms = self.window.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u32::MAX);
        self.queue(&Control::Welcome { token, window_ms, received: self.received }, config);
        (self.stage, self.has_opened, self.pings.is_due) = (Stage::Welcomed, true, true);
        self.silence.reset();
    }

    fn on_welcome(
        &mut self,
        token: Token,
        window_ms: u32,
        received: u64,
        config: &Config,
    ) -> Result<(), Error> {
        self.ledger.rewind(received, &config.send_framing)?;
        self.window = Duration::from_millis(window_ms.into());
        self.ledger.keeps = self.resumes();
        (self.stage, self.token, self.absence) = (Stage::Open, Some(token), None);
        self.pings.on_welcome(!mem::replace(&mut self.has_opened, true));
        Ok(())
    }
}

pub(super) const NO_GREETING: &str =
    "the client did not greet: its protocol may have no version, or another framing";

pub(super) const NO_WELCOME: &str = "the server did not answer the greeting: it may be down or full, or its protocol may have no version, or another framing";
