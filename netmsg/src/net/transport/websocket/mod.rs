//! WebSocket as a byte stream.
//!
//! Each frame is sent as one binary message, or as several if it is large and the connection is managed.
//! The payloads of received binary messages flow straight to
//! the inbox, so a message can have any size and nothing is reserved for the length that it claims.

#[allow(
    missing_docs,
    missing_debug_implementations,
    reason = "it is public only for `netmsg decode`"
)]
pub(in crate::net) mod decoder;
mod encoder;
mod handshake;
mod request;

use alloc::vec::Vec;
use core::time::Duration;
use std::io::{self, IoSlice, Read, Write};
use std::time::Instant;

use tungstenite::protocol::frame::coding::Control;

use self::decoder::{Decoder, End, Role};
use self::encoder::Encoder;
use super::{close_code, invalid};
use crate::net::core::{Core, TimedOut, WakeAt, Watchdog, earliest};

/// How long a server listens to silence before it sends a ping.
const PING_AFTER: Duration = Duration::from_secs(10);

/// Stands for a close frame that has no code. It is never sent.
const NO_CODE: u16 = 1005;

/// Stands for a connection that ended without a close frame. It is never sent.
const NO_CLOSE_FRAME: u16 = 1006;

pub(in crate::net) struct WebSocket {
    role: Role,
    decoder: Decoder,
    encoder: Encoder,
    /// What was read together with the handshake.
    early_input: Vec<u8>,
    /// The payload of the pong to send. Only the latest ping needs an answer.
    pong: Option<Vec<u8>>,
    ping: Ping,
    silence: Watchdog,
    /// The code of this side's close frame.
    own_code: Option<u16>,
    has_sent_close: bool,
    /// Set once the peer's messages have ended.
    peer_code: Option<u16>,
}

#[derive(PartialEq)]
enum Ping {
    NotNeeded,
    Due,
    Sent,
}

impl WebSocket {
    /// For a stream whose request has been answered.
    pub(in crate::net) fn of_server() -> Self {
        Self::new(Role::Server, Vec::new())
    }

    fn new(role: Role, early_input: Vec<u8>) -> Self {
        Self {
            role,
            decoder: Decoder::new(role),
            encoder: Encoder::new(role),
            early_input,
            pong: None,
            ping: Ping::NotNeeded,
            silence: Watchdog::default(),
            own_code: None,
            has_sent_close: false,
            peer_code: None,
        }
    }

    /// Reads once, and returns how many bytes that took from the wire.
    pub(super) fn read(
        &mut self,
        buffer: &mut [u8],
        wire: &mut impl Read,
        core: &mut Core,
    ) -> io::Result<usize> {
        let read = self.read_input(buffer, wire);
        match read.as_ref().map_err(io::Error::kind) {
            Err(io::ErrorKind::WouldBlock) => {}
            Ok(1..) | Err(io::ErrorKind::Interrupted) => self.reset_silence(),
            Ok(0) | Err(_) => _ = self.peer_code.get_or_insert(NO_CLOSE_FRAME),
        }
        let count = read?;
        if self.peer_code.is_none() {
            self.decode(&mut buffer[..count], core);
        }
        Ok(count)
    }

    /// Writes the whole outbox, and then the close frame if that is due. Returns whether both ends have
    /// closed, so that the stream must end.
    pub(super) fn write(
        &mut self,
        wire: &mut impl Write,
        core: &mut Core,
        now: Instant,
    ) -> io::Result<bool> {
        loop {
            self.encoder.write_to(wire)?;
            wire.flush()?;
            if self.has_sent_close {
                core.on_output_end();
                return Ok(self.peer_code.is_some());
            }
            self.encode(core, now);
            if self.encoder.len() == 0 {
                return Ok(false);
            }
        }
    }

    pub(super) fn has_output(&self) -> bool {
        let has_control = self.pong.is_some() || self.ping == Ping::Due;
        self.encoder.len() > 0 || has_control && !self.has_sent_close
    }

    /// How many bytes have left the outbox, and wait here.
    pub(in crate::net) fn unflushed(&self) -> usize {
        self.encoder.len()
    }

