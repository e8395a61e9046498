//! A client that needs no async runtime.

mod socket;

use core::marker::PhantomData;
use core::time::Duration;
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Instant;

use self::socket::{Interest, run};
use super::addresses::first_that_works;
use super::config::Config;
use super::endpoint::Endpoint;
use super::error::{Cause, Error};
use super::marker::Messages;
use super::probe::SocketProbe;
use super::state::{Step, earliest};
use crate::frame::{Holds, Request};
use crate::{Frame, FromFrame, ToFrame};

/// A TCP client on `std::net`, for tools and bots. It receives `In` and sends `Out`.
///
/// It has no thread of its own, so heartbeats are sent only while it receives or flushes.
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
    stream: TcpStream,
    endpoint: Endpoint,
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

    /// Connects to the first address of `addr` that answers within the stall timeout, with
    /// `TCP_NODELAY` on.
    ///
    /// # Errors
    /// The name does not resolve, or no address answers.
    pub fn connect_with(addr: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        let timeout = config.stall_timeout.unwrap_or(Config::DEFAULT_STALL_TIMEOUT);
        let stream = first_that_works(addr.to_socket_addrs()?, |addr| {
            TcpStream::connect_timeout(&addr, timeout)
        })?;
        stream.set_nodelay(true)?;
        let endpoint = Endpoint::new(config, SocketProbe::of(&stream), Instant::now());
        Ok(Self { stream, endpoint, messages: PhantomData })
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
    /// Also [`NoMessageYet`](super::ErrorKind::NoMessageYet), which loses nothing.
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
    /// [`NoReply`](super::ErrorKind::NoReply) and [`BacklogFull`](super::ErrorKind::BacklogFull),
    /// which lose nothing; those of [`queue`](Self::queue); or the connection ended.
    pub fn call<R>(&mut self, request: R, timeout: Duration) -> Result<R::Reply, Error>
    where
        R: Request<Reply: for<'de> FromFrame<'de>> + ToFrame,
        Out: Holds<R>,
    {
        let mut call = self.endpoint.begin_call(request, timeout)?;
        run(&self.stream, &mut self.endpoint, Interest::Input, |endpoint, socket, now| {
            endpoint.await_reply(&mut call, socket, now)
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
        self.endpoint.outgoing.queue(message)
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

    /// Writes all that is queued, and the heartbeat if it is due.
    ///
    /// # Errors
    /// The socket failed, or the server accepted no bytes within the stall timeout.
    pub fn flush(&mut self) -> Result<(), Error> {
        run(&self.stream, &mut self.endpoint, Interest::Output, |endpoint, socket, now| {
            endpoint.outgoing.flush(socket, now)
        })
    }

    /// Flushes, tells the server that no more will come, and waits until the client can be dropped
    /// without losing what it sent. The server's messages can still be received.
    ///
    /// The wait ends when the server closes too, or has everything and is silent, or at the
    /// [close timeout](Config::with_close_timeout).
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
    /// As [`flush`](Self::flush), or bytes were still unsent at the close timeout.
    pub fn close(&mut self) -> Result<(), Error> {
        run(&self.stream, &mut self.endpoint, Interest::Output, |endpoint, socket, now| {
            endpoint.close(socket, now)
        })
    }

    fn frame_within(&mut self, timeout: Duration) -> Result<Option<Frame<'_>>, Error> {
        let Endpoint { incoming, outgoing, .. } = &self.endpoint;
        let must_write = outgoing.queued() > 0 || outgoing.is_heartbeat_due(Instant::now);
        if must_write || !incoming.has_frame() {
            self.wait_for_frame(timeout).inspect_err(|error| {
                if error.is_fatal() {
                    self.endpoint.incoming.finish();
                }
            })?;
        }
        Ok(self.endpoint.incoming.take_frame())
    }

    fn wait_for_frame(&mut self, timeout: Duration) -> Result<(), Error> {
        let deadline = Instant::now().checked_add(timeout);
        run(&self.stream, &mut self.endpoint, Interest::Input, |endpoint, socket, now| {
            let Step::Wait(wake_at) = endpoint.receive(socket, now)? else { return Ok(Step::Done) };
            if deadline.is_some_and(|deadline| deadline <= now) {
                return Err(Error(Cause::NoMessageYet(timeout)));
            }
            Ok(Step::Wait(earliest([wake_at, deadline])))
        })
    }
}
