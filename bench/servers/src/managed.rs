//! What the client adds on a managed connection. Like netmsg's own clients it answers each ping at once,
//! and asks for an acknowledgement after every 64 KiB.

use std::io::{self, Read, Write};
use std::sync::LazyLock;

use netmsg::schema::model::SchemaFile;

use crate::ours;

const CONTROL_ID: [u8; 4] = i32::MAX.to_le_bytes();
const HEADER_LEN: usize = 8;
const WELCOME_LEN: usize = HEADER_LEN + 30;
const PING: u8 = 4;
const PONG: u8 = 5;

static GREETING: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let file = SchemaFile::from_json(&ours::managed_schema().to_json().unwrap()).unwrap();
    control(&[&[1, 1, 1], &file.version.unwrap().fingerprint, b"\x011"])
});

fn control(parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&CONTROL_ID[..], &(body.len() as u32).to_le_bytes(), &body].concat()
}

#[derive(Default)]
pub struct Managed {
    sent: u64,
    asked: u64,
    /// The bytes of control frames since the greeting: those received, and those sent.
    pub control_bytes: [usize; 2],
}

impl Managed {
    pub fn greet(stream: &mut (impl Read + Write + ?Sized)) -> io::Result<Self> {
        stream.write_all(&GREETING)?;
        stream.read_exact(&mut [0; WELCOME_LEN])?;
        Self::default().answer_ping(stream)?;
        Ok(Self::default())
    }

    /// The ping that goes in front of so many bytes, if one is due.
    pub fn ping_before(&mut self, len: usize) -> Option<Vec<u8>> {
        let position = self.sent;
        self.sent += len as u64;
        (position - self.asked >= 64 << 10).then(|| {
            self.asked = position;
            control(&[&[PING], &position.to_le_bytes(), &[0; 8]])
        })
    }

    /// Waits for a ping on a connection that carries nothing else.
    pub fn answer_ping(&mut self, stream: &mut (impl Read + Write + ?Sized)) -> io::Result<()> {
        let mut ping = vec![0; HEADER_LEN];
        stream.read_exact(&mut ping)?;
        self.take_control(&mut ping, 0, stream)
    }

    /// Takes the control frames out of `bytes`, and reads as many more bytes in their place.
    pub fn sift(
        &mut self,
        bytes: &mut Vec<u8>,
        stream: &mut (impl Read + Write + ?Sized),
    ) -> io::Result<()> {
        let (len, mut at) = (bytes.len(), 0);
        while at < len {
            fill(bytes, at + HEADER_LEN, stream)?;
            if bytes[at..at + 4] == CONTROL_ID {
                self.take_control(bytes, at, stream)?;
            } else {
                at += frame_len(&bytes[at..]);
            }
        }
        fill(bytes, len, stream)
    }

    fn take_control(
        &mut self,
        bytes: &mut Vec<u8>,
        at: usize,
        stream: &mut (impl Read + Write + ?Sized),
    ) -> io::Result<()> {
        let end = at + frame_len(&bytes[at..]);
        fill(bytes, end, stream)?;
        let frame: Vec<u8> = bytes.drain(at..end).collect();
        self.control_bytes[0] += frame.len();
        match &frame[HEADER_LEN..] {
            [PING, fields @ ..] => {
                let pong = control(&[&[PONG], &fields[..12]]);
                self.control_bytes[1] += pong.len();
                stream.write_all(&pong)
            }
            [PONG, ..] => Ok(()),
            _ => Err(io::Error::other("the server ended the connection")),
        }
    }
}

fn frame_len(header: &[u8]) -> usize {
    HEADER_LEN + u32::from_le_bytes(header[4..HEADER_LEN].try_into().unwrap()) as usize
}

fn fill(bytes: &mut Vec<u8>, len: usize, stream: &mut (impl Read + ?Sized)) -> io::Result<()> {
    let start = bytes.len();
    bytes.resize(len.max(start), 0);
    stream.read_exact(&mut bytes[start..])
}
