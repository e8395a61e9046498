//! What a client does while the game is not calling it. One thread does this for the whole process,
//! because the runtime may be gone or blocked by then.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::time::Duration;
use std::net::TcpStream;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;
use std::{io, thread};

use super::endpoint::SharedEndpoint;
use crate::net::core::{Step, WakeAt};
use crate::net::lock;

/// Never blocks. Returns when to run again, or `None` once it is done.
type Job = Box<dyn FnMut(Instant) -> WakeAt + Send>;

/// Closes the connection of a dropped client, as `close` would. `duplicate` returns a second handle to
/// its socket, which must not block.
pub(super) fn close_dropped(
    endpoint: &SharedEndpoint,
    duplicate: impl FnOnce() -> io::Result<TcpStream>,
) {
    if lock(endpoint).core.is_closed() {
        return;
    }
    let Ok(socket) = duplicate() else { return };
    let (endpoint, start) = (endpoint.clone(), Instant::now());
    let job = move |now: Instant| {
        let (mut endpoint, elapsed) = (lock(&endpoint), now.saturating_duration_since(start));
        let _unreported = endpoint.core.stop_receiving();
        drop(endpoint.core.inbox.take());
        // Data that arrives after the socket is dropped resets the connection, and the peer then loses
        // what it has not read. So wait longer while it may have much to read, or is still sending.
        let is_at_risk =
            endpoint.core.has_sent_much() || socket.peek(&mut [0]).is_ok_and(|n| n > 0);
        if is_at_risk && elapsed < endpoint.core.config.stall_timeout {
            endpoint.core.restart_close_timeout();
        }
        match endpoint.close(&mut &socket, now).ok()? {
            Step::Done => None,
            Step::Again => Some(now),
            // std cannot wait for many sockets, so look often at first and then less often.
            Step::Wait(_) => {
                Some(now + (elapsed / 8).clamp(Duration::from_millis(2), Duration::from_millis(50)))
            }
        }
    };
    // The first step runs here, so that it is done even if the process ends next.
    if let Some(at) = job(start) {
        schedule(at, Box::new(job));
    }
}

/// Shows a WebSocket's server that this client lives, even while the game does not receive and so
/// answers no ping. A browser does the same for a page that is busy.
#[cfg(feature = "websocket")]
pub(super) fn keep_showing_life(
    endpoint: &SharedEndpoint,
    socket: &alloc::sync::Arc<tokio::net::TcpStream>,
) {
    use alloc::sync::Arc;

    const INTERVAL: Duration = Duration::from_secs(5);
    let (endpoint, socket) = (Arc::downgrade(endpoint), Arc::downgrade(socket));
    let job = move |now| {
        let (endpoint, socket) = (endpoint.upgrade()?, socket.upgrade()?);
        let super::endpoint::Endpoint { core, link, .. } = &mut *lock(&endpoint);
        link.websocket.as_mut()?.show_life();
        link.write(&mut &*socket2::SockRef::from(&*socket), core, now);
        (!core.is_output_over()).then(|| now + INTERVAL)
    };
    schedule(Instant::now() + INTERVAL, Box::new(job));
}

/// If the system has no thread to give, the job is dropped.
fn schedule(at: Instant, job: Job) {
    static JOBS: LazyLock<Sender<(Instant, Job)>> = LazyLock::new(|| {
        let (sender, receiver) = channel();
        let _ = thread::Builder::new().name("netmsg-clients".into()).spawn(move || work(&receiver));
        sender
    });
    let _ = JOBS.send((at, job));
}

fn work(new_jobs: &Receiver<(Instant, Job)>) {
    // The number makes the key unique when two jobs are due at the same time.
    let mut jobs = BTreeMap::<(Instant, u64), Job>::new();
    for number in 0.. {
        let now = Instant::now();
        let time_left = jobs.keys().next().map(|(at, _)| at.saturating_duration_since(now));
        if let Ok((at, job)) = new_jobs.recv_timeout(time_left.unwrap_or(Duration::MAX)) {
            jobs.insert((at, number), job);
        } else if let Some((_, mut job)) = jobs.pop_first()
            && let Some(at) = job(Instant::now())
        {
            jobs.insert((at, number), job);
        }
    }
}
