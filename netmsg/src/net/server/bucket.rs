use core::time::Duration;
use std::time::Instant;

/// The size of the bucket, as the time that the rate takes to fill it.
const BURST: Duration = Duration::from_millis(250);

/// When to ask again after the allowance was zero. The allowance stays zero until the bucket has
/// refilled for this long, so that a flood does not pass a few bytes at a time.
pub(super) const RETRY_AFTER: Duration = Duration::from_millis(10);

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// A token bucket for bytes. It can go into debt. Rates are in bytes a second.
pub(super) struct Bucket {
    /// When the bucket is full again.
    full_at: Instant,
}

impl Bucket {
    pub(super) fn new(now: Instant) -> Self {
        Self { full_at: now }
    }

    /// How many bytes may pass now.
    pub(super) fn allowance(&self, rate: u32, now: Instant) -> usize {
        let credit = BURST.saturating_sub(self.debt(now));
        if credit < RETRY_AFTER {
            return 0;
        }
        (u64::from(credit.subsec_nanos()) * u64::from(rate)).div_ceil(NANOS_PER_SECOND) as usize
    }

    #[inline]
    pub(super) fn spend(&mut self, bytes: usize, rate: u64, at: Instant) {
        let cost = Duration::from_nanos((bytes as u64).saturating_mul(NANOS_PER_SECOND) / rate);
        self.full_at = self.full_at.max(at) + cost;
    }

    /// How long the rate takes to pay for what was spent.
    #[inline]
    pub(super) fn debt(&self, now: Instant) -> Duration {
        self.full_at.saturating_duration_since(now)
    }

    pub(super) fn limit_debt(&mut self, most: Duration, now: Instant) {
        self.full_at = self.full_at.min(now + most);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_gets_one_burst_and_then_the_rate() {
        let start = Instant::now();
        let (mut bucket, mut total) = (Bucket::new(start), 0);
        for now in (0..=10_000).map(|millis| start + Duration::from_millis(millis)) {
            let bytes = bucket.allowance(1_000, now);
            bucket.spend(bytes, 1_000, now);
            total += bytes;
        }
        assert_eq!(total, 10_250);
    }

    #[test]
    fn a_client_below_the_rate_never_waits() {
        let start = Instant::now();
        let mut bucket = Bucket::new(start);
        for now in (0..600).map(|tick| start + Duration::from_millis(16) * tick) {
            assert!(bucket.allowance(64 << 10, now) >= 1_000);
            bucket.spend(1_000, 64 << 10, now);
        }
    }
}
