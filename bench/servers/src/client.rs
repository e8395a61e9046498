//! A blocking client with no framework, the same for every server. It checks every byte.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tokio_rustls::rustls::{ClientConnection, StreamOwned};

use crate::managed::Managed;
use crate::process::ServerProcess;
use crate::setup::{Contender, Setup, Transport};
use crate::{certificate, ours, prost_peer};

const UPGRADE: &str = "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n\
    Connection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\
    Sec-WebSocket-Version: 13\r\n\r\n";

/// The first byte of a whole binary WebSocket message, and the bit that marks a client's length.
const BINARY: u8 = 0x82;
const MASKED: u8 = 0x80;
const MASK: [u8; 4] = [1, 2, 3, 4];

/// Player messages as a client sends them, and as the server sends them back.
pub struct Batch {
    pub sent: Vec<u8>,
    pub echoed: Vec<u8>,
}

impl Batch {
    pub fn new(setup: Setup, count: usize) -> Self {
        let ids = 1..=count as i32;
        if setup.transport == Transport::Tcp {
            let frame = match setup.contender {
                Contender::Netmsg | Contender::Managed | Contender::Recording => ours::frame,
                Contender::Peer => prost_peer::frame,
            };
            let sent: Vec<u8> = ids.flat_map(frame).collect();
            return Self { echoed: sent.clone(), sent };
        }
        let (mut sent, mut echoed) = (Vec::new(), Vec::new());
        for frame in ids.map(ours::frame) {
            let len = frame.len() as u8;
            sent.extend([BINARY, MASKED | len].into_iter().chain(MASK));
            sent.extend(frame.iter().zip(MASK.iter().cycle()).map(|(byte, mask)| byte ^ mask));
            echoed.extend([BINARY, len].into_iter().chain(frame));
        }
        Self { sent, echoed }
    }
}

/// The start of a message that claims to be `len` bytes long.
pub fn header_claiming(setup: Setup, len: u32) -> Vec<u8> {
    match (setup.transport, setup.contender) {
        (Transport::Tcp, Contender::Netmsg | Contender::Managed | Contender::Recording) => {
            ours::header_claiming(len)
        }
        (Transport::Tcp, Contender::Peer) => prost_peer::header_claiming(len),
        _ => [&[BINARY, MASKED | 127][..], &u64::from(len).to_be_bytes(), &MASK].concat(),
    }
}

trait Stream: Read + Write {
    fn socket(&self) -> &TcpStream;
}

impl Stream for TcpStream {
    fn socket(&self) -> &TcpStream {
        self
    }
}

impl Stream for StreamOwned<ClientConnection, TcpStream> {
    fn socket(&self) -> &TcpStream {
        &self.sock
    }
}

pub struct Client(Box<dyn Stream>, Option<Managed>);

pub fn connect_socket(server: &ServerProcess) -> io::Result<TcpStream> {
    let socket = TcpStream::connect(server.addr)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(Duration::from_secs(30)))?;
    Ok(socket)
}

impl Client {
    pub fn connect(server: &ServerProcess) -> io::Result<Self> {
        let mut socket = connect_socket(server)?;
        match server.setup.transport {
            Transport::Tcp if server.setup.contender == Contender::Managed => {
                let managed = Managed::greet(&mut socket)?;
                Ok(Self(Box::new(socket), Some(managed)))
            }
            Transport::Tcp => Ok(Self(Box::new(socket), None)),
            Transport::Ws => Self(Box::new(socket), None).upgrade(),
            Transport::Wss => {
                let name = "localhost".try_into().map_err(io::Error::other)?;
                let tls = ClientConnection::new(certificate::CLIENT.clone(), name);
                Self(Box::new(StreamOwned::new(tls.map_err(io::Error::other)?, socket)), None)
                    .upgrade()
            }
        }
    }

    pub fn connect_many(server: &ServerProcess, count: usize) -> io::Result<Vec<Self>> {
        (0..count).map(|_| Self::connect(server)).collect()
    }

    fn upgrade(mut self) -> io::Result<Self> {
        self.send(UPGRADE.as_bytes())?;
        let (mut response, mut chunk) = (Vec::new(), [0; 512]);
        while !response.ends_with(b"\r\n\r\n") {
            match self.0.read(&mut chunk)? {
                0 => return Err(io::Error::other("the server refused the upgrade")),
                len => response.extend(&chunk[..len]),
            }
        }
        Ok(self)
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self.1.as_mut().and_then(|managed| managed.ping_before(bytes.len())) {
            Some(ping) => self.0.write_all(&[&ping, bytes].concat())?,
            None => self.0.write_all(bytes)?,
        }
        self.0.flush()
    }

    pub fn expect(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut received = vec![0; bytes.len()];
        self.0.read_exact(&mut received)?;
        if let Some(managed) = self.1.as_mut().filter(|_| received != bytes) {
            managed.sift(&mut received, &mut *self.0)?;
        }
        if received == bytes {
            Ok(())
        } else {
            Err(io::Error::other("the server sent other bytes"))
        }
    }

    pub fn round_trip(&mut self, batch: &Batch) -> io::Result<()> {
        self.send(&batch.sent)?;
        self.expect(&batch.echoed)
    }

    /// Answers so many pings. Returns the bytes a second that it has received and sent meanwhile.
    pub fn idle(&mut self, pings: usize) -> io::Result<[f64; 2]> {
        let (managed, start) = (self.1.as_mut().expect("it is managed"), Instant::now());
        (0..pings).try_for_each(|_| managed.answer_ping(&mut *self.0))?;
        Ok(managed.control_bytes.map(|bytes| bytes as f64 / start.elapsed().as_secs_f64()))
    }

    /// Whether the connection is open with nothing to read but pings. The client no longer blocks afterwards.
    pub fn is_quiet(&mut self) -> bool {
        let mut read = self.0.socket().set_nonblocking(true);
        while let (Ok(()), Some(managed)) = (&read, &mut self.1) {
            read = managed.answer_ping(&mut *self.0);
        }
        read.and_then(|()| self.0.read(&mut [0]))
            .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    }
}
