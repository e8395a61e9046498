//! What a client does while the game is not calling it. One thread does this for the whole process,
//! because the runtime may be gone or blocked by then.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use core::time::Duration;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Instant;

use super::endpoint::{Endpoint, SharedEndpoint};
use crate::net::core::{Step, WakeAt};
use crate::net::lock;

/// Never blocks. Returns when to run again, or `None` once it is done.
type Job = Box<dyn FnMut(Instant) -> WakeAt + Send>;

/// A managed connection is tended once the game has not read from it for this long.
const TEND_AFTER: Duration = Duration::from_millis(500);

/// Closes the connection of a dropped client, as `close` would, if its socket is netmsg's own.
pub(super) fn close_dropped(endpoint: &SharedEndpoint) {
    let (endpoint, start) = (endpoint.clone(), Instant::now());
    let job = move |now: Instant| {
        let (mut endpoint, elapsed) = (lock(&endpoint), now.saturating_duration_since(start));
        let _unreported = endpoint.core.stop_receiving();
        drop(endpoint.core.inbox.take());
        let socket = endpoint.socket.clone().filter(|_| !endpoint.is_over())?;
        // Data that arrives after the socket is dropped resets the connection, and the peer then loses
        // what it has not read. So wait longer while it may have much to read, or is still sending.
        let is_at_risk = core::mem::take(&mut endpoint.has_heard) || endpoint.core.has_sent_much();
        if is_at_risk && elapsed < endpoint.core.config.stall_timeout && !endpoint.core.is_managed()
        {
            endpoint.core.restart_close_timeout();
        }
        match socket
            .with(&endpoint.waker.clone(), |stream| endpoint.close(stream, now))
            .ok()?
            .ok()?
        {
            Step::Done => None,
            Step::Again => Some(now),
            Step::Wait(_) => Some(next_look(start, now)),
        }
    };
    // The first step runs here, so that it is done even if the process ends next.
    if let Some(at) = job(start) {
        schedule(at, Box::new(job));
    }
}

/// Keeps a managed connection alive while the game does not receive: answers pings, and starts to resume.
pub(super) fn keep_tending(endpoint: &SharedEndpoint) {
    repeat(endpoint, TEND_AFTER * 2, |endpoint, now| {
        if endpoint.last_read_at.is_none_or(|at| now.saturating_duration_since(at) >= TEND_AFTER) {
            endpoint.tend(now);
        }
        (!endpoint.is_over()).then(|| now + TEND_AFTER * 2)
    });
}

/// Takes a new link through its greeting, and sends what has waited, in case the game does not.
#[cfg(feature = "tokio")]
pub(super) fn finish_resuming(endpoint: &SharedEndpoint) {
    let start = Instant::now();
    repeat(endpoint, Duration::ZERO, move |endpoint, now| {
        endpoint.tend(now);
        let core = &endpoint.core;
        let is_busy = !core.is_link_open() || core.is_behind();
        (is_busy && core.can_write() && !endpoint.is_over()).then(|| next_look(start, now))
    });
}

/// Shows a raw WebSocket's server that this client lives, even while the game does not receive and so
/// answers no ping. A browser does the same for a page that is busy.
#[cfg(feature = "websocket")]
pub(super) fn keep_showing_life(endpoint: &SharedEndpoint) {
    const INTERVAL: Duration = Duration::from_secs(5);
    repeat(endpoint, INTERVAL, |Endpoint { core, link, socket, waker, .. }, now| {
        link.websocket.as_mut()?.show_life();
        socket.as_ref()?.with(waker, |stream| link.write(stream, core, now)).ok()?;
        (!core.is_output_over()).then(|| now + INTERVAL)
    });
}

/// std cannot wait for many sockets, so a job looks often at first and then less often.
fn next_look(start: Instant, now: Instant) -> Instant {
    let elapsed = now.saturating_duration_since(start);
    now + (elapsed / 8).clamp(Duration::from_millis(2), Duration::from_millis(50))
}

/// Runs `step` after `delay`, and again at the time that it returns, for as long as the client lives.
fn repeat(
    endpoint: &SharedEndpoint,
    delay: Duration,
    mut step: impl FnMut(&mut Endpoint, Instant) -> WakeAt + Send + 'static,
) {
    let endpoint = Arc::downgrade(endpoint);
    let job = move |now| match endpoint.upgrade()?.try_lock() {
        Ok(mut endpoint) => step(&mut endpoint, now),
        // The game is using it. A `BlockingClient` may do so for long.
        Err(_) => Some(now + delay.max(Duration::from_millis(2)).min(TEND_AFTER)),
    };
    schedule(Instant::now() + delay, Box::new(job));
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
