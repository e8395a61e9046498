//! Turns frames into WebSocket messages.

use alloc::vec::Vec;
use std::io::{self, Write};

use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};

use super::decoder::{Role, WHOLE_BINARY, apply_mask};
use crate::Framing;
use crate::net::frames::frame_sizes;

/// About the most bytes that wait here. They can no longer be replaced by `send_latest`.
const MAX_UNSENT: usize = 16 << 10;

/// A browser shows nothing of a message until all of it is there, so a large one would look like silence
/// on a slow link. A managed connection therefore sends a large frame in messages of this size. The
/// last is up to twice as long, so that none is short enough to be taken for a control frame.
const PIECE: usize = 4 << 10;

/// It holds no memory when all is written.
pub(super) struct Encoder {
    role: Role,
    /// `bytes[written..]` waits for the wire.
    bytes: Vec<u8>,
    written: usize,
    /// How much of the current message's payload is still to come.
    payload_left: usize,
    /// How much of the current frame is still to come in further messages.
    frame_left: usize,
    mask: Option<[u8; 4]>,
}

impl Encoder {
    pub(super) fn new(role: Role) -> Self {
        Self { role, bytes: Vec::new(), written: 0, payload_left: 0, frame_left: 0, mask: None }
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len() - self.written
    }

    pub(super) fn has_room(&self) -> bool {
        self.bytes.len() < MAX_UNSENT
    }

    pub(super) fn is_between_messages(&self) -> bool {
        self.payload_left == 0
    }

    pub(super) fn control(&mut self, kind: Control, payload: &[u8]) {
        self.begin(OpCode::Control(kind), payload.len());
        self.payload(payload);
    }

    /// Encodes the start of `bytes`, and returns how much that was. They are the rest of the current
    /// message if there is one, and then whole frames. It stops at the end of such a rest.
    pub(super) fn frames(&mut self, bytes: &[u8], framing: &Framing, in_pieces: bool) -> usize {
        let expected = bytes.len().min(MAX_UNSENT);
        self.bytes.reserve(expected + expected / 4 + 16);
        if !self.is_between_messages() {
            return self.payload(bytes);
        }
        if self.frame_left > 0 {
            return self.piece(bytes);
        }
        let mut taken = 0;
        for size in frame_sizes(framing, bytes) {
            if self.role == Role::Server && size < 126 {
                // A shortcut for what servers send most.
                self.bytes.extend_from_slice(&[WHOLE_BINARY, size as u8]);
                self.bytes.extend_from_slice(&bytes[taken..taken + size]);
                taken += size;
            } else if in_pieces && size >= 2 * PIECE {
                self.frame_left = size;
                return taken + self.piece(&bytes[taken..]);
            } else {
                self.begin(OpCode::Data(Data::Binary), size);
                taken += self.payload(&bytes[taken..]);
            }
            if !self.has_room() || !self.is_between_messages() {
                break;
            }
        }
        taken
    }

    pub(super) fn write_to(&mut self, wire: &mut impl Write) -> io::Result<()> {
        while self.len() > 0 {
            self.written += wire.write(&self.bytes[self.written..])?;
        }
        (self.bytes, self.written) = (Vec::new(), 0);
        Ok(())
    }

    fn piece(&mut self, bytes: &[u8]) -> usize {
        let len = if self.frame_left >= 2 * PIECE { PIECE } else { self.frame_left };
        self.frame_left -= len;
        self.begin(OpCode::Data(Data::Binary), len);
        self.payload(bytes)
    }

    fn begin(&mut self, opcode: OpCode, payload_len: usize) {
        self.mask = (self.role == Role::Client).then(rand::random);
        self.payload_left = payload_len;
        let header = FrameHeader { opcode, mask: self.mask, ..FrameHeader::default() };
        // Writing to a `Vec` cannot fail.
        let _ = header.format(payload_len as u64, &mut self.bytes);
    }

    fn payload(&mut self, bytes: &[u8]) -> usize {
        let (start, count) = (self.bytes.len(), self.payload_left.min(MAX_UNSENT));
        self.bytes.extend_from_slice(&bytes[..count]);
        if let Some(mask) = &mut self.mask {
            apply_mask(&mut self.bytes[start..], mask);
        }
        self.payload_left -= count;
        count
    }
}
