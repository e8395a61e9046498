//! Connects a blocking socket, and runs an endpoint's non-blocking operations on it.

use core::time::Duration;
use std::io;
use std::net::{SocketAddr, TcpStream};
use std::sync::mpsc::channel;
use std::thread;
use std::time::Instant;

use crate::net::addresses::{NEXT_ADDRESS_AFTER, no_address};
use crate::net::client::endpoint::{Endpoint, SharedEndpoint};
use crate::net::core::{Step, WakeAt, earliest};
use crate::net::error::Error;
use crate::net::lock;

/// How often a blocked write is tried again. std cannot wait for a socket to become writable.
const RETRY_INTERVAL: Duration = Duration::from_millis(1);

/// What an operation waits for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interest {
    Input,
    Output,
}

/// Connects to the first address that answers. If there are several, each is tried on a thread of its
/// own, so that one that drops packets delays the next only briefly.
pub(super) fn connect(
    addrs: impl Iterator<Item = SocketAddr>,
    timeout: Duration,
) -> io::Result<TcpStream> {
    let addrs: alloc::vec::Vec<_> = addrs.collect();
    if let [only] = addrs[..] {
        return TcpStream::connect_timeout(&only, timeout);
    }
    let ((sender, attempts), mut outcome) = (channel(), Err(no_address()));
    for addr in addrs {
        let sender = sender.clone();
        thread::Builder::new()
            .spawn(move || sender.send(TcpStream::connect_timeout(&addr, timeout)))?;
        outcome = attempts.recv_timeout(NEXT_ADDRESS_AFTER).unwrap_or(outcome);
        if outcome.is_ok() {
            break;
        }
    }
    drop(sender);
    while outcome.is_err()
        && let Ok(attempt) = attempts.recv()
    {
        outcome = attempt;
    }
    outcome
}

/// Repeats `operation` until it is done. Outside it the socket blocks, as users of `get_ref` expect.
pub(super) fn run(
    mut socket: &TcpStream,
    endpoint: &SharedEndpoint,
    interest: Interest,
    mut operation: impl FnMut(&mut Endpoint, &mut &TcpStream, Instant) -> Result<Step, Error>,
) -> Result<(), Error> {
    let endpoint = &mut *lock(endpoint);
    loop {
        socket.set_nonblocking(true)?;
        let step = operation(endpoint, &mut socket, Instant::now());
        socket.set_nonblocking(false)?;
        let wake_at = match step? {
            Step::Done => return Ok(()),
            Step::Again => continue,
            Step::Wait(wake_at) => wake_at,
        };
        if interest == Interest::Output {
            thread::sleep(RETRY_INTERVAL);
            continue;
        }
        let retry_at = endpoint.core.is_behind().then(|| Instant::now() + RETRY_INTERVAL);
        if let Err(error) = wait_for_input(socket, earliest([wake_at, retry_at])) {
            endpoint.core.on_stream_end(Err(error));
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
