//! Applies deltas by a schema alone. docs/wire-format.md has the bits.
//!
//! A state is kept as its ordinary encoding. `full` and `change` write the next state's encoding
//! from the delta's bits and the baseline's bytes, and the ordinary decoder then checks all of it.

mod bits;
mod change;
mod full;
mod number;

use self::bits::Bits;
use self::full::Builder;
use super::decode::{Decoded, Decoder};
use super::limits::Budget;
use super::{Codec, Fault, Node};
use crate::model::{Protocol, Type};

/// The first byte of a whole state.
const WHOLE: u128 = 0;

/// The first byte of the changes from a baseline.
const CHANGES: u128 = 1;

/// The bytes of a `Delta` field, with their header read.
pub struct Delta<'b> {
    /// The sequence number of the state that it produces.
    pub sequence: u32,
    /// The number of the state that it changes. `None` if it holds a whole state.
    pub baseline: Option<u32>,
    bits: Bits<'b>,
}

impl<'b> Delta<'b> {
    /// # Errors
    /// The header is cut short, or is of an unknown kind.
    pub fn parse<'p>(bytes: &'b [u8]) -> Result<Self, Fault<'p>> {
        let mut bits = Bits::new(bytes);
        let kind = bits.take(8)?;
        if kind != WHOLE && kind != CHANGES {
            let reason = format!("a delta of kind {kind} is unknown to this version of netmsg");
            return Err(Fault::at(0, reason));
        }
        let sequence = bits.take(32)? as u32;
        let distance = (kind == CHANGES).then(|| bits.count()).transpose()?;
        let baseline = distance.map(|distance| sequence.wrapping_sub(distance as u32));
        Ok(Self { sequence, baseline, bits })
    }
}

/// The result of applying a delta.
pub struct State<'p> {
    /// The ordinary encoding, which is the baseline for the next delta.
    pub bytes: Vec<u8>,
    /// The value. Its spans count in `bytes`.
    pub node: Node<'p>,
}

/// Applies the deltas of one message. They share one limit, so that many cannot multiply it.
pub struct DeltaApplier<'p> {
    protocol: &'p Protocol,
    building: Budget,
    decoding: Budget,
}

impl<'p> DeltaApplier<'p> {
    pub fn new(codec: Codec<'p>) -> Self {
        let budget = Budget::for_states();
        Self { protocol: codec.protocol, building: budget, decoding: budget }
    }

    /// Applies a delta to `baseline`, the bytes of an earlier [`State`] of the type `ty`. A whole
    /// state ignores the baseline.
    ///
    /// # Errors
    /// The delta is malformed, or the new state is not a value of the type or passes a limit.
    pub fn apply(
        &mut self,
        ty: &'p Type,
        delta: Delta<'_>,
        baseline: &[u8],
    ) -> Decoded<'p, State<'p>> {
        let old = Decoder::new(self.protocol, baseline, self.building);
        let mut builder = Builder::new(delta.bits, old);
        match delta.baseline {
            None => builder.full(ty)?,
            Some(_) if builder.bits.flag()? => builder.change(ty)?,
            Some(_) => builder.keep(ty, 1)?,
        }
        builder.bits.expect_end()?;
        self.building = builder.old.budget;

        let bytes = builder.new.out;
        let mut decoder = Decoder::new(self.protocol, &bytes, self.decoding);
        decoder.budget.spend_bytes(bytes.len()).map_err(|reason| decoder.fault(reason))?;
        let node = decoder.node(ty)?;
        self.decoding = decoder.budget;
        Ok(State { bytes, node })
    }
}
