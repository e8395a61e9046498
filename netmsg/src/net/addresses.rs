use core::net::SocketAddr;
use std::io;

/// What `open` returns for the first address that works, or else its last error.
pub(super) fn first_that_works<T>(
    addrs: impl Iterator<Item = SocketAddr>,
    open: impl Fn(SocketAddr) -> io::Result<T>,
) -> io::Result<T> {
    let mut result = Err(io::Error::new(io::ErrorKind::InvalidInput, "the name has no address"));
    for addr in addrs {
        result = open(addr);
        if result.is_ok() {
            break;
        }
    }
    result
}
