use core::marker::PhantomData;

use tokio::io::{AsyncRead, AsyncWrite, ReadHalf, WriteHalf};
use tokio::net::TcpStream;

use super::driver::Driver;
#[cfg(doc)]
use crate::net::Connection;
use crate::net::endpoint::{Incoming, Outgoing};
use crate::net::error::Error;
use crate::net::marker::Messages;
use crate::net::state::Step;
use crate::{Frame, FromFrame, ToFrame};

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
    driver: Driver<ReadHalf<S>>,
    incoming: Incoming,
    messages: Messages<In, ()>,
}

impl<In, S: AsyncRead> RecvHalf<In, S> {
    pub(super) fn new(stream: ReadHalf<S>, incoming: Incoming) -> Self {
        Self { driver: Driver::new(stream), incoming, messages: PhantomData }
    }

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
        if !self.incoming.has_frame() {
            self.driver.run(|stream, now| self.incoming.receive(stream, now)).await?;
        }
        Ok(self.incoming.take_frame())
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
/// outgoing.close().await?;
/// assert_eq!(peer.recv().await?.unwrap().0, "bye");
/// assert!(peer.recv().await?.is_none());
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct SendHalf<Out, S = TcpStream> {
    driver: Driver<WriteHalf<S>>,
    outgoing: Outgoing,
    messages: Messages<(), Out>,
}

impl<Out: ToFrame, S: AsyncWrite> SendHalf<Out, S> {
    /// Queues a message for the next [`flush`](Self::flush).
    ///
    /// # Errors
    /// As [`Connection::queue`].
    pub fn queue(&mut self, message: &Out) -> Result<(), Error> {
        self.outgoing.queue(message)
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
        async move {
            queued?;
            self.flush().await
        }
    }
}

impl<Out, S: AsyncWrite> SendHalf<Out, S> {
    pub(super) fn new(stream: WriteHalf<S>, outgoing: Outgoing) -> Self {
        Self { driver: Driver::new(stream), outgoing, messages: PhantomData }
    }

    /// Writes all that is queued, and the heartbeat if it is due.
    ///
    /// # Errors
    /// As [`Connection::flush`].
    pub async fn flush(&mut self) -> Result<(), Error> {
        self.driver.run(|stream, now| self.outgoing.flush(stream, now)).await
    }

    /// Returns how many bytes are queued.
    pub fn queued(&self) -> usize {
        self.outgoing.queued()
    }

    /// Writes what is queued, and each heartbeat when it is due, until that fails. Put it in the
    /// `select!` in which the sending task waits for work.
    pub async fn keep_alive(&mut self) -> Error {
        loop {
            let writing = self
                .driver
                .run(|stream, now| self.outgoing.keep_alive(stream, now).map(Step::Wait));
            if let Err(error) = writing.await {
                return error;
            }
        }
    }

    /// Flushes, and tells the peer that no more will come.
    ///
    /// This half cannot read, so receive on the other half until `None` before you drop both.
    /// Otherwise a message from the peer can reset the connection, and lose what is still unsent. On
    /// Linux, a connection that netmsg opened or accepted also waits here until the peer has it all.
    ///
    /// # Errors
    /// As [`Connection::close`].
    pub async fn close(&mut self) -> Result<(), Error> {
        self.driver.run(|stream, now| self.outgoing.close_without_reading(stream, now)).await
    }
}
