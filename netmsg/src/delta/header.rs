//! The start of a delta: its kind, its sequence number and its baseline.

use super::bit_reader::BitReader;
use super::bit_writer::BitWriter;
use crate::wire::DecodeError;

/// The first byte of a whole state.
pub(crate) const WHOLE: u8 = 0;

/// The first byte of the changes from a baseline.
const CHANGES: u8 = 1;

pub(crate) struct Header {
    pub(crate) sequence: u32,
    /// `None` for a whole state.
    pub(crate) baseline: Option<u32>,
}

impl Header {
    pub(crate) fn write(&self, bits: &mut BitWriter) {
        bits.bits(self.baseline.map_or(WHOLE, |_| CHANGES).into(), 8);
        bits.bits(self.sequence.into(), 32);
        if let Some(baseline) = self.baseline {
            bits.count(self.sequence.wrapping_sub(baseline) as usize);
        }
    }

    pub(crate) fn read(bits: &mut BitReader<'_>) -> Result<Self, DecodeError> {
        let kind = bits.bits(8) as u8;
        if kind > CHANGES {
            let reason =
                format_args!("a delta of kind {kind} is unknown to this version of netmsg");
            return Err(DecodeError::invalid(0, reason));
        }
        let sequence = bits.bits(32) as u32;
        let distance = (kind == CHANGES).then(|| bits.count()).transpose()?;
        bits.check_in_bounds()?;
        Ok(Self { sequence, baseline: distance.map(|it| sequence.wrapping_sub(it as u32)) })
    }
}
