//! The browser, which asks for hosts and lists those that answer.

use core::mem;
use core::net::SocketAddr;
use core::time::Duration;
use std::io::{self, ErrorKind};
use std::net::UdpSocket;
use std::time::Instant;
use std::vec::Vec;

use super::routes::Route;
use super::socket::{Inbox, explain};
use super::{DEFAULT_PORT, Event, FoundHost, HostList, Layout, Request};
use crate::{EncodeBody, EncodeError};

/// The longest that `wait` blocks, so that a lost host is reported on time.
const MAX_WAIT: Duration = Duration::from_millis(50);

/// The settings of a [`Browser`]: where it asks, and how often.
///
/// ```
/// use std::time::Duration;
/// use netmsg::discovery::{BrowserOptions, DEFAULT_PORT};
///
/// let browser = BrowserOptions::new(1234)
///     .with_target(([127, 0, 0, 1], DEFAULT_PORT))
///     .with_interval(Duration::from_secs(1))
///     .bind()?;
/// assert_eq!(browser.hosts().len(), 0);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BrowserOptions {
    list: HostList,
    port: u16,
    targets: Vec<SocketAddr>,
    interval: Duration,
}

impl BrowserOptions {
    /// The default time between two requests. It is the same as Mirror's.
    pub const DEFAULT_INTERVAL: Duration = Duration::from_secs(3);

    /// Settings for a browser that broadcasts to [`DEFAULT_PORT`] on every IPv4 interface that is up.
    pub const fn new(handshake: i64) -> Self {
        Self {
            list: HostList::new(handshake),
            port: DEFAULT_PORT,
            targets: Vec::new(),
            interval: Self::DEFAULT_INTERVAL,
        }
    }

    /// Sets the UDP port to which it broadcasts. A target has a port of its own.
    #[must_use]
    pub const fn with_port(mut self, port: u16) -> Self {
        self.port = port;
        self
    }

    /// Adds an address to send requests to. A browser with targets does not broadcast.
    #[must_use]
    pub fn with_target(mut self, target: impl Into<SocketAddr>) -> Self {
        self.targets.push(target.into());
        self
    }

    /// Sets the time between requests. Keep it well under the expiry, or live hosts get lost.
    #[must_use]
    pub const fn with_interval(mut self, interval: Duration) -> Self {
        self.interval = interval;
        self
    }

    /// Sets the layout of server ids. See [`HostList::with_layout`].
    #[must_use]
    pub fn with_layout(self, layout: impl Into<Option<Layout>>) -> Self {
        Self { list: self.list.with_layout(layout), ..self }
    }

    /// Sets how long a host may be silent before it is lost. See [`HostList::with_expiry`].
    #[must_use]
    pub fn with_expiry(self, expiry: Duration) -> Self {
        Self { list: self.list.with_expiry(expiry), ..self }
    }

    /// Sets the most hosts listed. See [`HostList::with_max_hosts`].
    #[must_use]
    pub fn with_max_hosts(self, count: usize) -> Self {
        Self { list: self.list.with_max_hosts(count), ..self }
    }

    /// Makes the browser. Nothing is sent before the first [`Browser::poll`].
    ///
    /// # Errors
    /// `InvalidInput` where the interval, the expiry, the most hosts or a port is zero; or no socket
    /// can be opened for a target. Having no network is not an error, because one may connect later.
    pub fn bind(self) -> io::Result<Browser> {
        if let Some(fault) = self.fault() {
            return Err(io::Error::new(ErrorKind::InvalidInput, fault));
        }
        let links = Route::to_targets(&self.targets).into_iter().map(Link::open);
        Ok(Browser {
            links: links.collect::<io::Result<_>>()?,
            broadcast_port: self.targets.is_empty().then_some(self.port),
            request: Request::new(self.list.handshake).to_bytes()?,
            list: self.list,
            interval: self.interval,
            last_asked: None,
            error: None,
            inbox: Inbox::new(),
        })
    }

    fn fault(&self) -> Option<&'static str> {
        let asks_port_zero = match self.targets.as_slice() {
            [] => self.port == 0,
            targets => targets.iter().any(|target| target.port() == 0),
        };
        let faults = [
            (self.interval.is_zero(), "the interval must be above zero"),
            (self.list.expiry.is_zero(), "the expiry must be above zero"),
            (self.list.max_hosts == 0, "the list must have room for a host"),
            (asks_port_zero, "no host can listen on port 0"),
        ];
        faults.into_iter().find_map(|(applies, fault)| applies.then_some(fault))
    }
}

#[derive(Debug)]
struct Link {
    route: Route,
    socket: UdpSocket,
}

impl Link {
    fn open(route: Route) -> io::Result<Self> {
        Ok(Self { socket: route.bind()?, route })
    }

