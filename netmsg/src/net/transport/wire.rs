use std::io::{self, IoSlice, Read, Write};

use super::ByteStream;
#[cfg(feature = "tls")]
use super::tls;

/// The state of everything below WebSocket: TLS, if there is any, and then the stream.
#[derive(Default)]
pub(super) struct WireState {
    #[cfg(feature = "tls")]
    pub(super) tls: Option<alloc::boxed::Box<rustls::Connection>>,
    /// Bytes were written, and the stream may still hold them.
    needs_flush: bool,
    /// How many bytes TLS has taken since it was last flushed.
    pub(super) unflushed: usize,
}

/// A stream with its TLS. A read fails with `Interrupted` if bytes came, but no whole TLS record.
pub(super) struct Wire<'a, S> {
    state: &'a mut WireState,
    stream: Counted<'a, S>,
}

struct Counted<'a, S> {
    stream: &'a mut S,
    accepted: usize,
}

impl WireState {
    #[inline]
    pub(super) fn on<'a, S>(&'a mut self, stream: &'a mut S) -> Wire<'a, S> {
        Wire { state: self, stream: Counted { stream, accepted: 0 } }
    }

    #[inline]
    pub(super) fn has_output(&self) -> bool {
        #[cfg(feature = "tls")]
        if self.tls.as_ref().is_some_and(|tls| tls.wants_write()) {
            return true;
        }
        self.needs_flush
    }
}

impl<S: ByteStream> Wire<'_, S> {
    /// How many bytes the stream itself has accepted. Those that TLS holds say nothing of the peer.
    pub(super) fn accepted(&self) -> usize {
        self.stream.accepted
    }

    pub(super) fn shutdown(&mut self) -> io::Result<()> {
        #[cfg(feature = "tls")]
        if let Some(tls) = &mut self.state.tls {
            tls.send_close_notify();
        }
        let ended = self.flush().and_then(|()| self.stream.stream.shutdown());
        ended.or_else(|error| match error.kind() {
            // The peer has closed first. Reading finds out whether that lost anything.
            io::ErrorKind::NotConnected | io::ErrorKind::BrokenPipe => Ok(()),
            _ => Err(error),
        })
    }
}

impl<S: ByteStream> Read for Wire<'_, S> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(feature = "tls")]
        if let Some(tls) = &mut self.state.tls {
            return tls::read(tls, self.stream.stream, buffer);
        }
        self.stream.stream.read(buffer)
    }
}

impl<S: ByteStream> Write for Wire<'_, S> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    #[inline]
    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        // Flushing first keeps the backlog in the outbox, where `send_latest` can still replace it.
        self.flush()?;
        #[cfg(feature = "tls")]
        if let Some(tls) = &mut self.state.tls {
            return tls
                .writer()
                .write_vectored(slices)
                .inspect(|count| self.state.unflushed = *count);
        }
        let count = self.stream.write_vectored(slices)?;
        self.state.needs_flush = true;
        Ok(count)
    }

    #[inline]
    fn flush(&mut self) -> io::Result<()> {
        #[cfg(feature = "tls")]
        while let Some(tls) = self.state.tls.as_mut().filter(|tls| tls.wants_write()) {
            tls.write_tls(&mut self.stream)?;
        }
        if self.state.needs_flush {
            self.stream.flush()?;
            self.state.needs_flush = false;
        }
        self.state.unflushed = 0;
        Ok(())
    }
}

impl<S: Write> Write for Counted<'_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    #[inline]
    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        loop {
            let written = match slices {
                [only] => self.stream.write(only),
                _ => self.stream.write_vectored(slices),
            };
            match written {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                written => return written.inspect(|count| self.accepted += count),
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
