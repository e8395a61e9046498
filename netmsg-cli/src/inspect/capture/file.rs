//! Splits a pcap or pcapng file into packet records, as its bytes arrive.

use std::io;

use anyhow::{Context, bail, ensure};
use pcap_parser::nom::{self, IResult};
use pcap_parser::traits::PcapNGPacketBlock;
use pcap_parser::{Block, Linktype, PcapError, PcapHeader};

use super::interface::Interface;
use crate::inspect::backlog::Backlog;
use crate::inspect::event::Stamp;

/// The size limit of a record. It is Wireshark's too, so a longer record means a damaged file.
const MAX_RECORD: usize = 16 << 20;
const MAX_INTERFACES: usize = 1 << 16;

const PCAPNG_MAGIC: u32 = 0x0a0d_0d0a;
/// The first bytes of a pcap file: with microseconds, with nanoseconds, and in the modified format
/// that some routers write.
const PCAP_MAGICS: [u32; 3] = [0xa1b2_c3d4, 0xa1b2_3c4d, 0xa1b2_cd34];

/// The type of pcapng's first packet block, which the enhanced packet block has replaced.
const OBSOLETE_PACKET: u32 = 2;

/// The option of a statistics block with which a recording notes its gaps.
const DROPPED_PACKETS: u16 = 7;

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

    /// The number of pcapng blocks that were skipped because their type is unknown.
    pub(super) fn unknown_blocks(&self) -> u64 {
        self.parser.unknown_blocks
    }

    pub(super) fn dropped(&self) -> u64 {
        self.parser.dropped
    }

    pub(super) fn ends_early(&self) -> anyhow::Result<bool> {
        let has_header = !matches!(self.parser.format, Format::NotYetKnown);
        ensure!(has_header, "the capture ends inside its file header");
        Ok(!self.backlog.bytes().is_empty())
    }
}

/// The remaining bytes and the parsed value, or `None` if more bytes are needed.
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
    unknown_blocks: u64,
    /// How many packets the writer says that it has dropped.
    dropped: u64,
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
                let time = (frame.ts_sec, frame.ts_usec.into());
                Ok(Some((rest, Some(self.record(0, time, frame.data)?))))
            }
        }
    }

    fn pcap_header<'a>(&mut self, bytes: &'a [u8]) -> Parsed<'a, Option<Record<'a>>> {
        Ok(parsed(bytes, pcap_parser::parse_pcap_header(bytes))?.map(|(rest, header)| {
            self.interfaces.push(Interface::of_pcap(&header));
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
                self.interfaces.push(Interface::of_pcapng(&interface, big_endian));
                None
            }
            Block::EnhancedPacket(packet) => {
                let ticks = u64::from(packet.ts_high) << 32 | u64::from(packet.ts_low);
                let unpadded = &packet.data[..packet.packet_data().len()];
                Some(self.record(packet.if_id, (0, ticks), unpadded)?)
            }
            Block::SimplePacket(packet) => {
                Some(self.record(0, (0, 0), &packet.data[..packet.packet_data().len()])?)
            }
            Block::InterfaceStatistics(statistics) => {
                let count =
                    statistics.options.iter().find(|option| option.code.0 == DROPPED_PACKETS);
                let count = count.and_then(|option| option.value.first_chunk().copied());
                let read = if big_endian { u64::from_be_bytes } else { u64::from_le_bytes };
                self.dropped = self.dropped.max(count.map_or(0, read));
                None
            }
            Block::Unknown(block) if word(bytes, 0, big_endian) == Some(OBSOLETE_PACKET) => {
                let (interface, ticks, packet) =
                    obsolete_packet(block.data, big_endian).context("a record is malformed")?;
                Some(self.record(interface, (0, ticks), packet)?)
            }
            Block::Unknown(_) => {
                self.unknown_blocks += 1;
                None
            }
            _ => None,
        };
        Ok(Some((rest, record)))
    }

    fn record<'a>(
        &mut self,
        index: u32,
        (seconds, ticks): (u32, u64),
        bytes: &'a [u8],
    ) -> anyhow::Result<Record<'a>> {
        let undeclared = || format!("a packet is on interface {index}, which is not declared");
        let interface = self.interfaces.get(index as usize).with_context(undeclared)?;
        self.packets += 1;
        let stamp = Stamp { number: self.packets, time: interface.time(seconds, ticks) };
        Ok(Record { stamp, link: interface.link, bytes })
    }
}

/// The 32-bit word with this index.
fn word(bytes: &[u8], index: usize, is_big_endian: bool) -> Option<u32> {
    let word = *bytes.as_chunks().0.get(index)?;
    Some(if is_big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) })
}

/// Reads the interface, timestamp and packet of an obsolete packet block. Its layout is that of the
/// enhanced block, except that the first word holds a 16-bit interface and a count of drops.
fn obsolete_packet(body: &[u8], is_big_endian: bool) -> Option<(u32, u64, &[u8])> {
    const HEADER_LEN: usize = 20;
    let word = |index| word(body, index, is_big_endian);
    let interface = if is_big_endian { word(0)? >> 16 } else { word(0)? & 0xffff };
    let ticks = u64::from(word(1)?) << 32 | u64::from(word(2)?);
    let packet = body.get(HEADER_LEN..)?.get(..word(3)? as usize)?;
    Some((interface, ticks, packet))
}
