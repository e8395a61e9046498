use alloc::sync::Arc;
use alloc::task::Wake;
use core::marker::PhantomData;
use core::task::{Context, Waker};
use core::time::Duration;
use std::sync::Mutex;
use std::time::Instant;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

use super::driver::{Driver, run};
use super::endpoint::{Arrivals, Endpoint, SharedEndpoint};
use super::refusals::Refusals;
#[cfg(doc)]
use crate::net::Connection;
use crate::net::alarm::Alarm;
use crate::net::core::Step;
use crate::net::error::Error;
use crate::net::goodbye::Goodbye;
use crate::net::lock;
use crate::net::marker::Messages;
use crate::net::transport::Polled;
use crate::{Frame, FromFrame, ToFrame};

const RECEIVING: usize = 0;
const SENDING: usize = 1;

pub(super) fn split<In, Out, S>(
    driver: Driver<S>,
    arrivals: Arrivals,
    refusals: Refusals,
) -> (RecvHalf<In, S>, SendHalf<Out, S>) {
    let (endpoint, waiters) = (driver.endpoint.clone(), Arc::new(Waiters::default()));
    let driver = Arc::new(Mutex::new(driver));
    let half = |index| Half {
        index,
        driver: driver.clone(),
        endpoint: endpoint.clone(),
        waiters: waiters.clone(),
        wake_both: waiters.clone().into(),
        alarm: Alarm::default(),
    };
    let receiving = RecvHalf { half: half(RECEIVING), arrivals, messages: PhantomData };
    (receiving, SendHalf { half: half(SENDING), refusals, messages: PhantomData })
}

#[derive(Debug)]
struct Half<S> {
    /// Its place in `waiters`.
    index: usize,
    driver: Arc<Mutex<Driver<S>>>,
    endpoint: SharedEndpoint,
    waiters: Arc<Waiters>,
    wake_both: Waker,
    alarm: Alarm,
}

impl<S> Drop for Half<S> {
    fn drop(&mut self) {
        if self.index == RECEIVING {
            lock(&self.endpoint).drop_later_messages();
            self.wake_both.wake_by_ref();
        }
    }
}

/// The task that waits on each half. A stream keeps one waker for each direction, but either half may
/// use both: a close reads, and a WebSocket answers pings. So the stream wakes both tasks.
#[derive(Debug, Default)]
struct Waiters(Mutex<[Option<Waker>; 2]>);

impl Wake for Waiters {
    fn wake(self: Arc<Self>) {
        let wakers = core::mem::take(&mut *lock(&self.0));
        wakers.into_iter().flatten().for_each(Waker::wake);
    }
}

impl<S: Unpin> Half<S> {
    async fn run(
        &mut self,
        mut operation: impl FnMut(&mut Endpoint, &mut Polled<'_, '_, S>, Instant) -> Result<Step, Error>,
    ) -> Result<(), Error> {
        run(&mut self.alarm, |cx| {
            lock(&self.waiters.0)[self.index] = Some(cx.waker().clone());
            lock(&self.driver).step(&mut Context::from_waker(&self.wake_both), &mut operation)
        })
        .await
    }
}

/// The receiving half of a [`Connection`]. Every method is cancel safe.
///
/// [`Connection::split`] makes one.
///
/// ```
/// # use netmsg::{net::Connection, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let (near, far) = tokio::io::duplex(4096);
/// # let client = Connection::<Chat, Chat, _>::new(near);
/// # let mut peer = Connection::<Chat, Chat, _>::new(far);
/// let (mut incoming, _outgoing) = client.split();
/// peer.send(&Chat("hello".into())).await?;
/// assert_eq!(incoming.recv().await?.unwrap().0, "hello");
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct RecvHalf<In, S = TcpStream> {
    half: Half<S>,
    arrivals: Arrivals,
    messages: Messages<In, ()>,
}

impl<In, S: AsyncRead + AsyncWrite + Unpin> RecvHalf<In, S> {
    /// Waits for a message. Returns `None` at the end of the stream.
    ///
    /// # Errors
    /// As [`Connection::recv`].
    pub async fn recv(&mut self) -> Result<Option<In>, Error>
    where
        In: for<'de> FromFrame<'de>,
    {
        Ok(self.recv_frame().await?.map(|frame| frame.decode()).transpose()?)
    }

