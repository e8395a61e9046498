use alloc::format;
use core::future::poll_fn;
use core::pin::pin;
use core::task::{Poll, ready};
use core::time::Duration;
use std::io;

use tokio::net::TcpStream;

use super::Link;
use crate::net::alarm::{Alarm, now};
use crate::net::core::{Charge, Watchdog};

/// A socket on its way through the handshakes of TLS and WebSocket, which fill in its link.
pub(in crate::net) struct Opening {
    pub(in crate::net) socket: TcpStream,
    pub(in crate::net) link: Link,
    /// On a server: this handshake's input, and the limit for that of all handshakes.
    #[cfg_attr(not(any(feature = "tls", feature = "websocket")), allow(dead_code))]
    pub(in crate::net) input_budget: Option<(Charge, usize)>,
}

impl Opening {
    pub(in crate::net) fn new(socket: TcpStream) -> Self {
        Self { socket, link: Link::default(), input_budget: None }
    }

    /// Counts input that is kept until the handshake ends. Over the budget, only small handshakes go on.
    #[cfg(any(feature = "tls", feature = "websocket"))]
    pub(super) fn count_input(&mut self, bytes: usize) -> io::Result<()> {
        const SMALL: usize = 4 << 10;
        let Some((input, limit)) = &mut self.input_budget else { return Ok(()) };
        input.set(input.get() + bytes);
        if input.get() > SMALL && input.total() > *limit {
            let cause = "the handshake is large, and the server's handshakes hold too much memory";
            return Err(io::Error::new(io::ErrorKind::OutOfMemory, cause));
        }
        Ok(())
    }

    /// Repeats a non-blocking operation until it no longer has to wait.
    #[cfg(any(feature = "tls", feature = "websocket"))]
    pub(super) async fn run<T>(
        &mut self,
        mut operation: impl FnMut(&mut Link, &mut super::Polled<'_, '_, TcpStream>) -> io::Result<T>,
    ) -> io::Result<T> {
        poll_fn(|cx| {
            let stream = core::pin::Pin::new(&mut self.socket);
            let mut stream = super::Polled::new(stream, |_| None, cx);
            loop {
                match operation(&mut self.link, &mut stream) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                        return Poll::Pending;
                    }
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    result => return Poll::Ready(result),
                }
            }
        })
        .await
    }
}

/// Runs a handshake under a timeout.
pub(in crate::net) async fn within<T>(
    timeout: Duration,
    handshake: impl Future<Output = io::Result<T>>,
) -> io::Result<T> {
    let (mut watchdog, mut alarm) = (Watchdog::default(), Alarm::default());
    let mut handshake = pin!(handshake);
    poll_fn(|cx| {
        if let Poll::Ready(result) = handshake.as_mut().poll(cx) {
            return Poll::Ready(result);
        }
        while let Ok(deadline) = watchdog.wait(timeout, now()) {
            ready!(alarm.poll(cx, deadline));
        }
        let cause = format!("the connection was not ready within {timeout:?}");
        Poll::Ready(Err(io::Error::new(io::ErrorKind::TimedOut, cause)))
    })
    .await
}
