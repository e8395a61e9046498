//! One peer, over any stream.

mod halves;
mod reading;
mod writing;

use core::future::poll_fn;
use core::marker::PhantomData;
use core::task::Poll;
use std::io;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, ToSocketAddrs};

pub use self::halves::{RecvHalf, SendHalf};
use self::reading::Reading;
use self::writing::Writing;
use super::{Config, Error, ErrorKind, Messages};
use crate::{Frame, FromFrame, ToFrame};

/// A stream that receives `In` and sends `Out`.
///
/// It has no task of its own: heartbeats leave while it receives or flushes. Every method is cancel
/// safe. Dropping the connection drops what is queued; [`close`](Self::close) sends it first.
///
/// ```no_run
/// use netmsg::{net::Connection, prelude::*};
///
/// #[derive(NetMessage, Debug)]
/// #[msg(id = 1002)]
/// struct Chat(String);
///
/// # async fn run() -> Result<(), netmsg::net::Error> {
/// let mut connection = Connection::<Chat, Chat>::connect("localhost:8080").await?;
/// connection.send(&Chat("hello".into())).await?;
/// println!("{:?}", connection.recv().await?);
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Connection<In, Out, S = TcpStream> {
    stream: S,
    reading: Reading,
    writing: Writing,
    messages: Messages<In, Out>,
}

impl<In, Out> Connection<In, Out> {
    /// Connects with the default [`Config`].
    ///
    /// # Errors
    /// As [`connect_with`](Self::connect_with).
    pub async fn connect(addr: impl ToSocketAddrs) -> io::Result<Self> {
        Self::connect_with(addr, &Config::new()).await
    }

    /// Connects over TCP to the first address of `addr` that answers, with `TCP_NODELAY` on.
    ///
    /// # Errors
    /// The name does not resolve, or no address answers.
    pub async fn connect_with(addr: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        let stream = TcpStream::connect(addr).await?;
        stream.set_nodelay(true)?;
        Ok(Self::with_config(stream, config))
    }
}

impl<In, Out, S: AsyncRead + AsyncWrite + Unpin> Connection<In, Out, S> {
    /// Wraps a stream, with the default [`Config`].
    pub fn new(stream: S) -> Self {
        Self::with_config(stream, &Config::new())
    }

    /// Wraps a stream, such as one of TLS.
    pub fn with_config(stream: S, config: &Config) -> Self {
        let (reading, writing) = (Reading::new(config), Writing::new(config));
        Self { stream, reading, writing, messages: PhantomData }
    }

    /// The stream, for its addresses and options.
    pub fn get_ref(&self) -> &S {
        &self.stream
    }

    /// Waits for a message. `None` is the end of the stream. While it waits, it writes what is
    /// queued.
    ///
    /// # Errors
    /// A bad body, which loses one message; or a [fatal](Error::is_fatal) error. Once the stream
    /// can no longer be read, this gives `None`.
    pub async fn recv(&mut self) -> Result<Option<In>, Error>
    where
        In: for<'de> FromFrame<'de>,
    {
        Ok(self.recv_frame().await?.map(|frame| frame.decode()).transpose()?)
    }

    /// As [`recv`](Self::recv), but lends the frame: for borrowing messages, tables and routers.
    ///
    /// # Errors
    /// As `recv`, bad bodies aside.
    pub async fn recv_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        let Self { stream, reading, writing, .. } = self;
        poll_fn(|cx| {
            // Replies to frames that came together wait for each other, and leave in one write.
            if (!reading.has_frame() || writing.is_heartbeat_due())
                && let Poll::Ready(error) = writing.poll_keep_alive(cx, stream)
                // A failed write must not hide messages that came before. The next send reports it.
                && error.kind() != ErrorKind::Io
            {
                return Poll::Ready(Err(error));
            }
            reading.poll_ready(cx, stream)
        })
        .await?;
        Ok(reading.take_frame())
    }

    /// Queues a message for the next [`flush`](Self::flush), so that a tick's messages leave in one
    /// write.
    ///
    /// # Errors
    /// The message cannot be encoded, the queue is full, or sending is over. Nothing was queued.
    pub fn queue(&mut self, message: &Out) -> Result<(), Error>
    where
        Out: ToFrame,
    {
        self.writing.queue(message)
    }

    /// Queues a message at once, when it is called, and gives a future that flushes.
    ///
    /// If that future is dropped, the message stays queued, whole and once. To finish, call
    /// [`flush`](Self::flush), and not `send` again.
    ///
    /// # Errors
    /// Those of [`queue`](Self::queue) and `flush`.
    pub fn send<'a>(
        &'a mut self,
        message: &Out,
    ) -> impl Future<Output = Result<(), Error>> + use<'a, In, Out, S>
    where
        Out: ToFrame,
    {
        let queued = self.queue(message);
        async move {
            queued?;
            self.flush().await
        }
    }

    /// Writes all that is queued, and the heartbeat if it is due.
    ///
    /// # Errors
    /// The stream failed, or the peer took no bytes within the stall timeout.
    pub async fn flush(&mut self) -> Result<(), Error> {
        self.writing.flush(&mut self.stream).await
    }

    /// How many bytes are queued.
    pub fn queued(&self) -> usize {
        self.writing.queued()
    }

    /// Flushes, and tells the peer that no more will come. Its messages can still be received.
    ///
    /// # Errors
    /// As [`flush`](Self::flush).
    pub async fn close(&mut self) -> Result<(), Error> {
        self.writing.close(&mut self.stream).await
    }

    /// Splits it for two tasks. Bytes that were read or queued are kept. Heartbeats are then the
    /// work of the sending half: see [`SendHalf::keep_alive`].
    pub fn split(self) -> (RecvHalf<In, S>, SendHalf<Out, S>) {
        let (read, write) = tokio::io::split(self.stream);
        (RecvHalf::new(read, self.reading), SendHalf::new(write, self.writing))
    }
}
