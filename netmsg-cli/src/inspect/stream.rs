//! Cuts one sender's bytes into frames, and searches for the next frame after a gap or bad header.

use std::io;

use netmsg::sync::is_sync_frame;
use netmsg::{FrameError, FrameErrorKind};

use super::backlog::Backlog;
use super::control;
use super::deltas::Baselines;
use super::event::{Event, Flow, Origin, Sink, Stamp};
use super::search::{Search, choose_dialect};
use super::sets::{Evidence, Sets};
use super::synced::SyncedStates;
use crate::model::Key;
use crate::words::counted;

pub(super) struct Stream<'p> {
    sets: &'p Sets<'p>,
    flow: Option<Flow>,
    /// The packet that brought the latest bytes.
    packet: Option<Stamp>,
    backlog: Backlog,
    /// The position in the stream of the backlog's first byte.
    offset: u64,
    dialect: Option<usize>,
    evidence: Evidence<'p>,
    baselines: Baselines<'p>,
    synced: SyncedStates,
    search: Search,
    /// Set while the start of the next frame is unknown. It holds the cause, for messages.
    lost: Option<&'static str>,
}

impl<'p> Stream<'p> {
    /// For a connection from its very start.
    pub(super) fn new(sets: &'p Sets<'p>, flow: Option<Flow>) -> Self {
        let (packet, backlog, dialect, evidence, baselines, search, lost) = Default::default();
        let synced = SyncedStates::NONE;
        Self {
            sets,
            flow,
            packet,
            backlog,
            offset: 0,
            dialect,
            evidence,
            baselines,
            synced,
            search,
            lost,
        }
    }

    /// For bytes that start with a frame, but not necessarily with the sender's first.
    pub(super) fn at_frame(sets: &'p Sets<'p>, flow: Option<Flow>) -> Self {
        let mut stream = Self::new(sets, flow);
        stream.mark_gap(if flow.is_some() {
            "the capture begins after"
        } else {
            "the input begins after"
        });
        stream
    }

    /// Creates a stream for a connection that began before the capture did.
    pub(super) fn under_way(sets: &'p Sets<'p>, flow: Flow) -> Self {
        let mut stream = Self::at_frame(sets, Some(flow));
        stream.lose("the capture starts in mid-stream", true);
        stream
    }

    fn mark_gap(&mut self, cause: &'static str) {
        self.baselines.mark_gap(cause);
        self.synced.mark_gap(cause);
    }

    fn lose(&mut self, cause: &'static str, at_packet_start: bool) {
        self.search.restart(at_packet_start);
        self.lost = Some(cause);
        // A framing that no frame has fit yet was only a guess.
        self.dialect = self.dialect.filter(|_| !self.evidence.is_empty());
    }

    pub(super) fn memory(&self) -> usize {
        self.backlog.memory() + self.baselines.memory() + self.synced.memory()
    }

    pub(super) fn origin(&self) -> Origin {
        Origin { packet: self.packet, flow: self.flow, offset: Some(self.offset) }
    }

    pub(super) fn push(
        &mut self,
        bytes: &[u8],
        packet: Option<Stamp>,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        self.packet = packet;
        self.backlog.push(bytes);
        self.search.credit(bytes.len());
        self.advance(false, sink).map(drop)
    }

    /// Reads a datagram, which holds whole frames.
    pub(super) fn datagram(
        &mut self,
        bytes: &[u8],
        packet: Stamp,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        (self.packet, self.offset) = (Some(packet), 0);
        self.backlog.push(bytes);
        self.dialect = choose_dialect(self.sets, bytes, true);
        let error = self.take_frames(sink)?;
        self.backlog = Backlog::default();
        error.map_or(Ok(()), |error| sink(self.origin(), Event::Loss(error.to_string())))
    }

    /// Skips `len` bytes that the capture lacks, and the frame that they interrupt.
    pub(super) fn gap(
        &mut self,
        len: u64,
        cause: &str,
        packet: Stamp,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let cut = self.drain(sink)?.map_or("", |_| ", and with them the frame under way");
        self.consume(self.backlog.bytes().len());
        self.packet = Some(packet);
        let text = format!("the capture lacks {} ({cause}){cut}", counted(len, "byte"));
        sink(self.origin(), Event::Loss(text))?;
        self.offset += len;
        self.mark_gap("the capture lacks");
        self.lose("after the gap", true);
        Ok(())
    }

