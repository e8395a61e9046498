use core::future::poll_fn;
use core::marker::PhantomData;

use tokio::io::{AsyncRead, AsyncWrite, ReadHalf, WriteHalf};
use tokio::net::TcpStream;

#[cfg(doc)]
use super::Connection;
use super::reading::Reading;
use super::writing::Writing;
use crate::net::{Error, Messages};
use crate::{Frame, FromFrame, ToFrame};

/// The receiving half of a [`Connection`]. Every method is cancel safe.
#[derive(Debug)]
pub struct RecvHalf<In, S = TcpStream> {
    stream: ReadHalf<S>,
    reading: Reading,
    messages: Messages<In, ()>,
}

impl<In, S: AsyncRead> RecvHalf<In, S> {
    pub(super) fn new(stream: ReadHalf<S>, reading: Reading) -> Self {
        Self { stream, reading, messages: PhantomData }
    }

    /// Waits for a message. `None` is the end of the stream.
    ///
    /// # Errors
    /// As [`Connection::recv`].
    pub async fn recv(&mut self) -> Result<Option<In>, Error>
    where
        In: for<'de> FromFrame<'de>,
    {
        Ok(self.recv_frame().await?.map(|frame| frame.decode()).transpose()?)
    }

    /// As [`recv`](Self::recv), but lends the frame.
    ///
    /// # Errors
    /// As [`Connection::recv_frame`].
    pub async fn recv_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        poll_fn(|cx| self.reading.poll_ready(cx, &mut self.stream)).await?;
        Ok(self.reading.take_frame())
    }
}

/// The sending half of a [`Connection`]. Every method is cancel safe.
///
/// Dropping it tells the peer nothing while the other half lives: [`close`](Self::close) does.
#[derive(Debug)]
pub struct SendHalf<Out, S = TcpStream> {
    stream: WriteHalf<S>,
    writing: Writing,
    messages: Messages<(), Out>,
}

impl<Out: ToFrame, S: AsyncWrite> SendHalf<Out, S> {
    /// Queues a message for the next [`flush`](Self::flush).
    ///
    /// # Errors
    /// As [`Connection::queue`].
    pub fn queue(&mut self, message: &Out) -> Result<(), Error> {
        self.writing.queue(message)
    }

    /// Queues a message at once, when it is called, and gives a future that flushes.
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
    pub(super) fn new(stream: WriteHalf<S>, writing: Writing) -> Self {
        Self { stream, writing, messages: PhantomData }
    }

    /// Writes all that is queued, and the heartbeat if it is due.
    ///
    /// # Errors
    /// As [`Connection::flush`].
    pub async fn flush(&mut self) -> Result<(), Error> {
        self.writing.flush(&mut self.stream).await
    }

    /// How many bytes are queued.
    pub fn queued(&self) -> usize {
        self.writing.queued()
    }

    /// Writes what is queued, and each heartbeat in its time, until that fails. Put it in the
    /// `select!` in which the sending task waits for work.
    pub async fn keep_alive(&mut self) -> Error {
        poll_fn(|cx| self.writing.poll_keep_alive(cx, &mut self.stream)).await
    }

    /// Flushes, and tells the peer that no more will come.
    ///
    /// # Errors
    /// As [`Connection::close`].
    pub async fn close(&mut self) -> Result<(), Error> {
        self.writing.close(&mut self.stream).await
    }
}
