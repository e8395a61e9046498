//! `decode` shows a synced state as the message that the client's handler gets.

use fastrand::Rng;
use netmsg::UnknownFrame;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use serde_json::Value;
use support::delta_zoo::{DeltaZoo, Expected, series};
use support::sync::{Series, ToServer, bodies, encoder_of};

use crate::packets::{pcap, tcp, udp};
use crate::run::{Run, file, netmsg};

const RAW_IP: u32 = 101;

fn schema() -> Schema {
    let schema = Schema::new(Framing::ID_LEN).with_client_set::<ToServer>();
    schema.with_server_set::<DeltaZoo>().with_version("1")
}

fn states(seed: u64) -> Series {
    let bodies = bodies(series(seed).take(30).map(|state| Expected { state }));
    Series::new(&encoder_of(&schema(), "Expected"), (0, 2), bodies, &mut Rng::with_seed(seed))
}

fn run(command: &str, args: &[&str], id: i32, bodies: &[Vec<u8>]) -> Run {
    let frames =
        bodies.iter().flat_map(|body| UnknownFrame::new(0, id, &body[..]).to_frame().unwrap());
    netmsg(command, &schema().to_json().unwrap(), args, &Vec::from_iter(frames))
}

#[test]
fn each_state_is_what_an_ordinary_decode_gives() {
    let fields = |id, bodies: &[Vec<u8>]| -> Vec<Value> {
        let lines = run("decode", &["-", "--json"], id, bodies).assert(0, "").lines();
        lines.into_iter().map(|mut line| line["fields"].take()).collect()
    };
    for seed in 0..4 {
        let Series { frames, bodies } = states(seed);
        let expected = fields(2, &bodies);
        assert!(expected.len() == 30 && expected.iter().all(Value::is_object));
        assert!(fields(i32::MAX, &frames) == expected, "seed {seed}");
        run("verify", &["-"], i32::MAX, &frames).assert(0, "30 of 30 frames");
    }
}

#[test]
fn states_whose_start_is_missing_are_not_verified() {
    let frames = &states(1).frames[2..];
    let decoded = run("decode", &["-"], i32::MAX, frames);
    assert_eq!(decoded.assert(0, "its values are unknown").out.matches("note:").count(), 1);
    run("verify", &["-"], i32::MAX, frames).assert(1, "synced states could not be verified");
}

#[test]
fn a_damaged_state_is_a_finding() {
    let mut frames = states(1).frames;
    frames[1].pop();
    run("decode", &["-"], i32::MAX, &frames).assert(1, "bad synced state");
}

#[test]
fn other_control_frames_are_named_and_show_no_token() {
    let welcome = [&[3, 1][..], &[0xab; 28]].concat();
    let frames = [vec![welcome], states(1).frames, vec![vec![4; 17], vec![6, 2, 0]]].concat();
    let decoded = run("decode", &["-", "--bytes"], i32::MAX, &frames);
    decoded.assert(0, "control frame: ping").assert(0, "control frame: goodbye (Shutdown)");
    assert!(
        decoded.out.starts_with("[offset 0] control frame: welcome\n[offset"),
        "{}",
        decoded.out
    );
    run("verify", &["-"], i32::MAX, &frames).assert(0, "30 of 30 frames");
}

#[test]
fn quic_is_named_once_also_in_mid_stream() {
    let (first, later) = (udp(false, &[0xc0, 0, 0, 0, 1, 9, 9, 9, 9]), udp(false, &[0x41; 40]));
    for (schema, packets) in [
        (support::game::schema().to_string(), [first, later.clone(), later.clone()]),
        (schema().to_json().unwrap(), [later.clone(), later.clone(), later]),
    ] {
        let decoded = netmsg("decode", &schema, &["-", "--json"], &pcap(RAW_IP, &packets));
        assert_eq!(decoded.assert(1, "encrypted with TLS").lines().len(), 1);
    }
}

#[test]
fn a_greeting_that_comes_too_late_is_no_finding() {
    let raw =
        Schema::new(Framing::ID_LEN).with_client_set::<ToServer>().with_server_set::<DeltaZoo>();
    let raw = file(raw.to_json().unwrap().as_bytes());
    let frame = |id, body: &[u8]| UnknownFrame::new(0, id, body).to_frame().unwrap();
    let body = &bodies(series(1).take(1).map(|state| Expected { state }))[0];
    let packets = [
        tcp(true, "S", 0, 0, &[]),
        tcp(false, "S", 0, 1, &[]),
        tcp(false, "", 1, 1, &frame(2, body)),
        tcp(true, "", 1, 1, &frame(i32::MAX, &[1; 12])),
    ];
    let args = ["-", "--shipped", raw.path().to_str().unwrap()];
    netmsg("decode", &schema().to_json().unwrap(), &args, &pcap(RAW_IP, &packets))
        .assert(0, "a greeting came after");
}