    /// Chooses the code of the close frame. The first choice is kept.
    pub(in crate::net) fn close_with(&mut self, code: u16) {
        self.own_code.get_or_insert(code);
    }

    /// The code with which the peer closed, once it has.
    pub(in crate::net) fn peer_code(&self) -> Option<u16> {
        self.peer_code
    }

    /// Queues a pong that nobody asked for, which RFC 6455 allows as a sign of life.
    pub(in crate::net) fn show_life(&mut self) {
        self.pong.get_or_insert_default();
    }

    /// The peer was heard, or this side has stopped listening for a while.
    pub(in crate::net) fn reset_silence(&mut self) {
        self.silence.reset();
        self.ping = Ping::NotNeeded;
    }

    /// The stream was just tried, and had nothing. Pings a silent peer, and fails if it stays silent.
    ///
    /// TCP keepalive cannot do this behind a proxy, which answers for a client that is gone.
    pub(in crate::net) fn watch_peer(&mut self, core: &Core, now: Instant) -> io::Result<WakeAt> {
        // A ping would wait behind the backlog. The stall timeout watches this peer.
        if core.is_behind() {
            self.reset_silence();
            return Ok(Some(now + PING_AFTER));
        }
        let deadline = self.silence.wait(core.patience(), now).map_err(|TimedOut(time)| {
            let cause = alloc::format!("the peer answered no WebSocket ping for {time:?}");
            io::Error::new(io::ErrorKind::TimedOut, cause)
        })?;
        let until_ping = PING_AFTER.saturating_sub(self.silence.waited(now));
        if until_ping.is_zero() && self.ping == Ping::NotNeeded {
            self.ping = Ping::Due;
        }
        Ok(earliest([deadline, (!until_ping.is_zero()).then(|| now + until_ping)]))
    }

    fn read_input(&mut self, buffer: &mut [u8], wire: &mut impl Read) -> io::Result<usize> {
        if self.early_input.is_empty() {
            return wire.read(buffer);
        }
        let count = self.early_input.as_slice().read(buffer)?;
        self.early_input = self.early_input.split_off(count);
        Ok(count)
    }

    fn decode(&mut self, bytes: &mut [u8], core: &mut Core) {
        let decoded = self.decoder.decode(bytes);
        core.on_bytes(&bytes[..decoded.payload_len]);
        self.pong = decoded.ping.or(self.pong.take());
        let Some(end) = decoded.end else { return };
        let (peer_code, own_code, end) = match end {
            End::Closed(None) => (NO_CODE, close_code::NORMAL, Ok(())),
            End::Closed(Some(code)) => (code, code, Ok(())),
            End::Violation { code, cause } => (NO_CLOSE_FRAME, code, Err(invalid(cause))),
        };
        self.peer_code = Some(peer_code);
        self.close_with(own_code);
        // It is the server that ends the TCP stream, so a client has nothing more to wait for.
        match self.role {
            Role::Server => core.on_input_end(end),
            Role::Client => core.on_stream_end(end),
        }
    }

    /// Encodes the next bytes to write. Control frames may go only between messages.
    fn encode(&mut self, core: &mut Core, now: Instant) {
        if self.encoder.is_between_messages() {
            if let Some(payload) = self.pong.take() {
                self.encoder.control(Control::Pong, &payload);
            }
            if self.ping == Ping::Due {
                self.encoder.control(Control::Ping, &[]);
                self.ping = Ping::Sent;
            }
        }
        while self.encoder.has_room() && core.prepare_output(now) {
            let mut front = [IoSlice::new(&[])];
            core.front(&mut front);
            // Stopping at the end of a long message lets a waiting control frame go next.
            let was_inside_message = !self.encoder.is_between_messages();
            let count =
                self.encoder.frames(&front[0], &core.config.send_framing, core.is_managed());
            core.on_sent(count);
            if was_inside_message {
                break;
            }
        }
        if core.must_end_stream() {
            let code = self.own_code.unwrap_or(close_code::NORMAL);
            self.encoder.control(Control::Close, &code.to_be_bytes());
            self.has_sent_close = true;
        }
    }
}
