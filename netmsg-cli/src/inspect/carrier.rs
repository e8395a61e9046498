//! Finds out what carries one sender's frames, and removes it: nothing, or WebSocket. It names TLS, which it cannot read.

use std::{io, mem};

use netmsg::net::__inspect::{Decoder, End, Role};

use super::event::{ENCRYPTED, Event, Origin, Sink, Stamp};
use super::search::{starts_longer_frame, starts_with_frame};
use super::stream::Stream;
use crate::model::Sender;
use crate::words::counted;

const PLAIN_HTTP: &str = "skipped HTTP that opens no WebSocket";

/// The longest head of an HTTP message.
const MAX_HEAD: usize = 64 << 10;

/// How many bytes of a packet are tried as WebSocket.
const TRIAL_LEN: usize = 2048;

pub(super) struct Carrier<'p> {
    stream: Stream<'p>,
    layer: Layer,
}

enum Layer {
    /// The first bytes, while they could still be HTTP or TLS.
    Undecided(Vec<u8>),
    Plain,
    /// The start was not captured. The bytes count as plain, unless a packet begins as WebSocket or TLS does.
    Assumed,
    HttpHead(Vec<u8>),
    /// What follows a head that upgraded nothing. A later packet may begin another.
    HttpBody,
    WebSocket(Box<Decoder>),
    /// WebSocket, until a packet begins with a message. It counts the bytes before that.
    LostWebSocket(u64),
    /// TLS, or what follows a WebSocket's close.
    Skipped,
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    Http,
    Tls,
    TooShort,
    Other,
}

fn start_of(bytes: &[u8]) -> Start {
    const HTTP: [&[u8]; 8] = [
        b"GET /",
        b"HTTP/1.",
        b"POST /",
        b"HEAD /",
        b"PUT /",
        b"PATCH /",
        b"DELETE /",
        b"OPTIONS /",
    ];
    match bytes {
        // A record with a client's or a server's hello.
        [22, 3, 0..=4, _, _, 1 | 2, ..] => Start::Tls,
        [22] | [22, 3] | [22, 3, 0..=4] | [22, 3, 0..=4, _] | [22, 3, 0..=4, _, _] => {
            Start::TooShort
        }
        _ if HTTP.iter().any(|word| bytes.starts_with(word)) => Start::Http,
        _ if HTTP.iter().any(|word| word.starts_with(bytes)) => Start::TooShort,
        _ => Start::Other,
    }
}

/// Whether a packet is exactly some records of TLS data.
fn is_tls_data(mut bytes: &[u8]) -> bool {
    while let [23, 3, 3, high, low, rest @ ..] = bytes {
        match rest.get(usize::from(u16::from_be_bytes([*high, *low]))..) {
            Some([]) => return true,
            Some(next) => bytes = next,
            None => break,
        }
    }
    false
}

impl<'p> Carrier<'p> {
    pub(super) fn new(stream: Stream<'p>) -> Self {
        Self { stream, layer: Layer::Undecided(Vec::new()) }
    }

    pub(super) fn under_way(stream: Stream<'p>) -> Self {
        Self { stream, layer: Layer::Assumed }
    }

    pub(super) fn memory(&self) -> usize {
        let own = if let Layer::Undecided(bytes) | Layer::HttpHead(bytes) = &self.layer {
            bytes.len()
        } else {
            0
        };
        own + self.stream.memory()
    }

    pub(super) fn origin(&self) -> Origin {
        self.stream.origin()
    }

    pub(super) fn push(
        &mut self,
        bytes: &[u8],
        packet: Option<Stamp>,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        match &mut self.layer {
            Layer::Plain => self.stream.push(bytes, packet, sink),
            Layer::Skipped => Ok(()),
            Layer::Undecided(earlier) => {
                let bytes = [&mem::take(earlier), bytes].concat();
                self.layer = match start_of(&bytes) {
                    _ if starts_with_frame(self.stream.speaker.sets(), &bytes) => Layer::Plain,
                    Start::Other => Layer::Plain,
                    Start::Http => Layer::HttpHead(Vec::new()),
                    Start::Tls => return self.skip_tls(packet, sink),
                    Start::TooShort => {
                        self.layer = Layer::Undecided(bytes);
                        return Ok(());
                    }
                };
                self.push(&bytes, packet, sink)
            }
            Layer::HttpHead(head) => {
                let searched = head.len().saturating_sub(3);
                head.extend_from_slice(bytes);
                let end = head[searched..]
                    .windows(4)
                    .position(|it| it == b"\r\n\r\n")
                    .map(|at| searched + at + 4);
                let Some(end) = end.or((head.len() > MAX_HEAD).then_some(0)) else { return Ok(()) };
                let (rest, head) = (head.split_off(end), mem::take(head));
                self.after_head(&head, &rest, packet, sink)
            }
            Layer::WebSocket(decoder) => {
                let mut payload = bytes.to_vec();
                let decoded = decoder.decode(&mut payload);
                self.stream.push(&payload[..decoded.payload_len], packet, sink)?;
                match decoded.end {
                    None => {}
                    Some(End::Closed(_)) => self.layer = Layer::Skipped,
                    Some(End::Violation { cause, .. }) => {
                        self.layer = Layer::LostWebSocket(0);
                        self.stream.interrupt(cause, sink)?;
                    }
                }
                Ok(())
            }
            &mut Layer::LostWebSocket(skipped) => {
                let Some(side) = self.sender_of_websocket(bytes) else {
                    self.layer = Layer::LostWebSocket(skipped + bytes.len() as u64);
                    return Ok(());
                };
                self.report_skipped(Event::Note, sink)?;
                self.begin_websocket(side);
                self.push(bytes, packet, sink)
            }
            Layer::Assumed | Layer::HttpBody => self.look_at_packet(bytes, packet, sink),
        }
    }

