use alloc::vec::Vec;
use core::marker::PhantomData;
use core::net::SocketAddr;
use std::io;

use tokio::net::{ToSocketAddrs, UdpSocket};

use super::config::Config;
use super::error::{Cause, Error};
use super::frames::{first_frame, refuse_views};
use super::marker::Messages;
use crate::{FromFrame, ToFrame};

/// The size of the receive buffer, which fits any datagram. With a smaller one, Unix would silently
/// truncate a large datagram, and Windows would return an error.
const RECEIVE_BUFFER: usize = 1 << 16;

/// A UDP socket that receives `In` and sends `Out`, as frames in datagrams.
///
/// It sends one frame a datagram, and receives any number. All methods are cancel safe.
///
/// ```
/// use netmsg::{net::UdpEndpoint, prelude::*};
///
/// #[derive(NetMessage, Debug, PartialEq)]
/// #[msg(id = 1)]
/// struct Jump(u8);
///
/// # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), netmsg::net::Error> {
/// let mut endpoint = UdpEndpoint::<Jump, Jump>::bind("127.0.0.1:0").await?;
/// endpoint.send_to(&Jump(3), endpoint.get_ref().local_addr()?).await?;
/// let (message, _sender) = endpoint.recv_from().await?;
/// assert_eq!(message?, Jump(3));
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct UdpEndpoint<In, Out> {
    socket: UdpSocket,
    config: Config,
    /// The last datagram, of which `received[taken..]` is whole frames not yet returned.
    received: Vec<u8>,
    taken: usize,
    sender: SocketAddr,
    messages: Messages<In, Out>,
}

impl<In, Out> UdpEndpoint<In, Out> {
    /// Binds a socket, with the default [`Config`].
    ///
    /// # Errors
    /// The address does not resolve, or is in use.
    pub async fn bind(addr: impl ToSocketAddrs) -> io::Result<Self> {
        Ok(Self::with_config(UdpSocket::bind(addr).await?, &Config::new()))
    }

    /// Wraps a socket, with the framings, limits and largest datagram of `config`.
    pub fn with_config(socket: UdpSocket, config: &Config) -> Self {
        Self {
            socket,
            config: config.clone(),
            received: Vec::with_capacity(RECEIVE_BUFFER),
            taken: 0,
            sender: SocketAddr::from(([0; 4], 0)),
            messages: PhantomData,
        }
    }

    /// Returns the socket, for its address and options.
    pub fn get_ref(&self) -> &UdpSocket {
        &self.socket
    }

    /// Sends a message in a datagram of its own.
    ///
    /// # Errors
    /// The message cannot be encoded, its frame is over the largest datagram, or the system refused it.
    /// The endpoint is still usable.
    pub async fn send_to(&self, message: &Out, target: SocketAddr) -> Result<(), Error>
    where
        Out: ToFrame,
    {
        let mut datagram = Vec::new();
        refuse_views(message)?;
        self.config.send_framing.write(message, &mut datagram)?;
        self.check_size(&datagram)?;
        self.socket.send_to(&datagram, target).await?;
        Ok(())
    }

    /// Waits for a message, and returns it with its sender. The inner error loses one datagram that
    /// is cut or too large, or one frame with a bad body. An empty datagram holds no message.
    ///
    /// # Errors
    /// The socket itself failed. A report that an earlier datagram was not delivered is ignored.
    pub async fn recv_from(&mut self) -> io::Result<(Result<In, Error>, SocketAddr)>
    where
        In: for<'de> FromFrame<'de>,
    {
        loop {
            let (config, rest) = (&self.config, &self.received[self.taken..]);
            if let Ok(Some((frame, len))) = first_frame(&config.recv_framing, &config.limits, rest)
            {
                self.taken += len;
                return Ok((frame.decode().map_err(Error::from), self.sender));
            }
            self.receive().await?;
            if let Err(error) = self.check_received() {
                self.taken = self.received.len();
                return Ok((Err(error), self.sender));
            }
        }
    }

    async fn receive(&mut self) -> io::Result<()> {
        self.received.clear();
        self.taken = 0;
        match self.socket.recv_buf_from(&mut self.received).await {
            Ok((_, sender)) => self.sender = sender,
            Err(error) if is_about_earlier_datagram(&error) => {
                tracing::debug!(%error, "an earlier datagram was not delivered");
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn check_received(&self) -> Result<(), Error> {
        self.check_size(&self.received)?;
        let fault = self.config.recv_framing.frames(&self.received).find_map(Result::err);
        fault.map_or(Ok(()), |error| Err(Error(Cause::CutDatagram(error))))
    }

    fn check_size(&self, datagram: &[u8]) -> Result<(), Error> {
        let limit = self.config.max_datagram;
        if datagram.len() > limit { Err(Error(Cause::LargeDatagram { limit })) } else { Ok(()) }
    }
}

/// Whether a failed receive only reports that a datagram which this side sent was not delivered.
fn is_about_earlier_datagram(error: &io::Error) -> bool {
    /// Windows reports an expired TTL so, and Rust has no `ErrorKind` for it.
    const WSAENETRESET: i32 = 10052;
    matches!(error.kind(), io::ErrorKind::ConnectionRefused | io::ErrorKind::ConnectionReset)
        || cfg!(windows) && error.raw_os_error() == Some(WSAENETRESET)
}
