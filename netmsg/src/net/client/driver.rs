//! Runs an endpoint's non-blocking operations on an async stream.

use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::time::Instant;

use super::background::close_dropped;
use super::endpoint::{Endpoint, SharedEndpoint};
use super::own_socket::OwnSocket;
use super::stream::Socket;
use crate::net::alarm::{Alarm, now};
use crate::net::core::Step;
use crate::net::error::Error;
use crate::net::lock;
use crate::net::transport::{Polled, SocketOf};

/// An async stream and its endpoint. Dropping it closes a socket of netmsg's own in the background.
#[derive(Debug)]
pub(super) struct Driver<S> {
    pub(super) stream: S,
    pub(super) socket_of: SocketOf<S>,
    /// Gives the stream the socket of a new link, if it is one that can resume.
    pub(super) follow: fn(&mut S, &Socket),
    pub(super) endpoint: SharedEndpoint,
}

impl<S: Unpin> Driver<S> {
    /// Tries an operation once.
    pub(super) fn step<T>(
        &mut self,
        cx: &mut Context<'_>,
        operation: impl FnOnce(&mut Endpoint, &mut Polled<'_, '_, S>, Instant) -> T,
    ) -> T {
        let mut endpoint = lock(&self.endpoint);
        if endpoint.core.is_managed() {
            endpoint.waker.clone_from(cx.waker());
            if let Some(OwnSocket::Shared(socket)) = &endpoint.socket {
                (self.follow)(&mut self.stream, socket);
            }
        }
        let mut stream = Polled::new(Pin::new(&mut self.stream), self.socket_of, cx);
        operation(&mut endpoint, &mut stream, now())
    }
}

impl<S> Drop for Driver<S> {
    fn drop(&mut self) {
        let mut endpoint = lock(&self.endpoint);
        if endpoint.socket.is_none() && !endpoint.is_over() {
            let socket = (self.socket_of)(&self.stream);
            endpoint.socket = socket.and_then(|socket| OwnSocket::duplicate(socket).ok());
        }
        drop(endpoint);
        close_dropped(&self.endpoint);
    }
}

/// Repeats `step` until it is done.
pub(super) async fn run(
    alarm: &mut Alarm,
    mut step: impl FnMut(&mut Context<'_>) -> Result<Step, Error>,
) -> Result<(), Error> {
    // A loop that sends to a fast reader never has to wait, and must still let other tasks run.
    tokio::task::coop::consume_budget().await;
    poll_fn(|cx| {
        loop {
            match step(cx)? {
                Step::Done => return Poll::Ready(Ok(())),
                Step::Wait(wake_at) => ready!(alarm.poll(cx, wake_at)),
                Step::Again => {
                    cx.waker().wake_by_ref();
                    return Poll::Pending;
                }
            }
        }
    })
    .await
}
