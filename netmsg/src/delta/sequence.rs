//! Numbers the states, so that no encoder takes another's baseline for its own.
//!
//! A number is the count of states that this process has pushed, plus an offset that sets the process
//! apart from others. The offset is random. Where there is no source of randomness it is a hash of the
//! state, so processes that count alike give a number to the same state, which does no harm.

use core::sync::atomic::{AtomicU32, Ordering};

static PUSHED: AtomicU32 = AtomicU32::new(0);

/// The number for a new state, from its ordinary encoding.
pub(super) fn next(state: &[u8]) -> u32 {
    let offset = random_offset().unwrap_or_else(|| hash(state));
    PUSHED.fetch_add(1, Ordering::Relaxed).wrapping_add(offset)
}

/// It stays the same within a process, because a delta is shortest when its two numbers are close.
#[cfg(all(feature = "std", any(unix, windows)))]
fn random_offset() -> Option<u32> {
    use std::hash::{BuildHasher, RandomState};
    use std::sync::LazyLock;

    static KEYS: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    // A forked process has its parent's keys, but an id of its own.
    Some(KEYS.hash_one(std::process::id()) as u32)
}

#[cfg(not(all(feature = "std", any(unix, windows))))]
fn random_offset() -> Option<u32> {
    None
}

fn hash(state: &[u8]) -> u32 {
    let mix = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    let (words, rest) = state.as_chunks();
    let words = words.iter().map(|word| u64::from_le_bytes(*word));
    let words = words.chain(rest.iter().map(|byte| u64::from(*byte)));
    mix(words.fold(!0, mix), state.len() as u64) as u32
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;
    use alloc::vec;

    use super::*;

    #[test]
    fn states_that_differ_in_one_bit_or_in_length_have_hashes_far_apart() {
        let mut hashes = BTreeSet::new();
        for len in 0..20 {
            assert!(hashes.insert(hash(&vec![0; len])));
            for bit in 0..8 * len {
                let mut state = vec![0; len];
                state[bit / 8] = 1 << (bit % 8);
                assert!(hashes.insert(hash(&state)));
            }
        }
        assert!(hashes.iter().zip(hashes.iter().skip(1)).all(|(low, high)| high - low > 32));
    }
}
