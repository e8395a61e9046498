//! Follows each connection as its two ends do: its version, its states, and the links over which it resumes.

mod speaker;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::net::SocketAddr;
use std::rc::{Rc, Weak};

use netmsg::sync::Order;

pub(super) use self::speaker::{Heard, Speaker};
use super::catalog::{Catalog, Version};
use super::deltas::Baselines;
use super::event::Flow;
use super::synced::SyncedStates;
use crate::model::Sender;

/// What all senders of an input share.
pub(super) struct Conversations<'p> {
    catalog: &'p Catalog<'p>,
    /// By the two ends, with the lower first, and whether they are UDP's.
    links: RefCell<WeakMap<([SocketAddr; 2], bool), Link<'p>>>,
    by_token: RefCell<WeakMap<[u8; 16], Conversation<'p>>>,
    said: RefCell<HashSet<&'static str>>,
}

/// One socket's pair of directions.
struct Link<'p> {
    conversation: Rc<RefCell<Conversation<'p>>>,
    /// Whether its directions are in the other order than the conversation's parties.
    is_swapped: bool,
    /// For each direction, how many bytes of messages the connection has carried before the next frame.
    positions: [Option<u64>; 2],
    /// It began with a resume.
    is_resumed: bool,
    /// Only its first welcome counts, so there are no more tokens than links.
    is_welcomed: bool,
}

/// A connection, over any number of links.
struct Conversation<'p> {
    /// `None` until its first frame.
    version: Option<&'p Version<'p>>,
    /// Set if the client has greeted with a version whose schema is not given. Its name is taken for the one report.
    unknown_version: Option<Option<String>>,
    parties: [Party<'p>; 2],
    /// Which party is the server, once it has offered to resume.
    server: Option<usize>,
    /// In a recording, the client's id.
    client: Option<u64>,
}

/// What one end has sent so far.
#[derive(Default)]
struct Party<'p> {
    baselines: Baselines<'p>,
    synced: SyncedStates,
    order: Order,
    /// The number that the stream has announced for its next message.
    announced: Option<u32>,
    /// The position up to which its messages have been shown.
    shown: u64,
}

impl<'p> Conversations<'p> {
    pub(super) fn new(catalog: &'p Catalog<'p>) -> Rc<Self> {
        let (links, by_token, said) = Default::default();
        Rc::new(Self { catalog, links, by_token, said })
    }

    /// `begins_link` is true for a client's SYN, after which the same ports belong to another link.
    pub(super) fn speaker(
        self: &Rc<Self>,
        flow: Option<Flow>,
        side: Option<Sender>,
        begins_link: bool,
    ) -> Speaker<'p> {
        let recorded = flow.and_then(|flow| flow.recorded());
        // A recording's datagrams belong to the link that has the same ends.
        let key = flow.map(|it| {
            ([it.from.min(it.to), it.from.max(it.to)], it.transport == "udp" && recorded.is_none())
        });
        let mut links = self.links.borrow_mut();
        let link =
            key.filter(|_| !begins_link).and_then(|key| links.get(&key)).unwrap_or_else(|| {
                let conversation = Conversation::new(recorded.map(|(_, client)| client));
                let link = Rc::new(RefCell::new(Link {
                    conversation,
                    is_swapped: false,
                    positions: [None; 2],
                    is_resumed: false,
                    is_welcomed: false,
                }));
                key.into_iter().for_each(|key| links.insert(key, &link));
                link
            });
        Speaker::new(self.clone(), link, flow, recorded.map(|(side, _)| side).or(side))
    }

    pub(super) fn is_managed(&self) -> bool {
        self.catalog.current().is_managed()
    }

    /// Returns true the first time for each text.
    pub(super) fn is_news(&self, text: &'static str) -> bool {
        self.said.borrow_mut().insert(text)
    }
}

impl Conversation<'_> {
    fn new(client: Option<u64>) -> Rc<RefCell<Self>> {
        Rc::new(RefCell::new(Self {
            version: None,
            unknown_version: None,
            parties: Default::default(),
            server: None,
            client,
        }))
    }
}

impl Party<'_> {
    fn mark_gap(&mut self, cause: &'static str) {
        self.baselines.mark_gap(cause);
        self.synced.mark_gap(cause);
        self.announced = None;
    }
}

/// Finds what the remembered senders keep alive. The rest is swept out whenever the map has grown by a quarter.
struct WeakMap<Key, Value> {
    entries: HashMap<Key, Weak<RefCell<Value>>>,
    len_after_sweep: usize,
}

impl<Key, Value> Default for WeakMap<Key, Value> {
    fn default() -> Self {
        Self { entries: HashMap::new(), len_after_sweep: 0 }
    }
}

impl<Key: Hash + Eq, Value> WeakMap<Key, Value> {
    fn get(&self, key: &Key) -> Option<Rc<RefCell<Value>>> {
        self.entries.get(key)?.upgrade()
    }

    fn insert(&mut self, key: Key, value: &Rc<RefCell<Value>>) {
        if self.entries.len() > self.len_after_sweep * 5 / 4 + 64 {
            self.entries.retain(|_, value| value.strong_count() > 0);
            self.len_after_sweep = self.entries.len();
        }
        self.entries.insert(key, Rc::downgrade(value));
    }
}
