use core::marker::PhantomData;
use core::task::{Context, Waker};
use core::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

use super::driver::{Driver, run};
use super::endpoint::{Arrivals, Endpoint};
use super::halves::{RecvHalf, SendHalf, split};
use super::refusals::Refusals;
use crate::frame::{Holds, Request};
use crate::net::alarm::{Alarm, now};
use crate::net::config::{Config, Side};
use crate::net::core::Abilities;
use crate::net::error::Error;
use crate::net::goodbye::Goodbye;
use crate::net::lock;
use crate::net::marker::Messages;
use crate::net::transport::{Link, SocketOf};
use crate::{Frame, FromFrame, ToFrame};

/// A stream that receives `In` and sends `Out`.
///
/// It has no task of its own, so heartbeats are sent only while it receives or flushes. Every method
/// is cancel safe. If its protocol is managed and netmsg opened it, a background thread answers the
/// server's pings while the game does not receive.
///
/// Dropping a connection that netmsg opened or accepted [closes](Self::close) it in the background, so
/// nothing that it accepted is lost while the process lives. A stream of your own is just dropped.
///
/// ```
/// use netmsg::{net::Connection, net::Listener, prelude::*};
///
/// #[derive(NetMessage, Debug, PartialEq)]
/// #[msg(id = 1002)]
/// struct Chat(String);
///
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// let listener = Listener::<Chat, Chat>::bind("127.0.0.1:0").await?;
/// let mut client = Connection::<Chat, Chat>::connect(listener.local_addr()).await?;
/// client.send(&Chat("hello".into())).await?;
///
/// let (mut server, _) = listener.accept().await;
/// assert_eq!(server.recv().await?, Some(Chat("hello".into())));
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Connection<In, Out, S = TcpStream> {
    pub(super) driver: Driver<S>,
    arrivals: Arrivals,
    pub(super) alarm: Alarm,
    refusals: Refusals,
    messages: Messages<In, Out>,
}

impl<In, Out, S: AsyncRead + AsyncWrite + Unpin> Connection<In, Out, S> {
    /// Wraps a stream, with the default [`Config`].
    pub fn new(stream: S) -> Self {
        Self::with_config(stream, &Config::new())
    }

    /// Wraps a stream, such as one of TLS. With a managed protocol it greets when it is first used, and
    /// answers pings only while it receives or flushes.
    pub fn with_config(stream: S, config: &Config) -> Self {
        Self::over(
            stream,
            |_| None,
            Link::default(),
            config.for_side(Side::Client),
            Abilities::default(),
        )
    }

    pub(super) fn over(
        stream: S,
        socket_of: SocketOf<S>,
        link: Link,
        config: Config,
        abilities: Abilities,
    ) -> Self {
        let (endpoint, arrivals) = Endpoint::start(link, config, abilities, now());
        let driver = Driver { stream, socket_of, follow: |_, _| (), endpoint };
        Self {
            driver,
            arrivals,
            alarm: Alarm::default(),
            refusals: Refusals::default(),
            messages: PhantomData,
        }
    }

    /// Returns why the server ended a managed connection, once `recv` has returned `None` or failed. It is
    /// `None` if the link was lost, or if this side closed.
    pub fn goodbye(&self) -> Option<Goodbye> {
        lock(&self.driver.endpoint).core.goodbye()
    }

    /// Returns the smoothed round-trip time of a managed connection.
    pub fn round_trip(&self) -> Option<Duration> {
        lock(&self.driver.endpoint).core.round_trip()
    }

    /// Returns the code with which a WebSocket's server closed, once the stream has ended: 1000 for a
    /// kick, 1001 for a shutdown, and 1006 if the link broke. Reconnect after any but 1000.
    #[cfg(feature = "websocket")]
    pub fn close_code(&self) -> Option<u16> {
        lock(&self.driver.endpoint).close_code()
    }

    /// Returns the stream, for its addresses and options.
    pub fn get_ref(&self) -> &S {
        &self.driver.stream
    }

