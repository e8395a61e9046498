//! Follows all that one socket sends to another, over one TCP connection after another.

use std::io;
use std::rc::Rc;

use super::connection::Connection;
use super::packet::{Segment, TcpHeader};
use crate::inspect::carrier::Carrier;
use crate::inspect::conversation::Conversations;
use crate::inspect::event::{Flow, Sink, Stamp};
use crate::inspect::stream::Stream;
use crate::model::Sender as Side;

pub(super) struct Sender<'p> {
    conversations: Rc<Conversations<'p>>,
    flow: Flow,
    /// Whether this is the client or the server, if that is known.
    side: Option<Side>,
    connection: Option<Connection<'p>>,
    /// The connection is known only from segments without data, so its start is an estimate.
    is_idle: bool,
}

impl<'p> Sender<'p> {
    pub(super) fn new(
        conversations: Rc<Conversations<'p>>,
        flow: Flow,
        side: Option<Side>,
    ) -> Self {
        Self { conversations, flow, side, connection: None, is_idle: false }
    }

    pub(super) fn memory(&self) -> usize {
        self.connection.as_ref().map_or(0, Connection::memory)
    }

    pub(super) fn add(
        &mut self,
        segment: &Segment<'_>,
        stamp: Stamp,
        sink: &mut Sink<'_>,
    ) -> io::Result<()> {
        let Some(tcp) = segment.tcp else { return Ok(()) };
        let has_data = segment.bytes.len() + segment.cut > 0;
        // The payload of a reset is a diagnostic text, and not part of the stream.
        if tcp.reset || !(has_data || tcp.syn || tcp.fin) {
            self.add_empty(tcp, stamp);
            return Ok(());
        }
        let sequence = tcp.sequence.wrapping_add(tcp.syn.into());
        if self.connection.as_ref().is_some_and(|open| !open.owns(sequence, tcp.syn)) {
            self.finish(sink)?;
        }
        if tcp.syn {
            // The server's SYN answers the client's, and so carries an ACK.
            self.side = Some(if tcp.ack.is_some() { Side::Server } else { Side::Client });
        }
        // The estimate is one too low after a keep-alive, and too high before a retransmission.
        self.connection.take_if(|open| self.is_idle && open.distance(sequence) <= 1);
        self.is_idle = false;
        self.connection_at(sequence, tcp.syn).add(sequence, tcp.fin, segment, stamp, sink)
    }

    /// A segment without data still shows, by its sequence number, how much was sent before it.
    fn add_empty(&mut self, tcp: TcpHeader, stamp: Stamp) {
        // A reset that answers a segment without an ACK, such as a SYN, always has the number 0.
        if tcp.reset && tcp.sequence == 0 {
            return;
        }
        self.is_idle |= self.connection.is_none();
        self.connection_at(tcp.sequence, false).has_reached(tcp.sequence, stamp);
    }

    /// The current connection, or else a new one that starts at this sequence number.
    fn connection_at(&mut self, sequence: u32, is_syn: bool) -> &mut Connection<'p> {
        self.connection.get_or_insert_with(|| {
            let begins_link = is_syn && self.side == Some(Side::Client);
            let speaker = self.conversations.speaker(Some(self.flow), self.side, begins_link);
            let stream = match is_syn {
                true => Carrier::new(Stream::new(speaker)),
                false => Carrier::under_way(Stream::under_way(speaker)),
            };
            Connection::new(stream, sequence)
        })
    }

    /// Records that the peer has acknowledged everything before this sequence number.
    pub(super) fn has_reached(&mut self, sequence: u32, stamp: Stamp) {
        if let Some(connection) = &mut self.connection {
            connection.has_reached(sequence, stamp);
        }
    }

    pub(super) fn finish(&mut self, sink: &mut Sink<'_>) -> io::Result<()> {
        self.connection.take().map_or(Ok(()), |connection| connection.finish(sink))
    }
}
