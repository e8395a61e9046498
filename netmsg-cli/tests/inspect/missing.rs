//! Packets that a capture lacks, and that only later headers reveal.

use support::game::{self, players};

use crate::packets::{pcap, tcp};
use crate::run::{Run, netmsg};

const LACKS_ONE_FRAME: &str = "lacks 22 bytes (packets are missing)";

fn client(flags: &str, sequence: u32, bytes: &[u8]) -> Vec<u8> {
    tcp(true, flags, sequence, 501, bytes)
}

fn server(flags: &str, ack: u32) -> Vec<u8> {
    tcp(false, flags, 501, ack, &[])
}

fn verify(args: &[&str], packets: &[Vec<u8>]) -> Run {
    netmsg("verify", &game::schema(), &[&["-"], args].concat(), &pcap(101, packets))
}

/// A handshake and one frame, after which the client's next sequence number is `first + 23`.
fn opening(first: u32) -> Vec<Vec<u8>> {
    let next = first.wrapping_add(1);
    vec![client("S", first, &[]), tcp(false, "S", 500, next, &[]), client("", next, &players(0..1))]
}

#[test]
fn any_later_header_reveals_a_missing_last_packet() {
    for first in [100, u32::MAX - 30] {
        let end = first.wrapping_add(45);
        let proofs = [
            server("", end),
            server("F", end),
            server("R", end),
            client("", end, &[]),
            client("F", end, &[]),
            client("R", end, &[]),
        ];
        for proof in proofs {
            let packets = [opening(first), vec![proof]].concat();
            verify(&[], &packets).assert(1, LACKS_ONE_FRAME).assert(1, "1 of 1 frame");
            verify(&["--port", "8080", "--direction", "to"], &packets).assert(1, LACKS_ONE_FRAME);
            let reused = [packets, opening(9000)].concat();
            verify(&[], &reused).assert(1, LACKS_ONE_FRAME).assert(1, "2 of 2 frames");
        }
    }
}

#[test]
fn a_direction_whose_data_is_all_or_first_missing() {
    let (idle, frame) = (client("", 101, &[]), players(0..1));
    verify(&[], &[client("S", 100, &[]), server("", 123)]).assert(1, LACKS_ONE_FRAME);
    verify(&[], &[idle.clone(), server("", 123)]).assert(1, LACKS_ONE_FRAME);
    verify(&[], &[idle, client("", 123, &frame)]).assert(1, LACKS_ONE_FRAME);
}

#[test]
fn headers_that_prove_no_loss_are_no_finding() {
    let frame = players(1..2);
    let endings = [
        ("an ordinary close", vec![client("F", 123, &[]), server("F", 124), client("", 124, &[])]),
        ("only the FIN is missing", vec![server("F", 124), client("", 124, &[])]),
        ("a keep-alive", vec![client("", 122, &[]), server("", 123)]),
        ("the ACK is captured before its data", vec![server("", 145), client("", 123, &frame)]),
        ("a number of another connection", vec![server("", 1 << 30), client("R", 1 << 30, &[])]),
    ];
    for (case, ending) in endings {
        let run = verify(&[], &[opening(100), ending].concat());
        assert_eq!(run.status, 0, "{case}: {run:?}");
    }
    for idle in [100, 101, 123] {
        let run = verify(&[], &[client("", idle, &[]), client("", 101, &frame)]);
        run.assert(0, "1 of 1 frame");
    }
    let one_way =
        [client("S", 100, &[]), tcp(true, "", 101, 900, &frame), tcp(true, "", 123, 999, &[])];
    verify(&[], &one_way).assert(0, "1 of 1 frame");
}
