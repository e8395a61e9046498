//! The sender's end: remembers recent states, and makes deltas from them.

use alloc::vec::Vec;
use core::fmt;

use super::field::Delta;
use super::history::{Encoded, History};
use crate::wire::body::refill;
use crate::wire::shape::StateShapes;
use crate::wire::sorted::SortedHashes;
use crate::wire::{EncodeError, NetData};

/// Makes [`Delta`]s from a series of states. Use one for each room, or for each player who sees
/// only a part of it.
///
/// Send the deltas over a reliable, ordered transport, and keep for each player the sequence number
/// of the last one sent. A player who is behind may be skipped.
///
/// ```
/// use std::collections::BTreeMap;
///
/// use netmsg::prelude::*;
/// use netmsg::{DeltaDecoder, DeltaEncoder};
///
/// #[derive(NetData, NetDelta)]
/// struct World {
///     tick: u32,
///     health: BTreeMap<u32, u16>,
/// }
///
/// let mut world = World { tick: 0, health: (0..100).map(|id| (id, 1000)).collect() };
/// let (mut encoder, mut decoder) = (DeltaEncoder::new(), DeltaDecoder::new());
/// let mut baseline = None;
/// for tick in 0..3 {
///     world.tick = tick;
///     world.health.insert(tick, 0);
///
///     let mut latest = encoder.push(&world)?;
///     let delta = latest.delta_since(baseline);
///     baseline = Some(latest.sequence());
///
///     assert!(tick == 0 || delta.encoded_len() < 16);
///     assert_eq!(decoder.apply(&delta)?.health, world.health);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DeltaEncoder<T> {
    history: History,
    /// The deltas made so far for the latest state, by baseline.
    deltas: Vec<(Option<u32>, Delta<T>)>,
}

/// The state that [`DeltaEncoder::push`] just added, from which each player's delta is made.
///
/// ```
/// let mut encoder = netmsg::DeltaEncoder::<[u32; 4]>::new();
/// let first = encoder.push(&[1, 2, 3, 4])?.sequence();
///
/// let mut latest = encoder.push(&[1, 2, 3, 5])?;
/// assert!(!latest.delta_since(Some(first)).is_whole()); // for a player who has the first state
/// assert!(latest.delta_since(None).is_whole()); // for one who just joined
/// # Ok::<(), netmsg::EncodeError>(())
/// ```
#[must_use]
pub struct LatestState<'a, T>(&'a mut DeltaEncoder<T>);

impl<T: NetData> DeltaEncoder<T> {
    /// An encoder that remembers the last 32 states, and older ones that are still a player's baseline.
    pub fn new() -> Self {
        Self { history: History::new(StateShapes::of::<T>()), deltas: Vec::new() }
    }

    /// Sets how many recent states it remembers, the latest included. Each takes as much memory as
    /// its ordinary encoding. The older states that players still have take at most as much again.
    #[must_use]
    pub fn with_history(mut self, states: usize) -> Self {
        self.history.max_recent = states.max(1);
        self
    }

    /// Adds the next state. Call it once a tick: it encodes and quantizes the state for all players.
    ///
    /// ```
    /// # use netmsg::DeltaEncoder;
    /// let mut encoder = DeltaEncoder::<[u32; 4]>::new();
    /// let first = encoder.push(&[1, 2, 3, 4])?.sequence();
    /// let second = encoder.push(&[1, 2, 3, 5])?.sequence();
    /// assert_ne!(first, second);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The state cannot be encoded, such as a list too long for its count. The encoder is then as
    /// it was.
    pub fn push(&mut self, state: &T) -> Result<LatestState<'_, T>, EncodeError> {
        let last_len = self.history.recent.front().map_or(0, |last| last.bytes.len());
        let encoded =
            refill(&mut self.history.spare, last_len + last_len / 8, &SortedHashes(state));
        let pushed = encoded.and_then(|()| self.history.push_spare());
        pushed.map_err(|error| error.in_type(core::any::type_name::<T>(), None))?;
        self.deltas.clear();
        Ok(LatestState(self))
    }
}

impl<T> LatestState<'_, T> {
    /// The state's sequence number. It is the baseline of a player who has been sent this state.
    /// It only names the state, and does not count ticks.
    pub fn sequence(&self) -> u32 {
        self.0.history.recent[0].sequence
    }

    /// The delta for a player who was last sent the state `baseline`. Players with the same baseline
    /// share one encoding. The encoder keeps the latest state until each player who was given it has
    /// come back for a newer one.
    ///
    /// It holds the whole state if `baseline` is `None`, is forgotten, or came from another encoder or
    /// process, and also in place of large changes that would be longer.
    ///
    /// ```
    /// # use netmsg::{DeltaEncoder, prelude::*};
    /// let mut encoder = DeltaEncoder::<[u32; 32]>::new();
    /// let mut state = [1_000_000; 32];
    /// let baseline = encoder.push(&state)?.sequence();
    ///
    /// state[3] += 1;
    /// let mut latest = encoder.push(&state)?;
    /// let (changes, whole) = (latest.delta_since(Some(baseline)), latest.delta_since(None));
    /// assert!(changes.encoded_len() < whole.encoded_len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn delta_since(&mut self, baseline: Option<u32>) -> Delta<T> {
        let delta = baseline.and_then(|it| self.changes_since(it)).unwrap_or_else(|| self.whole());
        self.0.history.advance_player(baseline);
        delta
    }

    fn changes_since(&mut self, baseline: u32) -> Option<Delta<T>> {
        self.made(Some(baseline)).or_else(|| {
            let Encoded { bytes, may_exceed_whole } = self.0.history.changes_since(baseline)?;
            let whole = may_exceed_whole.then(|| self.whole());
            let shorter = whole.filter(|whole| whole.bytes().len() < bytes.len());
            Some(self.share(Some(baseline), shorter.unwrap_or_else(|| Delta::new(bytes))))
        })
    }

    fn whole(&mut self) -> Delta<T> {
        self.made(None).unwrap_or_else(|| self.share(None, Delta::new(self.0.history.whole())))
    }

    /// The delta that another player with this baseline was given.
    fn made(&self, baseline: Option<u32>) -> Option<Delta<T>> {
        self.0.deltas.iter().find(|(known, _)| *known == baseline).map(|(_, delta)| delta.clone())
    }

    fn share(&mut self, baseline: Option<u32>, delta: Delta<T>) -> Delta<T> {
        self.0.deltas.push((baseline, delta.clone()));
        delta
    }
}

impl<T: NetData> Default for DeltaEncoder<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for DeltaEncoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeltaEncoder")
            .field("states", &self.history.recent.len())
            .finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for LatestState<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LatestState").field("sequence", &self.sequence()).finish_non_exhaustive()
    }
}
