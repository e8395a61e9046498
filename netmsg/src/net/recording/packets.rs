//! Writes pcapng blocks, and the IPv6, TCP and UDP headers in them. Checksums are left at 0.

use alloc::vec::Vec;
use core::net::SocketAddrV6;
use std::time::{SystemTime, UNIX_EPOCH};

const SECTION_HEADER: u32 = 0x0a0d_0d0a;
const INTERFACE: u32 = 1;
const STATISTICS: u32 = 5;
const PACKET: u32 = 6;

const LINK_TYPE_RAW_IP: u32 = 101;

/// The option that counts the packets which the writer has dropped.
const DROPPED: u32 = 7;

pub(super) const FIN: u8 = 0x01;
pub(super) const SYN: u8 = 0x02;
pub(super) const ACK: u8 = 0x10;

/// It keeps an IP packet under 64 KiB.
pub(super) const MAX_PAYLOAD: usize = 65_000;

pub(super) struct Packet<'a> {
    pub(super) from: SocketAddrV6,
    pub(super) to: SocketAddrV6,
    /// `None` for UDP.
    pub(super) tcp: Option<Tcp>,
    pub(super) payload: &'a [u8],
}

pub(super) struct Tcp {
    pub(super) sequence: u32,
    pub(super) acknowledged: u32,
    pub(super) flags: u8,
}

pub(super) fn write_start(out: &mut Vec<u8>) {
    // The byte order's mark, version 1.0, and an unknown length.
    write_block(out, SECTION_HEADER, &[0x1a2b_3c4d, 1, u32::MAX, u32::MAX], &[]);
    write_block(out, INTERFACE, &[LINK_TYPE_RAW_IP, 0], &[]);
}

/// `total` counts from the start of the file.
pub(super) fn write_drop_count(out: &mut Vec<u8>, total: u64) {
    let [high, low] = timestamp();
    let words = [0, high, low, DROPPED | 8 << 16, total as u32, (total >> 32) as u32, 0];
    write_block(out, STATISTICS, &words, &[]);
}

impl Packet<'_> {
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        const IP_LEN: usize = 40;
        let (protocol, header_len) = if self.tcp.is_some() { (6, 20) } else { (17, 8) };
        let (mut headers, len) =
            ([0; IP_LEN + 20], ((header_len + self.payload.len()) as u16).to_be_bytes());
        headers[..8].copy_from_slice(&[0x60, 0, 0, 0, len[0], len[1], protocol, 64]);
        headers[8..24].copy_from_slice(&self.from.ip().octets());
        headers[24..40].copy_from_slice(&self.to.ip().octets());
        headers[40..42].copy_from_slice(&self.from.port().to_be_bytes());
        headers[42..44].copy_from_slice(&self.to.port().to_be_bytes());
        match self.tcp {
            Some(Tcp { sequence, acknowledged, flags }) => {
                headers[44..48].copy_from_slice(&sequence.to_be_bytes());
                headers[48..52].copy_from_slice(&acknowledged.to_be_bytes());
                headers[52..56].copy_from_slice(&[5 << 4, flags, 0xff, 0xff]);
            }
            None => headers[44..46].copy_from_slice(&len),
        }
        let ([high, low], headers) = (timestamp(), &headers[..IP_LEN + header_len]);
        let total = (headers.len() + self.payload.len()) as u32;
        write_block(out, PACKET, &[0, high, low, total, total], &[headers, self.payload]);
    }
}

/// The microseconds since 1970, with the high half first.
fn timestamp() -> [u32; 2] {
    let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let micros = time.as_secs() * 1_000_000 + u64::from(time.subsec_micros());
    [(micros >> 32) as u32, micros as u32]
}

#[inline]
fn write_block(out: &mut Vec<u8>, kind: u32, words: &[u32], data: &[&[u8]]) {
    let data_len: usize = data.iter().map(|part| part.len()).sum();
    let len = (12 + 4 * words.len() + data_len.next_multiple_of(4)) as u32;
    [kind, len].iter().chain(words).for_each(|word| out.extend_from_slice(&word.to_le_bytes()));
    data.iter().for_each(|part| out.extend_from_slice(part));
    out.resize(out.len() + data_len.next_multiple_of(4) - data_len, 0);
    out.extend_from_slice(&len.to_le_bytes());
}
