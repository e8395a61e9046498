//! Finds the payloads in a stream of WebSocket frames, and checks the rules of RFC 6455.
//!
//! It uses nothing else of netmsg, so that its fuzz target can include this file.

use alloc::vec::Vec;
use core::mem;
use std::io::Cursor;

use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};

/// The first byte of a binary message that is not fragmented.
pub(super) const WHOLE_BINARY: u8 = 0x82;

const MAX_HEADER: usize = 14;
const MAX_CONTROL_PAYLOAD: u64 = 125;

const PROTOCOL_ERROR: u16 = 1002;
const UNSUPPORTED_DATA: u16 = 1003;
const INVALID_TEXT: u16 = 1007;

/// Which end this side is. Only clients mask what they send.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Server,
    Client,
}

pub struct Decoder {
    role: Role,
    /// The start of a header, or of a control frame's payload.
    partial: Vec<u8>,
    /// The frame whose payload comes next.
    frame: Option<Frame>,
    is_inside_message: bool,
}

struct Frame {
    opcode: OpCode,
    mask: Option<[u8; 4]>,
    payload_left: u64,
}

#[derive(Default)]
pub struct Decoded {
    /// How many bytes of binary payload are now at the start of the input.
    pub payload_len: usize,
    /// The payload of the last ping.
    pub ping: Option<Vec<u8>>,
    /// If set, decode nothing more.
    pub end: Option<End>,
}

#[derive(Debug, PartialEq)]
pub enum End {
    Closed(Option<u16>),
    Violation { code: u16, cause: &'static str },
}

impl Decoder {
    pub fn new(role: Role) -> Self {
        Self { role, partial: Vec::new(), frame: None, is_inside_message: false }
    }

    /// Decodes the next bytes of the stream in place.
    pub fn decode(&mut self, bytes: &mut [u8]) -> Decoded {
        let mut decoded = Decoded::default();
        decoded.end = self.decode_into(bytes, &mut decoded).err();
        decoded
    }

