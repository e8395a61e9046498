//! Totals over many connections, such as the memory that their buffers hold.

use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The sum of some [`Charge`]s. Clones share it.
#[derive(Clone, Default)]
pub(in crate::net) struct Gauge(Arc<AtomicUsize>);

/// An amount that counts towards a [`Gauge`] until it is dropped.
pub(in crate::net) struct Charge {
    gauge: Gauge,
    amount: usize,
}

impl Gauge {
    #[inline]
    pub(in crate::net) fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub(in crate::net) fn charge(&self, amount: usize) -> Charge {
        self.0.fetch_add(amount, Relaxed);
        Charge { gauge: self.clone(), amount }
    }
}

impl Charge {
    #[inline]
    pub(in crate::net) fn get(&self) -> usize {
        self.amount
    }

    /// The sum that it is a part of.
    #[cfg(any(feature = "tls", feature = "websocket"))]
    pub(in crate::net) fn total(&self) -> usize {
        self.gauge.get()
    }

    #[inline]
    pub(in crate::net) fn set(&mut self, amount: usize) {
        if amount != self.amount {
            self.gauge.0.fetch_add(amount.wrapping_sub(self.amount), Relaxed);
            self.amount = amount;
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
