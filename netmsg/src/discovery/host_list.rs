//! The hosts that a browser knows. It does no I/O and reads no clock: callers pass in datagrams and
//! the time.

use core::net::IpAddr;
use core::time::Duration;
use std::collections::BTreeMap;
use std::time::Instant;
use std::vec::Vec;

use super::uri::Uri;
use super::{Event, FoundHost, Layout, Response};

/// One entry for each server id that has answered lately. A [`Browser`](super::Browser) keeps one.
///
/// ```
/// use std::time::{Duration, Instant};
/// use netmsg::discovery::{HostList, Response};
///
/// let (mut list, now) = (HostList::new(7), Instant::now());
/// let datagram = Response::new(7, "kcp://my-pc:7777/", 42).to_bytes(None)?;
/// let events = list.receive(&datagram, [192, 168, 1, 20].into(), now);
/// assert_eq!(events[0].host().uri(), "kcp://192.168.1.20:7777/");
/// assert_eq!(list.expire(now + Duration::from_secs(10)).len(), 1);
/// # Ok::<(), netmsg::EncodeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct HostList {
    pub(super) handshake: i64,
    pub(super) expiry: Duration,
    pub(super) max_hosts: usize,
    layout: Option<Layout>,
    /// Oldest first.
    entries: Vec<Entry>,
    /// How many entries each address added to the list.
    shares: BTreeMap<IpAddr, usize>,
}

impl HostList {
    /// The default time that a host may be silent before it is lost. It allows three unanswered requests.
    pub const DEFAULT_EXPIRY: Duration = Duration::from_secs(10);

    /// The default limit on listed hosts. A full list takes about 16 MiB if each sent the largest datagram.
    pub const DEFAULT_MAX_HOSTS: usize = 256;

    /// The most addresses kept for one host. Two machines share fewer networks than that.
    pub const MAX_ADDRESSES: usize = 16;

    /// An empty list for the game with this handshake.
    pub const fn new(handshake: i64) -> Self {
        Self {
            handshake,
            expiry: Self::DEFAULT_EXPIRY,
            max_hosts: Self::DEFAULT_MAX_HOSTS,
            layout: None,
            entries: Vec::new(),
            shares: BTreeMap::new(),
        }
    }

    /// Reads every server id in this layout. With none, hosts are told apart by their id's bytes.
    #[must_use]
    pub fn with_layout(mut self, layout: impl Into<Option<Layout>>) -> Self {
        self.layout = layout.into();
        self
    }

    /// Sets how long a host may be silent before it is lost.
    #[must_use]
    pub const fn with_expiry(mut self, expiry: Duration) -> Self {
        self.expiry = expiry;
        self
    }

    /// Sets the most hosts listed. A full list turns newcomers away, unless one other address
    /// brought in over half of it: the newest entry of that address is then lost.
    #[must_use]
    pub const fn with_max_hosts(mut self, count: usize) -> Self {
        self.max_hosts = count;
        self
    }

    /// The hosts, in the order in which they were found.
    pub fn hosts(&self) -> impl ExactSizeIterator<Item = &FoundHost> {
        self.entries.iter().map(|entry| &entry.host)
    }

