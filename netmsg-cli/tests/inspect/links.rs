//! Link types, and the less common parts of pcapng.

use support::game::players;

use crate::packets::{Pcapng, pcap, udp};
use crate::run::decode;

fn ethernet(rest: &[u8]) -> Vec<u8> {
    [&[2; 12], rest].concat()
}

fn pktap(record_type: u32, link: u32, rest: &[u8]) -> Vec<u8> {
    [&[108, record_type, link].map(u32::to_le_bytes).concat(), &[0; 96][..], rest].concat()
}

#[test]
fn every_link_type_gives_the_frames_inside() {
    for (is_ipv6, ether_type, ppp) in [(false, [0x08, 0x00], 0x21), (true, [0x86, 0xdd], 0x57)] {
        let packet = udp(is_ipv6, &players(0..2));
        let pppoe = [0x11, 0, 0, 7, 0, packet.len() as u8 + 2, 0, ppp];
        let headers = [
            (12, vec![]),
            (14, vec![]),
            (101, vec![]),
            (9, vec![ppp]),
            (50, vec![0xff, 0x03, 0, ppp]),
            (51, pppoe.to_vec()),
            (1, ethernet(&[&[0x88, 0x64][..], &pppoe].concat())),
            (1, ethernet(&[&[0x81, 0x00, 0, 7, 0x88, 0x64][..], &pppoe].concat())),
            (113, [&[0, 0, 0, 1, 0, 6][..], &[2; 8], &[0x88, 0x64], &pppoe].concat()),
            (258, pktap(1, 1, &ethernet(&ether_type))),
            (149, pktap(1, 0, &[2, 0, 0, 0])),
            (149, pktap(1, 12, &[])),
        ];
        for (link, header) in headers {
            let run = decode(&pcap(link, &[[&header[..], &packet].concat()]));
            let found = (run.status, run.player_ids(), &*run.err);
            assert_eq!(found, (0, vec![0, 1], ""), "link {link}, header {header:?}");
        }
    }
}

#[test]
fn what_is_skipped_is_named() {
    let mut tunnel = udp(false, &[]);
    tunnel[9] = 47;
    for (link, packet, status, text) in [
        (
            1,
            ethernet(&[0x88, 0x47, 0, 0]),
            0,
            "skipped 2 packets, from this one on: EtherType 0x8847",
        ),
        (9, vec![0, 0xfd, 0], 0, "PPP protocol 0x00fd"),
        (101, tunnel, 0, "IP protocol 47"),
        (258, pktap(0, 1, &[]), 0, "PKTAP record"),
        (258, pktap(1, 105, &[0; 40]), 1, "link type 105"),
        (258, pktap(1, 258, &pktap(1, 12, &[])), 1, "link type 258"),
        (149, vec![0xee; 40], 1, "link type 149"),
        (258, pktap(1, 1, &[])[..50].to_vec(), 1, "cannot read 2 packets"),
        (1, ethernet(&[0x88, 0x64, 0x11]), 1, "cut by the snap length"),
        (1, vec![2; 9], 1, "cut by the snap length"),
    ] {
        decode(&pcap(link, &[packet.clone(), packet])).assert(status, text);
    }
    let mut file = Pcapng::new(false);
    file.block(0x4242, &[0; 8]);
    decode(&file.bytes).assert(0, "skipped 1 pcapng block of an unknown type");
}

#[test]
fn both_packet_blocks_have_the_right_time_in_both_byte_orders() {
    let clocks = [
        (6, 0, 5_250_000, "5.250000000"),
        (9, 1_700_000_000, 5_000_000_001, "1700000005.000000001"),
        (0x80 | 10, 100, 1024 + 512, "101.500000000"),
        (0x80 | 32, -2, 7 << 32 | 1 << 30, "5.250000000"),
        (0x80 | 64, 3, 1 << 63, "3.500000000"),
        (127, 3, u64::MAX, "3.000000000"),
    ];
    for is_big_endian in [false, true] {
        let (mut file, packet) = (Pcapng::new(is_big_endian), udp(false, &players(0..1)));
        for (index, (resolution, offset, ticks, _)) in (0..).zip(clocks) {
            file.interface(resolution, offset);
            file.enhanced_packet(index, ticks, &packet);
            file.obsolete_packet(index, ticks, &packet);
        }
        let times: Vec<_> =
            decode(&file.bytes).lines().iter().map(|line| line["time"].clone()).collect();
        assert_eq!(times, clocks.map(|(.., time)| [time; 2]).concat());
    }
}

#[test]
fn an_obsolete_packet_block_that_is_too_short_is_damage() {
    let mut file = Pcapng::new(false);
    file.interface(6, 0);
    file.block(2, &[0, 0, 0, 99, 99].map(u32::to_le_bytes).concat());
    decode(&file.bytes).assert(2, "a record is malformed");
}
