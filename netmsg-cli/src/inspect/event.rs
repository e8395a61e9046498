//! The events that reading an input produces, for `decode` and `verify`.

use std::net::SocketAddr;
use std::time::Duration;
use std::{fmt, io};

use netmsg::net::__inspect::recorded_client;

use super::reading::{Reading, Spares};
use crate::model::{Key, Sender};

/// One direction between two sockets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Flow {
    pub transport: &'static str,
    pub from: SocketAddr,
    pub to: SocketAddr,
}

impl Flow {
    /// In a server's recording, returns who sends, and the id that the link was given.
    pub(super) fn recorded(&self) -> Option<(Sender, u64)> {
        let from_client = recorded_client(self.to.ip()).map(|id| (Sender::Client, id));
        from_client.or(recorded_client(self.from.ip()).map(|id| (Sender::Server, id)))
    }

    /// Its two ends. A recording holds an IPv4 address as an IPv6 one.
    pub(super) fn ends(&self) -> [SocketAddr; 2] {
        [self.from, self.to].map(|end| SocketAddr::new(end.ip().to_canonical(), end.port()))
    }

    fn describe(&self, client: Option<u64>) -> String {
        let ([from, to], way) =
            (self.ends(), if self.transport == "udp" { "datagram " } else { "" });
        match self.recorded() {
            Some((Sender::Client, id)) => {
                format!("{way}from client {} at {from}", client.unwrap_or(id))
            }
            Some((Sender::Server, id)) => {
                format!("{way}to client {} at {to}", client.unwrap_or(id))
            }
            None => format!("{} {from} > {to}", self.transport),
        }
    }
}

/// A packet of a capture.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stamp {
    /// Counted from 1, as in Wireshark.
    pub number: u64,
    /// The time since 1970.
    pub time: Duration,
}

/// Where in the input something was found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    pub packet: Option<Stamp>,
    pub flow: Option<Flow>,
    /// The position in the stream or datagram.
    pub offset: Option<u64>,
    /// In a recording, the client's id.
    pub client: Option<u64>,
    /// The size of the frame on the wire, with its header, or 0 if the event is not a frame.
    pub len: usize,
}

impl Origin {
    /// Returns `text`, preceded by the location if there is one.
    pub fn prefix(&self, text: impl fmt::Display) -> String {
        let parts = [
            self.packet.map(|packet| format!("packet {}", packet.number)),
            self.flow.map(|flow| flow.describe(self.client)),
            self.offset.map(|offset| format!("offset {offset}")),
        ];
        match parts.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            place if place.is_empty() => text.to_string(),
            place => format!("[{place}] {text}"),
        }
    }
}

/// What is said of [`Event::Encrypted`].
pub(super) const ENCRYPTED: &str = "the traffic is encrypted with TLS, so it cannot be read: let the server record it, with `Config::with_recording`";

pub enum Event<'a> {
    Message(Reading<'a, 'a>),
    /// A frame with a key that no set has. It is `kept` by a set with an `unknown` variant.
    Unknown {
        key: Key,
        body: &'a [u8],
        spares: Spares,
        kept: bool,
    },
    /// A control frame of a managed connection, by its kind. The text is a greeting's version or a goodbye's reason.
    Control(&'static str, Option<String>),
    /// A synced state whose values are unknown, because the input lacks its baseline.
    UnknownState {
        /// For the first of a series, the note that says why.
        note: Option<String>,
    },
    /// A frame that only takes room, such as one that came twice. The text says which kind.
    Overhead(&'static str),
    /// Bytes that could not be cut into frames, or that a capture lacks.
    Loss(String),
    /// TLS or QUIC. It is a finding, reported once for both directions.
    Encrypted,
    /// Information that is not a finding.
    Note(String),
}

pub type Sink<'a> = dyn FnMut(Origin, Event<'_>) -> io::Result<()> + 'a;
