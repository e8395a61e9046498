//! Tracks each sender in a capture. To bound memory, the least recently active are dropped.

use std::collections::{BTreeMap, HashMap};
use std::io;

use super::Filter;
use super::packet::Segment;
use super::tcp::Sender;
use crate::inspect::catalog::Catalog;
use crate::inspect::event::{Event, Flow, Origin, Sink, Stamp};
use crate::inspect::stream::Stream;
use crate::words::counted;

/// The most senders tracked at a time: both directions of 16,384 connections.
const MAX_FLOWS: usize = 1 << 15;

/// The most bytes buffered in unfinished frames and out-of-order segments, over all senders but
/// the latest.
const MAX_HELD: usize = 64 << 20;

enum State<'p> {
    Tcp(Sender<'p>),
    Udp(Stream<'p>),
}

impl State<'_> {
    fn memory(&self) -> usize {
        match self {
            Self::Tcp(sender) => sender.memory(),
            Self::Udp(stream) => stream.memory(),
        }
    }

    fn finish(self, sink: &mut Sink<'_>) -> io::Result<()> {
        match self {
            Self::Tcp(mut sender) => sender.finish(sink),
            Self::Udp(_) => Ok(()),
        }
    }
}

pub(super) struct Flows<'p> {
    catalog: &'p Catalog<'p>,
    filter: &'p Filter,
    /// The senders, keyed by the number of their latest packet.
    by_age: BTreeMap<u64, (Flow, Box<State<'p>>)>,
    /// The key in `by_age` of each sender.
    latest: HashMap<Flow, u64>,
    held: usize,
}

impl<'p> Flows<'p> {
    pub(super) fn new(catalog: &'p Catalog<'p>, filter: &'p Filter) -> Self {
        Self { catalog, filter, by_age: BTreeMap::new(), latest: HashMap::new(), held: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_age.is_empty()
    }

    pub(super) fn add(
        &mut self,
        segment: &Segment<'_>,
        stamp: Stamp,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let (flow, side) = (segment.flow, self.filter.side_of(segment.flow));
        let known = self.latest.insert(flow, stamp.number).and_then(|age| self.by_age.remove(&age));
        let mut state = match (known, segment.tcp) {
            (Some((_, state)), _) => state,
            (None, Some(_)) => Box::new(State::Tcp(Sender::new(self.catalog, flow, side))),
            (None, None) => {
                Box::new(State::Udp(Stream::at_frame(self.catalog.sent_by(side), Some(flow))))
            }
        };
        self.held -= state.memory();
        match &mut *state {
            State::Tcp(sender) => sender.add(segment, stamp, sink)?,
            State::Udp(_) if segment.cut > 0 => {
                let cut = counted(segment.cut, "byte");
                let text =
                    format!("the capture lacks {cut} of this datagram (cut by the snap length)");
                sink(
                    Origin { packet: Some(stamp), flow: Some(flow), offset: None },
                    Event::Loss(text),
                )?;
            }
            State::Udp(stream) => stream.datagram(segment.bytes, stamp, sink)?,
        }
        self.make_room(sink)?;
        self.held += state.memory();
        self.by_age.insert(stamp.number, (flow, state));
        Ok(())
    }

    /// Tells the opposite direction how many of its bytes this segment acknowledges.
    pub(super) fn acknowledge(&mut self, segment: &Segment<'_>, stamp: Stamp) {
        // A SYN acknowledges no data, and may belong to a later connection on the same ports.
        let Some(ack) = segment.tcp.filter(|tcp| !tcp.syn).and_then(|tcp| tcp.ack) else { return };
        let opposite = Flow { from: segment.flow.to, to: segment.flow.from, ..segment.flow };
        if let Some(age) = self.latest.get(&opposite)
            && let Some((_, state)) = self.by_age.get_mut(age)
            && let State::Tcp(sender) = &mut **state
        {
            sender.has_reached(ack, stamp);
        }
    }

    fn make_room(&mut self, sink: &mut Sink<'_>) -> io::Result<()> {
        while self.by_age.len() >= MAX_FLOWS || self.held > MAX_HELD {
            let Some((_, (flow, state))) = self.by_age.pop_first() else { break };
            self.latest.remove(&flow);
            self.held -= state.memory();
            if state.memory() > 0 {
                let text =
                    "too many connections are unfinished at once: giving up this one's bytes";
                sink(Origin { flow: Some(flow), ..Origin::default() }, Event::Note(text.into()))?;
            }
            state.finish(sink)?;
        }
        Ok(())
    }

    pub(super) fn finish(self, sink: &mut Sink<'_>) -> io::Result<()> {
        self.by_age.into_values().try_for_each(|(_, state)| state.finish(sink))
    }
}
