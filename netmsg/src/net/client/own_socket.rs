use alloc::sync::Arc;
use std::io;
use std::net::TcpStream;

use crate::net::transport::ByteStream;

/// A handle to a socket that netmsg opened or accepted, which works without the game and its runtime.
#[derive(Clone)]
pub(super) enum OwnSocket {
    /// It blocks between operations, as users of `BlockingClient::get_ref` expect.
    Blocking(Arc<TcpStream>),
    /// A second descriptor, for a socket that the game's `Connection` owns.
    #[cfg(feature = "tokio")]
    Duplicate(Arc<socket2::Socket>),
    #[cfg(feature = "tokio")]
    Shared(Arc<tokio::net::TcpStream>),
}

impl OwnSocket {
    #[cfg(feature = "tokio")]
    pub(super) fn duplicate(socket: &tokio::net::TcpStream) -> io::Result<Self> {
        Ok(Self::Duplicate(Arc::new(socket2::SockRef::from(socket).try_clone()?)))
    }

    /// Runs an operation that never blocks. The caller holds the endpoint's lock.
    pub(super) fn with<T>(
        &self,
        operation: impl FnOnce(&mut &mut dyn ByteStream) -> T,
    ) -> io::Result<T> {
        Ok(match self {
            Self::Blocking(socket) => {
                socket.set_nonblocking(true)?;
                let outcome = operation(&mut (&mut &**socket as &mut dyn ByteStream));
                socket.set_nonblocking(false)?;
                outcome
            }
            #[cfg(feature = "tokio")]
            Self::Duplicate(socket) => operation(&mut (&mut &**socket as &mut dyn ByteStream)),
            #[cfg(feature = "tokio")]
            Self::Shared(socket) => {
                operation(&mut (&mut &*socket2::SockRef::from(&**socket) as &mut dyn ByteStream))
            }
        })
    }
}
