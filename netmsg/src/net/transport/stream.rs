use alloc::boxed::Box;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

use crate::net::probe::SocketProbe;

/// A reliable, ordered stream of bytes.
///
/// Writes always start at a frame boundary, or continue the frame of an earlier partial write. An
/// orderly close by the peer reads as the end of the stream, and writing can go on after it.
pub(in crate::net) trait TransportStream:
    AsyncRead + AsyncWrite + Send + Sync + Unpin
{
    /// The socket at the bottom, if there is one.
    fn socket(&self) -> Option<&TcpStream>;

    /// How many written bytes wait here for a flush, as far as that is known.
    fn unflushed(&self) -> usize {
        0
    }

    fn probe(&self) -> SocketProbe {
        self.socket().map_or_else(SocketProbe::default, SocketProbe::of)
    }
}

pub(in crate::net) type BoxedStream = Box<dyn TransportStream>;

/// Implements `AsyncWrite` by passing each call to the pinned stream that an expression returns.
macro_rules! forward_async_write {
    (impl$(<$($param:ident: $bound:path),*>)? for $type:ty, |$this:ident| $inner:expr) => {
        impl$(<$($param: $bound),*>)? tokio::io::AsyncWrite for $type {
            fn poll_write(
                self: Pin<&mut Self>,
                cx: &mut Context<'_>,
                bytes: &[u8],
            ) -> Poll<io::Result<usize>> {
                let $this = self.get_mut();
                $inner.poll_write(cx, bytes)
            }

            fn poll_write_vectored(
                self: Pin<&mut Self>,
                cx: &mut Context<'_>,
                slices: &[io::IoSlice<'_>],
            ) -> Poll<io::Result<usize>> {
                let $this = self.get_mut();
                $inner.poll_write_vectored(cx, slices)
            }

            fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
                let $this = self.get_mut();
                $inner.poll_flush(cx)
            }

            fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
                let $this = self.get_mut();
                $inner.poll_shutdown(cx)
            }
        }
    };
}

pub(super) use forward_async_write;
