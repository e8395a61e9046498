use core::marker::PhantomData;
use core::time::Duration;
use std::io::{self, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::time::Instant;

use super::error::Cause;
use super::liveness::{Watchdog, earliest};
use super::send_buffer::SendBuffer;
use super::{Config, Error, Messages, first_that_works};
use crate::{Frame, FromFrame, Splitter, ToFrame};

/// A TCP client on `std::net`, for tools and bots. It receives `In` and sends `Out`.
///
/// It has no thread of its own: heartbeats leave while it receives or flushes.
///
/// ```no_run
/// use netmsg::{net::BlockingClient, prelude::*};
///
/// #[derive(NetMessage, Debug)]
/// #[msg(id = 1002)]
/// struct Chat(String);
///
/// let mut client = BlockingClient::<Chat, Chat>::connect("localhost:8080")?;
/// client.send(&Chat("hello".into()))?;
/// println!("{:?}", client.recv()?);
/// # Ok::<(), netmsg::net::Error>(())
/// ```
#[derive(Debug)]
pub struct BlockingClient<In, Out> {
    stream: TcpStream,
    splitter: Splitter,
    idle: Watchdog,
    has_ended: bool,
    buffer: SendBuffer,
    stall_timeout: Duration,
    messages: Messages<In, Out>,
}

impl<In, Out> BlockingClient<In, Out> {
    /// Connects with the default [`Config`].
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
        let stall_timeout = config.stall_timeout;
        let stream = first_that_works(addr.to_socket_addrs()?, |addr| {
            TcpStream::connect_timeout(&addr, stall_timeout)
        })?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(stall_timeout))?;
        Ok(Self {
            stream,
            splitter: config.splitter(),
            idle: Watchdog::new(config.idle_timeout.unwrap_or(Duration::MAX)),
            has_ended: false,
            buffer: SendBuffer::new(config, Instant::now()),
            stall_timeout,
            messages: PhantomData,
        })
    }

    /// The socket, for its addresses and options.
    pub fn get_ref(&self) -> &TcpStream {
        &self.stream
    }

    /// Flushes, then waits for a message. `None` is the end of the stream.
    ///
    /// # Errors
    /// A bad body, which loses one message; or a [fatal](Error::is_fatal) error, after which this
    /// gives `None`.
    pub fn recv(&mut self) -> Result<Option<In>, Error>
    where
        In: for<'de> FromFrame<'de>,
    {
        self.recv_timeout(Duration::MAX)
    }

    /// As [`recv`](Self::recv), but waits for `timeout` at most.
    ///
    /// # Errors
    /// Also [`NoMessageYet`](super::ErrorKind::NoMessageYet), which loses nothing.
    pub fn recv_timeout(&mut self, timeout: Duration) -> Result<Option<In>, Error>
    where
        In: for<'de> FromFrame<'de>,
    {
        Ok(self.frame_within(timeout)?.map(|frame| frame.decode()).transpose()?)
    }

    /// As [`recv`](Self::recv), but lends the frame: for borrowing messages, tables and routers.
    ///
    /// # Errors
    /// As `recv`, bad bodies aside.
    pub fn recv_frame(&mut self) -> Result<Option<Frame<'_>>, Error> {
        self.frame_within(Duration::MAX)
    }

    /// Queues a message for the next [`flush`](Self::flush), so that many leave in one write.
    ///
    /// # Errors
    /// The message cannot be encoded, the queue is full, or sending is over. Nothing was queued.
    pub fn queue(&mut self, message: &Out) -> Result<(), Error>
    where
        Out: ToFrame,
    {
        self.buffer.push(message)
    }

    /// Queues a message and flushes.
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
    /// The socket failed, or the server took no bytes within the stall timeout.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.buffer.check_open()?;
        self.buffer.beat(Instant::now())?;
        while let bytes @ [_, ..] = self.buffer.unwritten() {
            match self.stream.write(bytes) {
                Err(error) if is_timeout(&error) => {
                    self.buffer.close(io::ErrorKind::TimedOut);
                    return Err(Error(Cause::Stalled(self.stall_timeout)));
                }
                result => self.buffer.advance(result)?,
            }
        }
        Ok(())
    }

    /// Flushes, and tells the server that no more will come. Its messages can still be received.
    ///
    /// # Errors
    /// As [`flush`](Self::flush).
    pub fn close(&mut self) -> Result<(), Error> {
        self.flush()?;
        self.buffer.close(io::ErrorKind::BrokenPipe);
        Ok(self.stream.shutdown(Shutdown::Write)?)
    }

    fn frame_within(&mut self, timeout: Duration) -> Result<Option<Frame<'_>>, Error> {
        if !self.has_ended {
            let waited = self.wait_for_frame(timeout);
            self.has_ended |= waited.as_ref().is_err_and(Error::is_fatal);
            waited?;
        }
        if self.has_ended {
            return Ok(None);
        }
        self.idle.feed();
        Ok(self.splitter.next_frame()?)
    }

    fn wait_for_frame(&mut self, timeout: Duration) -> Result<(), Error> {
        let deadline = Instant::now().checked_add(timeout);
        self.flush_quietly()?;
        while !self.splitter.has_frame()? {
            self.idle.wait(Instant::now());
            let wake = earliest([deadline, self.idle.deadline(), self.buffer.next_heartbeat()]);
            if self.read_until(wake)? == Some(0) {
                self.has_ended = true;
                return Ok(self.splitter.finish()?);
            }
            if self.splitter.has_frame()? {
                break;
            }
            let now = Instant::now();
            // Bytes that wait for a slow caller may hold the rest of a frame that came in time.
            if self.idle.has_expired(now) && !self.has_unread_bytes()? {
                return Err(Error(Cause::Idle(self.idle.timeout())));
            }
            if deadline.is_some_and(|deadline| deadline <= now) {
                return Err(Error(Cause::NoMessageYet(timeout)));
            }
            self.flush_quietly()?;
        }
        Ok(())
    }

    /// A failed write must not hide the messages that came before it. The next send reports it.
    fn flush_quietly(&mut self) -> Result<(), Error> {
        match self.flush() {
            Err(error) if error.kind() == super::ErrorKind::Io => Ok(()),
            result => result,
        }
    }

    /// Reads once, and gives the count, or `None` if nothing came in time.
    fn read_until(&mut self, deadline: Option<Instant>) -> io::Result<Option<usize>> {
        // A socket refuses a timeout of zero.
        let left = |at: Instant| at.duration_since(Instant::now()).max(Duration::from_micros(1));
        self.stream.set_read_timeout(deadline.map(left))?;
        match self.splitter.read_from(&mut self.stream) {
            Err(error) if is_timeout(&error) => Ok(None),
            result => result.map(Some),
        }
    }

    fn has_unread_bytes(&self) -> io::Result<bool> {
        self.stream.set_nonblocking(true)?;
        let has_bytes = self.stream.peek(&mut [0]).is_ok();
        self.stream.set_nonblocking(false)?;
        Ok(has_bytes)
    }
}

/// Whether the socket's own timeout ran out. On Unix, `TimedOut` is a dead connection.
fn is_timeout(error: &io::Error) -> bool {
    error.kind() == if cfg!(windows) { io::ErrorKind::TimedOut } else { io::ErrorKind::WouldBlock }
}
