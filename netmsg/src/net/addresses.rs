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
