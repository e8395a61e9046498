use alloc::boxed::Box;
use core::any::Any;
use core::pin::Pin;
use core::task::Context;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

use crate::net::transport::{Polled, tcp};

/// A client's socket, or a stream that the game has supplied.
pub(in crate::net::server) trait Duplex:
    AsyncRead + AsyncWrite + Send + Any
{
}

impl<S: AsyncRead + AsyncWrite + Send + Any> Duplex for S {}

pub(super) fn socket_of(stream: &dyn Duplex) -> Option<&TcpStream> {
    (stream as &dyn Any).downcast_ref()
}

#[inline]
pub(super) fn polled<'a, 'cx>(
    stream: &'a mut Pin<Box<dyn Duplex>>,
    cx: &'a mut Context<'cx>,
) -> Polled<'a, 'cx, dyn Duplex> {
    Polled { stream: stream.as_mut(), socket_of, cx, send_flags: tcp::KEEP_WRITES_APART }
}
