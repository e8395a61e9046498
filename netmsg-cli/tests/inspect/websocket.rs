//! WebSocket in captures. The bytes here are written from RFC 6455.

use fastrand::Rng;
use support::game;

use crate::packets::{pcap, tcp};
use crate::run::{decode, netmsg};

const RAW_IP: u32 = 101;
const REQUEST: &[u8] =
    b"GET /play HTTP/1.1\r\nHost: game\r\nUPGRADE: WebSocket\r\nConnection: Upgrade\r\n\r\n";

fn masked(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    let (mask, len) = ([7, 1, 200, 33], u8::try_from(payload.len()).unwrap());
    let payload = payload.iter().zip(mask.iter().cycle()).map(|(byte, mask)| byte ^ mask);
    [first_byte, 0x80 | len].into_iter().chain(mask).chain(payload).collect()
}

/// The client's packets. `keeps` says which are captured. The first is its SYN.
fn capture(segments: &[Vec<u8>], keeps: impl Fn(usize) -> bool) -> Vec<u8> {
    let (mut packets, mut sequence) = (vec![tcp(true, "S", 0, 0, &[])], 1);
    for segment in segments {
        packets.push(tcp(true, "", sequence, 1, segment));
        sequence += segment.len() as u32;
    }
    pcap(
        RAW_IP,
        &Vec::from_iter(
            packets.into_iter().enumerate().filter(|(at, _)| keeps(*at)).map(|it| it.1),
        ),
    )
}

fn messages() -> Vec<Vec<u8>> {
    [REQUEST.to_vec()]
        .into_iter()
        .chain((0..7).map(|id| masked(0x82, &game::player(id, "Ann"))))
        .collect()
}

#[test]
fn fragments_pings_and_frames_that_span_messages_in_any_packets() {
    for seed in 0..20 {
        let (mut rng, mut bytes) = (Rng::with_seed(seed), REQUEST.to_vec());
        for message in game::players(0..7).chunks(rng.usize(2..60)) {
            let (first, last) = message.split_at(rng.usize(..=message.len()));
            bytes.extend([masked(0x02, first), masked(0x89, b"ping"), masked(0x80, last)].concat());
        }
        bytes.extend(masked(0x88, &1000_u16.to_be_bytes()));
        let segments = Vec::from_iter(bytes.chunks(rng.usize(1..50)).map(Vec::from));
        let run = decode(&capture(&segments, |_| true));
        assert_eq!(
            (run.status, run.player_ids(), &*run.err),
            (0, (0..7).collect(), ""),
            "seed {seed}"
        );
        assert_eq!(decode(&bytes).player_ids(), run.player_ids());
    }
    netmsg("verify", &game::schema(), &["-"], &capture(&messages(), |_| true)).assert(0, "7 of 7");
}

#[test]
fn a_capture_that_begins_late_or_has_a_gap_says_so_and_goes_on() {
    assert_eq!(
        decode(&capture(&messages(), |at| at > 3)).assert(0, "starts in mid-stream").player_ids(),
        [2, 3, 4, 5, 6]
    );
    assert_eq!(
        decode(&capture(&messages(), |at| at != 4)).assert(1, "the capture lacks").player_ids(),
        [0, 1, 3, 4, 5, 6]
    );

    let mut halves = messages();
    let second_half = halves[2].split_off(9);
    halves.insert(3, second_half);
    assert_eq!(
        decode(&capture(&halves, |at| at > 3)).assert(0, "mid-stream").player_ids(),
        [2, 3, 4, 5, 6]
    );
}

#[test]
fn what_is_not_binary_websocket_is_named_once() {
    let mut text = messages();
    text[3] = masked(0x81, b"hello");
    assert_eq!(
        decode(&capture(&text, |_| true)).assert(1, "text message").player_ids(),
        [0, 1, 3, 4, 5, 6]
    );

    let health_check = b"GET /health HTTP/1.1\r\nHost: game\r\n\r\n".to_vec();
    let run = decode(&capture(&[vec![health_check; 2], messages()].concat(), |_| true));
    assert_eq!(
        (run.assert(0, "opens no WebSocket").err.lines().count(), run.player_ids().len()),
        (1, 7)
    );

    let records = [vec![22, 3, 1, 0, 2, 1, 0], vec![23, 3, 3, 0, 2, 9, 9], vec![23, 3, 3, 0, 1, 9]];
    for first in [0, 2] {
        assert_eq!(
            decode(&capture(&records, |at| at >= first))
                .assert(1, "encrypted with TLS")
                .lines()
                .len(),
            1
        );
    }
}
