//! The addresses from which a greeting has lately come too late, so that it was taken for silence.

use alloc::collections::BTreeMap;
use core::time::Duration;
use std::time::Instant;

use super::slots::Address;

/// Long enough for the client to dial again. Silent clients of that address wait longer meanwhile.
const REMEMBERED_FOR: Duration = Duration::from_secs(15);

/// With this many addresses, the old ones are forgotten before another is added.
const MAX_ADDRESSES: usize = 1024;

#[derive(Default)]
pub(super) struct Latecomers(BTreeMap<Address, Instant>);

impl Latecomers {
    pub(super) fn add(&mut self, address: Address, now: Instant) {
        if self.0.len() >= MAX_ADDRESSES {
            self.0.retain(|_, until| now < *until);
        }
        if self.0.len() < MAX_ADDRESSES {
            self.0.insert(address, now + REMEMBERED_FOR);
        }
    }

    pub(super) fn has(&self, address: Address, now: Instant) -> bool {
        self.0.get(&address).is_some_and(|until| now < *until)
    }
}