    fn send(&self, request: &[u8], to: SocketAddr) -> io::Result<()> {
        let sent = self.socket.send_to(request, to);
        sent.map(drop).map_err(|error| explain(error, format_args!("cannot send to {to}")))
    }
}

/// Lists the hosts of one game. [`BrowserOptions::bind`] makes one.
///
/// ```
/// # use netmsg::discovery::{BrowserOptions, HostOptions};
/// # let options = HostOptions::new(1234, "kcp://my-pc:7777/");
/// # let mut host = options.with_ip([127, 0, 0, 1]).with_port(0).bind()?;
/// let mut browser = BrowserOptions::new(1234).with_target(host.local_addr()).bind()?;
/// while browser.poll().is_empty() {
///     host.poll();
/// }
/// assert_eq!(browser.hosts().next().unwrap().uri(), "kcp://127.0.0.1:7777/");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Browser {
    list: HostList,
    links: Vec<Link>,
    /// The port to broadcast to, or `None` if the browser has targets.
    broadcast_port: Option<u16>,
    request: Vec<u8>,
    interval: Duration,
    last_asked: Option<Instant>,
    error: Option<io::Error>,
    inbox: Inbox,
}

impl Browser {
    /// The hosts as of the last poll, in the order in which they were found.
    pub fn hosts(&self) -> impl ExactSizeIterator<Item = &FoundHost> {
        self.list.hosts()
    }

    /// Sets the game's own data, such as the mode wanted, for all later requests. `&()` clears it.
    ///
    /// # Errors
    /// The value cannot be encoded, or [`Request::to_bytes`] refuses it. The earlier data is then kept.
    pub fn set_data<T: EncodeBody + ?Sized>(&mut self, data: &T) -> Result<(), EncodeError> {
        let data = crate::to_vec(data)?;
        self.request = Request::new(self.list.handshake).with_data(&data).to_bytes()?;
        Ok(())
    }

    /// Reads the answers, asks again when that is due, and returns what changed. It never waits for the
    /// network, and does bounded work in a flood.
    pub fn poll(&mut self) -> Vec<Event> {
        let now = Instant::now();
        let mut events = Vec::new();
        for link in &self.links {
            self.inbox.drain(&link.socket, |datagram, source| {
                events.extend(self.list.receive(datagram, source.ip(), now));
            });
        }
        events.extend(self.list.expire(now));
        if self.until_due(now).is_zero() {
            self.last_asked = Some(now);
            self.error = self.ask().err();
        }
        events
    }

    /// Blocks until [`poll`](Self::poll) may have work, for at most `timeout`. It can end early.
    pub fn wait(&mut self, timeout: Duration) {
        let timeout = timeout.min(MAX_WAIT).min(self.until_due(Instant::now()));
        self.inbox.wait(self.links.iter().map(|link| &link.socket), timeout);
    }

    /// The error, if no request at all could be sent the last time. The browser keeps trying.
    pub fn send_error(&self) -> Option<&io::Error> {
        self.error.as_ref()
    }

    fn until_due(&self, now: Instant) -> Duration {
        self.last_asked.map_or(Duration::ZERO, |asked| self.interval.saturating_sub(now - asked))
    }

    /// Sends the request. Fails only if every send fails, because some always do on a VPN or a
    /// virtual adapter.
    fn ask(&mut self) -> io::Result<()> {
        let mut outcomes = Vec::new();
        if let Some(port) = self.broadcast_port {
            outcomes.extend(self.follow_interfaces(port).into_iter().map(Err));
        }
        for link in &self.links {
            outcomes.extend(link.route.destinations.iter().map(|&to| link.send(&self.request, to)));
        }
        for error in outcomes.iter().filter_map(|outcome| outcome.as_ref().err()) {
            tracing::debug!(%error, "a discovery request was not sent");
        }
        outcomes.into_iter().reduce(Result::or).unwrap_or_else(|| {
            Err(io::Error::new(ErrorKind::NetworkDown, "no IPv4 interface is up"))
        })
    }

    /// Opens a socket for each new interface and closes those of interfaces that have gone. The
    /// others stay open, because answers may be on their way to them.
    fn follow_interfaces(&mut self, port: u16) -> Vec<io::Error> {
        let routes = match Route::to_every_subnet(port) {
            Ok(routes) => routes,
            Err(error) => return [error].into(),
        };
        let (mut old, mut errors) = (mem::take(&mut self.links), Vec::new());
        for route in routes {
            let kept = old.iter().position(|link| link.route == route);
            match kept.map_or_else(|| Link::open(route), |index| Ok(old.swap_remove(index))) {
                Ok(link) => self.links.push(link),
                Err(error) => errors.push(error),
            }
        }
        errors
    }
}
