use alloc::sync::Arc;
use core::task::Waker;
use std::io;
use std::net::TcpStream;

#[cfg(feature = "tokio")]
use super::stream::Socket;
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
    Shared(Socket),
}

impl OwnSocket {
    #[cfg(feature = "tokio")]
    pub(super) fn duplicate(socket: &tokio::net::TcpStream) -> io::Result<Self> {
        Ok(Self::Duplicate(Arc::new(socket2::SockRef::from(socket).try_clone()?)))
    }

    /// Runs an operation that never blocks. The caller holds the endpoint's lock, and passes its waker.
    #[cfg_attr(not(feature = "webtransport"), allow(unused_variables))]
    pub(super) fn with<T>(
        &self,
        waker: &Waker,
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
            Self::Shared(Socket::Tcp(socket)) => {
                operation(&mut (&mut &*socket2::SockRef::from(&**socket) as &mut dyn ByteStream))
            }
            #[cfg(feature = "webtransport")]
            Self::Shared(Socket::Quic(session)) => {
                session.with(waker, |mut stream| operation(&mut stream))
            }
        })
    }
}
