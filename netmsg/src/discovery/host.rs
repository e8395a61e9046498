//! The host, which answers the requests of browsers.

use core::net::{IpAddr, Ipv4Addr, SocketAddr};
use core::time::Duration;
use std::io;
use std::net::UdpSocket;
use std::string::String;
use std::time::Instant;
use std::vec::Vec;

use super::datagram::within_limit;
use super::rate_limit::RateLimit;
use super::routes::Subnet;
use super::socket::{self, Inbox};
use super::{DEFAULT_PORT, Layout, Request, Response, server_id};
use crate::{EncodeBody, EncodeError};

/// The settings of a [`Host`]: what it answers, and where it listens.
///
/// ```
/// use netmsg::discovery::HostOptions;
///
/// let options = HostOptions::new(1234, "kcp://my-pc:7777/");
/// let host = options.with_ip([127, 0, 0, 1]).with_port(0).bind()?;
/// println!("answering on {}", host.local_addr());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct HostOptions {
    handshake: i64,
    uri: String,
    address: SocketAddr,
    layout: Option<Layout>,
    server_id: Option<i64>,
}

impl HostOptions {
    /// Settings for a host that listens on every IPv4 interface, at [`DEFAULT_PORT`].
    ///
    /// `uri` is where players connect, such as `kcp://my-pc:7777/`. Any valid host name will do,
    /// because browsers replace it with the address that answered.
    pub fn new(handshake: i64, uri: impl Into<String>) -> Self {
        let address = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into();
        Self { handshake, uri: uri.into(), address, layout: None, server_id: None }
    }

    /// Listens on one address of this machine, and for the broadcasts of its subnet.
    #[must_use]
    pub fn with_ip(mut self, ip: impl Into<IpAddr>) -> Self {
        self.address.set_ip(ip.into());
        self
    }

    /// Sets the UDP port for requests. With 0 the system picks one, which is not shared.
    #[must_use]
    pub fn with_port(mut self, port: u16) -> Self {
        self.address.set_port(port);
        self
    }

    /// Writes the server id in this layout, not in the form that every Mirror accepts.
    #[must_use]
    pub fn with_layout(mut self, layout: impl Into<Option<Layout>>) -> Self {
        self.layout = layout.into();
        self
    }

    /// Sets the server id, which is otherwise random. Hosts with the same id are listed as one
    /// host.
    #[must_use]
    pub fn with_server_id(mut self, server_id: impl Into<Option<i64>>) -> Self {
        self.server_id = server_id.into();
        self
    }

    /// Opens the port. Nothing is answered before the first [`Host::poll`].
    ///
    /// # Errors
    /// `InvalidInput` for a uri that [`Response::to_bytes`] refuses; or the port cannot be bound,
    /// for example because another program holds it without sharing it.
    pub fn bind(self) -> io::Result<Host> {
        let server_id = self.server_id.map_or_else(server_id::random, Ok)?;
        let response = Response::new(self.handshake, &self.uri, server_id).to_bytes(self.layout)?;
        let socket = match self.address.port() {
            0 => socket::bind(self.address, |_| Ok(())),
            _ => socket::bind(self.address, socket::share_port),
        }?;
        let local_addr = socket.local_addr()?;
        let mut listeners = Vec::from([Listener { socket, only_from: None }]);
        listeners.extend(broadcast_listeners(local_addr));
        Ok(Host {
            handshake: self.handshake,
            server_id,
            local_addr,
            data_start: response.len(),
            response,
            listeners,
            limit: RateLimit::default(),
            inbox: Inbox::new(),
        })
    }
}

#[derive(Debug)]
struct Listener {
    socket: UdpSocket,
    only_from: Option<Subnet>,
}

