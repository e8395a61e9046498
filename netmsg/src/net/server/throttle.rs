use core::time::Duration;
use std::time::Instant;

/// A client may send this long's worth of its rate at once.
const BURST: Duration = Duration::from_millis(250);

/// Less is not worth a read. It is what makes a flood wait, where it would else trickle and spin.
const LEAST_CREDIT: Duration = Duration::from_millis(10);

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// A token bucket for one client's bytes. The time comes in as an argument.
pub(super) struct Throttle {
    bytes_per_second: u32,
    /// When the bucket is full again.
    full_at: Instant,
}

impl Throttle {
    pub(super) fn new(bytes_per_second: u32, now: Instant) -> Self {
        Self { bytes_per_second, full_at: now }
    }

    /// How many bytes may be read now.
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

    /// When to ask again, after an allowance of nothing.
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
