//! What a managed connection sends and receives beside its stream: unreliable messages, synced states, and the
//! acknowledgements of those states. A datagram holds whole frames, as the stream does.

#![cfg_attr(
    not(feature = "webtransport"),
    allow(dead_code, reason = "no other link has datagrams")
)]

#[cfg(feature = "schema")]
mod receiving;
mod states;

use alloc::vec::Vec;

use self::states::SentState;
pub(in crate::net) use self::states::StateId;
#[cfg(feature = "tokio")]
pub(in crate::net) use self::states::StateReport;
use super::control::Control;
use super::{Managed, Stage};
use crate::ToFrame;
use crate::net::config::Side;
use crate::net::core::{Core, Encoded};
use crate::net::error::Error;

/// An unreliable message does not wait behind more bytes than this, so it adds little delay to reliable ones.
const MAX_BACKLOG: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Datagrams {
    /// `None` unless the current link has datagrams.
    room: Option<DatagramRoom>,
    outgoing: Vec<Encoded<'static>>,
    /// The number of the last unreliable message that was sent.
    last_message: u32,
    /// The number that the stream has announced for its next message.
    announced: Option<u32>,
    #[cfg(feature = "schema")]
    order: crate::sync::Order,
    /// On a server, the last state of each synced message.
    states: Vec<SentState>,
}

/// What a link can send now.
#[derive(Clone, Copy)]
pub(in crate::net) struct DatagramRoom {
    pub(in crate::net) max_len: usize,
    /// It is too slow for what it has been given, and drops datagrams for a while.
    pub(in crate::net) is_congested: bool,
}

/// A datagram on its way to the core.
pub(in crate::net) struct Datagram {
    pub(in crate::net) frames: Encoded<'static>,
    /// Set if it holds a state.
    pub(in crate::net) state: Option<StateId>,
}

/// How an unreliable message is sent.
pub(in crate::net) enum Route {
    Datagram(Datagram),
    /// After this control frame, which is empty if the connection never has datagrams.
    Stream(Vec<u8>),
    Dropped,
}

impl Datagrams {
    /// The stream has announced an unreliable message.
    pub(super) fn announce(&mut self, number: u32) -> Result<(), Error> {
        match self.announced.replace(number) {
            None => Ok(()),
            Some(_) => Err(Error::violation("two numbers for one unreliable message")),
        }
    }

    pub(super) fn has_output(&self) -> bool {
        !self.outgoing.is_empty()
    }

    pub(super) fn on_lost_link(&mut self) {
        (self.room, self.outgoing) = (None, Vec::new());
    }
}

impl Managed {
    /// A server sends no datagram until it knows that its welcome has arrived.
    fn datagram_room(&self) -> Option<DatagramRoom> {
        let room = self.datagrams.as_ref()?.room.filter(|_| self.absence.is_none())?;
        let max_len = if matches!(self.stage, Stage::Open) { room.max_len } else { 0 };
        Some(DatagramRoom { max_len, ..room })
    }
}

impl Core {
    fn datagrams(&mut self) -> Option<&mut Datagrams> {
        self.managed.as_mut()?.datagrams.as_deref_mut()
    }

    pub(in crate::net) fn set_datagram_room(&mut self, room: Option<DatagramRoom>) {
        let can_write = self.can_write();
        if let Some(datagrams) = self.datagrams() {
            datagrams.room = room.filter(|_| can_write);
        }
    }

    /// Takes the datagrams that wait to be sent.
    pub(in crate::net) fn take_datagrams(&mut self) -> Vec<Encoded<'static>> {
        let datagrams =
            self.datagrams().map(|it| core::mem::take(&mut it.outgoing)).unwrap_or_default();
        if let Some(tap) = &mut self.tap {
            datagrams.iter().for_each(|datagram| tap.on_datagram(Side::Server, datagram.bytes()));
        }
        datagrams
    }

    /// Gives an unreliable message its number, and chooses its way. It is dropped if it would have to wait for
    /// a resume, for a congested link, or behind a backlog.
    pub(in crate::net) fn route_unreliable(&mut self, frame: &[u8]) -> Route {
        let room = self.managed.as_ref().and_then(|managed| managed.datagram_room());
        let number = self.datagrams().map(|datagrams| {
            datagrams.last_message = datagrams.last_message.wrapping_add(1);
            datagrams.last_message
        });
        let mut bytes = number
            .map_or(Vec::new(), |number| Control::Unreliable { number }.to_frame(&self.config));
        if self.is_away() || room.is_some_and(|room| room.is_congested) {
            return Route::Dropped;
        }
        if room.is_some_and(|room| bytes.len() + frame.len() <= room.max_len) {
            bytes.extend_from_slice(frame);
            let frames = Encoded::Copied { bytes: bytes.into(), frames: 1 };
            return Route::Datagram(Datagram { frames, state: None });
        }
        if self.outbox.len() > MAX_BACKLOG.min(self.config.max_send_queue / 8) {
            return Route::Dropped;
        }
        self.traffic.stream_fallbacks += u64::from(room.is_some());
        Route::Stream(bytes)
    }

    /// A client's `send_unreliable`.
    pub(in crate::net) fn queue_unreliable(&mut self, message: &impl ToFrame) -> Result<(), Error> {
        self.check_open()?;
        let mut frame = Vec::new();
        self.framer.write(message, &mut frame)?;
        match self.route_unreliable(&frame) {
            Route::Datagram(datagram) => self.push_datagram(datagram),
            Route::Stream(number) => self.outbox.pack(&[number, frame].concat(), 1),
            Route::Dropped => {}
        }
        Ok(())
    }

    pub(in crate::net) fn push_datagram(&mut self, Datagram { frames, state }: Datagram) {
        if self.check_open().is_err() {
            return;
        }
        let len = frames.bytes().len() as u64;
        let Some(datagrams) = self.datagrams() else { return };
        if let Some(state) = state {
            datagrams.await_acknowledgement(state, &frames);
        }
        if datagrams.room.is_some() {
            datagrams.outgoing.push(frames);
            self.traffic.datagrams_sent += 1;
            self.traffic.frames_sent += 1;
            self.traffic.bytes_sent += len;
        }
    }
}
