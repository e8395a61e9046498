//! Decides whether a connection may become a client, and makes room for it.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::net::SocketAddr;
use core::panic::AssertUnwindSafe;
use core::time::Duration;
use std::panic::catch_unwind;
use std::time::Instant;

use super::event::{ClientId, DisconnectReason};
use super::peer::Peer;
use super::session::State;
use super::shared::Shared;
use super::slots::{Address, Shortage, Slot};
use crate::net::alarm::now;
use crate::net::config::Config;
use crate::net::lock;

/// How often a full server may look at every client, to find the silent ones.
const SEARCH_INTERVAL: Duration = Duration::from_secs(1);

/// Why a connection was turned away.
pub(super) type Refusal = &'static str;

/// A predicate that the game supplies.
pub(super) type Filter<T> = Option<Box<dyn Fn(&T) -> bool + Send + Sync>>;

/// The game's decisions about new connections.
#[derive(Default)]
pub(super) struct Filters {
    pub(super) accept_if: Filter<Peer>,
    #[cfg(feature = "websocket")]
    pub(super) is_trusted_proxy: Filter<core::net::IpAddr>,
}

/// The clients that were silent at the last search. The one that was silent longest is last.
#[derive(Default)]
pub(super) struct SilentClients {
    found: Vec<(Duration, ClientId, Address)>,
    searched_at: Option<Instant>,
}

impl Shared {
    /// Applies `accept_if`, and then the limits on clients. A managed server leaves both to the greeting.
    pub(super) fn admit(&self, peer: &Peer) -> Result<Slot, Refusal> {
        if self.is_managed() {
            return self.admit_for_now(Some(Address::of(peer)));
        }
        self.ask_game(peer)?;
        self.take_slot(Some(Address::of(peer)))
    }

    /// Lets a connection in until it has said what it wants. No client is dropped to make room yet, since
    /// this may be a health check, a banned player, or a client that resumes and has a slot already.
    pub(super) fn admit_for_now(&self, address: Option<Address>) -> Result<Slot, Refusal> {
        self.slots.take(address, false).or_else(|shortage| {
            let may_wait = shortage != Shortage::AddressLimit || self.is_managed();
            may_wait.then(|| self.slots.take_extra(address)).flatten().ok_or(shortage.refusal())
        })
    }

    /// Applies the limits on clients to a connection that was let in for now.
    pub(super) fn settle_slot(&self, held: Option<Slot>, peer: &Peer) -> Result<Slot, Refusal> {
        // A provisional slot is given back before another is taken.
        let kept = held.filter(|slot| !slot.is_provisional());
        kept.map_or_else(|| self.take_slot(Some(Address::of(peer))), Ok)
    }

    pub(super) fn is_managed(&self) -> bool {
        self.config.identity().is_some()
    }

    pub(super) fn ask_game(&self, peer: &Peer) -> Result<(), Refusal> {
        let ask = || self.filters.accept_if.as_ref().is_none_or(|accept_if| accept_if(peer));
        // This may run in a listener's task, which must outlive a mistake in the game's filter.
        match catch_unwind(AssertUnwindSafe(ask)) {
            Ok(true) => Ok(()),
            Ok(false) => Err("`accept_if` refused it"),
            Err(_) => Err("`accept_if` panicked"),
        }
    }

    fn take_slot(&self, address: Option<Address>) -> Result<Slot, Refusal> {
        let slot = self.slots.take(address, false).or_else(|shortage| {
            // An address that holds many makes room only among its own clients.
            let only_of = address.filter(|_| shortage == Shortage::Crowded);
            if shortage == Shortage::AddressLimit || !self.drop_a_silent_client(only_of, |_| ()) {
                return Err(shortage);
            }
            self.slots.take(address, only_of.is_some())
        });
        slot.map_err(Shortage::refusal)
    }

    /// Drops a silent client to free its file descriptor. It is reset, because an orderly close would
    /// take seconds.
    pub(super) fn free_a_descriptor(&self) {
        self.drop_a_silent_client(None, State::abort);
    }

    /// Drops the client that has been silent longest, of one address or of any. Returns whether there was one.
    fn drop_a_silent_client(&self, only_of: Option<Address>, then: fn(&mut State)) -> bool {
        let (mut silent, now) = (lock(&self.silent), now());
        let silence = |state: &State| {
            state.silent_for(now).filter(|time| *time >= Config::DEFAULT_IDLE_TIMEOUT)
        };
        if silent.searched_at.is_none_or(|at| now >= at + SEARCH_INTERVAL) {
            let found = self.sessions().into_iter().filter_map(|session| {
                Some((silence(&session.lock())?, session.id, session.address))
            });
            *silent = SilentClients { found: found.collect(), searched_at: Some(now) };
            silent.found.sort_unstable();
        }
        let is_candidate = |&(_, _, address): &_| only_of.is_none_or(|only| only == address);
        while let Some(index) = silent.found.iter().rposition(is_candidate) {
            let Some(session) = self.session(silent.found.remove(index).1) else { continue };
            let has_dropped = session.update(|state| {
                let is_dropped = silence(state).is_some() && state.give_up_slot();
                if is_dropped {
                    state.end(DisconnectReason::Idle);
                    then(state);
                }
                is_dropped
            });
            if has_dropped {
                return true;
            }
        }
        false
    }

    #[cfg(any(feature = "tls", feature = "websocket"))]
    pub(super) fn note_failed_handshake(&self, addr: SocketAddr, error: &std::io::Error) {
        tracing::info!(%addr, %error, "a handshake failed");
        self.count(|stats| stats.failed_handshakes += 1);
    }

    pub(super) fn note_refusal(&self, addr: SocketAddr, refusal: &str) {
        tracing::warn!(%addr, "refused a client: {refusal}");
        self.count(|stats| stats.refusals += 1);
    }
}
