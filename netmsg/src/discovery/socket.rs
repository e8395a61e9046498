//! The UDP sockets of both ends.

use core::fmt;
use core::net::SocketAddr;
use core::time::Duration;
use std::boxed::Box;
use std::io::{self, ErrorKind};
use std::net::UdpSocket;
use std::{format, thread, vec};

use socket2::{Domain, Socket, Type};

/// The most datagrams that one poll takes from a socket, so that a flood cannot hold up a frame.
const MAX_PER_POLL: usize = 512;

/// The receive buffer that is asked for, enough for what a whole network sends between two polls.
/// The system may grant less.
const KERNEL_BUFFER: usize = 1 << 20;

/// How long to wait on one socket before checking the next. The standard library can wait on only
/// one at a time.
const WAIT_SLICE: Duration = Duration::from_millis(10);

/// Binds a socket that never blocks, after `prepare` has set its options.
pub(super) fn bind(
    address: SocketAddr,
    prepare: impl FnOnce(&Socket) -> io::Result<()>,
) -> io::Result<UdpSocket> {
    let open = || {
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        socket.set_nonblocking(true)?;
        if let Err(error) = socket.set_recv_buffer_size(KERNEL_BUFFER) {
            tracing::debug!(%error, "the discovery socket keeps its default buffer");
        }
        prepare(&socket)?;
        socket.bind(&address.into())?;
        Ok(socket.into())
    };
    open().map_err(|error| explain(error, format_args!("cannot bind UDP {address}")))
}

/// Lets other hosts bind the same port. All of them receive a broadcast, but only one a unicast.
pub(super) fn share_port(socket: &Socket) -> io::Result<()> {
    // Enough on Linux and Windows; macOS and the BSDs want both.
    socket.set_reuse_address(true)?;
    #[cfg(all(
        unix,
        not(any(target_os = "solaris", target_os = "illumos", target_os = "cygwin"))
    ))]
    socket.set_reuse_port(true)?;
    Ok(())
}

pub(super) fn explain(error: io::Error, context: fmt::Arguments<'_>) -> io::Error {
    io::Error::new(error.kind(), format!("{context}: {error}"))
}

/// A buffer for the largest datagram, so that none is cut short or, on Windows, fails with `WSAEMSGSIZE`.
pub(super) struct Inbox(Box<[u8]>);

impl Inbox {
    pub(super) fn new() -> Self {
        Self(vec![0; 1 << 16].into())
    }

    /// Hands over the datagrams that have arrived, up to `MAX_PER_POLL`.
    pub(super) fn drain(&mut self, socket: &UdpSocket, mut each: impl FnMut(&[u8], SocketAddr)) {
        for _ in 0..MAX_PER_POLL {
            match socket.recv_from(&mut self.0) {
                Ok((len, source)) => each(&self.0[..len], source),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // An ICMP error about an earlier send, such as `WSAECONNRESET`: more may follow it.
                Err(error) => tracing::debug!(%error, "skipped an error on a discovery socket"),
            }
        }
    }

    /// Blocks for at most `timeout`, and less once one of the sockets may have a datagram.
    pub(super) fn wait<'a>(
        &mut self,
        mut sockets: impl ExactSizeIterator<Item = &'a UdpSocket>,
        timeout: Duration,
    ) {
        let slice = timeout.min(WAIT_SLICE);
        let timeout = if sockets.len() > 1 { slice } else { timeout };
        let Some(first) = sockets.next() else { return thread::sleep(timeout) };
        if timeout.is_zero() || sockets.any(|other| other.peek_from(&mut self.0).is_ok()) {
            return;
        }
        if let Err(error) = self.peek_blocking(first, timeout) {
            tracing::debug!(%error, "cannot wait on a discovery socket");
            // Sleep, so that a persistent error does not make the caller spin.
            thread::sleep(slice);
        }
    }

    fn peek_blocking(&mut self, socket: &UdpSocket, timeout: Duration) -> io::Result<()> {
        socket.set_read_timeout(Some(timeout))?;
        socket.set_nonblocking(false)?;
        let peeked = socket.peek_from(&mut self.0);
        socket.set_nonblocking(true)?;
        match peeked {
            Err(error) if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                Err(error)
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Inbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inbox").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    fn on_loopback() -> (UdpSocket, SocketAddr) {
        let socket = bind(([127, 0, 0, 1], 0).into(), |_| Ok(())).unwrap();
        let address = socket.local_addr().unwrap();
        (socket, address)
    }

    /// Windows reports ICMP errors on every UDP socket, and Linux on connected ones.
    #[test]
    #[cfg(target_os = "linux")]
    fn an_icmp_error_does_not_end_the_drain() {
        let ((socket, address), (peer, peer_address)) = (on_loopback(), on_loopback());
        let mut inbox = Inbox::new();
        socket.connect(peer_address).unwrap();
        peer.send_to(b"behind the error", address).unwrap();
        inbox.wait([&socket].into_iter(), Duration::from_secs(10));
        drop(peer);
        socket.send(b"to a closed port").unwrap();

        let mut received = Vec::new();
        inbox.drain(&socket, |datagram, _| received.push(datagram.to_vec()));
        assert_eq!(received, [b"behind the error"]);
    }

    #[test]
    fn a_flood_that_never_ends_does_not_hold_the_drain() {
        let (socket, address) = on_loopback();
        let mut inbox = Inbox::new();
        socket.send_to(b"flood", address).unwrap();
        inbox.wait([&socket].into_iter(), Duration::from_secs(10));

        let mut count = 0;
        inbox.drain(&socket, |datagram, _| {
            count += 1;
            assert!(count <= MAX_PER_POLL);
            socket.send_to(datagram, address).unwrap();
        });
        assert!(count > 0);
    }
}
