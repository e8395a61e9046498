//! The receiver's end: holds one state, and applies deltas to it.

use alloc::vec::Vec;
use core::any::type_name;
use core::{fmt, mem};

use super::bit_reader::BitReader;
use super::field::Delta;
use super::header::Header;
use super::patch::Patcher;
use super::unpack::Unpacker;
use crate::wire::shape::{EditLog, StateShapes};
use crate::wire::style::Usual;
use crate::wire::{DecodeError, DecodeErrorKind, Limits, NetData, Reader};

/// Applies the [`Delta`]s of a [`DeltaEncoder`](crate::DeltaEncoder), and holds the resulting state.
///
/// That state is exactly what an ordinary encode and decode of the pushed value would produce.
///
/// ```
/// use netmsg::{DecodeErrorKind, DeltaDecoder, DeltaEncoder};
///
/// let mut encoder = DeltaEncoder::<[u32; 4]>::new();
/// let mut latest = encoder.push(&[1, 2, 3, 4])?;
/// let (whole, baseline) = (latest.delta_since(None), latest.sequence());
/// let changes = encoder.push(&[1, 2, 3, 5])?.delta_since(Some(baseline));
///
/// let mut decoder = DeltaDecoder::new();
/// assert_eq!(decoder.apply(&changes).unwrap_err().kind(), DecodeErrorKind::WrongBaseline);
/// assert_eq!(decoder.apply(&whole)?, &[1, 2, 3, 4]);
/// assert_eq!(decoder.apply(&changes)?, &[1, 2, 3, 5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DeltaDecoder<T> {
    layout: StateShapes,
    limits: Limits,
    log: EditLog,
    state: Option<Current<T>>,
}

struct Current<T> {
    sequence: u32,
    value: T,
    /// The value's ordinary encoding.
    bytes: Vec<u8>,
    /// An upper bound on the memory that `value` takes. Changes only ever add to it, so it is exact
    /// only after the whole value has been decoded.
    memory: usize,
}

impl<T: NetData> DeltaDecoder<T> {
    /// A decoder with no state yet, and the default [`Limits`].
    pub fn new() -> Self {
        Self {
            layout: StateShapes::of::<T>(),
            limits: Limits::new(),
            log: EditLog::default(),
            state: None,
        }
    }

    /// Sets the limits. They hold for the whole state, however many deltas built it. The memory
    /// limit counts the state and also its ordinary encoding, which the decoder keeps.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The current state. It is `None` before the first whole state, and after a malformed delta.
    pub fn state(&self) -> Option<&T> {
        self.state.as_ref().map(|state| &state.value)
    }

    /// Applies a delta, and returns the new state.
    ///
    /// ```
    /// # use netmsg::{DeltaDecoder, DeltaEncoder};
    /// # let mut encoder = DeltaEncoder::<[u32; 4]>::new();
    /// let delta = encoder.push(&[1, 2, 3, 4])?.delta_since(None);
    /// let mut decoder = DeltaDecoder::new();
    /// assert_eq!(decoder.apply(&delta)?, &[1, 2, 3, 4]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// - [`DecodeErrorKind::WrongBaseline`]: the delta holds changes to a state other than this
    ///   decoder's. The decoder is as it was.
    /// - Any other kind: the delta is malformed, or the new state passes a limit. The decoder then
    ///   has no state, and takes only a whole one.
    pub fn apply(&mut self, delta: &Delta<T>) -> Result<&T, DecodeError> {
        match self.next_state(delta.bytes()) {
            Ok(state) => Ok(&self.state.insert(state).value),
            Err(error) => Err(error.in_type(type_name::<T>(), None)),
        }
    }

    /// Takes the current state, unless the baseline is wrong.
    fn next_state(&mut self, delta: &[u8]) -> Result<Current<T>, DecodeError> {
        let mut bits = BitReader::new(delta);
        let Header { sequence, baseline } =
            Header::read(&mut bits).inspect_err(|_| self.state = None)?;
        let (StateShapes { shapes, root, .. }, limits) = (&self.layout, self.limits);
        let mut unpacker =
            Unpacker { shapes, bits, out: Vec::new(), budget: Reader::new(&[], limits) };
        let Some(baseline) = baseline else {
            (self.state, self.log) = (None, EditLog::default());
            unpacker.full(root)?;
            unpacker.bits.expect_end()?;
            return Current::decode(sequence, unpacker.out, limits);
        };
        let Some(mut state) = self.state.take_if(|state| state.sequence == baseline) else {
            return Err(wrong_baseline(baseline, self.state.as_ref().map(|state| state.sequence)));
        };

        self.log.restart(limits.max_memory);
        let moved = Patcher::new(unpacker, &mut state.bytes, &mut self.log).run(root)?;
        let old_bytes = moved.map(|bytes| mem::replace(&mut state.bytes, bytes));
        state.bytes.shrink_to_fit();
        if state.refresh(old_bytes, &self.log, limits).is_some() {
            return Ok(Current { sequence, ..state });
        }
        // Decoding the whole state finds the exact error, or else its exact memory use.
        drop((state.value, mem::take(&mut self.log)));
        Current::decode(sequence, state.bytes, limits)
    }
}

impl<T: NetData> Current<T> {
    fn decode(sequence: u32, mut bytes: Vec<u8>, limits: Limits) -> Result<Self, DecodeError> {
        bytes.shrink_to_fit();
        let mut reader = Reader::new(&bytes, limits);
        reader.claim_memory(bytes.len())?;
        let value = T::decode(&mut reader)?;
        reader.expect_end()?;
        let memory = reader.claimed_memory() - bytes.len();
        Ok(Self { sequence, value, bytes, memory })
    }

    /// Decodes again only the parts that changed. If that fails, `value` is left half changed.
    fn refresh(&mut self, old_bytes: Option<Vec<u8>>, log: &EditLog, limits: Limits) -> Option<()> {
        let mut reader = Reader::new(&self.bytes, limits);
        let beside_value = self.bytes.len() + log.memory();
        reader.claim_memory(self.memory.saturating_add(beside_value)).ok()?;
        for edit in log.edits(old_bytes.as_ref().unwrap_or(&self.bytes), &self.bytes)? {
            edit.apply::<T, Usual>(&mut self.value, &mut reader).ok()?;
        }
        self.memory = reader.claimed_memory() - beside_value;
        Some(())
    }
}

#[cold]
fn wrong_baseline(wanted: u32, held: Option<u32>) -> DecodeError {
    let error = |held: fmt::Arguments<'_>| {
        let reason =
            format_args!("the delta holds changes to state {wanted}, but the decoder {held}");
        DecodeError::new(DecodeErrorKind::WrongBaseline, reason)
    };
    match held {
        Some(held) => error(format_args!("has state {held}")),
        None => error(format_args!("has no state, and needs a whole one")),
    }
}

impl<T: NetData> Default for DeltaDecoder<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for DeltaDecoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sequence = self.state.as_ref().map(|state| state.sequence);
        f.debug_struct("DeltaDecoder").field("sequence", &sequence).finish_non_exhaustive()
    }
}
