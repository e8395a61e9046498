//! Captures that tcpdump made of `game::play_session`.

use crate::run::{decode, netmsg};
use support::game;

pub fn capture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/inspect/captures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn whole_captures_give_every_frame_once_and_by_its_own_set() {
    let names = "ethernet.pcap ethernet.pcapng cooked-v1.pcap cooked-v2-ipv6.pcap raw-ip.pcap \
        retransmitted.pcap reordered.pcap";
    for name in names.split(' ') {
        let run = decode(&capture(name));
        run.assert(0, r#""name":"Welcome","fields":{"seat":7},"set":"ServerMsg""#);
        assert_eq!((run.player_ids(), run.lines().len()), ((0..7).collect(), 8), "{name}");
        assert_eq!(run.err, "", "{name}");
        netmsg("verify", &game::schema(), &["-"], &capture(name)).assert(0, "8 of 8 frames");
    }
}

#[test]
fn a_capture_that_starts_in_mid_stream_says_what_it_skips() {
    let run = decode(&capture("mid-stream.pcap"));
    run.assert(0, "starts in mid-stream: skipped 14 bytes");
    assert_eq!(run.player_ids(), [2, 3, 4, 5, 6]);
}

#[test]
fn missing_bytes_lose_only_their_own_frames() {
    let run = decode(&capture("gap.pcap"));
    let mut ids = run.assert(1, "lacks 30 bytes (packets are missing)").player_ids();
    ids.sort();
    assert_eq!(ids, [0, 3, 4, 5, 6]);

    let run = decode(&capture("snap-length.pcap"));
    run.assert(1, "lacks 6 bytes (cut by the snap length)").assert(1, "lacks IP fragments");
    assert_eq!(run.player_ids(), [0]);
}

#[test]
fn port_and_direction_choose_the_packets() {
    let verify = |args: &[&str]| netmsg("verify", &game::schema(), args, &capture("ethernet.pcap"));
    verify(&["-", "--port", "8080", "--direction", "from"]).assert(0, "1 of 1 frame ");
    verify(&["-", "--port", "8080", "--direction", "to", "--set", "ClientMsg"]).assert(0, "7 of 7");
    verify(&["-", "--port", "9"]).assert(1, "no TCP or UDP for that port");
}
