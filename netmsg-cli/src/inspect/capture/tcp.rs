//! Puts one direction of TCP in order.

use std::collections::BTreeMap;
use std::io;

use super::packet::{Control, Segment};
use crate::inspect::counted;
use crate::inspect::event::{Event, Flow, Origin, Sink, Stamp};
use crate::inspect::protocol::Protocol;
use crate::inspect::stream::Stream;

/// How much may wait behind a hole before the hole counts as lost: above Linux's largest window.
const MAX_WAITING: usize = 8 << 20;

/// What keeping a segment costs beside its bytes.
const SEGMENT_COST: usize = 128;

/// A sequence number this far from the next one is of a connection whose SYN was not captured.
const MAX_DISTANCE: u32 = 1 << 26;

/// A segment that came before its turn.
struct Early {
    bytes: Vec<u8>,
    cut: usize,
    stamp: Stamp,
}

/// All that is sent from one socket to another, over one connection after another.
pub(super) struct Sender<'p> {
    protocol: &'p Protocol<'p>,
    flow: Flow,
    connection: Option<Connection<'p>>,
}

impl<'p> Sender<'p> {
    pub(super) fn new(protocol: &'p Protocol<'p>, flow: Flow) -> Self {
        Self { protocol, flow, connection: None }
    }

    pub(super) fn memory(&self) -> usize {
        self.connection.as_ref().map_or(0, |open| open.waiting + open.stream.memory())
    }

    pub(super) fn add(
        &mut self,
        segment: &Segment<'_>,
        stamp: Stamp,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let has_data = segment.bytes.len() + segment.cut > 0;
        // A reset's payload is a diagnosis, and a bare ACK says nothing of this direction.
        let matters = |tcp: &Control| !tcp.reset && (has_data || tcp.syn || tcp.fin);
        let Some(tcp) = segment.tcp.filter(matters) else { return Ok(()) };
        let sequence = tcp.sequence.wrapping_add(tcp.syn.into());
        if self.connection.as_ref().is_some_and(|open| !open.owns(sequence, tcp.syn)) {
            self.finish(sink)?;
        }
        let connection = self.connection.get_or_insert_with(|| {
            let stream = match tcp.syn {
                true => Stream::new(self.protocol, Some(self.flow)),
                false => Stream::under_way(self.protocol, self.flow),
            };
            let (next, earliest, end, early, waiting) = Default::default();
            Connection { stream, first: sequence, next, earliest, end, early, waiting }
        });
        connection.add(sequence, tcp.fin, segment, stamp, sink)
    }

    pub(super) fn finish(&mut self, sink: &mut Sink<'_>) -> io::Result<()> {
        let Some(mut connection) = self.connection.take() else { return Ok(()) };
        connection.release(0, sink)?;
        connection.stream.finish(sink)
    }
}

/// Places in the stream count from the byte whose sequence number is `first`, and do not wrap.
struct Connection<'p> {
    stream: Stream<'p>,
    first: u32,
    next: i64,
    /// Below 0 once bytes from before the first ones have come.
    earliest: i64,
    /// The place of the FIN.
    end: Option<i64>,
    /// By place, then by order of arrival.
    early: BTreeMap<(i64, u64), Early>,
    waiting: usize,
}

impl Connection<'_> {
    fn distance(&self, sequence: u32) -> i32 {
        sequence.wrapping_sub(self.first.wrapping_add(self.next as u32)) as i32
    }

    fn is_closed(&self) -> bool {
        self.end.is_some_and(|end| self.next >= end)
    }

    /// False where the ports have been used again.
    fn owns(&self, sequence: u32, is_syn: bool) -> bool {
        if is_syn {
            return sequence == self.first && !self.is_closed();
        }
        let distance = self.distance(sequence);
        distance.unsigned_abs() < MAX_DISTANCE && !(self.is_closed() && distance > 0)
    }

    fn add(
        &mut self,
        sequence: u32,
        is_fin: bool,
        segment: &Segment<'_>,
        stamp: Stamp,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let Segment { bytes, cut, .. } = *segment;
        let place = self.next + i64::from(self.distance(sequence));
        if is_fin {
            self.end = Some(place + (bytes.len() + cut) as i64);
        }
        // A keep-alive repeats one byte, which may be the SYN's place.
        if place < self.earliest - 1 && !bytes.is_empty() {
            let late = counted(bytes.len().min((self.earliest - place) as usize), "byte");
            let text = format!("skipped {late} from before the stream's first captured packet");
            let origin = Origin { packet: Some(stamp), offset: None, ..self.stream.origin() };
            sink(origin, Event::Note(text))?;
            self.earliest = place;
        }
        if place <= self.next {
            self.deliver(place, bytes, cut, stamp, sink)?;
        } else {
            self.waiting += bytes.len() + SEGMENT_COST;
            self.early.insert((place, stamp.number), Early { bytes: bytes.to_vec(), cut, stamp });
        }
        self.release(MAX_WAITING, sink)?;
        if self.is_closed() { self.stream.finish(sink) } else { Ok(()) }
    }

    /// Delivers the segments whose turn has come, and passes holes until at most `limit` waits.
    fn release(&mut self, limit: usize, sink: &mut Sink<'_>) -> io::Result<()> {
        while let Some(entry) = self.early.first_entry() {
            let (place, _) = *entry.key();
            if place > self.next && self.waiting <= limit {
                break;
            }
            let Early { bytes, cut, stamp } = entry.remove();
            self.waiting -= bytes.len() + SEGMENT_COST;
            self.skip_to(place, "packets are missing", stamp, sink)?;
            self.deliver(place, &bytes, cut, stamp, sink)?;
        }
        Ok(())
    }

    /// Passes on what is new of a segment that starts at or before `next`.
    fn deliver(
        &mut self,
        place: i64,
        bytes: &[u8],
        cut: usize,
        stamp: Stamp,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        if let Some(fresh @ [_, ..]) = bytes.get((self.next - place) as usize..) {
            self.next += fresh.len() as i64;
            self.stream.push(fresh, Some(stamp), sink)?;
        }
        self.skip_to(place + (bytes.len() + cut) as i64, "cut by the snap length", stamp, sink)
    }

    fn skip_to(
        &mut self,
        place: i64,
        cause: &str,
        stamp: Stamp,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        if place > self.next {
            self.stream.gap((place - self.next) as u64, cause, stamp, sink)?;
            self.next = place;
        }
        Ok(())
    }
}
