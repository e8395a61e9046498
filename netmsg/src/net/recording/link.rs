//! Turns one link's bytes into packets, and keeps its tokens out of them.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;
use core::net::{IpAddr, SocketAddr, SocketAddrV6};

use super::packets::{ACK, FIN, MAX_PAYLOAD, Packet, SYN, Tcp};
use super::{Recording, server_address};
use crate::Framing;
use crate::net::config::{Config, Side};
use crate::net::core::{TOKEN_RANGE, Tap, has_token};
use crate::net::frames::control_key;

pub(in crate::net) struct RecordedLink {
    recording: Arc<Recording>,
    config: Arc<Config>,
    /// By `Side`.
    ends: [End; 2],
}

struct End {
    addr: SocketAddrV6,
    sequence: u32,
    /// The start of a frame, which is held back until any token in it is whole.
    held: Vec<u8>,
    /// How many bytes come before the next frame that may hold a token.
    plain_len: usize,
}

impl RecordedLink {
    /// `None` if the server does not record.
    pub(in crate::net) fn new(
        config: &Arc<Config>,
        id: u64,
        client: SocketAddr,
        port: u16,
    ) -> Option<Self> {
        let recording = config.recording.clone()?;
        let client_ip = match client.ip() {
            IpAddr::V4(ip) => ip.to_ipv6_mapped(),
            IpAddr::V6(ip) => ip,
        };
        let ends = [(client_ip, client.port()), (server_address(id), port)].map(|(ip, port)| End {
            addr: SocketAddrV6::new(ip, port, 0, 0),
            sequence: 0,
            held: Vec::new(),
            plain_len: if config.identity().is_some() { 0 } else { usize::MAX },
        });
        let mut link = Self { recording, config: config.clone(), ends };
        link.add_segment(Side::Client, SYN, &[]);
        link.add_segment(Side::Server, SYN | ACK, &[]);
        Some(link)
    }

    fn add_segment(&mut self, sender: Side, flags: u8, payload: &[u8]) {
        let (from, to) = (&self.ends[sender as usize], &self.ends[1 - sender as usize]);
        let tcp = Some(Tcp { sequence: from.sequence, acknowledged: to.sequence, flags });
        self.recording.add(&Packet { from: from.addr, to: to.addr, tcp, payload });
        let len = payload.len() as u32 + u32::from(flags & (SYN | FIN) != 0);
        self.ends[sender as usize].sequence = from.sequence.wrapping_add(len);
    }

    fn add_bytes(&mut self, sender: Side, bytes: &[u8]) {
        bytes.chunks(MAX_PAYLOAD).for_each(|payload| self.add_segment(sender, ACK, payload));
    }

    /// Returns the frame's length, or `None` if more bytes are needed.
    fn hide_token(&self, start: &mut [u8], framing: &Framing) -> Option<usize> {
        let Ok(header) = framing.read_header(start) else { return Some(usize::MAX) };
        let header = header?;
        if header.key != control_key(framing) {
            return Some(header.frame_len());
        }
        let body =
            start.get_mut(header.len..header.frame_len().min(header.len + TOKEN_RANGE.end))?;
        if body.first().copied().is_some_and(has_token)
            && let Some(token) = body.get_mut(TOKEN_RANGE.start..)
        {
            self.recording.disguise(token);
        }
        Some(header.frame_len())
    }
}

impl Tap for RecordedLink {
    fn on_stream(&mut self, sender: Side, bytes: &[u8]) {
        let end = &mut self.ends[sender as usize];
        if let Some(left) = end.plain_len.checked_sub(bytes.len()) {
            end.plain_len = left;
            return self.add_bytes(sender, bytes);
        }
        let (mut bytes, mut next_frame) =
            ([&mem::take(&mut end.held), bytes].concat(), end.plain_len);
        let framing = if sender == Side::Client {
            &self.config.recv_framing
        } else {
            &self.config.send_framing
        };
        while let Some(len) =
            bytes.get_mut(next_frame..).and_then(|start| self.hide_token(start, framing))
        {
            // Only the server's first frame has a token, but a faulty client may put one in any.
            next_frame =
                if sender == Side::Client { next_frame.saturating_add(len) } else { usize::MAX };
        }
        let end = &mut self.ends[sender as usize];
        end.held = bytes.split_off(next_frame.min(bytes.len()));
        end.plain_len = next_frame - bytes.len();
        self.add_bytes(sender, &bytes);
    }

    fn on_datagram(&mut self, sender: Side, bytes: &[u8]) {
        let (from, to) = (self.ends[sender as usize].addr, self.ends[1 - sender as usize].addr);
        self.recording.add(&Packet {
            from,
            to,
            tcp: None,
            payload: &bytes[..bytes.len().min(MAX_PAYLOAD)],
        });
    }
}

impl Drop for RecordedLink {
    fn drop(&mut self) {
        [Side::Client, Side::Server]
            .into_iter()
            .for_each(|side| self.add_segment(side, FIN | ACK, &[]));
    }
}
