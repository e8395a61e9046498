//! Counts the packets that could not be searched for frames, and reports each cause once.

use std::collections::BTreeMap;
use std::{fmt, io};

use crate::inspect::event::{Event, Origin, Sink, Stamp};
use crate::words::counted;

/// The most causes that are told apart. A damaged file may have a new one in every packet.
const MAX_CAUSES: usize = 64;

/// Why a packet was skipped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Skipped {
    Link(i32),
    Headers,
    EtherType(u16),
    PppProtocol(u16),
    IpProtocol(u8),
    PktapRecord,
    OtherProtocols,
}

impl Skipped {
    /// Whether the packet may well have held frames. Otherwise it is known to be of another protocol.
    fn is_loss(self) -> bool {
        matches!(self, Self::Link(_) | Self::Headers)
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Link(link) => write!(
                f,
                "link type {link} is not Ethernet, Linux cooked, loopback, PPP, PKTAP or raw IP"
            ),
            Self::Headers => f.write_str("the headers are damaged, or cut by the snap length"),
            Self::EtherType(kind) => write!(f, "EtherType {kind:#06x} is not IP or PPPoE"),
            Self::PppProtocol(number) => write!(f, "PPP protocol {number:#06x} is not plain IP"),
            Self::IpProtocol(number) => write!(f, "IP protocol {number} is not TCP or UDP"),
            Self::PktapRecord => f.write_str("the PKTAP record is not that of a delivered packet"),
            Self::OtherProtocols => f.write_str("they are of still other protocols"),
        }
    }
}

/// For each cause, the first packet and the number of packets.
#[derive(Default)]
pub(super) struct SkippedPackets(BTreeMap<Skipped, (Stamp, u64)>);

impl SkippedPackets {
    pub(super) fn add(&mut self, cause: Skipped, stamp: Stamp) {
        let has_room = self.0.len() < MAX_CAUSES || self.0.contains_key(&cause);
        let cause = match (has_room, cause.is_loss()) {
            (true, _) => cause,
            (false, true) => Skipped::Headers,
            (false, false) => Skipped::OtherProtocols,
        };
        self.0.entry(cause).or_insert((stamp, 0)).1 += 1;
    }

    pub(super) fn report(self, sink: &mut Sink<'_>) -> io::Result<()> {
        for (cause, (first, count)) in self.0 {
            let what = format!("{}, from this one on: {cause}", counted(count, "packet"));
            let event = if cause.is_loss() {
                Event::Loss(format!("cannot read {what}"))
            } else {
                Event::Note(format!("skipped {what}"))
            };
            sink(Origin { packet: Some(first), ..Origin::default() }, event)?;
        }
        Ok(())
    }
}
