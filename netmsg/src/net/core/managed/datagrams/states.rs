//! Makes sure that the last state arrives: if its datagram is not acknowledged in time, it follows on the stream.

use alloc::vec::Vec;
use core::time::Duration;
use std::time::Instant;

use super::Datagrams;
use crate::net::core::{Core, Encoded, WakeAt};

/// An acknowledgement may take two round trips and this long, since a client may answer only once in a frame.
const GRACE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub(in crate::net) struct StateId {
    pub(in crate::net) slot: usize,
    pub(in crate::net) number: u32,
}

/// What decides the baseline of the next state, and whether it fits in a datagram.
pub(in crate::net) struct StateReport {
    /// The newest state that the client has.
    pub(in crate::net) acknowledged: Option<u32>,
    /// The longest datagram that may be sent now. `None` if the link has none.
    pub(in crate::net) max_datagram_len: Option<usize>,
}

pub(super) struct SentState {
    slot: usize,
    acknowledged: Option<u32>,
    unacknowledged: Option<Unacknowledged>,
}

/// The last state, if it went in a datagram.
struct Unacknowledged {
    number: u32,
    frame: Encoded<'static>,
    resend_at: WakeAt,
}

impl Datagrams {
    fn state(&mut self, slot: usize) -> Option<&mut SentState> {
        self.states.iter_mut().find(|state| state.slot == slot)
    }

    pub(super) fn await_acknowledgement(
        &mut self,
        StateId { slot, number }: StateId,
        frame: &Encoded<'static>,
    ) {
        if let Some(state) = self.state(slot) {
            state.unacknowledged =
                Some(Unacknowledged { number, frame: frame.clone(), resend_at: None });
        }
    }

    #[cfg(feature = "schema")]
    pub(super) fn on_acknowledgement(&mut self, StateId { slot, number }: StateId) {
        let Some(state) = self.state(slot) else { return };
        if state.acknowledged.is_none_or(|newest| crate::sync::distance(number, newest) > 0) {
            state.acknowledged = Some(number);
        }
        state.unacknowledged.take_if(|last| last.number == number);
    }
}

impl Core {
    /// A new state of this slot follows, so the last one need not arrive.
    pub(in crate::net) fn begin_state(&mut self, slot: usize) -> StateReport {
        let room = self.managed.as_ref().and_then(|managed| managed.datagram_room());
        let acknowledged = self.datagrams().and_then(|datagrams| {
            if datagrams.state(slot).is_none() {
                datagrams.states.push(SentState { slot, acknowledged: None, unacknowledged: None });
            }
            let state = datagrams.state(slot)?;
            state.unacknowledged = None;
            state.acknowledged
        });
        let max_datagram_len = room.map(|room| if room.is_congested { 0 } else { room.max_len });
        StateReport { acknowledged, max_datagram_len }
    }

    /// Queues the states whose acknowledgement is overdue. Returns when to look again.
    #[inline]
    pub(in crate::net) fn resend_overdue_states(&mut self, now: Instant) -> WakeAt {
        let managed = self.managed.as_mut()?;
        let (states, round_trip) =
            (&mut managed.datagrams.as_mut()?.states, managed.pings.round_trip);
        let resend_at = now + round_trip.unwrap_or_default() * 2 + GRACE;
        for SentState { unacknowledged, .. } in states.iter_mut() {
            if let Some(last) =
                unacknowledged.take_if(|it| *it.resend_at.get_or_insert(resend_at) <= now)
            {
                self.outbox.push(&last.frame);
                self.traffic.stream_fallbacks += 1;
            }
        }
        states.iter().filter_map(|state| state.unacknowledged.as_ref()?.resend_at).min()
    }

    /// Takes the last states that have not been acknowledged, for a connection that is about to end.
    pub(in crate::net::core) fn take_unacknowledged_states(&mut self) -> Vec<Encoded<'static>> {
        let states = self.datagrams().into_iter().flat_map(|datagrams| &mut datagrams.states);
        states.filter_map(|state| Some(state.unacknowledged.take()?.frame)).collect()
    }
}
