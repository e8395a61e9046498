//! The senders of a capture, of which only the latest are remembered.

use std::collections::{BTreeMap, HashMap};
use std::io;

use super::packet::Segment;
use super::tcp::Sender;
use crate::inspect::counted;
use crate::inspect::event::{Event, Flow, Origin, Sink, Stamp};
use crate::inspect::protocol::Protocol;
use crate::inspect::stream::Stream;

/// Both directions of 16,384 connections at a time.
const MAX_FLOWS: usize = 1 << 15;

/// For unfinished frames and early segments in all, beside what the latest sender holds.
const MAX_HELD: usize = 64 << 20;

enum State<'p> {
    Tcp(Sender<'p>),
    Udp(Stream<'p>),
}

impl State<'_> {
    fn memory(&self) -> usize {
        match self {
            Self::Tcp(sender) => sender.memory(),
            Self::Udp(_) => 0,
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
    protocol: &'p Protocol<'p>,
    /// By the number of each one's latest packet.
    by_age: BTreeMap<u64, (Flow, Box<State<'p>>)>,
    latest: HashMap<Flow, u64>,
    held: usize,
}

impl<'p> Flows<'p> {
    pub(super) fn new(protocol: &'p Protocol<'p>) -> Self {
        Self { protocol, by_age: BTreeMap::new(), latest: HashMap::new(), held: 0 }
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
        let flow = segment.flow;
        let known = self.latest.insert(flow, stamp.number).and_then(|age| self.by_age.remove(&age));
        let mut state = match (known, segment.tcp) {
            (Some((_, state)), _) => state,
            (None, Some(_)) => Box::new(State::Tcp(Sender::new(self.protocol, flow))),
            (None, None) => Box::new(State::Udp(Stream::new(self.protocol, Some(flow)))),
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
