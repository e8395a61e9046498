//! Puts the segments of one direction of one TCP connection in order.

use std::collections::BTreeMap;
use std::io;

use super::packet::Segment;
use crate::inspect::carrier::Carrier;
use crate::inspect::event::{Event, Origin, Sink, Stamp};
use crate::words::counted;

/// How many bytes may wait behind a hole before the hole counts as lost. It is more than Linux's
/// largest receive window.
const MAX_WAITING: usize = 8 << 20;

/// The memory that a waiting segment takes beside its bytes.
const SEGMENT_COST: usize = 128;

/// How far a sequence number may be from the expected one. Any further, and it belongs to another
/// connection on the same ports, whose SYN was not captured.
const MAX_DISTANCE: u32 = 1 << 26;

/// A segment that arrived before the bytes in front of it.
struct Early {
    bytes: Vec<u8>,
    cut: usize,
    stamp: Stamp,
}

/// A *place* is an offset in the stream from the byte whose sequence number is `first`. Unlike a
/// sequence number, it does not wrap.
pub(super) struct Connection<'p> {
    stream: Carrier<'p>,
    first: u32,
    /// The place of the next byte to deliver.
    next: i64,
    /// The lowest place seen. It is negative if bytes from before the first captured ones came later.
    earliest: i64,
    /// The place of the FIN.
    end: Option<i64>,
    /// The furthest place that a header shows the sender to have reached, and that header's packet.
    reached: Option<(i64, Stamp)>,
    /// Keyed by place, then by packet number.
    early: BTreeMap<(i64, u64), Early>,
    /// The memory that `early` takes.
    waiting: usize,
}

impl<'p> Connection<'p> {
    pub(super) fn new(stream: Carrier<'p>, first: u32) -> Self {
        let (next, earliest, end, reached, early, waiting) = Default::default();
        Self { stream, first, next, earliest, end, reached, early, waiting }
    }

    pub(super) fn memory(&self) -> usize {
        self.waiting + self.stream.memory()
    }

    /// Records that everything before this sequence number was sent, whether or not it was captured.
    pub(super) fn has_reached(&mut self, sequence: u32, stamp: Stamp) {
        let distance = self.distance(sequence);
        let place = self.next + i64::from(distance);
        let is_further = self.reached.is_none_or(|(known, _)| place > known);
        if is_further && distance.unsigned_abs() < MAX_DISTANCE {
            self.reached = Some((place, stamp));
        }
    }

    /// Delivers all that still waits, and reports any bytes that are missing, also at the very end.
    pub(super) fn finish(mut self, sink: &mut Sink<'_>) -> io::Result<()> {
        self.release(0, sink)?;
        // A FIN takes one sequence number, so a difference of one need not be data.
        if let Some((place, stamp)) = self.reached
            && self.end.is_none()
            && place > self.next + 1
        {
            self.skip_to(place, "packets are missing", stamp, sink)?;
        }
        self.stream.finish(sink)
    }

    /// How far a sequence number is ahead of the next byte to deliver.
    pub(super) fn distance(&self, sequence: u32) -> i32 {
        sequence.wrapping_sub(self.first.wrapping_add(self.next as u32)) as i32
    }

    fn is_closed(&self) -> bool {
        self.end.is_some_and(|end| self.next >= end)
    }

    /// Whether a segment belongs to this connection, and not to a later one on the same ports.
    pub(super) fn owns(&self, sequence: u32, is_syn: bool) -> bool {
        if is_syn {
            return sequence == self.first && !self.is_closed();
        }
        let distance = self.distance(sequence);
        distance.unsigned_abs() < MAX_DISTANCE && !(self.is_closed() && distance > 0)
    }

    pub(super) fn add(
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
        // A keep-alive repeats one byte, which may be at the SYN's place.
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
        // A recording is in order, so what it lacks will not come.
        self.release(if segment.flow.recorded().is_some() { 0 } else { MAX_WAITING }, sink)?;
        if self.is_closed() { self.stream.finish(sink) } else { Ok(()) }
    }

    /// Delivers the segments that are now in order. Skips holes until at most `limit` bytes wait.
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

    /// Delivers the new bytes of a segment that starts at or before `next`.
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
