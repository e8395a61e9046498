use core::time::Duration;
use std::time::Instant;

/// The size of the bucket, as the time that the rate takes to fill it.
const BURST: Duration = Duration::from_millis(250);

/// The least credit that can be used. Without it, a flood would be read a few bytes at a time.
const LEAST_CREDIT: Duration = Duration::from_millis(10);

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// A token bucket that limits one client's bytes. It reads no clock: callers pass the time in.
pub(super) struct Throttle {
    bytes_per_second: u32,
    /// When the bucket is full again.
    full_at: Instant,
}

impl Throttle {
    pub(super) fn new(bytes_per_second: u32, now: Instant) -> Self {
        Self { bytes_per_second, full_at: now }
    }

    /// How many bytes may pass now.
    pub(super) fn allowance(&self, now: Instant) -> usize {
        let credit = BURST.saturating_sub(self.full_at.saturating_duration_since(now));
        if credit < LEAST_CREDIT {
            return 0;
        }
        (credit.as_nanos() * u128::from(self.bytes_per_second)).div_ceil(NANOS_PER_SECOND) as usize
    }

    pub(super) fn spend(&mut self, bytes: usize, now: Instant) {
        let cost = Duration::from_secs(bytes as u64) / self.bytes_per_second;
        self.full_at = self.full_at.max(now) + cost;
    }

    /// Forgets what was spent.
    pub(super) fn refill(&mut self, now: Instant) {
        self.full_at = now;
    }

    /// Returns when to ask again after the allowance was zero.
    pub(super) fn retry_at(now: Instant) -> Instant {
        now + LEAST_CREDIT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_gets_one_burst_and_then_the_rate() {
        let start = Instant::now();
        let (mut throttle, mut total) = (Throttle::new(1_000, start), 0);
        for now in (0..=10_000).map(|millis| start + Duration::from_millis(millis)) {
            let bytes = throttle.allowance(now);
            throttle.spend(bytes, now);
            total += bytes;
        }
        assert_eq!(total, 10_250);
    }

    #[test]
    fn a_client_below_the_rate_never_waits() {
        let start = Instant::now();
        let mut throttle = Throttle::new(64 << 10, start);
        for now in (0..600).map(|tick| start + Duration::from_millis(16) * tick) {
            assert!(throttle.allowance(now) >= 1_000);
            throttle.spend(1_000, now);
        }
    }
}
