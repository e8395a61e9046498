//! Connecting, listening for, accepting and tuning TCP sockets.

use core::future::poll_fn;
use core::net::SocketAddr;
use core::task::{Context, Poll};
use core::time::Duration;
use std::io;

use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use super::ByteStream;
use crate::net::addresses::{NEXT_ADDRESS_AFTER, first_that_works, no_address};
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

/// Connects to the first address that answers, and turns `TCP_NODELAY` on. An address that drops
/// packets silently holds up the next only briefly.
pub(in crate::net) async fn connect(
    addrs: impl tokio::net::ToSocketAddrs,
) -> io::Result<TcpStream> {
    let addrs: alloc::vec::Vec<_> = tokio::net::lookup_host(addrs).await?.collect();
    let socket = match addrs[..] {
        [only] => TcpStream::connect(only).await?,
        _ => race(&addrs).await?,
    };
    socket.set_nodelay(true)?;
    Ok(socket)
}

async fn race(addrs: &[SocketAddr]) -> io::Result<TcpStream> {
    let (mut addrs, mut attempts, mut last_error) = (addrs.iter(), JoinSet::new(), no_address());
    loop {
        if let Some(&addr) = addrs.next() {
            attempts.spawn(TcpStream::connect(addr));
        }
        match tokio::time::timeout(NEXT_ADDRESS_AFTER, attempts.join_next()).await {
            Ok(Some(attempt)) => match attempt? {
                Ok(socket) => return Ok(socket),
                Err(error) => last_error = error,
            },
            Ok(None) => return Err(last_error),
            Err(_still_waiting) => {}
        }
    }
}

/// Listens on the first address that works.
pub(in crate::net) fn listen(
    addrs: impl Iterator<Item = SocketAddr>,
) -> io::Result<std::net::TcpListener> {
    first_that_works(addrs, |addr| {
        let socket = Socket::new(Domain::for_address(addr), Type::STREAM, None)?;
        if addr.is_ipv6() && socket.set_only_v6(false).is_err() {
            tracing::debug!(%addr, "this system serves no IPv4 on an IPv6 socket");
        }
        // Lets a server restart at once. On Windows it would let another program take the port.
        socket.set_reuse_address(cfg!(not(windows)))?;
        socket.set_nonblocking(true)?;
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
