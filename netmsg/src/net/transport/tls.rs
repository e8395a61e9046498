//! TLS, by rustls.

use alloc::boxed::Box;
use std::io::{self, Read};

use rustls::Connection;

use super::{Opening, invalid};
use crate::frame::ForeignProtocol;

/// The most bytes that rustls may hold unsent: one record. Bytes there can no longer be replaced by
/// `send_latest`, and `queued` does not count them.
const MAX_UNSENT: usize = 16 << 10;

impl Opening {
    /// Does the handshake. `compute` gets each step that may be costly, and decides where it runs.
    pub(in crate::net) async fn start_tls<Computed: Future<Output = io::Result<Handshake>>>(
        &mut self,
        tls: impl Into<Connection>,
        mut compute: impl FnMut(Handshake) -> Computed,
    ) -> io::Result<()> {
        let mut step = Handshake { tls: Box::new(tls.into()), outcome: Ok(()) };
        let mut start = [0; 4];
        let mut is_first_read = true;
        loop {
            // After a failure, this sends the alert that tells the peer why.
            let sent = self.send_records(&mut step.tls).await;
            step.outcome.clone().map_err(|error| match ForeignProtocol::of(&start) {
                Some(ForeignProtocol::Http) => {
                    invalid("the peer speaks plain HTTP or WebSocket, not TLS")
                }
                _ => invalid(error),
            })?;
            sent?;
            if !step.tls.is_handshaking() {
                step.tls.set_buffer_limit(Some(MAX_UNSENT));
                self.link.wire.tls = Some(step.tls);
                return Ok(());
            }
            if core::mem::take(&mut is_first_read) {
                self.socket.peek(&mut start).await?;
            }
            let count = self.run(|_, stream| step.tls.read_tls(stream)).await?;
            self.count_input(count)?;
            if count == 0 {
                let cause = "the peer closed the connection in the TLS handshake";
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause));
            }
            step = compute(step).await?;
        }
    }

    async fn send_records(&mut self, tls: &mut Connection) -> io::Result<()> {
        while tls.wants_write() {
            self.run(|_, stream| tls.write_tls(stream)).await?;
        }
        Ok(())
    }
}

/// A handshake that has input to work on.
pub(in crate::net) struct Handshake {
    tls: Box<Connection>,
    outcome: Result<(), rustls::Error>,
}

impl Handshake {
    /// Whether a server has answered the client's first message, which is the costly step.
    pub(in crate::net) fn has_answered(&self) -> bool {
        self.tls.handshake_kind().is_some()
    }

    pub(in crate::net) fn compute(mut self) -> Self {
        self.outcome = self.tls.process_new_packets().map(drop);
        self
    }
}

/// Reads from the stream once at most. Fails with `Interrupted` if that completed no record.
pub(super) fn read(
    tls: &mut Connection,
    stream: &mut impl Read,
    buffer: &mut [u8],
) -> io::Result<usize> {
    if tls.wants_read() {
        tls.read_tls(stream)?;
        tls.process_new_packets().map_err(invalid)?;
    }
    tls.reader().read(buffer).or_else(|error| match error.kind() {
        io::ErrorKind::WouldBlock => Err(io::ErrorKind::Interrupted.into()),
        // Mono closes without TLS's `close_notify`. The framing still detects a cut frame.
        io::ErrorKind::UnexpectedEof => Ok(0),
        _ => Err(error),
    })
}
