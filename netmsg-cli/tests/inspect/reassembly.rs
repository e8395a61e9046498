//! Captures of what a real stack is hard to talk into.

use etherparse::PacketBuilder;
use fastrand::Rng;

use crate::run::decode;
use support::game::players;

/// A pcap file of BSD loopback.
struct Pcap(Vec<u8>);

impl Pcap {
    fn new() -> Self {
        Self([0xa1b2_c3d4, 0x4_0002, 0, 0, 0xffff, 0u32].map(u32::to_le_bytes).concat())
    }

    fn tcp(&mut self, port: u16, sequence: u32, is_syn: bool, bytes: &[u8]) {
        let tcp = PacketBuilder::ipv4([127, 0, 0, 1], [127, 0, 0, 1], 64).tcp(port, 1, sequence, 1);
        let mut packet = vec![2, 0, 0, 0];
        if is_syn { tcp.syn() } else { tcp }.write(&mut packet, bytes).unwrap();
        let len = packet.len() as u32;
        self.0.extend([0, 0, len, len].map(u32::to_le_bytes).concat());
        self.0.extend(packet);
    }
}

#[test]
fn shuffled_overlapping_segments_across_the_wrap_give_the_stream() {
    let (stream, mut pcap) = (players(0..20), Pcap::new());
    // Every connection has the same ports.
    for mut rng in (0..30).map(Rng::with_seed) {
        let first = u32::MAX - 400 + 7 * rng.u32(..2) + pcap.0.len() as u32 % 397;
        pcap.tcp(5000, first, true, &[]);
        let mut starts: Vec<_> = (0..stream.len()).step_by(rng.usize(1..=20)).collect();
        rng.shuffle(&mut starts);
        for start in starts {
            let end = stream.len().min(start + rng.usize(20..60));
            pcap.tcp(5000, first.wrapping_add(1 + start as u32), false, &stream[start..end]);
        }
    }
    let run = decode(&pcap.0);
    assert_eq!((run.status, run.player_ids()), (0, (0..600).map(|n| n % 20).collect()));
}

#[test]
fn a_stream_joined_at_any_byte_gives_all_later_frames() {
    let (stream, mut pcap) = (players(0..3), Pcap::new());
    (1..=22).for_each(|start| pcap.tcp(start, 99, false, &stream[start.into()..]));
    assert_eq!(decode(&pcap.0).player_ids(), [1, 2].repeat(22));
}

#[test]
fn the_oldest_of_too_many_flows_is_given_up_and_named() {
    let (frame, mut pcap) = (players(0..1), Pcap::new());
    pcap.tcp(2, 0, true, &frame[..10]);
    (3..40_000).for_each(|port| pcap.tcp(port, 0, true, &[]));
    pcap.tcp(39_999, 1, false, &frame);
    let run = decode(&pcap.0);
    assert_eq!(run.assert(1, "too many connections").assert(1, "cut short").player_ids(), [0]);
}
