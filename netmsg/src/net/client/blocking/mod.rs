//! A client that needs no async runtime.

mod socket;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::time::Duration;
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Instant;

use self::socket::{Interest, connect, run};
use super::background::{close_dropped, keep_tending};
use super::endpoint::{Arrivals, Endpoint, SharedEndpoint};
use super::own_socket::OwnSocket;
use crate::frame::{Holds, Request};
use crate::net::config::{Config, Side};
use crate::net::core::{Abilities, Step, may_have_greeted_late};
use crate::net::error::{Cause, Error};
use crate::net::goodbye::Goodbye;
use crate::net::lock;
use crate::net::marker::Messages;
use crate::net::transport::Link;
use crate::{Frame, FromFrame, ToFrame};

/// A TCP client on `std::net`, for tools and bots. It receives `In` and sends `Out`.
///
/// It has no thread of its own, so heartbeats are sent only while it receives or flushes. Dropping it
/// [closes](Self::close) it in the background, so nothing that it accepted is lost while the process lives.
/// With a managed protocol, a background thread answers the server's pings while the game does not
/// receive. It does not resume.
///
/// ```
/// use netmsg::{net::BlockingClient, prelude::*};
///
/// #[derive(NetMessage, Debug, PartialEq)]
/// #[msg(id = 1002)]
/// struct Chat(String);
///
/// # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
/// # let echo_server = listener.local_addr()?;
/// # std::thread::spawn(move || listener.accept().and_then(|(s, _)| std::io::copy(&mut &s, &mut &s)));
/// let mut client = BlockingClient::<Chat, Chat>::connect(echo_server)?;
/// client.send(&Chat("hello".into()))?;
/// assert_eq!(client.recv()?, Some(Chat("hello".into())));
/// client.close()?;
/// # Ok::<(), netmsg::net::Error>(())
/// ```
#[derive(Debug)]
pub struct BlockingClient<In, Out> {
    stream: Arc<TcpStream>,
    endpoint: SharedEndpoint,
    arrivals: Arrivals,
    messages: Messages<In, Out>,
}

impl<In, Out> BlockingClient<In, Out> {
    /// Connects with the default [`Config`].
    ///
    /// ```
    /// # use netmsg::{net::BlockingClient, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    /// # let echo_server = listener.local_addr()?;
    /// # std::thread::spawn(move || listener.accept().and_then(|(s, _)| std::io::copy(&mut &s, &mut &s)));
    /// let client = BlockingClient::<Chat, Chat>::connect(echo_server)?;
    /// assert_eq!(client.get_ref().peer_addr()?, echo_server);
    /// # Ok::<(), netmsg::net::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`connect_with`](Self::connect_with).
    pub fn connect(addr: impl ToSocketAddrs) -> io::Result<Self> {
        Self::connect_with(addr, &Config::new())
    }

    /// Connects to the first address of `addr` that answers within the
    /// [handshake timeout](Config::with_handshake_timeout), with `TCP_NODELAY` on.
    ///
    /// # Errors
    /// The name does not resolve, no address answers, or a managed server does not welcome the client.
    /// For another version of the protocol, the error names both. It also fails if `In` and `Out` are the schema's sets
    /// in the wrong order.
    pub fn connect_with(addr: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        config.check_order_of_sets::<In, Out>(Side::Client)?;
        let (start, addrs) = (Instant::now(), Vec::from_iter(addr.to_socket_addrs()?));
        let mut dialled_at = start;
        loop {
            let stream =
                connect(addrs.iter().copied(), config.time_to_connect(dialled_at - start))?;
            match Self::greet(Arc::new(stream), config, start) {
                Err(error) if may_have_greeted_late(&error, dialled_at, Instant::now()) => {
                    dialled_at = Instant::now()
                }
                outcome => return Ok(outcome?),
            }
        }
    }

    /// Waits for the welcome of a managed server, within the handshake timeout that began at `start`.
    fn greet(stream: Arc<TcpStream>, config: &Config, start: Instant) -> Result<Self, Error> {
        stream.set_nodelay(true)?;
        let config = config.for_side(Side::Client);
        let (endpoint, arrivals) =
            Endpoint::start(Link::default(), config, Abilities::default(), Instant::now());
        lock(&endpoint).socket = Some(OwnSocket::Blocking(stream.clone()));
        if lock(&endpoint).core.begin_greeting_timeout(start) {
            run(&stream, &endpoint, Interest::Input, |end, socket, now| end.greet(socket, now))?;
            keep_tending(&endpoint);
        }
        Ok(Self { stream, endpoint, arrivals, messages: PhantomData })
    }

