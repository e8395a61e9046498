use alloc::format;
use core::future::poll_fn;
use core::pin::pin;
use core::task::{Poll, ready};
use core::time::Duration;
use std::io;

use crate::net::alarm::{Alarm, now};
use crate::net::probe::SocketProbe;
use crate::net::state::Watchdog;

/// Runs a handshake under a timeout. `probe` refers to the socket that `handshake` owns.
pub(in crate::net) async fn within<T>(
    timeout: Duration,
    probe: SocketProbe,
    handshake: impl Future<Output = io::Result<T>>,
) -> io::Result<T> {
    let (mut watchdog, mut alarm) = (Watchdog::new(timeout), Alarm::default());
    let mut handshake = pin!(handshake);
    poll_fn(|cx| {
        if let Poll::Ready(result) = handshake.as_mut().poll(cx) {
            return Poll::Ready(result);
        }
        while let Ok(deadline) = watchdog.wait(now(), &probe) {
            ready!(alarm.poll(cx, deadline));
        }
        let cause = format!("the connection was not ready within {timeout:?}");
        Poll::Ready(Err(io::Error::new(io::ErrorKind::TimedOut, cause)))
    })
    .await
}
