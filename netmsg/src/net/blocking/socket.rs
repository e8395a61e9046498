//! Runs an endpoint's non-blocking operations on a blocking socket.

use core::time::Duration;
use std::io;
use std::net::TcpStream;
use std::thread;
use std::time::Instant;

use crate::net::endpoint::{Endpoint, Shutdown};
use crate::net::error::Error;
use crate::net::state::{Step, WakeAt, earliest};

/// How often a blocked write is tried again. std cannot wait for a socket to become writable.
const RETRY_INTERVAL: Duration = Duration::from_millis(1);

/// What an operation waits for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interest {
    Input,
    Output,
}

impl Shutdown for &TcpStream {
    fn shutdown(&mut self) -> io::Result<()> {
        TcpStream::shutdown(self, std::net::Shutdown::Write)
    }
}

/// Repeats `operation` until it is done. Outside it the socket blocks, as users of `get_ref` expect.
pub(super) fn run(
    mut socket: &TcpStream,
    endpoint: &mut Endpoint,
    interest: Interest,
    mut operation: impl FnMut(&mut Endpoint, &mut &TcpStream, Instant) -> Result<Step, Error>,
) -> Result<(), Error> {
    loop {
        socket.set_nonblocking(true)?;
        let step = operation(endpoint, &mut socket, Instant::now());
        socket.set_nonblocking(false)?;
        let Step::Wait(wake_at) = step? else { return Ok(()) };
        if interest == Interest::Output {
            thread::sleep(RETRY_INTERVAL);
            continue;
        }
        let retry_at = (endpoint.outgoing.queued() > 0).then(|| Instant::now() + RETRY_INTERVAL);
        if let Err(error) = wait_for_input(socket, earliest([wake_at, retry_at])) {
            endpoint.incoming.fail(error);
        }
    }
}

/// Blocks until input may have arrived, or until `wake_at`. It can return early.
fn wait_for_input(socket: &TcpStream, wake_at: WakeAt) -> io::Result<()> {
    // On Windows a receive that times out leaves the socket in an unknown state, so poll instead.
    if cfg!(windows) && wake_at.is_some() {
        thread::sleep(RETRY_INTERVAL);
        return Ok(());
    }
    // The time left must not be zero, which a socket refuses as a timeout.
    let left = |at: Instant| at.duration_since(Instant::now()).max(Duration::from_micros(1));
    socket.set_read_timeout(wake_at.map(left))?;
    // Unix reports the timeout as `WouldBlock`. There, `TimedOut` means a dead connection.
    let timed_out = io::ErrorKind::WouldBlock;
    match socket.peek(&mut [0]) {
        Err(error) if ![timed_out, io::ErrorKind::Interrupted].contains(&error.kind()) => {
            Err(error)
        }
        _ => Ok(()),
    }
}
