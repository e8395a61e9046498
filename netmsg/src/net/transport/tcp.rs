//! Connecting, listening for, accepting and tuning TCP sockets.

use core::future::poll_fn;
use core::net::SocketAddr;
use core::task::{Context, Poll};
use core::time::Duration;
use std::io;

use socket2::{SockRef, Socket, TcpKeepalive, Type};
use tokio::net::TcpStream;

use super::ByteStream;
use crate::net::addresses::{first_that_answers, first_that_works, new_socket};
use crate::net::core::DEAD_AFTER;

/// How many connections may wait to be accepted: enough for a whole lobby that reconnects at once.
/// The system may lower it.
const BACKLOG: i32 = 4096;

/// The pause after a failed `accept`: short enough that players barely wait, and no busy loop.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

impl ByteStream for &Socket {
    fn shutdown(&mut self) -> io::Result<()> {
        Socket::shutdown(self, std::net::Shutdown::Write)
    }

    fn set_patience(&mut self, patience: Duration) {
        set_patience(self, patience);
    }
}

/// Connects to the first address that answers, and turns `TCP_NODELAY` on.
pub(in crate::net) async fn connect(
    addrs: impl tokio::net::ToSocketAddrs,
) -> io::Result<TcpStream> {
    let socket = first_that_answers(addrs, TcpStream::connect).await?;
    socket.set_nodelay(true)?;
    Ok(socket)
}

/// Listens on the first address that works.
pub(in crate::net) fn listen(
    addrs: impl Iterator<Item = SocketAddr>,
) -> io::Result<std::net::TcpListener> {
    first_that_works(addrs, |addr| {
        let socket = new_socket(addr, Type::STREAM)?;
        // Lets a server restart at once. On Windows it would let another program take the port.
        socket.set_reuse_address(cfg!(not(windows)))?;
        socket.bind(&addr.into())?;
        socket.listen(BACKLOG)?;
        Ok(socket.into())
    })
}

/// Waits for a client, and turns `TCP_NODELAY` on. A failure is logged and tried again, after
/// `make_room`: it usually means that the process has no file descriptor left.
///
/// An IPv4 client has its IPv4 address, even on an IPv6 socket.
pub(in crate::net) async fn accept(
    mut poll_accept: impl FnMut(&mut Context<'_>) -> Poll<io::Result<(TcpStream, SocketAddr)>>,
    mut make_room: impl FnMut(),
) -> (TcpStream, SocketAddr) {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset};
    loop {
        match poll_fn(&mut poll_accept).await {
            Ok((stream, mut addr)) => {
                addr.set_ip(addr.ip().to_canonical());
                match stream.set_nodelay(true) {
                    Ok(()) => return (stream, addr),
                    Err(error) => tracing::debug!(%addr, %error, "a client left as it connected"),
                }
            }
            Err(error) if matches!(error.kind(), ConnectionAborted | ConnectionReset) => {
                tracing::debug!(%error, "a client left before it was accepted");
            }
            Err(error) => {
                tracing::warn!(%error, "accept failed; trying again");
                make_room();
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

/// Makes the system end the connection once the peer has been out of reach for `patience`.
///
/// Keepalive probes find a dead peer on a quiet connection. They stop while data is in flight, and
/// Linux's user timeout covers that.
pub(in crate::net) fn set_patience(socket: &Socket, _patience: Duration) {
    let keepalive = TcpKeepalive::new().with_time(DEAD_AFTER / 2);
    #[cfg(any(target_os = "linux", target_os = "android", target_vendor = "apple", windows))]
    let keepalive = keepalive.with_interval(DEAD_AFTER / 10).with_retries(5);
    let outcome = socket.set_tcp_keepalive(&keepalive);
    #[cfg(any(target_os = "linux", target_os = "android"))]
    let outcome = {
        let longest = Duration::from_millis(i32::MAX as u64);
        outcome.and(socket.set_tcp_user_timeout(Some(_patience.min(longest))))
    };
    if let Err(error) = outcome {
        tracing::debug!(%error, "the system will not look for a dead peer");
    }
}

const IS_LINUX: bool = cfg!(any(target_os = "linux", target_os = "android"));

/// `MSG_NOSIGNAL`: a write to a closed socket fails, and does not end the process.
pub(super) const NO_SIGNAL: i32 = if IS_LINUX { 0x4000 } else { 0 };

/// `MSG_EOR`, which a socket needs for `limit_unsent` to hold. Without it Linux adds small writes to its last unsent
/// packet, up to 64 KiB, and does not look at the limit.
pub(in crate::net) const KEEP_WRITES_APART: i32 = if IS_LINUX { 0x80 | NO_SIGNAL } else { 0 };

/// Limits the bytes that the system holds without having sent them, where it can.
pub(in crate::net) fn limit_unsent(_socket: &TcpStream, _bytes: u32) {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    if let Err(error) = SockRef::from(_socket).set_tcp_notsent_lowat(_bytes) {
        tracing::debug!(%error, "cannot limit the system's send buffer");
    }
}

/// Makes dropping the socket reset the connection, so that the system frees its unsent bytes.
pub(in crate::net) fn reset_on_drop(socket: &TcpStream) {
    if let Err(error) = SockRef::from(socket).set_linger(Some(Duration::ZERO)) {
        tracing::debug!(%error, "cannot reset the connection");
    }
}
