//! The records of a pcap or pcapng file, as its bytes arrive.

use std::io;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use pcap_parser::nom::{self, IResult};
use pcap_parser::traits::PcapNGPacketBlock;
use pcap_parser::{Block, Linktype, PcapError, PcapHeader};

use crate::inspect::backlog::Backlog;
use crate::inspect::event::Stamp;

/// The largest block that Wireshark reads, so a longer one is damage.
const MAX_RECORD: usize = 16 << 20;
const MAX_INTERFACES: usize = 1 << 16;

const PCAPNG_MAGIC: u32 = 0x0a0d_0d0a;
/// With microseconds, with nanoseconds, and in the patched format of some routers.
const PCAP_MAGICS: [u32; 3] = [0xa1b2_c3d4, 0xa1b2_3c4d, 0xa1b2_cd34];

pub fn is_capture(start: &[u8]) -> bool {
    start.first_chunk().map(|magic| u32::from_le_bytes(*magic)).is_some_and(|magic| {
        magic == PCAPNG_MAGIC
            || PCAP_MAGICS.contains(&magic)
            || PCAP_MAGICS.contains(&magic.swap_bytes())
    })
}

pub(super) struct Record<'a> {
    pub(super) stamp: Stamp,
    pub(super) link: Linktype,
    pub(super) bytes: &'a [u8],
}

#[derive(Clone, Copy)]
struct Interface {
    link: Linktype,
    ticks_per_second: u64,
    offset_seconds: i64,
}

impl Interface {
    fn time(self, ticks: u64) -> Duration {
        let seconds = (ticks / self.ticks_per_second).saturating_add_signed(self.offset_seconds);
        let fraction = u128::from(ticks % self.ticks_per_second) * 1_000_000_000;
        Duration::new(seconds, (fraction / u128::from(self.ticks_per_second)) as u32)
    }
}

#[derive(Default)]
enum Format {
    #[default]
    NotYetKnown,
    Pcap(PcapHeader),
    Pcapng {
        is_big_endian: bool,
    },
}

#[derive(Default)]
pub(super) struct CaptureFile {
    backlog: Backlog,
    parser: Parser,
}

impl CaptureFile {
    pub(super) fn push(
        &mut self,
        bytes: &[u8],
        visit: &mut dyn FnMut(Record<'_>) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        self.backlog.push(bytes);
        loop {
            let (bytes, packets) = (self.backlog.bytes(), self.parser.packets);
            let damaged = || format!("the capture is damaged after packet {packets}");
            let Some((rest, record)) = self.parser.next(bytes).with_context(damaged)? else {
                return Ok(());
            };
            record.map_or(Ok(()), &mut *visit)?;
            self.backlog.consume(bytes.len() - rest.len());
        }
    }

    pub(super) fn packets(&self) -> u64 {
        self.parser.packets
    }

    pub(super) fn ends_early(&self) -> anyhow::Result<bool> {
        let has_header = !matches!(self.parser.format, Format::NotYetKnown);
        ensure!(has_header, "the capture ends inside its file header");
        Ok(!self.backlog.bytes().is_empty())
    }
}

/// The bytes after what was parsed, and its value; or `None` until more bytes come.
type Parsed<'a, T> = anyhow::Result<Option<(&'a [u8], T)>>;

fn parsed<'a, T>(bytes: &[u8], result: IResult<&'a [u8], T, PcapError<&'a [u8]>>) -> Parsed<'a, T> {
    let missing = match result {
        Ok(done) => return Ok(Some(done)),
        Err(nom::Err::Incomplete(nom::Needed::Size(missing))) => missing.get(),
        Err(nom::Err::Incomplete(nom::Needed::Unknown)) => 1,
        Err(_) => bail!("a record is malformed"),
    };
    let claimed = bytes.len().saturating_add(missing);
    ensure!(claimed <= MAX_RECORD, "a record of {claimed} bytes is over the limit of {MAX_RECORD}");
    Ok(None)
}

