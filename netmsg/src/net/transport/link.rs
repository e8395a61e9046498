#[cfg(feature = "websocket")]
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::time::Duration;
use std::io::{self, IoSlice, Read, Write};
use std::time::Instant;

use super::ByteStream;
#[cfg(feature = "websocket")]
use super::websocket::WebSocket;
#[cfg(feature = "webtransport")]
use super::webtransport::QuicSession;
use super::wire::{Wire, WireState};
use crate::net::core::Core;

/// The most bytes in one read.
pub(in crate::net) const READ_SIZE: usize = 32 << 10;

/// The most separate pieces in one write.
pub(in crate::net) const MAX_SLICES: usize = 64;

std::thread_local! {
    /// Every read on a thread goes through this, so that a quiet connection holds no buffer.
    static READ_BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Moves bytes between a core and a stream, through the connection's TLS and WebSocket.
#[derive(Default)]
pub(in crate::net) struct Link {
    pub(super) wire: WireState,
    #[cfg(feature = "websocket")]
    pub(in crate::net) websocket: Option<Box<WebSocket>>,
    /// The session that the stream belongs to.
    #[cfg(feature = "webtransport")]
    datagrams: Option<QuicSession>,
    has_shut_down: bool,
    /// What the stream was last told.
    patience: Duration,
}

impl Link {
    #[cfg(feature = "webtransport")]
    pub(in crate::net) fn with_datagrams(session: QuicSession) -> Self {
        Self { datagrams: Some(session), ..Self::default() }
    }

    /// Reads once, `max` bytes at most, and datagrams only if the stream has nothing. Returns how many bytes
    /// came, or `None` if none did.
    #[inline]
    pub(in crate::net) fn read(
        &mut self,
        stream: &mut impl ByteStream,
        core: &mut Core,
        max: usize,
    ) -> Option<usize> {
        // A client may be dropped while its thread ends, when the buffer is gone already.
        let mut buffer = READ_BUFFER.try_with(Cell::take).unwrap_or_default();
        buffer.resize(READ_SIZE, 0);
        let read = self.read_through(&mut buffer[..max.min(READ_SIZE)], stream, core);
        let _ = READ_BUFFER.try_with(|kept| kept.set(buffer));
        match read {
            Ok(0) => core.on_stream_end(Ok(())),
            Ok(count) => return Some(count),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                self.pass_on_patience(stream, core);
                #[cfg(feature = "webtransport")]
                if let Some(session) = &self.datagrams {
                    return read_datagrams(session, core, max);
                }
                return None;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => core.on_sign_of_life(),
            Err(error) => core.on_stream_end(Err(error)),
        }
        Some(0)
    }

    /// Writes as much of the outbox as the stream takes, and then the end of the stream if that is due.
    #[inline]
    pub(in crate::net) fn write(
        &mut self,
        stream: &mut impl ByteStream,
        core: &mut Core,
        now: Instant,
    ) {
        if !self.has_shut_down && core.can_write() {
            let (accepted, written) = self.write_all(stream, core, now);
            match written {
                Ok(()) => core.on_write(accepted, false, now),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    core.on_write(accepted, true, now);
                }
                Err(error) => core.on_write_error(error),
            }
        }
        #[cfg(feature = "webtransport")]
        if let Some(session) = &self.datagrams {
            core.take_datagrams()
                .iter()
                .for_each(|datagram| session.send_datagram(datagram.bytes()));
        }
        self.update_datagram_room(core);
        self.pass_on_patience(stream, core);
    }

    /// Tells the core which datagrams the link can send now.
    #[inline]
    #[cfg_attr(not(feature = "webtransport"), allow(unused_variables))]
    pub(in crate::net) fn update_datagram_room(&self, core: &mut Core) {
        #[cfg(feature = "webtransport")]
        if let Some(session) = &self.datagrams {
            core.set_datagram_room(session.datagram_room());
        }
    }

    /// Whether `write` could change anything.
    #[cfg(feature = "tokio")]
    #[inline]
    pub(in crate::net) fn has_work(&self, core: &Core) -> bool {
        !core.is_at_rest() || self.has_output()
    }

    /// Whether TLS or WebSocket has bytes of its own to write, such as the answer to a ping.
    #[inline]
    pub(in crate::net) fn has_output(&self) -> bool {
        #[cfg(feature = "websocket")]
        if self.websocket.as_ref().is_some_and(|websocket| websocket.has_output()) {
            return true;
        }
        self.wire.has_output()
    }

    /// How many bytes have left the outbox and wait here.
    #[cfg(feature = "tokio")]
    pub(in crate::net) fn unflushed(&self) -> usize {
        #[cfg(feature = "websocket")]
        if let Some(websocket) = &self.websocket {
            return websocket.unflushed() + self.wire.unflushed;
        }
        self.wire.unflushed
    }

    /// This side has stopped listening for a while, so the peer's silence counts from zero again.
    #[cfg(feature = "tokio")]
    pub(in crate::net) fn reset_silence(&mut self, core: &mut Core) {
        core.reset_silence();
        #[cfg(feature = "websocket")]
        if let Some(websocket) = &mut self.websocket {
            websocket.reset_silence();
        }
    }

    #[inline]
    fn pass_on_patience(&mut self, stream: &mut impl ByteStream, core: &Core) {
        if self.patience != core.patience() {
            self.patience = core.patience();
            stream.set_patience(self.patience);
        }
    }

    #[inline]
    fn read_through(
        &mut self,
        buffer: &mut [u8],
        stream: &mut impl ByteStream,
        core: &mut Core,
    ) -> io::Result<usize> {
        #[cfg(feature = "websocket")]
        if let Some(websocket) = &mut self.websocket {
            return websocket.read(buffer, &mut self.wire.on(stream), core);
        }
        let count = self.wire.on(stream).read(buffer)?;
        core.on_bytes(&buffer[..count]);
        Ok(count)
    }

    /// Also returns how many bytes the stream accepted.
    #[inline]
    fn write_all(
        &mut self,
        stream: &mut impl ByteStream,
        core: &mut Core,
        now: Instant,
    ) -> (usize, io::Result<()>) {
        let mut wire = self.wire.on(stream);
        #[cfg(feature = "websocket")]
        let written = match &mut self.websocket {
            Some(websocket) => websocket.write(&mut wire, core, now),
            None => write_frames(&mut wire, core, now),
        };
        #[cfg(not(feature = "websocket"))]
        let written = write_frames(&mut wire, core, now);
        let ended = written.and_then(|must_shut_down| {
            if must_shut_down {
                wire.shutdown()?;
                self.has_shut_down = true;
                core.on_output_end();
            }
            Ok(())
        });
        (wire.accepted(), ended)
    }
}

/// The last datagram may exceed `max`. An empty one counts as a byte, so that a flood of them is limited too.
#[cfg(feature = "webtransport")]
fn read_datagrams(session: &QuicSession, core: &mut Core, max: usize) -> Option<usize> {
    let mut count = 0;
    while count < max
        && let Some(datagram) = session.receive_datagram()
    {
        core.on_datagram(&datagram);
        count += datagram.len().max(1);
    }
    (count > 0).then_some(count)
}

/// Writes the whole outbox. Returns whether the stream must end now.
#[inline]
fn write_frames(
    wire: &mut Wire<'_, impl ByteStream>,
    core: &mut Core,
    now: Instant,
) -> io::Result<bool> {
    while core.prepare_output(now) {
        let mut slices = [IoSlice::new(&[]); MAX_SLICES];
        let used = core.front(&mut slices);
        let count = wire.write_vectored(&slices[..used])?;
        core.on_sent(count);
    }
    wire.flush()?;
    Ok(core.must_end_stream())
}