/// Opens extra sockets for broadcasts, where the system allows it. On Unix, a socket that is bound
/// to one address receives none.
fn broadcast_listeners(local: SocketAddr) -> Vec<Listener> {
    if cfg!(windows) || local.ip().is_unspecified() {
        return Vec::new();
    }
    let mut subnets = Subnet::all().into_iter().flatten();
    let Some(subnet) = subnets.find(|subnet| subnet.ip == local.ip()) else { return Vec::new() };
    let everyone = (!subnet.ip.is_loopback()).then_some(Ipv4Addr::BROADCAST);
    let listen = |ip: Ipv4Addr| {
        let socket = socket::bind((ip, local.port()).into(), socket::share_port)
            .inspect_err(|error| tracing::debug!(%error, "the host misses some broadcasts"));
        Some(Listener { socket: socket.ok()?, only_from: Some(subnet) })
    };
    subnet.broadcast().into_iter().chain(everyone).filter_map(listen).collect()
}

/// Answers the browsers of one game, until it is dropped. [`HostOptions::bind`] makes one.
///
/// Several hosts on one machine share the port: each hears every broadcast, but a request sent to
/// the machine's own address reaches only one of them.
///
/// ```
/// # use netmsg::discovery::HostOptions;
/// # let options = HostOptions::new(1234, "kcp://my-pc:7777/").with_ip([127, 0, 0, 1]).with_port(0);
/// let mut host = options.bind()?;
/// host.set_data(&String::from("Alice's room"))?;
/// host.poll(); // call this once a frame
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Host {
    handshake: i64,
    server_id: i64,
    local_addr: SocketAddr,
    response: Vec<u8>,
    data_start: usize,
    /// The first socket also sends the answers.
    listeners: Vec<Listener>,
    limit: RateLimit,
    inbox: Inbox,
}

impl Host {
    /// The most answers a second to one IP address, which is enough for 30 browsers there. A burst
    /// may be twice as large.
    pub const ANSWERS_PER_SOURCE_PER_SECOND: u32 = 20;

    /// The most answers a second in all. That is enough for 600 browsers, and limits what forged
    /// requests can make the host send to under 600 kB a second. A burst may be twice as large.
    pub const ANSWERS_PER_SECOND: u32 = 400;

    /// The id by which browsers know this run of the host.
    pub fn server_id(&self) -> i64 {
        self.server_id
    }

    /// The address on which it listens.
    pub fn local_addr(&self) -> SocketAddr {
        self.local_addr
    }

    /// Sets the game's own data, such as a room's name, for all later answers. `&()` clears it.
    ///
    /// # Errors
    /// The value cannot be encoded, or the answer would pass [`MAX_SENT_LEN`](super::MAX_SENT_LEN).
    /// The earlier data is then kept.
    pub fn set_data<T: EncodeBody + ?Sized>(&mut self, data: &T) -> Result<(), EncodeError> {
        let mut response = self.response[..self.data_start].to_vec();
        crate::to_buf(data, &mut response)?;
        self.response = within_limit(response)?;
        Ok(())
    }

    /// Answers the requests that have arrived. It never blocks, and does bounded work in a flood.
    pub fn poll(&mut self) {
        self.poll_with(|_, _| true);
    }

    /// Like [`poll`](Self::poll), but answers only the requests for which `accept` returns true.
    /// It is called with each request and its source.
    pub fn poll_with(&mut self, mut accept: impl FnMut(Request<'_>, SocketAddr) -> bool) {
        let now = Instant::now();
        for listener in &self.listeners {
            self.inbox.drain(&listener.socket, |datagram, source| {
                if datagram.starts_with(&self.handshake.to_le_bytes())
                    && listener.only_from.is_none_or(|subnet| subnet.contains(source.ip()))
                    && Request::from_bytes(datagram).is_ok_and(|request| accept(request, source))
                    && self.limit.allow(source.ip(), now)
                    && let Err(error) = self.listeners[0].socket.send_to(&self.response, source)
                {
                    tracing::debug!(%error, %source, "cannot answer a discovery request");
                }
            });
        }
    }

    /// Blocks until [`poll`](Self::poll) may have work, for at most `timeout`. It can end early.
    pub fn wait(&mut self, timeout: Duration) {
        self.inbox.wait(self.listeners.iter().map(|listener| &listener.socket), timeout);
    }
}
