//! Numbers the states of one message on a link with datagrams, and decides which may go in one.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use core::mem;

use crate::net::core::{Encoded, StateReport};
use crate::sync::{Baseline, Numbered, distance};

/// Both ends keep each state until a later one is acknowledged. Past this many, or this much memory, the next state
/// takes the stream, which needs no acknowledgement.
const MAX_UNACKNOWLEDGED: usize = 64;
const MAX_UNACKNOWLEDGED_MEMORY: usize = 4 << 20;

/// A state that was queued for the client.
#[derive(Clone)]
pub(super) struct Sent {
    pub(super) baseline: Arc<Baseline>,
    /// Which of the book's syncs made it.
    pub(super) sync: u32,
    pub(super) number: u32,
}

#[derive(Default)]
pub(super) struct Numbering {
    /// `None` while the link has no datagrams. States then go without their numbers.
    max_datagram_len: Option<usize>,
    /// The number of the last state.
    number: u32,
    /// The states in datagrams since the baseline. The oldest comes first.
    pub(super) unacknowledged: VecDeque<Sent>,
    /// Whether the last state was queued on the stream.
    is_on_stream: bool,
    /// A state on the stream that a datagram would overtake. None is sent until the client has it.
    awaited: Option<u32>,
    /// The last frame that went in a datagram, until a later state has begun to leave on the stream.
    last_datagram: Option<Encoded<'static>>,
}

impl Numbering {
    pub(super) fn is_on(&self) -> bool {
        self.max_datagram_len.is_some()
    }

    /// `has_left` says what became of the last state, if it was on the stream. Returns a newly acknowledged state.
    pub(super) fn settle(&mut self, has_left: bool, report: &StateReport) -> Option<Sent> {
        match (mem::take(&mut self.is_on_stream), has_left) {
            (true, true) => self.last_datagram = None,
            // The next state takes its number, so a blocked stream cannot put a baseline out of reach.
            (true, false) => {
                self.awaited.take_if(|awaited| *awaited == self.number);
                self.number = self.number.wrapping_sub(1);
            }
            (false, _) => {}
        }
        self.max_datagram_len = report.max_datagram_len;
        let newest = report.acknowledged?;
        self.awaited.take_if(|awaited| distance(newest, *awaited) >= 0);
        let index = self.unacknowledged.iter().position(|state| state.number == newest)?;
        self.unacknowledged.drain(..=index).next_back()
    }

    pub(super) fn next(&self, baseline: Option<&Sent>) -> Option<Numbered> {
        let number = self.number.wrapping_add(1);
        let back = baseline.map_or(0, |baseline| number.wrapping_sub(baseline.number) as u8);
        self.is_on().then_some(Numbered { number, back })
    }

    /// Whether a state that takes so much memory may go in a datagram.
    pub(super) fn has_room(&self, frame: &Encoded<'_>, memory: usize) -> bool {
        let count = self.unacknowledged.len() + 1;
        self.max_datagram_len.is_some_and(|max| frame.bytes().len() <= max)
            && self.awaited.is_none()
            && count <= MAX_UNACKNOWLEDGED
            && count * memory <= MAX_UNACKNOWLEDGED_MEMORY
    }

    /// Notes the next state, with its frame if that goes in a datagram. Returns its number.
    pub(super) fn record(&mut self, datagram: Option<&Encoded<'static>>) -> u32 {
        self.number = self.number.wrapping_add(1);
        self.is_on_stream = datagram.is_none();
        match datagram {
            Some(frame) => self.last_datagram = Some(frame.clone()),
            None if self.is_on() => self.awaited = self.awaited.or(Some(self.number)),
            None => self.awaited = None,
        }
        self.number
    }

    pub(super) fn take_last_datagram(&mut self) -> Option<Encoded<'static>> {
        self.last_datagram.take()
    }
}