#[derive(Default)]
struct Parser {
    format: Format,
    interfaces: Vec<Interface>,
    packets: u64,
}

impl Parser {
    fn next<'a>(&mut self, bytes: &'a [u8]) -> Parsed<'a, Option<Record<'a>>> {
        match &self.format {
            Format::NotYetKnown if bytes.starts_with(&PCAPNG_MAGIC.to_le_bytes()) => {
                self.block(bytes, false)
            }
            Format::NotYetKnown => self.pcap_header(bytes),
            Format::Pcapng { is_big_endian } => self.block(bytes, *is_big_endian),
            Format::Pcap(header) => {
                let parse = match (header.is_modified_format(), header.is_bigendian()) {
                    (true, _) => pcap_parser::parse_pcap_frame_modified,
                    (false, true) => pcap_parser::parse_pcap_frame_be,
                    (false, false) => pcap_parser::parse_pcap_frame,
                };
                let Some((rest, frame)) = parsed(bytes, parse(bytes))? else { return Ok(None) };
                let seconds = u64::from(frame.ts_sec) * self.interfaces[0].ticks_per_second;
                let ticks = seconds + u64::from(frame.ts_usec);
                Ok(Some((rest, Some(self.record(0, ticks, frame.data)?))))
            }
        }
    }

    fn pcap_header<'a>(&mut self, bytes: &'a [u8]) -> Parsed<'a, Option<Record<'a>>> {
        Ok(parsed(bytes, pcap_parser::parse_pcap_header(bytes))?.map(|(rest, header)| {
            let digits = if header.is_nanosecond_precision() { 9 } else { 6 };
            // The upper half says whether frames end in a checksum.
            let link = Linktype(header.network.0 & 0xffff);
            let ticks_per_second = 10u64.pow(digits);
            self.interfaces.push(Interface { link, ticks_per_second, offset_seconds: 0 });
            self.format = Format::Pcap(header);
            (rest, None)
        }))
    }

    fn block<'a>(&mut self, bytes: &'a [u8], big_endian: bool) -> Parsed<'a, Option<Record<'a>>> {
        let parse =
            if big_endian { pcap_parser::parse_block_be } else { pcap_parser::parse_block_le };
        let Some((rest, block)) = parsed(bytes, parse(bytes))? else { return Ok(None) };
        let record = match block {
            Block::SectionHeader(section) => {
                self.format = Format::Pcapng { is_big_endian: section.big_endian() };
                self.interfaces.clear();
                None
            }
            Block::InterfaceDescription(interface) => {
                ensure!(self.interfaces.len() < MAX_INTERFACES, "over {MAX_INTERFACES} interfaces");
                self.interfaces.push(Interface {
                    link: interface.linktype,
                    // Times are only shown, so a resolution that is not understood costs no packet.
                    ticks_per_second: interface.ts_resolution().unwrap_or(1_000_000),
                    offset_seconds: interface.ts_offset(),
                });
                None
            }
            Block::EnhancedPacket(packet) => {
                let ticks = u64::from(packet.ts_high) << 32 | u64::from(packet.ts_low);
                let unpadded = &packet.data[..packet.packet_data().len()];
                Some(self.record(packet.if_id, ticks, unpadded)?)
            }
            Block::SimplePacket(packet) => {
                Some(self.record(0, 0, &packet.data[..packet.packet_data().len()])?)
            }
            _ => None,
        };
        Ok(Some((rest, record)))
    }

    fn record<'a>(
        &mut self,
        index: u32,
        ticks: u64,
        bytes: &'a [u8],
    ) -> anyhow::Result<Record<'a>> {
        let undeclared = || format!("a packet is on interface {index}, which is not declared");
        let interface = self.interfaces.get(index as usize).with_context(undeclared)?;
        self.packets += 1;
        let stamp = Stamp { number: self.packets, time: interface.time(ticks) };
        Ok(Record { stamp, link: interface.link, bytes })
    }
}
