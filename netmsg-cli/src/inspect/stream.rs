//! Cuts one sender's bytes into frames, and searches for the next frame after a gap or bad header.

use std::io;

use netmsg::{Frame, FrameError, FrameErrorKind};

use super::backlog::Backlog;
use super::conversation::{Heard, Speaker};
use super::event::{Event, Origin, Sink, Stamp};
use super::search::{Search, choose_dialect};
use super::sets::{Evidence, Sets};
use crate::model::{Key, Sender};
use crate::words::counted;

const MID_STREAM: &str = "the capture starts in mid-stream";

pub(super) struct Stream<'p> {
    pub(super) speaker: Speaker<'p>,
    /// The speaker's, when the dialect was chosen.
    sets: &'p Sets<'p>,
    /// The packet that brought the latest bytes.
    packet: Option<Stamp>,
    backlog: Backlog,
    /// The position in the stream of the backlog's first byte.
    offset: u64,
    dialect: Option<usize>,
    evidence: Evidence<'p>,
    search: Search,
    /// Set while the start of the next frame is unknown. It holds the cause, for messages.
    lost: Option<&'static str>,
}

impl<'p> Stream<'p> {
    /// For a connection from its very start.
    pub(super) fn new(speaker: Speaker<'p>) -> Self {
        let (packet, backlog, dialect, evidence, search, lost) = Default::default();
        Self {
            sets: speaker.sets(),
            speaker,
            packet,
            backlog,
            offset: 0,
            dialect,
            evidence,
            search,
            lost,
        }
    }

    /// For bytes that start with a frame, but not necessarily with the sender's first.
    pub(super) fn at_frame(mut speaker: Speaker<'p>) -> Self {
        speaker.mark_gap(if speaker.flow.is_some() {
            "the capture begins after"
        } else {
            "the input begins after"
        });
        Self::new(speaker)
    }

    /// Creates a stream for a connection that began before the capture did.
    pub(super) fn under_way(speaker: Speaker<'p>) -> Self {
        let mut stream = Self::at_frame(speaker);
        stream.lose(MID_STREAM, true);
        stream
    }

    /// Drops what it has been given, which has turned out to be wrapped in WebSocket.
    pub(super) fn start_again(&mut self) {
        self.consume(self.backlog.bytes().len());
        self.speaker.mark_gap("the capture begins after");
        self.lose(MID_STREAM, true);
    }

    pub(super) fn set_side(&mut self, side: Sender) {
        self.speaker.side = Some(side);
        (self.sets, self.dialect) = (self.speaker.sets(), None);
    }

    /// What carries the frames has broken its own rules, so some may be missing.
    pub(super) fn interrupt(&mut self, cause: &str, sink: &mut Sink<'_>) -> io::Result<()> {
        sink(self.origin(), Event::Loss(cause.into()))?;
        self.consume(self.backlog.bytes().len());
        self.speaker.mark_gap("bad WebSocket hides");
        self.lose("after the bad WebSocket frame", true);
        Ok(())
    }

    fn lose(&mut self, cause: &'static str, at_packet_start: bool) {
        self.search.restart(at_packet_start);
        self.lost = Some(cause);
        // A framing that no frame has fit yet was only a guess.
        self.dialect = self.dialect.filter(|_| !self.evidence.is_empty());
    }

    pub(super) fn memory(&self) -> usize {
        self.backlog.memory() + self.speaker.memory()
    }

    pub(super) fn origin(&self) -> Origin {
        Origin {
            packet: self.packet,
            flow: self.speaker.flow,
            offset: Some(self.offset),
            client: self.speaker.client(),
            len: 0,
        }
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
        self.sets = self.speaker.sets();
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
        self.speaker.mark_gap("the capture lacks");
        self.lose("after the gap", true);
        Ok(())
    }

    pub(super) fn finish(&mut self, sink: &mut Sink<'_>) -> io::Result<()> {
        match self.drain(sink)? {
            Some(_) if self.speaker.may_resume() => {
                sink(
                    self.origin(),
                    Event::Note("the link ends inside a frame, which a resume sends again".into()),
                )?;
            }
            Some(error) => sink(self.origin(), Event::Loss(error.to_string()))?,
            None => {}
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
                    self.speaker.mark_gap("a bad header hides");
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
            let guess = if self.speaker.must_guess_version() {
                ", and the client is taken to have the current version: for an older one, pass its schema as the first argument"
            } else {
                ""
            };
            sink(self.origin(), Event::Note(text + guess))?;
        }
        Ok(found.is_some())
    }

    /// Reports the whole frames at the front, and returns the error that stopped it.
    fn take_frames(&mut self, sink: &mut Sink<'_>) -> io::Result<Option<FrameError>> {
        while let Some(index) = self.dialect {
            let dialect = &self.sets.dialects[index];
            let frame = match dialect.framing.frames(self.backlog.bytes()).next().transpose() {
                Ok(Some(frame)) => frame,
                stopped => return Ok(stopped.err()),
            };
            self.speaker.choose_version(&frame, dialect);
            if !std::ptr::eq(self.sets, self.speaker.sets()) {
                self.sets = self.speaker.sets();
                self.dialect = choose_dialect(self.sets, self.backlog.bytes(), true);
                continue;
            }
            let len = dialect.framing.header_len() + frame.body().len();
            let (heard, origin) = (self.speaker.hear(&frame, len, dialect), self.origin());
            let mut show = |frame: &Frame<'_>, spent| {
                let Some(mut reading) = self.sets.read(index, frame, &mut self.evidence) else {
                    let (key, kept) = (
                        Key { group: frame.group(), id: frame.id() },
                        self.sets.keeps_unknown(index, &self.evidence),
                    );
                    return sink(
                        Origin { len, ..origin },
                        Event::Unknown { key, body: frame.body(), spares: frame.into(), kept },
                    );
                };
                for note in self.speaker.follow_deltas(self.sets, &mut reading) {
                    sink(origin, Event::Note(note))?;
                }
                reading.spent = spent;
                sink(Origin { len, ..origin }, Event::Message(reading))
            };
            match heard {
                Heard::Message => show(&frame, None)?,
                Heard::State(state) => {
                    let whole = dialect.framing.frames(&state.frame).next().and_then(Result::ok);
                    whole.map_or(Ok(()), |frame| show(&frame, Some(state.spent.into())))?;
                }
                Heard::Other(event) => sink(Origin { len, ..origin }, *event)?,
            }
            self.consume(len);
        }
        Ok(None)
    }
}
