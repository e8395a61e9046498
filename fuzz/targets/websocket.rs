//! The WebSocket decoder, against itself under other cuts, and against tungstenite.

#![no_main]

extern crate alloc;

#[path = "../../netmsg/src/net/transport/websocket/decoder.rs"]
mod decoder;

use std::io::{self, Read, Write};

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use tungstenite::error::ProtocolError;
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::OpCode;
use tungstenite::{Error, Message, WebSocket};

use crate::decoder::{Decoder, End, Role};

#[derive(Arbitrary, Debug)]
struct Input<'a> {
    is_server: bool,
    cuts: Vec<u8>,
    pieces: Vec<Piece<'a>>,
}

#[derive(Arbitrary, Debug)]
enum Piece<'a> {
    Raw(&'a [u8]),
    Frame { opcode: u8, is_final: bool, mask: [u8; 4], payload: &'a [u8] },
}

fuzz_target!(|input: Input| {
    let role = if input.is_server { Role::Server } else { Role::Client };
    let mut stream = Vec::new();
    for piece in &input.pieces {
        match *piece {
            Piece::Raw(bytes) => stream.extend(bytes),
            Piece::Frame { opcode, is_final, mask, payload } => {
                let opcode = OpCode::from([0, 2, 2, 2, 8, 9, 10][usize::from(opcode) % 7]);
                let mask = input.is_server.then_some(mask);
                let header = FrameHeader { opcode, is_final, mask, ..FrameHeader::default() };
                header.format(payload.len() as u64, &mut stream).unwrap();
                let mask = mask.unwrap_or_default().into_iter().cycle();
                stream.extend(payload.iter().zip(mask).map(|(byte, mask)| byte ^ mask));
            }
        }
    }
    let (payload, end) = decode(role, stream.clone(), &[]);
    assert_eq!(decode(role, stream.clone(), &input.cuts), (payload.clone(), end));
    compare(role, &stream);
});

fn decode(role: Role, mut stream: Vec<u8>, cuts: &[u8]) -> (Vec<u8>, Option<End>) {
    let (mut decoder, mut payload, mut rest) = (Decoder::new(role), Vec::new(), &mut stream[..]);
    for len in cuts.iter().map(|&len| usize::from(len % 20)).chain([usize::MAX]) {
        let piece = rest.split_off_mut(..len.min(rest.len())).unwrap();
        let decoded = decoder.decode(piece);
        assert!(decoded.ping.is_none_or(|ping| ping.len() <= 125));
        payload.extend(&piece[..decoded.payload_len]);
        if decoded.end.is_some() {
            return (payload, decoded.end);
        }
    }
    (payload, None)
}

/// tungstenite holds back a message until it is whole, and lets a badly encoded length pass.
fn compare(role: Role, stream: &[u8]) {
    use tungstenite::protocol::Role::{Client, Server};
    let (payload, end) = decode(role, stream.to_vec(), &[]);
    let role = if role == Role::Server { Server } else { Client };
    let (mut peer, mut expected) =
        (WebSocket::from_raw_socket(Feed(stream), role, None), Vec::new());
    let last = loop {
        match peer.read() {
            Ok(Message::Binary(bytes)) => expected.extend(bytes),
            Ok(Message::Ping(_) | Message::Pong(_)) => {}
            last => break last,
        }
    };
    if matches!(end, Some(End::Violation { cause, .. }) if cause.contains("length")) {
        return;
    }
    assert!(payload.starts_with(&expected));
    match last {
        // The stream was cut, or claims more than tungstenite would buffer.
        Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) | Error::Capacity(_)) => {}
        Ok(Message::Close(_)) => assert!(end.is_some()),
        refused => assert!(matches!(end, Some(End::Violation { .. })), "{refused:?}, but {end:?}"),
    }
}

/// Reads a slice, and drops what is written.
struct Feed<'a>(&'a [u8]);

impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Feed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