    pub(super) fn finish(&mut self, sink: &mut Sink<'_>) -> io::Result<()> {
        if let Some(error) = self.drain(sink)? {
            sink(self.origin(), Event::Loss(error.to_string()))?;
        }
        self.consume(self.backlog.bytes().len());
        Ok(())
    }

    /// Reads what it can without waiting for more bytes, and returns the error of a frame cut short.
    fn drain(&mut self, sink: &mut Sink<'_>) -> io::Result<Option<FrameError>> {
        let cut = self.advance(true, sink)?;
        if let (Some(cause), skipped @ 1..) = (self.lost.take(), self.search.skipped) {
            let text = format!("{cause}: found no frame in {}", counted(skipped, "byte"));
            sink(
                Origin { offset: Some(self.offset - skipped), ..self.origin() },
                Event::Loss(text),
            )?;
        }
        Ok(cut)
    }

    fn consume(&mut self, len: usize) {
        self.backlog.consume(len);
        self.offset += len as u64;
    }

    fn advance(&mut self, ended: bool, sink: &mut Sink<'_>) -> io::Result<Option<FrameError>> {
        while self.find_start(ended, sink)? {
            match self.take_frames(sink)? {
                Some(error) if error.kind() != FrameErrorKind::Truncated => {
                    sink(self.origin(), Event::Loss(error.to_string()))?;
                    self.mark_gap("a bad header hides");
                    self.lose("after the bad header", false);
                }
                cut => return Ok(cut),
            }
        }
        Ok(None)
    }

    /// Whether the backlog now starts with a frame of a known framing.
    fn find_start(&mut self, ended: bool, sink: &mut Sink<'_>) -> io::Result<bool> {
        let bytes = self.backlog.bytes();
        let Some(cause) = self.lost else {
            self.dialect = self.dialect.or_else(|| choose_dialect(self.sets, bytes, ended));
            return Ok(self.dialect.is_some());
        };
        let (dropped, found) = self.search.scan(self.sets, self.dialect, bytes, ended);
        self.consume(dropped);
        if found.is_some() {
            (self.dialect, self.lost) = (found, None);
            let text = match self.search.skipped {
                0 => format!("{cause}: a plausible frame starts here"),
                len => format!("{cause}: skipped {} to a plausible frame", counted(len, "byte")),
            };
            sink(self.origin(), Event::Note(text))?;
        }
        Ok(found.is_some())
    }

    /// Reports the whole frames at the front, and returns the error that stopped it.
    fn take_frames(&mut self, sink: &mut Sink<'_>) -> io::Result<Option<FrameError>> {
        let Some(dialect) = self.dialect else { return Ok(None) };
        let framing = self.sets.dialects[dialect].framing;
        loop {
            let frame = match framing.frames(self.backlog.bytes()).next().transpose() {
                Ok(Some(frame)) => frame,
                stopped => return Ok(stopped.err()),
            };
            let (len, whole) = (framing.header_len() + frame.body().len(), &mut Vec::new());
            let is_managed = self.sets.codec.protocol.version.is_some();
            let frame = if is_managed && is_sync_frame(&frame, &framing) {
                match self.synced.expand(&frame, &framing) {
                    Ok(bytes) => *whole = bytes,
                    Err(event) => event.map_or(Ok(()), |event| sink(self.origin(), *event))?,
                }
                framing.frames(whole).next().and_then(Result::ok)
            } else if let Some(kind) = control::kind_of(&frame, &framing).filter(|_| is_managed) {
                sink(self.origin(), Event::Control(kind))?;
                None
            } else {
                Some(frame)
            };
            let Some(frame) = frame else {
                self.consume(len);
                continue;
            };
            let event = match self.sets.read(dialect, &frame, &mut self.evidence) {
                Some(mut reading) => {
                    for note in self.baselines.follow(self.sets.codec, &mut reading) {
                        sink(self.origin(), Event::Note(note))?;
                    }
                    Event::Message(reading)
                }
                None => Event::Unknown {
                    key: Key { group: frame.group(), id: frame.id() },
                    body: frame.body(),
                    spares: (&frame).into(),
                    kept: self.sets.keeps_unknown(dialect, &self.evidence),
                },
            };
            sink(self.origin(), event)?;
            self.consume(len);
        }
    }
}
