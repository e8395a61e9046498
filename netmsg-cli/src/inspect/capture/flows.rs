//! Tracks each sender in a capture. To bound memory, the least recently active are dropped.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::rc::Rc;

use super::Filter;
use super::packet::Segment;
use super::tcp::Sender;
use crate::inspect::catalog::Catalog;
use crate::inspect::conversation::Conversations;
use crate::inspect::event::{ENCRYPTED, Event, Flow, Origin, Sink, Stamp};
use crate::inspect::search::starts_with_frame;
use crate::inspect::sets::Sets;
use crate::inspect::stream::Stream;
use crate::words::counted;

/// The most senders tracked at a time: both directions of 16,384 connections.
const MAX_FLOWS: usize = 1 << 15;

/// The most bytes buffered in unfinished frames and out-of-order segments, over all senders but
/// the latest.
const MAX_HELD: usize = 64 << 20;

enum Tracked<'p> {
    Tcp(Box<Sender<'p>>),
    Udp(Box<Stream<'p>>),
    Quic,
}

impl Tracked<'_> {
    fn memory(&self) -> usize {
        match self {
            Self::Tcp(sender) => sender.memory(),
            Self::Udp(stream) => stream.memory(),
            Self::Quic => 0,
        }
    }

    fn finish(self, sink: &mut Sink<'_>) -> io::Result<()> {
        match self {
            Self::Tcp(mut sender) => sender.finish(sink),
            Self::Udp(_) | Self::Quic => Ok(()),
        }
    }
}

pub(super) struct Flows<'p> {
    pub(super) conversations: Rc<Conversations<'p>>,
    filter: &'p Filter,
    /// The senders and their memory, keyed by the number of their latest packet.
    by_age: BTreeMap<u64, (Flow, Tracked<'p>, usize)>,
    /// The key in `by_age` of each sender.
    latest: HashMap<Flow, u64>,
    held: usize,
}

impl<'p> Flows<'p> {
    pub(super) fn new(catalog: &'p Catalog<'p>, filter: &'p Filter) -> Self {
        Self {
            conversations: Conversations::new(catalog),
            filter,
            by_age: BTreeMap::new(),
            latest: HashMap::new(),
            held: 0,
        }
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
        self.held -= known.as_ref().map_or(0, |(.., memory)| *memory);
        // A sender that was taken for QUIC is read after all, once it sends a frame.
        let has_frame = || {
            starts_with_frame(
                self.conversations.speaker(Some(flow), side, false).sets(),
                segment.bytes,
            )
        };
        let known = known.filter(|(_, state, _)| !(matches!(state, Tracked::Quic) && has_frame()));
        let mut state = known.map_or_else(|| self.new_sender(segment, side), |(_, state, _)| state);
        let origin = Origin { packet: Some(stamp), flow: Some(flow), ..Origin::default() };
        match &mut state {
            Tracked::Quic if self.conversations.is_news(ENCRYPTED) => {
                sink(origin, Event::Encrypted)?
            }
            Tracked::Quic => {}
            Tracked::Tcp(sender) => sender.add(segment, stamp, sink)?,
            Tracked::Udp(_) if segment.cut > 0 => {
                let cut = counted(segment.cut, "byte");
                let text =
                    format!("the capture lacks {cut} of this datagram (cut by the snap length)");
                sink(origin, Event::Loss(text))?;
            }
            Tracked::Udp(stream) => stream.datagram(segment.bytes, stamp, sink)?,
        }
        self.make_room(sink)?;
        let memory = state.memory();
        self.held += memory;
        self.by_age.insert(stamp.number, (flow, state, memory));
        Ok(())
    }

    fn new_sender(&self, segment: &Segment<'_>, side: Option<crate::model::Sender>) -> Tracked<'p> {
        let speaker = || self.conversations.speaker(Some(segment.flow), side, false);
        match (segment.tcp, segment.bytes) {
            (Some(_), _) => {
                Tracked::Tcp(Sender::new(self.conversations.clone(), segment.flow, side).into())
            }
            // A recorded datagram is not in mid-stream: the link's TCP packets hold its greeting.
            (None, _) if segment.flow.recorded().is_some() => {
                Tracked::Udp(Stream::new(speaker()).into())
            }
            (None, bytes) if self.is_quic(bytes, speaker().sets()) => Tracked::Quic,
            (None, _) => Tracked::Udp(Stream::at_frame(speaker()).into()),
        }
    }

    /// Version 1's long header begins a WebTransport session. Later packets show only a clear first bit,
    /// which is taken for QUIC in a managed protocol, since its datagrams travel no other way.
    fn is_quic(&self, bytes: &[u8], sets: &Sets<'_>) -> bool {
        let has_header = match bytes {
            [0x80..=0xff, 0, 0, 0, 1, ..] => true,
            [..0x80, ..] => self.conversations.is_managed(),
            _ => false,
        };
        has_header && !starts_with_frame(sets, bytes)
    }

    /// Tells the opposite direction how many of its bytes this segment acknowledges.
    pub(super) fn acknowledge(&mut self, segment: &Segment<'_>, stamp: Stamp) {
        // A SYN acknowledges no data, and may belong to a later connection on the same ports.
        let Some(ack) = segment.tcp.filter(|tcp| !tcp.syn).and_then(|tcp| tcp.ack) else { return };
        let opposite = Flow { from: segment.flow.to, to: segment.flow.from, ..segment.flow };
        if let Some(age) = self.latest.get(&opposite)
            && let Some((_, state, _)) = self.by_age.get_mut(age)
            && let Tracked::Tcp(sender) = state
        {
            sender.has_reached(ack, stamp);
        }
    }

    fn make_room(&mut self, sink: &mut Sink<'_>) -> io::Result<()> {
        while self.by_age.len() >= MAX_FLOWS || self.held > MAX_HELD {
            let Some((_, (flow, state, memory))) = self.by_age.pop_first() else { break };
            self.latest.remove(&flow);
            self.held -= memory;
            if memory > 0 {
                let text =
                    "too many connections are unfinished at once: giving up this one's bytes";
                sink(Origin { flow: Some(flow), ..Origin::default() }, Event::Note(text.into()))?;
            }
            state.finish(sink)?;
        }
        Ok(())
    }

    pub(super) fn finish(self, sink: &mut Sink<'_>) -> io::Result<()> {
        self.by_age.into_values().try_for_each(|(_, state, _)| state.finish(sink))
    }
}
