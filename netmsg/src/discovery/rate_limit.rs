//! Limits how often a host answers. It does no I/O and reads no clock.

use core::net::IpAddr;
use core::time::Duration;
use std::collections::HashMap;
use std::time::Instant;

use super::Host;

/// The size of a burst: as many answers as the rate allows in this time.
const BURST: Duration = Duration::from_secs(2);

/// The most sources tracked. Only an answer adds a source, and its entry is out of date `BURST`
/// later, so at most half of these matter at once, however many sources a flood invents.
const MAX_SOURCES: usize = 4 * BURST.as_secs() as usize * Host::ANSWERS_PER_SECOND as usize;

/// Token buckets, each stored as the time at which it will be full again.
#[derive(Debug, Default)]
pub(super) struct RateLimit {
    in_all: Option<Instant>,
    by_source: HashMap<IpAddr, Instant>,
}

impl RateLimit {
    /// Whether `source` may have an answer now. If so, the answer is counted. A refusal is not.
    pub(super) fn allow(&mut self, source: IpAddr, now: Instant) -> bool {
        let own = self.by_source.get(&source).copied();
        let own = spend(own, Host::ANSWERS_PER_SOURCE_PER_SECOND, now);
        let Some((own, in_all)) = own.zip(spend(self.in_all, Host::ANSWERS_PER_SECOND, now)) else {
            return false;
        };
        if self.by_source.len() >= MAX_SOURCES {
            self.by_source.retain(|_, whole_at| *whole_at > now);
        }
        self.by_source.insert(source, own);
        self.in_all = Some(in_all);
        true
    }
}

fn spend(whole_at: Option<Instant>, per_second: u32, now: Instant) -> Option<Instant> {
    let whole_at = whole_at.unwrap_or(now).max(now) + Duration::from_secs(1) / per_second;
    (whole_at - now <= BURST).then_some(whole_at)
}

#[cfg(test)]
mod tests {
    use core::net::Ipv4Addr;

    use super::*;

    fn source(number: u32) -> IpAddr {
        Ipv4Addr::from_bits(number).into()
    }

    #[test]
    fn one_source_gets_its_burst_then_its_rate_and_costs_others_nothing() {
        let (mut limit, start) = (RateLimit::default(), Instant::now());
        let mut flood = |now| (0..10_000).filter(|_| limit.allow(source(1), now)).count();
        assert_eq!(flood(start), 40);
        assert_eq!(flood(start + Duration::from_secs(1)), 20);
        let later = start + Duration::from_secs(3600);
        assert_eq!(flood(later), 40);
        assert!(limit.allow(source(2), later));
    }

    #[test]
    fn invented_sources_share_one_allowance_in_bounded_memory() {
        let (mut limit, start) = (RateLimit::default(), Instant::now());
        let (mut to_invented, mut to_steady) = (0, 0);
        for tick in 0..=60_000 {
            let now = start + Duration::from_millis(tick.into());
            to_steady += u32::from(limit.allow(source(0), now));
            to_invented += u32::from(limit.allow(source(tick + 1), now));
            assert!(limit.by_source.len() <= MAX_SOURCES);
        }
        assert_eq!(to_invented + to_steady, 62 * Host::ANSWERS_PER_SECOND);
        // Making room never forgets a source that is at its limit.
        assert!(to_steady <= 62 * Host::ANSWERS_PER_SOURCE_PER_SECOND);
    }
}