    fn decode_into(&mut self, bytes: &mut [u8], decoded: &mut Decoded) -> Result<(), End> {
        let mut at = 0;
        while at < bytes.len() {
            if self.frame.is_none() {
                at += self.take_short_messages(bytes, at, &mut decoded.payload_len);
                at += self.read_header(&bytes[at..])?;
            }
            let Some(frame) = &mut self.frame else { break };
            let count = frame.payload_left.min((bytes.len() - at) as u64) as usize;
            let payload = at..at + count;
            (at, frame.payload_left) = (at + count, frame.payload_left - count as u64);
            if let Some(mask) = &mut frame.mask {
                apply_mask(&mut bytes[payload.clone()], mask);
            }
            if let OpCode::Data(_) = frame.opcode {
                bytes.copy_within(payload, decoded.payload_len);
                decoded.payload_len += count;
            } else {
                self.partial.extend_from_slice(&bytes[payload]);
            }
            if let Some(frame) = self.frame.take_if(|frame| frame.payload_left == 0) {
                let payload = mem::take(&mut self.partial);
                match frame.opcode {
                    OpCode::Control(Control::Ping) => decoded.ping = Some(payload),
                    OpCode::Control(Control::Close) => return Err(read_close(&payload)),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// A shortcut for what clients send most: whole binary messages of 8 to 125 bytes. It moves their payloads from
    /// `start` to `payload_len`, and returns how many bytes it used.
    #[inline]
    fn take_short_messages(
        &self,
        bytes: &mut [u8],
        start: usize,
        payload_len: &mut usize,
    ) -> usize {
        if self.role != Role::Server || self.is_inside_message || !self.partial.is_empty() {
            return 0;
        }
        let (mut from, mut to) = (start, *payload_len);
        while let [WHOLE_BINARY, len @ 0x88..0xFE, a, b, c, d, ref rest @ ..] = bytes[from..]
            && let len = usize::from(len & 0x7F)
            && len <= rest.len()
        {
            let (mask, shift) = (u64::from_le_bytes([a, b, c, d, a, b, c, d]), from + 6 - to);
            let span = &mut bytes[to..from + 6 + len];
            let unmasked = |span: &[u8], at: usize| {
                let word = span[at + shift..].first_chunk().map_or(0, |it| u64::from_le_bytes(*it));
                (word ^ mask.rotate_right(8 * (at % 4) as u32)).to_le_bytes()
            };
            // The last word may overlap the one before it.
            let last = unmasked(span, len - 8);
            for at in (0..(len - 1) / 8).map(|word| word * 8) {
                let word = unmasked(span, at);
                span[at..at + 8].copy_from_slice(&word);
            }
            span[len - 8..len].copy_from_slice(&last);
            (from, to) = (from + 6 + len, to + len);
        }
        *payload_len = to;
        from - start
    }

    /// Returns how many bytes it used. It sets `frame` once the header is whole.
    fn read_header(&mut self, bytes: &[u8]) -> Result<usize, End> {
        let (earlier, bytes) = (self.partial.len(), &bytes[..bytes.len().min(MAX_HEADER)]);
        if earlier > 0 {
            self.partial.extend_from_slice(bytes);
        }
        let mut cursor = Cursor::new(if earlier > 0 { &self.partial } else { bytes });
        let parsed = FrameHeader::parse(&mut cursor);
        let header_len = cursor.position() as usize;
        let parsed = parsed.map_err(|_| violation("a WebSocket frame has a reserved opcode"))?;
        let Some((header, payload_left)) = parsed else {
            if earlier == 0 {
                self.partial.extend_from_slice(bytes);
            }
            return Ok(bytes.len());
        };
        if header_len != header.len(payload_left) || payload_left >> 63 != 0 {
            return Err(violation("a WebSocket frame's length is badly encoded"));
        }
        self.check(&header, payload_left)?;
        self.partial.clear();
        self.frame = Some(Frame { opcode: header.opcode, mask: header.mask, payload_left });
        Ok(header_len - earlier)
    }

    fn check(&mut self, header: &FrameHeader, payload_len: u64) -> Result<(), End> {
        let is_masked = header.mask.is_some();
        let cause = match header.opcode {
            _ if header.rsv1 || header.rsv2 || header.rsv3 => {
                "a WebSocket frame has a reserved bit"
            }
            _ if self.role == Role::Server && !is_masked => "a WebSocket frame is not masked",
            _ if self.role == Role::Client && is_masked => "a server's WebSocket frame is masked",
            OpCode::Control(_) if !header.is_final => "a WebSocket control frame is fragmented",
            OpCode::Control(_) if payload_len > MAX_CONTROL_PAYLOAD => {
                "a WebSocket control frame is over 125 bytes"
            }
            OpCode::Control(_) => return Ok(()),
            OpCode::Data(kind) if (kind == Data::Continue) != self.is_inside_message => {
                "the fragments of a WebSocket message are out of order"
            }
            OpCode::Data(Data::Text) => {
                let cause = "the peer sent a WebSocket text message, but frames must be binary";
                return Err(End::Violation { code: UNSUPPORTED_DATA, cause });
            }
            OpCode::Data(_) => {
                self.is_inside_message = !header.is_final;
                return Ok(());
            }
        };
        Err(violation(cause))
    }
}

fn read_close(payload: &[u8]) -> End {
    let Some((code, reason)) = payload.split_first_chunk() else {
        let cut = violation("a WebSocket close code is cut short");
        return if payload.is_empty() { End::Closed(None) } else { cut };
    };
    match u16::from_be_bytes(*code) {
        ..1000 | 1004..=1006 | 1015..3000 | 5000.. => {
            violation("a WebSocket close code is reserved")
        }
        _ if str::from_utf8(reason).is_err() => {
            End::Violation { code: INVALID_TEXT, cause: "a WebSocket close reason is not UTF-8" }
        }
        code => End::Closed(Some(code)),
    }
}

fn violation(cause: &'static str) -> End {
    End::Violation { code: PROTOCOL_ERROR, cause }
}

/// Masks or unmasks `bytes`, and turns `mask` so that it fits the bytes that follow them.
pub(super) fn apply_mask(bytes: &mut [u8], mask: &mut [u8; 4]) {
    let (words, rest) = bytes.as_chunks_mut::<4>();
    let mask_word = u32::from_le_bytes(*mask);
    words.iter_mut().for_each(|word| *word = (u32::from_le_bytes(*word) ^ mask_word).to_le_bytes());
    rest.iter_mut().zip(*mask).for_each(|(byte, mask)| *byte ^= mask);
    *mask = mask_word.rotate_right(8 * rest.len() as u32).to_le_bytes();
}
