//! Reassembles fragmented IP datagrams.

use std::collections::VecDeque;
use std::io;
use std::net::IpAddr;
use std::time::Duration;

use etherparse::IpNumber;
use etherparse::defrag::IpDefragBuf;

use super::Filter;
use super::packet::Datagram;
use crate::inspect::event::{Event, Origin, Sink, Stamp};

/// The most datagrams being reassembled at a time. Each holds up to 64 KiB.
const MAX_UNFINISHED: usize = 256;

/// How long to wait for a datagram's other fragments, as Linux does. After that, its id may be reused.
const TIMEOUT: Duration = Duration::from_secs(30);

struct Unfinished {
    key: (IpAddr, IpAddr, IpNumber, u32),
    first: Stamp,
    /// The start of the first fragment, which has the ports.
    start: Vec<u8>,
    parts: IpDefragBuf,
}

/// The incomplete datagrams, oldest first.
#[derive(Default)]
pub(super) struct Fragments(VecDeque<Unfinished>);

impl Fragments {
    /// Returns the whole datagram if this was its last missing part.
    pub(super) fn add(
        &mut self,
        part: &Datagram<'_>,
        stamp: Stamp,
        filter: &Filter,
        sink: &mut Sink<'_>,
    ) -> io::Result<Option<Vec<u8>>> {
        let Some(fragment) = part.fragment else { return Ok(None) };
        let is_stale = |first: Stamp| stamp.time.saturating_sub(first.time) > TIMEOUT;
        self.give_up(|first, count| count > MAX_UNFINISHED || is_stale(first), filter, sink)?;

        let key = (part.from, part.to, part.protocol, fragment.id);
        let index = self.0.iter().rposition(|known| known.key == key).unwrap_or_else(|| {
            let parts = IpDefragBuf::new(part.protocol, Vec::new(), Vec::new());
            self.0.push_back(Unfinished { key, first: stamp, start: Vec::new(), parts });
            self.0.len() - 1
        });
        let Unfinished { start, parts, .. } = &mut self.0[index];
        if fragment.offset.value() == 0 {
            *start = part.bytes.iter().take(4).copied().collect();
        }
        // A part that is cut or contradicts the others leaves a hole, which is reported in the end.
        let fits =
            part.cut == 0 && parts.add(fragment.offset, fragment.has_more, part.bytes).is_ok();
        if !(fits && parts.is_complete()) {
            return Ok(None);
        }
        Ok(self.0.remove(index).map(|whole| whole.parts.take_bufs().0))
    }

    /// Reports and drops the oldest datagram for as long as `is_due` says so. That function gets the
    /// datagram's first packet and the number of incomplete datagrams.
    pub(super) fn give_up(
        &mut self,
        is_due: impl Fn(Stamp, usize) -> bool,
        filter: &Filter,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        while let Some(Unfinished { key: (from, to, ..), first, start, .. }) = self.0.front() {
            if !is_due(*first, self.0.len()) {
                break;
            }
            if filter.may_admit(start) {
                let text =
                    format!("the capture lacks IP fragments of a packet from {from} to {to}");
                sink(Origin { packet: Some(*first), ..Origin::default() }, Event::Loss(text))?;
            }
            self.0.pop_front();
        }
        Ok(())
    }
}
