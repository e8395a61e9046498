//! Reads a pcap or pcapng file, and rebuilds the byte stream of each sender in it.

mod connection;
mod file;
mod flows;
mod fragments;
mod interface;
mod link;
mod packet;
mod skipped;
mod tcp;

use std::io;

pub(super) use self::file::is_capture;
use self::file::{CaptureFile, Record};
use self::flows::Flows;
use self::fragments::Fragments;
use self::packet::Datagram;
use self::skipped::SkippedPackets;
use super::catalog::Catalog;
use super::event::{Event, Flow, Origin, Sink, Stamp};
use crate::model::Sender;
use crate::words::counted;

/// Which packets of a capture to read.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Filter {
    /// In a capture, read only TCP and UDP to or from this port of the server (may be repeated)
    #[arg(long, value_name = "PORT")]
    pub port: Vec<u16>,
    /// Read one direction only: to the port, or from it
    #[arg(long, requires = "port")]
    pub direction: Option<Direction>,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    To,
    From,
}

impl Filter {
    /// The side that sends `flow`, if exactly one of its ports was named. That is the server's.
    fn side_of(&self, flow: Flow) -> Option<Sender> {
        match [flow.from, flow.to].map(|end| self.port.contains(&end.port())) {
            [false, true] => Some(Sender::Client),
            [true, false] => Some(Sender::Server),
            _ => None,
        }
    }

    /// Both directions are read, since each needs the other's greeting or welcome. This hides the unwanted one.
    fn apply(&self, origin: Origin, event: Event<'_>, sink: &mut Sink<'_>) -> io::Result<()> {
        let is_wanted =
            origin.flow.is_none_or(|flow| self.admits((flow.from.port(), flow.to.port())));
        if is_wanted || matches!(event, Event::Encrypted) { sink(origin, event) } else { Ok(()) }
    }

    fn admits(&self, (from, to): (u16, u16)) -> bool {
        let has = |port, other| self.direction != Some(other) && self.port.contains(&port);
        self.port.is_empty() || has(to, Direction::From) || has(from, Direction::To)
    }

    /// Like `admits`, but also true for a packet that is too short to show its ports.
    fn may_admit(&self, transport_bytes: &[u8]) -> bool {
        packet::ports(transport_bytes).is_none_or(|ports| self.admits(ports))
    }
}

const ADOPTED_LEFT_OUT: &str = "adopted clients are left out: add --port 0 for them";

pub(super) struct Capture<'p> {
    file: CaptureFile,
    network: Network<'p>,
}

impl<'p> Capture<'p> {
    pub(super) fn new(catalog: &'p Catalog<'p>, filter: &'p Filter) -> Self {
        let (fragments, skipped) = Default::default();
        let network = Network { filter, flows: Flows::new(catalog, filter), fragments, skipped };
        Self { file: CaptureFile::default(), network }
    }

    pub(super) fn push(&mut self, bytes: &[u8], sink: &mut Sink<'_>) -> anyhow::Result<()> {
        let filter = self.network.filter;
        let sink = &mut |origin, event: Event<'_>| filter.apply(origin, event, sink);
        self.file.push(bytes, &mut |record| self.network.record(record, sink))
    }

    /// Reports all that is still buffered. `is_whole` is false if reading stopped at an error, which
    /// has been reported already.
    pub(super) fn finish(self, is_whole: bool, sink: &mut Sink<'_>) -> anyhow::Result<()> {
        let Network { filter, flows, mut fragments, skipped } = self.network;
        let sink = &mut |origin, event: Event<'_>| filter.apply(origin, event, sink);
        let is_silent = flows.is_empty();
        flows.finish(sink)?;
        fragments.give_up(|_, _| true, filter, sink)?;
        skipped.report(sink)?;
        if let dropped @ 1.. = self.file.dropped() {
            let text = format!(
                "the file has gaps: its writer dropped {}, as when the disk is full or slow",
                counted(dropped, "packet")
            );
            sink(Origin::default(), Event::Loss(text))?;
        }
        if is_whole {
            let packets = counted(self.file.packets(), "packet");
            if self.file.ends_early()? {
                let text = format!("the capture file is cut short after {packets}");
                sink(Origin::default(), Event::Loss(text))?;
            }
            if let blocks @ 1.. = self.file.unknown_blocks() {
                let text =
                    format!("skipped {} of an unknown type", counted(blocks, "pcapng block"));
                sink(Origin::default(), Event::Note(text))?;
            }
            if is_silent {
                let wanted = if filter.port.is_empty() { "" } else { " for that port" };
                let text = format!("the capture has no TCP or UDP{wanted} in its {packets}");
                sink(Origin::default(), Event::Note(text))?;
            }
        }
        Ok(())
    }
}

/// The state of everything above the file format: IP fragments, and each sender's stream.
struct Network<'p> {
    filter: &'p Filter,
    flows: Flows<'p>,
    fragments: Fragments,
    skipped: SkippedPackets,
}

impl Network<'_> {
    fn record(&mut self, record: Record<'_>, sink: &mut Sink<'_>) -> io::Result<()> {
        let stamp = record.stamp;
        match packet::datagram(&record) {
            Ok(Some(datagram)) if datagram.fragment.is_none() => {
                self.datagram(datagram, stamp, sink)
            }
            Ok(Some(part)) => match self.fragments.add(&part, stamp, self.filter, sink)? {
                Some(bytes) => self.datagram(Datagram { bytes: &bytes, ..part }, stamp, sink),
                None => Ok(()),
            },
            Ok(None) => Ok(()),
            Err(cause) => {
                self.skipped.add(cause, stamp);
                Ok(())
            }
        }
    }

    fn datagram(&mut self, ip: Datagram<'_>, stamp: Stamp, sink: &mut Sink<'_>) -> io::Result<()> {
        let is_wanted = self.filter.may_admit(ip.bytes);
        match packet::segment(&ip) {
            Ok(segment) => {
                let ports = (segment.flow.from.port(), segment.flow.to.port());
                if self.filter.admits(ports) || self.filter.admits((ports.1, ports.0)) {
                    self.flows.acknowledge(&segment, stamp);
                    self.flows.add(&segment, stamp, sink)?;
                } else if segment.flow.recorded().is_some()
                    && ports.1 == 0
                    && self.flows.conversations.is_news(ADOPTED_LEFT_OUT)
                {
                    sink(Origin::default(), Event::Note(ADOPTED_LEFT_OUT.into()))?;
                }
            }
            Err(cause) if is_wanted => self.skipped.add(cause, stamp),
            Err(_) => {}
        }
        Ok(())
    }
}
