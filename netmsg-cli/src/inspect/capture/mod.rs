//! From the bytes of a pcap or pcapng file to each sender's stream.

mod file;
mod flows;
mod fragments;
mod packet;
mod tcp;

use std::collections::BTreeMap;
use std::io;

pub(super) use self::file::is_capture;
use self::file::{CaptureFile, Record};
use self::flows::Flows;
use self::fragments::Fragments;
use self::packet::{Datagram, Unreadable};
use super::counted;
use super::event::{Event, Origin, Sink, Stamp};
use super::protocol::Protocol;

/// Which packets of a capture to read.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Filter {
    /// In a capture, read only TCP and UDP to or from this port (may be repeated)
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
    fn admits(&self, (from, to): (u16, u16)) -> bool {
        let has = |port, other| self.direction != Some(other) && self.port.contains(&port);
        self.port.is_empty() || has(to, Direction::From) || has(from, Direction::To)
    }

    /// A packet whose ports are not known may be one that is wanted.
    fn may_admit(&self, transport_bytes: &[u8]) -> bool {
        packet::ports(transport_bytes).is_none_or(|ports| self.admits(ports))
    }
}

pub(super) struct Capture<'p> {
    file: CaptureFile,
    network: Network<'p>,
}

impl<'p> Capture<'p> {
    pub(super) fn new(protocol: &'p Protocol<'p>, filter: &'p Filter) -> Self {
        let (fragments, unreadable) = Default::default();
        let network = Network { filter, flows: Flows::new(protocol), fragments, unreadable };
        Self { file: CaptureFile::default(), network }
    }

    pub(super) fn push(&mut self, bytes: &[u8], sink: &mut Sink<'_>) -> anyhow::Result<()> {
        self.file.push(bytes, &mut |record| self.network.record(record, sink))
    }

    /// Reports what is still held. `is_whole` is false after an error, which has said what is wrong.
    pub(super) fn finish(self, is_whole: bool, sink: &mut Sink<'_>) -> anyhow::Result<()> {
        let Network { filter, flows, mut fragments, unreadable } = self.network;
        let is_silent = flows.is_empty();
        flows.finish(sink)?;
        fragments.give_up(|_, _| true, filter, sink)?;
        for (cause, (first, count)) in unreadable {
            let text =
                format!("cannot read {}, from this one on: {cause}", counted(count, "packet"));
            sink(Origin { packet: Some(first), ..Origin::default() }, Event::Loss(text))?;
        }
        if is_whole {
            let packets = counted(self.file.packets(), "packet");
            if self.file.ends_early()? {
                let text = format!("the capture file is cut short after {packets}");
                sink(Origin::default(), Event::Loss(text))?;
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

struct Network<'p> {
    filter: &'p Filter,
    flows: Flows<'p>,
    fragments: Fragments,
    /// For each cause, the first packet and the count.
    unreadable: BTreeMap<Unreadable, (Stamp, u64)>,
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
                self.pass_over(cause, stamp);
                Ok(())
            }
        }
    }

    fn datagram(&mut self, ip: Datagram<'_>, stamp: Stamp, sink: &mut Sink<'_>) -> io::Result<()> {
        if self.filter.may_admit(ip.bytes) {
            match packet::segment(&ip) {
                Ok(segment) => self.flows.add(&segment, stamp, sink)?,
                Err(cause) => self.pass_over(cause, stamp),
            }
        }
        Ok(())
    }

    fn pass_over(&mut self, cause: Unreadable, stamp: Stamp) {
        self.unreadable.entry(cause).or_insert((stamp, 0)).1 += 1;
    }
}
