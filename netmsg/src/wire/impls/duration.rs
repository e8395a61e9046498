//! A `Duration` is its `u64` seconds and then its `u32` nanoseconds, in every style.

use core::time::Duration;

use super::common::*;

const NANOS_PER_SECOND: u32 = 1_000_000_000;

impl Encode for Duration {
    fixed_size!(size_of::<u64>() + size_of::<u32>(), Duration);

    #[inline]
    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.as_secs().encode(writer)?;
        self.subsec_nanos().encode(writer)
    }
}

impl<'de> Decode<'de> for Duration {
    #[inline]
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let start = reader.position();
        let (seconds, nanos) = (u64::decode(reader)?, u32::decode(reader)?);
        if nanos >= NANOS_PER_SECOND {
            let reason = format_args!("a duration's {nanos} nanoseconds are not below one second");
            return Err(DecodeError::invalid(start, reason));
        }
        Ok(Self::new(seconds, nanos))
    }
}
