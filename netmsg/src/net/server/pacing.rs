//! Keeps a flood that the game relays from overflowing other clients' queues.
//!
//! While any reader lags or memory is short, a client that sends over eight times the assured rate is
//! slowed to the assured rate. So that reconnecting does not reset this, the new connections of one
//! address are measured together, and its slowed ones share one allowance.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use core::time::Duration;
use std::time::Instant;

use super::bucket::Bucket;
use super::session::State;
use super::shared::Shared;
use super::slots::Address;
use crate::net::alarm::now;
use crate::net::config::Config;
use crate::net::core::{Core, Gauge};
use crate::net::frames::frame_sizes;

/// A client floods if it sends over this many times the assured rate, after a burst of `FLOOD_BURST`.
const FLOOD_FACTOR: u64 = 8;
const FLOOD_BURST: Duration = Duration::from_secs(1);

/// How long a connection counts as new, and how long a client counts as flooding before it is reviewed.
const REVIEW_AFTER: Duration = Duration::from_secs(2);

/// A reader lags with more than this waiting. It is also the most that the flooding clients of one
/// address get through in a round, so that a lag shows before a queue overflows.
const LAG: usize = 1 << 20;

/// Nobody is slowed for a reader that has accepted nothing for this long.
const READER_PATIENCE: Duration = Duration::from_secs(3);

#[inline]
pub(super) fn is_lagging(core: &Core) -> bool {
    core.outbox.len() > lag_limit(&core.config)
        && !core.is_away()
        && core.refused_for(now()) < READER_PATIENCE
}

#[inline]
fn lag_limit(config: &Config) -> usize {
    LAG.min(config.max_send_queue / 4).max(1)
}

#[inline]
fn flood_rate(config: &Config) -> u64 {
    u64::from(config.server.assured_rate) * FLOOD_FACTOR
}

/// Whether a client has more to send than the server reads ahead.
fn is_backed_up(core: &Core, taken: usize) -> bool {
    taken + core.inbox.len() >= core.config.inbox_limit()
}

/// How fast one client sends.
pub(super) struct Sender {
    meter: Bucket,
    new_until: Option<Instant>,
    /// When the first of the bytes in the inbox came. A large frame that took long is no burst.
    input_since: Option<Instant>,
    /// Set while it counts as flooding.
    review_at: Option<Instant>,
    /// Whether it has flooded by itself, and not only together with its address.
    has_flooded_alone: bool,
    /// Bytes that are not measured, because they piled up while it was slowed for its address.
    credit: Option<usize>,
}

impl Sender {
    pub(super) fn new(now: Instant) -> Self {
        let (meter, new_until) = (Bucket::new(now), Some(now + REVIEW_AFTER));
        Self {
            meter,
            new_until,
            input_since: None,
            review_at: None,
            has_flooded_alone: false,
            credit: None,
        }
    }

    #[inline]
    pub(super) fn on_input(&mut self, core: &Core, now: Instant) {
        if core.inbox.capacity() > 0 {
            self.input_since.get_or_insert(now);
        }
    }

    /// The client has to wait, so its rate cannot be measured. While it is backed up, it still counts
    /// as flooding.
    pub(super) fn on_wait(&mut self, core: &Core, taken: usize, now: Instant) {
        if self.has_flooded_alone && is_backed_up(core, taken) {
            self.review_at = Some(now + REVIEW_AFTER);
        }
    }
}

/// What a flooding client may hand to the game.
pub(super) enum Grant {
    Bytes(usize),
    NextRound,
    Later,
}

pub(super) struct Pacing {
    config: Arc<Config>,
    laggards: Gauge,
    memory: Gauge,
    addresses: BTreeMap<Address, Account>,
    round: u64,
    sweep_at: Instant,
    /// A server that is closing slows nobody.
    pub(super) is_stopped: bool,
}

struct Account {
    /// Measures the address's new connections.
    meter: Bucket,
    /// What its slowed clients may send together.
    allowance: Bucket,
    /// Limits how fast its slowed clients are released.
    releases: Bucket,
    round: u64,
    granted_in_round: usize,
}

impl Pacing {
    pub(super) fn new(shared: &Shared) -> Self {
        let (config, addresses) = (shared.config.clone(), BTreeMap::new());
        let (laggards, memory) = (shared.laggards.clone(), shared.memory.clone());
        Self { config, laggards, memory, addresses, round: 0, sweep_at: now(), is_stopped: false }
    }

    pub(super) fn begin_round(&mut self) {
        self.round += 1;
    }