    /// Waits for a message, and meanwhile writes what is queued. Returns `None` at the end of the
    /// stream.
    ///
    /// ```
    /// # use netmsg::{net::Connection, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let (near, far) = tokio::io::duplex(4096);
    /// # let mut client = Connection::<Chat, Chat, _>::new(near);
    /// # let mut peer = Connection::<Chat, Chat, _>::new(far);
    /// peer.send(&Chat("hello".into())).await?;
    /// drop(peer);
    /// assert_eq!(client.recv().await?.unwrap().0, "hello");
    /// assert!(client.recv().await?.is_none());
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// A bad body, which loses one message; or a [fatal](Error::is_fatal) error. Once the stream
    /// can no longer be read, this returns `None`.
    pub async fn recv(&mut self) -> Result<Option<In>, Error>
    where
        In: for<'de> FromFrame<'de>,
    {
        Ok(self.recv_frame().await?.map(|frame| frame.decode()).transpose()?)
    }

    /// As [`recv`](Self::recv), but returns the borrowed frame: for messages that borrow, and for
    /// registries and routers.
    ///
    /// # Errors
    /// As `recv`, except that the body is not decoded.
    pub async fn recv_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        let Self { driver, arrivals, alarm, .. } = self;
        // While more received frames are waiting, hold the replies back, to send them in one write.
        if arrivals.is_empty() || lock(&driver.endpoint).is_heartbeat_due(now) {
            run(alarm, |cx| {
                driver.step(cx, |end, stream, now| end.exchange(arrivals, stream, now))
            })
            .await?;
        }
        Ok(arrivals.take_frame())
    }

    /// Sends a request with the next request id, and waits for the reply that has the same id.
    ///
    /// Other messages that arrive meanwhile are kept, in order, for [`recv`](Self::recv). So is a
    /// reply that comes too late, or after this future was dropped.
    ///
    /// ```
    /// # use {netmsg::{net::Connection, prelude::*}, std::time::Duration};
    /// #[derive(NetMessage)]
    /// #[msg(id = 1, reply = Pong)]
    /// struct Ping { #[msg(request_id)] request: u32 }
    ///
    /// #[derive(NetMessage)]
    /// #[msg(id = 2)]
    /// struct Pong { #[msg(request_id)] request: u32, players: u16 }
    ///
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let (near, far) = tokio::io::duplex(64);
    /// # let (mut client, mut server) = (Connection::<Pong, Ping, _>::new(near), Connection::new(far));
    /// tokio::spawn(async move {
    ///     while let Ok(Some(Ping { request })) = server.recv().await {
    ///         server.queue(&Pong { request, players: 7 }).unwrap();
    ///     }
    /// });
    /// let pong = client.call(Ping { request: 0 }, Duration::from_secs(30)).await?;
    /// assert_eq!(pong.players, 7);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// [`NoReply`](crate::net::ErrorKind::NoReply) and
    /// [`BacklogFull`](crate::net::ErrorKind::BacklogFull), which lose nothing; those of
    /// [`queue`](Self::queue); or the connection ended.
    pub async fn call<R>(&mut self, request: R, timeout: Duration) -> Result<R::Reply, Error>
    where
        R: Request<Reply: for<'de> FromFrame<'de>> + ToFrame,
        Out: Holds<R>,
    {
        let Self { driver, arrivals, alarm, .. } = self;
        let mut call = lock(&driver.endpoint).begin_call(arrivals, request, timeout)?;
        run(alarm, |cx| {
            driver.step(cx, |end, stream, now| end.await_reply(&mut call, arrivals, stream, now))
        })
        .await?;
        call.finish()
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
        lock(&self.driver.endpoint).queue(message)
    }

    /// Queues a message at once, when it is called, and returns a future that flushes.
    ///
    /// If that future is dropped, the message stays queued, whole and once. The next [`flush`](Self::flush)
    /// or `close` sends it, or returns the error if it could not be queued. `select!` calls this even for a
    /// branch that is disabled, so there, [`queue`](Self::queue) first and make `flush` the branch.
    ///
    /// ```
    /// # use netmsg::{net::Connection, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let (near, far) = tokio::io::duplex(4096);
    /// # let mut client = Connection::<Chat, Chat, _>::new(near);
    /// # let mut peer = Connection::<Chat, Chat, _>::new(far);
    /// client.send(&Chat("hello".into())).await?;
    /// assert_eq!(peer.recv().await?.unwrap().0, "hello");
    /// # Ok(()) }
    /// ```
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
        self.refusals.note(queued);
        async move {
            self.refusals.report_latest()?;
            self.write_queued().await
        }
    }

    /// Sends a message that may be lost, such as this tick's input, and never waits. It is never delivered after a
    /// later one of its id.
    ///
    /// Over WebTransport it goes in a datagram if it fits one, and otherwise on the stream. It is dropped while the
    /// connection resumes or the link is too slow.
    ///
    /// ```
    /// # use netmsg::{net::Connection, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1)] struct Aim(f32);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let (near, far) = tokio::io::duplex(4096);
    /// # let mut client = Connection::<Aim, Aim, _>::new(near);
    /// # let mut peer = Connection::<Aim, Aim, _>::new(far);
    /// client.send_unreliable(&Aim(0.5))?;
    /// assert_eq!(peer.recv().await?.unwrap().0, 0.5);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// The message cannot be encoded, or sending is over.
    pub fn send_unreliable(&mut self, message: &Out) -> Result<(), Error>
    where
        Out: ToFrame,
    {
        let no_task_waits = &mut Context::from_waker(Waker::noop());
        self.driver
            .step(no_task_waits, |end, stream, now| end.send_unreliable(message, stream, now))
    }

    /// Writes all that is queued, and the heartbeat if it is due. While the connection resumes, it waits
    /// only if the queue is filling up: the messages are kept, and leave with the next link.
    ///
    /// # Errors
    /// The stream failed, the peer accepted no bytes within the stall timeout, or a [`send`](Self::send) whose
    /// future was dropped could not queue its message.
    pub async fn flush(&mut self) -> Result<(), Error> {
        self.write_queued().await?;
        self.refusals.report_unheard()
    }

    async fn write_queued(&mut self) -> Result<(), Error> {
        run(&mut self.alarm, |cx| self.driver.step(cx, |end, stream, now| end.flush(stream, now)))
            .await
    }

    /// Returns how many bytes are queued.
    pub fn queued(&self) -> usize {
        lock(&self.driver.endpoint).core.outbox.len()
    }

    /// Flushes, tells the peer that no more will come, and reads until the peer closes too or the
    /// [close timeout](Config::with_close_timeout) passes. The peer's messages can still be received.
    ///
    /// A managed connection first waits until the server has acknowledged every message, and resumes for
    /// that if it must.
    ///
    /// ```
    /// # use netmsg::{net::Connection, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let (near, far) = tokio::io::duplex(4096);
    /// # let mut client = Connection::<Chat, Chat, _>::new(near);
    /// # let mut peer = Connection::<Chat, Chat, _>::new(far);
    /// let peer = tokio::spawn(async move { peer.recv().await });
    /// client.queue(&Chat("bye".into()))?;
    /// client.close().await?;
    /// assert_eq!(peer.await.unwrap()?.unwrap().0, "bye");
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`flush`](Self::flush).
    pub async fn close(&mut self) -> Result<(), Error> {
        run(&mut self.alarm, |cx| self.driver.step(cx, |end, stream, now| end.close(stream, now)))
            .await?;
        self.refusals.report_unheard()
    }

    /// Splits the connection for two tasks. Bytes that were read or queued are kept. The sending half
    /// then sends the heartbeats: see [`SendHalf::keep_alive`].
    ///
    /// ```
    /// # use netmsg::{net::Connection, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
    /// # let echo_stream = { let (read, write) = tokio::io::simplex(64); tokio::io::join(read, write) };
    /// let (mut incoming, mut outgoing) = Connection::<Chat, Chat, _>::new(echo_stream).split();
    /// tokio::spawn(async move { outgoing.send(&Chat("hello".into())).await });
    /// assert_eq!(incoming.recv().await?.unwrap().0, "hello");
    /// # Ok(()) }
    /// ```
    pub fn split(self) -> (RecvHalf<In, S>, SendHalf<Out, S>) {
        split(self.driver, self.arrivals, self.refusals)
    }
}
