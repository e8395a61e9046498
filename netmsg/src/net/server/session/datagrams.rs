//! What the game loop asks of a session before it makes a datagram, and how it hands one over.

use alloc::vec::Vec;

use super::state::State;
use crate::net::core::{Datagram, Route, StateReport};

impl State {
    #[inline]
    pub(in crate::net::server) fn begin_state(&mut self, slot: usize) -> StateReport {
        self.link.update_datagram_room(&mut self.core);
        self.core.begin_state(slot)
    }

    pub(in crate::net::server) fn route_unreliable(&mut self, frame: &[u8]) -> Route {
        self.link.update_datagram_room(&mut self.core);
        self.core.route_unreliable(frame)
    }

    #[inline]
    pub(super) fn send_datagrams(&mut self, datagrams: Vec<Datagram>) {
        self.must_wake |= !datagrams.is_empty();
        datagrams.into_iter().for_each(|datagram| self.core.push_datagram(datagram));
    }
}