    fn after_head(
        &mut self,
        head: &[u8],
        rest: &[u8],
        packet: Option<Stamp>,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let head = String::from_utf8_lossy(head).to_ascii_lowercase();
        let is_upgrade =
            head.lines().any(|line| line.starts_with("upgrade:") && line.contains("websocket"));
        let side = match head.split(' ').take(2).collect::<Vec<_>>()[..] {
            ["get", _] if is_upgrade => Sender::Client,
            [_, "101"] if is_upgrade => Sender::Server,
            _ => {
                self.layer = Layer::HttpBody;
                return self.say_once(PLAIN_HTTP, Event::Note, packet, sink);
            }
        };
        self.begin_websocket(side);
        self.push(rest, packet, sink)
    }

    fn begin_websocket(&mut self, side: Sender) {
        self.stream.set_side(side);
        self.layer = Layer::WebSocket(decoder_for(side).into());
    }

    /// Reads a packet where only its start can tell what it holds.
    fn look_at_packet(
        &mut self,
        bytes: &[u8],
        packet: Option<Stamp>,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let sets = self.stream.speaker.sets();
        let is_assumed = matches!(self.layer, Layer::Assumed);
        if is_assumed && starts_with_frame(sets, bytes) {
            return self.stream.push(bytes, packet, sink);
        }
        if start_of(bytes) == Start::Http {
            self.layer = Layer::HttpHead(Vec::new());
        } else if !is_assumed {
            return Ok(());
        } else if let Some(side) = self.sender_of_websocket(bytes) {
            self.stream.start_again();
            self.begin_websocket(side);
        } else if is_tls_data(bytes) {
            return self.skip_tls(packet, sink);
        } else {
            return self.stream.push(bytes, packet, sink);
        }
        self.push(bytes, packet, sink)
    }

    /// If a packet begins with WebSocket messages that begin with a frame, returns who sent it.
    fn sender_of_websocket(&self, bytes: &[u8]) -> Option<Sender> {
        // Only clients mask.
        let [0x82 | 0x02 | 0x89 | 0x8a, mask_and_len, ..] = *bytes else { return None };
        let side = if mask_and_len >= 0x80 { Sender::Client } else { Sender::Server };
        let (mut payload, sets) =
            (bytes[..bytes.len().min(TRIAL_LEN)].to_vec(), self.stream.speaker.sets());
        let decoded = decoder_for(side).decode(&mut payload);
        let payload = &payload[..decoded.payload_len];
        let is_valid = !matches!(decoded.end, Some(End::Violation { .. }));
        (is_valid && (starts_with_frame(sets, payload) || starts_longer_frame(sets, payload)))
            .then_some(side)
    }

    fn skip_tls(&mut self, packet: Option<Stamp>, sink: &mut Sink<'_>) -> io::Result<()> {
        self.layer = Layer::Skipped;
        self.stream.start_again();
        if self.origin().client.is_some() {
            return self.say_once(
                "a client sent TLS to a port without it",
                Event::Loss,
                packet,
                sink,
            );
        }
        self.say_once(ENCRYPTED, |_| Event::Encrypted, packet, sink)
    }

    fn say_once(
        &self,
        text: &'static str,
        event: fn(String) -> Event<'static>,
        packet: Option<Stamp>,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        if !self.stream.speaker.all.is_news(text) {
            return Ok(());
        }
        sink(Origin { packet, offset: None, ..self.origin() }, event(text.into()))
    }

    fn report_skipped(
        &mut self,
        event: fn(String) -> Event<'static>,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let Layer::LostWebSocket(skipped @ 1..) = &mut self.layer else { return Ok(()) };
        let text = format!(
            "skipped {} in which no packet begins with a WebSocket message",
            counted(mem::take(skipped), "byte")
        );
        sink(self.origin(), event(text))
    }

    /// Skips `len` bytes that the capture lacks.
    pub(super) fn gap(
        &mut self,
        len: u64,
        cause: &str,
        packet: Stamp,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        match self.layer {
            Layer::Skipped | Layer::HttpBody => return Ok(()),
            Layer::Undecided(_) | Layer::HttpHead(_) => self.layer = Layer::Assumed,
            Layer::WebSocket(_) => self.layer = Layer::LostWebSocket(0),
            Layer::Plain | Layer::Assumed | Layer::LostWebSocket(_) => {}
        }
        self.stream.gap(len, cause, packet, sink)
    }

    pub(super) fn finish(&mut self, sink: &mut Sink<'_>) -> io::Result<()> {
        if let Layer::Undecided(bytes) = &mut self.layer
            && !bytes.is_empty()
        {
            self.stream.push(&mem::take(bytes), self.stream.origin().packet, sink)?;
        }
        self.report_skipped(Event::Loss, sink)?;
        self.stream.finish(sink)
    }
}

fn decoder_for(sender: Sender) -> Decoder {
    Decoder::new(if sender == Sender::Client { Role::Server } else { Role::Client })
}
