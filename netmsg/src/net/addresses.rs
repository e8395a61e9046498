#[cfg(feature = "tokio")]
use core::net::SocketAddr;
use core::time::Duration;
use std::io;

/// How long a client waits for one of a name's addresses before it also tries the next, as in RFC 8305.
pub(super) const NEXT_ADDRESS_AFTER: Duration = Duration::from_millis(250);

pub(super) fn no_address() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "the name has no address")
}

/// What `open` returns for the first address that works, or else its last error.
#[cfg(feature = "tokio")]
pub(super) fn first_that_works<T>(
    addrs: impl Iterator<Item = SocketAddr>,
    open: impl Fn(SocketAddr) -> io::Result<T>,
) -> io::Result<T> {
    let mut result = Err(no_address());
    for addr in addrs {
        result = open(addr);
        if result.is_ok() {
            break;
        }
    }
    result
}

/// What `connect` returns for the first address that answers. One that drops packets silently holds up the next
/// only briefly.
#[cfg(feature = "tokio")]
pub(super) async fn first_that_answers<T: Send + 'static, Attempt>(
    addrs: impl tokio::net::ToSocketAddrs,
    connect: impl Fn(SocketAddr) -> Attempt,
) -> io::Result<T>
where
    Attempt: Future<Output = io::Result<T>> + Send + 'static,
{
    let mut addrs = alloc::vec::Vec::from_iter(tokio::net::lookup_host(addrs).await?).into_iter();
    if let [only] = *addrs.as_slice() {
        return connect(only).await;
    }
    let (mut attempts, mut last_error) = (tokio::task::JoinSet::new(), no_address());
    loop {
        if let Some(addr) = addrs.next() {
            attempts.spawn(connect(addr));
        }
        match tokio::time::timeout(NEXT_ADDRESS_AFTER, attempts.join_next()).await {
            Ok(Some(attempt)) => match attempt? {
                Ok(connected) => return Ok(connected),
                Err(error) => last_error = error,
            },
            Ok(None) => return Err(last_error),
            Err(_still_waiting) => {}
        }
    }
}

/// A non-blocking socket for a server to bind to `addr`. One for IPv6 takes IPv4 clients too.
#[cfg(feature = "tokio")]
pub(super) fn new_socket(addr: SocketAddr, kind: socket2::Type) -> io::Result<socket2::Socket> {
    let socket = socket2::Socket::new(socket2::Domain::for_address(addr), kind, None)?;
    if addr.is_ipv6() && socket.set_only_v6(false).is_err() {
        tracing::debug!(%addr, "this system serves no IPv4 on an IPv6 socket");
    }
    socket.set_nonblocking(true)?;
    Ok(socket)
}
