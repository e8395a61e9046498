//! Applies deltas by a schema alone. The runtime's patcher makes the next state's ordinary encoding, and
//! the ordinary decoder then checks all of it.

use netmsg::Limits;
use netmsg::sync::{Spent, Table, apply_delta};

use super::decode::{Decoded, Decoder};
use super::limits::Budget;
use super::{Codec, Fault, Node};
use crate::model::{Protocol, Type};

/// The result of applying a delta.
pub struct Applied<'p> {
    /// The ordinary encoding, which is the baseline for the next delta.
    pub bytes: Vec<u8>,
    /// The value. Its spans count in `bytes`.
    pub node: Node<'p>,
    /// The delta's bits, by the places in `bytes` that they were spent on.
    pub spent: Vec<Spent>,
}

/// Applies the deltas of one message. They share one limit, so that many cannot multiply it.
pub struct DeltaApplier<'p> {
    protocol: &'p Protocol,
    budget: Budget,
}

impl<'p> DeltaApplier<'p> {
    pub fn new(codec: Codec<'p>) -> Self {
        Self { protocol: codec.protocol, budget: Budget::for_states() }
    }

    /// Applies a delta to `baseline`, the bytes of an earlier [`Applied`] of the type `ty`, whose shapes are
    /// in `table`. A whole state ignores the baseline.
    ///
    /// # Errors
    /// The delta is malformed, or the new state is not a value of the type or passes a limit.
    pub fn apply(
        &mut self,
        (ty, table): (&'p Type, &Table),
        delta: &[u8],
        baseline: Vec<u8>,
    ) -> Decoded<'p, Applied<'p>> {
        let mut spent = Vec::new();
        let bytes = apply_delta(table, delta, baseline, &Limits::new(), &mut spent)
            .map_err(|reason| Fault::at(0, reason))?;
        let mut decoder = Decoder::new(self.protocol, &bytes, self.budget);
        decoder.budget.spend_bytes(bytes.len()).map_err(|reason| decoder.fault(reason))?;
        let node = decoder.node(ty)?;
        self.budget = decoder.budget;
        Ok(Applied { bytes, node, spent })
    }
}
