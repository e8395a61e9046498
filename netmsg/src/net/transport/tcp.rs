//! Listening for, accepting and tuning TCP sockets.

use core::future::poll_fn;
use core::net::SocketAddr;
use core::task::{Context, Poll};
use core::time::Duration;
use std::io;

use socket2::{Domain, SockRef, Socket, Type};
use tokio::net::TcpStream;

use super::stream::TransportStream;
use crate::net::addresses::first_that_works;

/// How many connections may wait to be accepted: enough for a whole lobby that reconnects at once.
/// The system may lower it.
const BACKLOG: i32 = 4096;

/// The pause after a failed `accept`: short enough that players barely wait, and no busy loop.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

impl TransportStream for TcpStream {
    fn socket(&self) -> Option<&TcpStream> {
        Some(self)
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

/// Waits for a client, and turns `TCP_NODELAY` on. A failure is logged and tried again.
///
/// An IPv4 client has its IPv4 address, even on an IPv6 socket.
pub(in crate::net) async fn accept(
    mut poll_accept: impl FnMut(&mut Context<'_>) -> Poll<io::Result<(TcpStream, SocketAddr)>>,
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
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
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
