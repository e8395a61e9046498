//! The sender's end: remembers recent states, and makes deltas from them.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::{AtomicU32, Ordering};

use super::bit_writer::BitWriter;
use super::field::Delta;
use super::header::Header;
use super::pack::Packer;
use crate::wire::buffer::refill;
use crate::wire::shape::{Layout, SortedHashes};
use crate::wire::{EncodeError, NetData};

/// How many states an encoder remembers by default: about a second at 30 ticks.
const DEFAULT_HISTORY: usize = 32;

/// The next state's sequence number. All encoders share it, so that none mistakes another's
/// baseline for its own.
static NEXT_SEQUENCE: AtomicU32 = AtomicU32::new(0);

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

/// The part of an encoder that does not depend on the state's type.
struct History {
    layout: Layout,
    /// Newest first.
    states: VecDeque<State>,
    max_states: usize,
    /// The buffer of the state that was last forgotten, for the next one.
    spare: Vec<u8>,
}

struct State {
    sequence: u32,
    /// Its ordinary encoding.
    bytes: Vec<u8>,
}

struct Encoded {
    bytes: Vec<u8>,
    /// Whether these are changes, and so large that the whole state might be shorter.
    may_exceed_whole: bool,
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
    /// An encoder that remembers the last 32 states.
    pub fn new() -> Self {
        let (layout, states) = (Layout::of::<T>(), VecDeque::new());
        let history = History { layout, states, max_states: DEFAULT_HISTORY, spare: Vec::new() };
        Self { history, deltas: Vec::new() }
    }

    /// Sets how many states it remembers, the latest included. A player whose baseline is older
    /// gets the whole state. Each state takes as much memory as its ordinary encoding.
    #[must_use]
    pub fn with_history(mut self, states: usize) -> Self {
        self.history.max_states = states.max(1);
        self
    }

    /// Adds the next state, and forgets the oldest if there are too many. Call it once a tick: it
    /// encodes and quantizes the state for all players.
    ///
    /// ```
    /// # use netmsg::DeltaEncoder;
    /// let mut encoder = DeltaEncoder::<[u32; 4]>::new();
    /// let first = encoder.push(&[1, 2, 3, 4])?.sequence();
    /// let second = encoder.push(&[1, 2, 3, 5])?.sequence();
    /// assert_eq!(second, first.wrapping_add(1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The state cannot be encoded, such as a list too long for its count. The encoder is then as
    /// it was.
    pub fn push(&mut self, state: &T) -> Result<LatestState<'_, T>, EncodeError> {
        let last_len = self.history.states.front().map_or(0, |last| last.bytes.len());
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
    pub fn sequence(&self) -> u32 {
        self.0.history.states[0].sequence
    }

    /// The delta for a player who was last sent the state `baseline`. Players with the same baseline
    /// share one encoding.
    ///
    /// It holds the whole state if `baseline` is `None`, is too old, or came from another encoder,
    /// and also in place of large changes that would be longer.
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
        let states = &self.0.history.states;
        let old = baseline.and_then(|baseline| states.iter().find(|it| it.sequence == baseline));
        let baseline = old.map(|old| old.sequence);
        if let Some((_, delta)) = self.0.deltas.iter().find(|(known, _)| *known == baseline) {
            return delta.clone();
        }
        let Encoded { bytes, may_exceed_whole } = self.0.history.encode(old);
        let mut delta = Delta::new(bytes);
        if may_exceed_whole {
            let whole = self.delta_since(None);
            if whole.bytes().len() < delta.bytes().len() {
                delta = whole;
            }
        }
        self.0.deltas.push((baseline, delta.clone()));
        delta
    }
}

impl History {
    /// Makes the bytes in `spare` the latest state.
    fn push_spare(&mut self) -> Result<(), EncodeError> {
        if !self.layout.fits(&self.spare) {
            let reason = "a hand-written codec in the state cannot decode what it encoded";
            return Err(EncodeError::invalid(reason));
        }
        let sequence = NEXT_SEQUENCE.fetch_add(1, Ordering::Relaxed);
        self.states.push_front(State { sequence, bytes: core::mem::take(&mut self.spare) });
        while self.states.len() > self.max_states {
            self.spare = self.states.pop_back().map(|state| state.bytes).unwrap_or_default();
        }
        Ok(())
    }

    fn encode(&self, old: Option<&State>) -> Encoded {
        let (Layout { shapes, root, .. }, new) = (&self.layout, &self.states[0]);
        let mut packer =
            Packer { shapes, bits: BitWriter::for_state_of(new.bytes.len()), whole_floor: 0 };
        Header { sequence: new.sequence, baseline: old.map(|old| old.sequence) }
            .write(&mut packer.bits);
        if let Some(old) = old {
            let flag = packer.bits.reserve(1);
            let changed = packer.change_if_any(root, &mut &old.bytes[..], &mut &new.bytes[..]);
            packer.bits.set(flag, changed.into());
        } else {
            packer.full(root, &mut &new.bytes[..]);
        }
        // Packing the whole state takes time, and it is unlikely to need less than a bit for each byte.
        let is_large = packer.bits.len() > packer.whole_floor.max(new.bytes.len());
        Encoded { bytes: packer.bits.to_bytes(), may_exceed_whole: old.is_some() && is_large }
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
            .field("states", &self.history.states.len())
            .finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for LatestState<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LatestState").field("sequence", &self.sequence()).finish_non_exhaustive()
    }
}