    /// The game loop has taken `taken` bytes from the client's inbox.
    #[inline]
    pub(super) fn measure(
        &mut self,
        state: &mut State,
        address: Address,
        taken: usize,
        now: Instant,
    ) {
        let State { sender, core, .. } = state;
        let excused = sender.credit.map_or(0, |credit| credit.min(taken));
        sender.credit = sender.credit.map(|credit| credit - excused);
        let since = sender.input_since.take().unwrap_or(now);
        sender.on_input(core, now);
        let rate = flood_rate(&self.config);
        let is_over = |meter: &mut Bucket| {
            meter.spend(taken - excused, rate, since);
            let is_over = meter.debt(now) > FLOOD_BURST;
            if is_over {
                meter.limit_debt(REVIEW_AFTER, now);
            }
            is_over
        };
        let is_new = sender.new_until.is_some_and(|until| since < until);
        if is_new && is_over(&mut self.account(address, now).meter) {
            sender.review_at.get_or_insert(now + REVIEW_AFTER);
        }
        if is_over(&mut sender.meter) {
            (sender.review_at, sender.has_flooded_alone) = (Some(now + REVIEW_AFTER), true);
            // It was released with credit, and floods anyway. So delay the next release at its address.
            if sender.credit.take().is_some() {
                let assured_rate = self.config.server.assured_rate.into();
                self.account(address, now).releases.spend(LAG, assured_rate, now);
            }
        }
    }

    /// Whether the client counts as flooding. `taken` is how many of its bytes wait in the game loop.
    ///
    /// A released client's backlog reaches the game at once. So the releases of one address are limited
    /// to the rate at which one client may send.
    #[inline]
    pub(super) fn is_flooding(
        &mut self,
        state: &mut State,
        address: Address,
        taken: usize,
        now: Instant,
    ) -> bool {
        let State { sender, core, .. } = state;
        if sender.review_at.is_none_or(|at| now < at) {
            return sender.review_at.is_some();
        }
        let rate = flood_rate(&self.config);
        let releases = &mut self.account(address, now).releases;
        if !releases.debt(now).is_zero() {
            return true;
        }
        sender.credit = (is_backed_up(core, taken) && !sender.has_flooded_alone).then_some(LAG);
        releases.spend(sender.credit.unwrap_or(0).max(taken + core.inbox.len()), rate, now);
        (sender.review_at, sender.new_until, sender.has_flooded_alone) = (None, None, false);
        false
    }

    /// How much of a flooding client's `frames` may pass now. It is whole frames, and may leave a debt.
    pub(super) fn grant(&mut self, address: Address, frames: &[u8], now: Instant) -> Grant {
        let (config, round) = (&self.config, self.round);
        let (rate, framing, lag) =
            (config.server.assured_rate, config.recv_framing, lag_limit(config));
        // Many readers can fill the memory before any one of them lags.
        let is_short_of_memory = self.memory.get() > config.server.max_buffered / 2;
        let is_slowing = (self.laggards.get() > 0 || is_short_of_memory) && !self.is_stopped;
        let account = self.account(address, now);
        if account.round != round {
            (account.round, account.granted_in_round) = (round, 0);
        }
        let allowed = match lag.saturating_sub(account.granted_in_round) {
            0 => return Grant::NextRound,
            room if is_slowing => account.allowance.allowance(rate, now).min(room),
            room => room,
        };
        let add_frame = |sum: usize, size| if sum < allowed { Ok(sum + size) } else { Err(sum) };
        let granted = match allowed {
            0 => return Grant::Later,
            _ if frames.len() <= allowed => frames.len(),
            _ => frame_sizes(&framing, frames).try_fold(0, add_frame).unwrap_or_else(|sum| sum),
        };
        account.granted_in_round += granted;
        if is_slowing {
            account.allowance.spend(granted, rate.into(), now);
        }
        Grant::Bytes(granted)
    }

    fn account(&mut self, address: Address, now: Instant) -> &mut Account {
        let round = self.round;
        if now >= self.sweep_at {
            self.sweep_at = now + REVIEW_AFTER;
            self.addresses.retain(|_, account| {
                let debt = account.meter.debt(now)
                    + account.allowance.debt(now)
                    + account.releases.debt(now);
                account.round == round || !debt.is_zero()
            });
        }
        self.addresses.entry(address).or_insert_with(|| {
            // A frame may have begun to arrive long before its account is opened.
            let meter = Bucket::new(now.checked_sub(REVIEW_AFTER * 30).unwrap_or(now));
            Account {
                meter,
                allowance: Bucket::new(now),
                releases: Bucket::new(now),
                round,
                granted_in_round: 0,
            }
        })
    }
}