    /// As [`recv`](Self::recv), but returns the borrowed frame.
    ///
    /// # Errors
    /// As [`Connection::recv_frame`].
    pub async fn recv_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        if self.arrivals.is_empty() {
            self.half.run(|end, stream, now| end.receive(&mut self.arrivals, stream, now)).await?;
        }
        Ok(self.arrivals.take_frame())
    }

    /// As [`Connection::goodbye`].
    pub fn goodbye(&self) -> Option<Goodbye> {
        lock(&self.half.endpoint).core.goodbye()
    }

    /// As [`Connection::round_trip`].
    pub fn round_trip(&self) -> Option<Duration> {
        lock(&self.half.endpoint).core.round_trip()
    }

    /// As [`Connection::close_code`].
    #[cfg(feature = "websocket")]
    pub fn close_code(&self) -> Option<u16> {
        lock(&self.half.endpoint).close_code()
    }
}

/// The sending half of a [`Connection`]. Every method is cancel safe.
///
/// Dropping it does not end the stream while the other half lives: call [`close`](Self::close).
/// [`Connection::split`] makes one.
///
/// ```
/// # use netmsg::{net::Connection, prelude::*};
/// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// # let (near, far) = tokio::io::duplex(4096);
/// # let client = Connection::<Chat, Chat, _>::new(near);
/// # let mut peer = Connection::<Chat, Chat, _>::new(far);
/// let (_incoming, mut outgoing) = client.split();
/// outgoing.send(&Chat("bye".into())).await?;
/// assert_eq!(peer.recv().await?.unwrap().0, "bye");
/// drop(peer);
/// outgoing.close().await?;
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct SendHalf<Out, S = TcpStream> {
    half: Half<S>,
    refusals: Refusals,
    messages: Messages<(), Out>,
}

impl<Out: ToFrame, S: AsyncRead + AsyncWrite + Unpin> SendHalf<Out, S> {
    /// Queues a message for the next [`flush`](Self::flush).
    ///
    /// # Errors
    /// As [`Connection::queue`].
    pub fn queue(&mut self, message: &Out) -> Result<(), Error> {
        lock(&self.half.endpoint).queue(message)
    }

    /// Queues a message at once, when it is called, and returns a future that flushes.
    ///
    /// # Errors
    /// As [`Connection::send`].
    pub fn send<'a>(
        &'a mut self,
        message: &Out,
    ) -> impl Future<Output = Result<(), Error>> + use<'a, Out, S> {
        let queued = self.queue(message);
        self.refusals.note(queued);
        async move {
            self.refusals.report_latest()?;
            self.write_queued().await
        }
    }

    /// Sends a message that may be lost, and never waits.
    ///
    /// # Errors
    /// As [`Connection::send_unreliable`].
    pub fn send_unreliable(&mut self, message: &Out) -> Result<(), Error> {
        let cx = &mut Context::from_waker(&self.half.wake_both);
        lock(&self.half.driver)
            .step(cx, |end, stream, now| end.send_unreliable(message, stream, now))
    }
}

impl<Out, S: AsyncRead + AsyncWrite + Unpin> SendHalf<Out, S> {
    /// Writes all that is queued, and the heartbeat if it is due.
    ///
    /// # Errors
    /// As [`Connection::flush`].
    pub async fn flush(&mut self) -> Result<(), Error> {
        self.write_queued().await?;
        self.refusals.report_unheard()
    }

    async fn write_queued(&mut self) -> Result<(), Error> {
        self.half.run(|end, stream, now| end.flush(stream, now)).await
    }

    /// Returns how many bytes are queued.
    pub fn queued(&self) -> usize {
        lock(&self.half.endpoint).core.outbox.len()
    }

    /// Writes what is queued, and each heartbeat when it is due, until that fails. Put it in the
    /// `select!` in which the sending task waits for work.
    pub async fn keep_alive(&mut self) -> Error {
        loop {
            let writing = self.half.run(|end, stream, now| {
                let step = end.keep_alive(stream, now)?;
                end.core.check_output().map(|()| step)
            });
            if let Err(error) = writing.await {
                return error;
            }
        }
    }

    /// Closes as [`Connection::close`] does. What it reads meanwhile is kept for the other half.
    ///
    /// # Errors
    /// As [`Connection::close`].
    pub async fn close(&mut self) -> Result<(), Error> {
        self.half.run(|end, stream, now| end.close(stream, now)).await?;
        self.refusals.report_unheard()
    }
}