    /// Handles a datagram from `source`, and returns what changed. It is ignored unless it is a
    /// response with the right handshake and a uri.
    pub fn receive(&mut self, datagram: &[u8], source: IpAddr, now: Instant) -> Vec<Event> {
        let Some((key, host)) = self.read(datagram, source.to_canonical()) else {
            return Vec::new();
        };
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.key == key) {
            return Vec::from_iter(entry.refresh(host, now, self.expiry));
        }
        let mut events = Vec::from_iter(self.make_room(host.ip()));
        if self.entries.len() < self.max_hosts {
            *self.shares.entry(host.ip()).or_default() += 1;
            events.push(Event::Found(host.clone()));
            self.entries.push(Entry { key, origin: host.ip(), host, heard: [now].into() });
        }
        events
    }

    /// Drops the hosts and addresses that have been silent for the expiry.
    pub fn expire(&mut self, now: Instant) -> Vec<Event> {
        let expiry = self.expiry;
        let lost = self.entries.extract_if(.., |entry| !entry.keep_live_addresses(now, expiry));
        lost.map(|entry| entry.into_lost(&mut self.shares)).collect()
    }

    fn read(&self, datagram: &[u8], source: IpAddr) -> Option<(Key, FoundHost)> {
        let (response, id_bytes) = Response::with_id_bytes(datagram, self.layout).ok()?;
        let uri =
            Uri::parse(response.uri.filter(|_| response.handshake == self.handshake)?).ok()?;
        let key = match self.layout {
            Some(_) => Key::Number(response.server_id),
            None => Key::Bytes(id_bytes.into()),
        };
        let host = FoundHost {
            server_id: response.server_id,
            uri: uri.with_host(source),
            port: uri.port,
            addresses: [source].into(),
            data: response.data.into(),
        };
        Some((key, host))
    }

    /// Frees an entry of a full list if one other address holds over half of it, so that a machine
    /// that invents ids cannot shut the others out.
    fn make_room(&mut self, newcomer: IpAddr) -> Option<Event> {
        if self.entries.len() < self.max_hosts {
            return None;
        }
        let fair_share = self.max_hosts.div_ceil(2);
        let (&crowd, _) =
            self.shares.iter().find(|&(&ip, &share)| share > fair_share && ip != newcomer)?;
        let newest = self.entries.iter().rposition(|entry| entry.origin == crowd)?;
        Some(self.entries.remove(newest).into_lost(&mut self.shares))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Key {
    Number(i64),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug)]
struct Entry {
    key: Key,
    /// The address that first answered.
    origin: IpAddr,
    host: FoundHost,
    /// When each of the host's addresses last answered.
    heard: Vec<Instant>,
}

impl Entry {
    /// Records an answer. Only one from the chosen address can change the uri or data, so that two
    /// addresses which disagree do not cause endless `Changed` events.
    fn refresh(&mut self, answer: FoundHost, now: Instant, expiry: Duration) -> Option<Event> {
        let index = self.note_address(answer.ip(), now)?;
        if now.duration_since(self.heard[0]) >= expiry {
            self.heard.swap(0, index);
            self.host.addresses.swap(0, index);
            self.keep_live_addresses(now, expiry);
        }
        let differs = (&answer.uri, &answer.data) != (&self.host.uri, &self.host.data);
        (differs && answer.ip() == self.host.ip()).then(|| {
            self.host = FoundHost { addresses: self.host.addresses.clone(), ..answer };
            Event::Changed(self.host.clone())
        })
    }

    /// The index of the address, unless there is no room for it.
    fn note_address(&mut self, ip: IpAddr, now: Instant) -> Option<usize> {
        if let Some(index) = self.host.addresses.iter().position(|&known| known == ip) {
            self.heard[index] = now;
            return Some(index);
        }
        (self.heard.len() < HostList::MAX_ADDRESSES).then(|| {
            self.host.addresses.push(ip);
            self.heard.push(now);
            self.heard.len() - 1
        })
    }

    /// Drops silent addresses, and returns whether any is live. The chosen one stays until another
    /// answers, because a host that has gone falls silent on one address just before the next.
    fn keep_live_addresses(&mut self, now: Instant, expiry: Duration) -> bool {
        let is_live = |heard: Instant| now.duration_since(heard) < expiry;
        for index in (1..self.heard.len()).rev() {
            if !is_live(self.heard[index]) {
                self.heard.remove(index);
                self.host.addresses.remove(index);
            }
        }
        self.heard.iter().copied().any(is_live)
    }

    fn into_lost(self, shares: &mut BTreeMap<IpAddr, usize>) -> Event {
        if let Some(share @ 2..) = shares.remove(&self.origin) {
            shares.insert(self.origin, share - 1);
        }
        Event::Lost(self.host)
    }
}
