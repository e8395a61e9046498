//! The events that reading an input produces, for `decode` and `verify`.

use std::net::SocketAddr;
use std::time::Duration;
use std::{fmt, io};

use super::reading::{Reading, Spares};
use crate::model::Key;

/// One direction between two sockets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Flow {
    pub transport: &'static str,
    pub from: SocketAddr,
    pub to: SocketAddr,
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
}

impl Origin {
    /// Returns `text`, preceded by the location if there is one.
    pub fn prefix(&self, text: impl fmt::Display) -> String {
        let parts = [
            self.packet.map(|packet| format!("packet {}", packet.number)),
            self.flow.map(|Flow { transport, from, to }| format!("{transport} {from} > {to}")),
            self.offset.map(|offset| format!("offset {offset}")),
        ];
        match parts.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            place if place.is_empty() => text.to_string(),
            place => format!("[{place}] {text}"),
        }
    }
}

pub enum Event<'a> {
    Message(Reading<'a, 'a>),
    /// A frame with a key that no set has. It is `kept` by a set with an `unknown` variant.
    Unknown {
        key: Key,
        body: &'a [u8],
        spares: Spares,
        kept: bool,
    },
    /// A control frame of a managed connection, by its kind.
    Control(&'static str),
    /// Bytes that could not be cut into frames, or that a capture lacks.
    Loss(String),
    /// Information that is not a finding.
    Note(String),
}

pub type Sink<'a> = dyn FnMut(Origin, Event<'_>) -> io::Result<()> + 'a;