    /// Returns why the server ended a managed connection, once `recv` has returned `None` or failed. It is
    /// `None` if the link was lost, or if this side closed.
    pub fn goodbye(&self) -> Option<Goodbye> {
        lock(&self.endpoint).core.goodbye()
    }

    /// Returns the smoothed round-trip time of a managed connection.
    pub fn round_trip(&self) -> Option<Duration> {
        lock(&self.endpoint).core.round_trip()
    }

    /// Returns the socket, for its addresses and options.
    pub fn get_ref(&self) -> &TcpStream {
        &self.stream
    }

    /// Waits for a message, and meanwhile writes what is queued. Returns `None` at the end of the
    /// stream.
    ///
    /// ```
    /// # use netmsg::{net::BlockingClient, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    /// # let echo_server = listener.local_addr()?;
    /// # std::thread::spawn(move || listener.accept().and_then(|(s, _)| std::io::copy(&mut &s, &mut &s)));
    /// let mut client = BlockingClient::<Chat, Chat>::connect(echo_server)?;
    /// client.queue(&Chat("hello".into()))?; // `recv` writes it
    /// assert_eq!(client.recv()?.unwrap().0, "hello");
    /// # Ok::<(), netmsg::net::Error>(())
    /// ```
    ///
    /// # Errors
    /// A bad body, which loses one message; or a [fatal](Error::is_fatal) error, after which this
    /// returns `None`.
    pub fn recv(&mut self) -> Result<Option<In>, Error>
    where
        In: for<'de> FromFrame<'de>,
    {
        self.recv_timeout(Duration::MAX)
    }

    /// As [`recv`](Self::recv), but waits for `timeout` at most, even if an upload is stuck.
    ///
    /// # Errors
    /// Also [`NoMessageYet`](crate::net::ErrorKind::NoMessageYet), which loses nothing.
    pub fn recv_timeout(&mut self, timeout: Duration) -> Result<Option<In>, Error>
    where
        In: for<'de> FromFrame<'de>,
    {
        Ok(self.frame_within(timeout)?.map(|frame| frame.decode()).transpose()?)
    }

