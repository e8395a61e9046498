//! A capturing interface: its link type, and how it counts time.

use std::time::Duration;

use pcap_parser::{InterfaceDescriptionBlock, Linktype, PcapHeader};

#[derive(Clone, Copy)]
pub(super) struct Interface {
    pub(super) link: Linktype,
    ticks_per_second: u128,
    offset_seconds: i64,
}

impl Interface {
    pub(super) fn of_pcap(header: &PcapHeader) -> Self {
        let digits = if header.is_nanosecond_precision() { 9 } else { 6 };
        // The upper 16 bits are not part of the link type: they describe a trailing checksum.
        let link = Linktype(header.network.0 & 0xffff);
        Self { link, ticks_per_second: 10u128.pow(digits), offset_seconds: 0 }
    }

    /// Interprets both time options itself, because `pcap_parser` refuses every binary resolution
    /// and always reads the offset as little-endian.
    pub(super) fn of_pcapng(block: &InterfaceDescriptionBlock<'_>, is_big_endian: bool) -> Self {
        let base: u128 = if block.if_tsresol & 0x80 == 0 { 10 } else { 2 };
        let exponent = block.if_tsresol & 0x7f;
        let offset = block.if_tsoffset;
        Self {
            link: block.linktype,
            ticks_per_second: base.saturating_pow(exponent.into()),
            offset_seconds: if is_big_endian { offset.swap_bytes() } else { offset },
        }
    }

    /// The time since 1970 of a timestamp that is `seconds` plus `ticks`.
    pub(super) fn time(self, seconds: u32, ticks: u64) -> Duration {
        let whole = (u128::from(ticks) / self.ticks_per_second) as u64;
        let fraction = u128::from(ticks) % self.ticks_per_second;
        let nanoseconds = (fraction * 1_000_000_000 / self.ticks_per_second) as u32;
        let seconds = whole.saturating_add(seconds.into());
        Duration::new(seconds.saturating_add_signed(self.offset_seconds), nanoseconds)
    }
}