    /// As [`recv`](Self::recv), but returns the borrowed frame: for messages that borrow, and for
    /// registries and routers.
    ///
    /// # Errors
    /// As `recv`, except that the body is not decoded.
    pub fn recv_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        self.frame_within(Duration::MAX)
    }

    /// Sends a request with the next request id, and waits for the reply that has the same id.
    ///
    /// Other messages that arrive meanwhile are kept, in order, for [`recv`](Self::recv). So is a
    /// reply that comes too late.
    ///
    /// ```
    /// # use {netmsg::{net::BlockingClient, prelude::*}, std::time::Duration};
    /// #[derive(NetMessage)]
    /// #[msg(id = 1, reply = Ping)]
    /// struct Ping { #[msg(request_id)] request: u32 }
    ///
    /// # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    /// # let echo_server = listener.local_addr()?;
    /// # std::thread::spawn(move || listener.accept().and_then(|(s, _)| std::io::copy(&mut &s, &mut &s)));
    /// let mut client = BlockingClient::<Ping, Ping>::connect(echo_server)?;
    /// let reply = client.call(Ping { request: 0 }, Duration::from_secs(30))?;
    /// assert_eq!(reply.request, 1);
    /// # Ok::<(), netmsg::net::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`NoReply`](crate::net::ErrorKind::NoReply) and [`BacklogFull`](crate::net::ErrorKind::BacklogFull),
    /// which lose nothing; those of [`queue`](Self::queue); or the connection ended.
    pub fn call<R>(&mut self, request: R, timeout: Duration) -> Result<R::Reply, Error>
    where
        R: Request<Reply: for<'de> FromFrame<'de>> + ToFrame,
        Out: Holds<R>,
    {
        let mut call = lock(&self.endpoint).begin_call(&self.arrivals, request, timeout)?;
        run(&self.stream, &self.endpoint, Interest::Input, |endpoint, socket, now| {
            endpoint.await_reply(&mut call, &mut self.arrivals, socket, now)
        })?;
        call.finish()
    }

    /// Queues a message for the next [`flush`](Self::flush), so that many leave in one write.
    ///
    /// # Errors
    /// The message cannot be encoded, the queue is full, or sending is over. Nothing was queued.
    pub fn queue(&mut self, message: &Out) -> Result<(), Error>
    where
        Out: ToFrame,
    {
        lock(&self.endpoint).queue(message)
    }

    /// Queues a message and flushes.
    ///
    /// ```
    /// # use netmsg::{net::BlockingClient, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    /// # let echo_server = listener.local_addr()?;
    /// # std::thread::spawn(move || listener.accept().and_then(|(s, _)| std::io::copy(&mut &s, &mut &s)));
    /// let mut client = BlockingClient::<Chat, Chat>::connect(echo_server)?;
    /// client.send(&Chat("hello".into()))?;
    /// assert_eq!(client.recv()?.unwrap().0, "hello");
    /// # Ok::<(), netmsg::net::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`queue`](Self::queue) and [`flush`](Self::flush).
    pub fn send(&mut self, message: &Out) -> Result<(), Error>
    where
        Out: ToFrame,
    {
        self.queue(message)?;
        self.flush()
    }

    /// Sends a message that may be lost, and never waits. TCP has no datagrams, so it takes the stream, and is
    /// dropped if much is queued already.
    ///
    /// # Errors
    /// The message cannot be encoded, or sending is over.
    pub fn send_unreliable(&mut self, message: &Out) -> Result<(), Error>
    where
        Out: ToFrame,
    {
        run(&self.stream, &self.endpoint, Interest::Output, |endpoint, socket, now| {
            endpoint.send_unreliable(message, socket, now).map(|()| Step::Done)
        })
    }

    /// Writes all that is queued, and the heartbeat if it is due.
    ///
    /// # Errors
    /// The socket failed, or the server accepted no bytes within the stall timeout.
    pub fn flush(&mut self) -> Result<(), Error> {
        run(&self.stream, &self.endpoint, Interest::Output, |endpoint, socket, now| {
            endpoint.flush(socket, now)
        })
    }

    /// Flushes, tells the server that no more will come, and reads until the server closes too or the
    /// [close timeout](Config::with_close_timeout) passes. The server's messages can still be received.
    ///
    /// ```
    /// # use netmsg::{net::BlockingClient, prelude::*};
    /// # #[derive(NetMessage)] #[msg(id = 1002)] struct Chat(String);
    /// # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    /// # let echo_server = listener.local_addr()?;
    /// # std::thread::spawn(move || listener.accept().and_then(|(s, _)| std::io::copy(&mut &s, &mut &s)));
    /// let mut client = BlockingClient::<Chat, Chat>::connect(echo_server)?;
    /// client.queue(&Chat("bye".into()))?;
    /// client.close()?;
    /// assert_eq!(client.recv()?.unwrap().0, "bye");
    /// assert!(client.recv()?.is_none());
    /// # Ok::<(), netmsg::net::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`flush`](Self::flush).
    pub fn close(&mut self) -> Result<(), Error> {
        run(&self.stream, &self.endpoint, Interest::Output, |endpoint, socket, now| {
            endpoint.close(socket, now)
        })
    }

    fn frame_within(&mut self, timeout: Duration) -> Result<Option<Frame<'_>>, Error> {
        let must_write = {
            let endpoint = lock(&self.endpoint);
            !endpoint.core.outbox.is_empty() || endpoint.is_heartbeat_due(Instant::now)
        };
        if must_write || self.arrivals.is_empty() {
            self.wait_for_frame(timeout)?;
        }
        Ok(self.arrivals.take_frame())
    }

    fn wait_for_frame(&mut self, timeout: Duration) -> Result<(), Error> {
        let deadline = Instant::now().checked_add(timeout);
        run(&self.stream, &self.endpoint, Interest::Input, |endpoint, socket, now| {
            let step = endpoint.exchange(&mut self.arrivals, socket, now)?;
            if matches!(step, Step::Wait(_)) && deadline.is_some_and(|deadline| deadline <= now) {
                return Err(Error(Cause::NoMessageYet(timeout)));
            }
            Ok(step.by(deadline))
        })
    }
}

impl<In, Out> Drop for BlockingClient<In, Out> {
    fn drop(&mut self) {
        close_dropped(&self.endpoint);
    }
}
