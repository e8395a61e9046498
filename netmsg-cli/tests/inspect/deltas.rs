//! `decode` and `verify` follow deltas as a `DeltaDecoder` does.

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::sync::Table;
use netmsg::{Delta, DeltaDecoder, DeltaEncoder};
use netmsg_cli::codec::{Codec, DeltaApplier};
use netmsg_cli::model::{Protocol, Type};
use serde_json::json;
use support::delta_zoo::{self, Node, State, assert_same, bytes_of, delta_of, session};
use support::zoo::mutate;

use crate::packets::{pcap, tcp};
use crate::run::{Run, netmsg};

#[test]
fn each_state_is_what_an_ordinary_decode_gives() {
    let schema = delta_zoo::schema().to_json().unwrap();
    for seed in 0..4 {
        let frames = session(seed).take(60).flat_map(|(update, expected)| {
            [update.to_frame().unwrap(), expected.to_frame().unwrap()].concat()
        });
        let stream: Vec<_> = frames.collect();
        let mut lines = netmsg("decode", &schema, &["-", "--json"], &stream).lines();
        assert_eq!(lines.len(), 120);
        for [update, expected] in lines.as_chunks_mut().0 {
            let mut states =
                [update["deltas"][0]["state"].take(), expected["fields"]["state"].take()];
            for table in states.iter_mut().flat_map(|it| it["hashed"].as_object_mut().unwrap()) {
                table.1.as_array_mut().unwrap().sort_by_key(ToString::to_string);
            }
            assert_eq!(states[0].to_string(), states[1].to_string());
        }
        let run = netmsg("verify", &schema, &["-"], &stream);
        run.assert(0, "applied 60 of 60 deltas").assert(0, "120 of 120 frames");
    }
}

#[test]
fn mutated_deltas_are_accepted_and_refused_as_by_a_delta_decoder() {
    let protocol = Protocol::from_json(&delta_zoo::schema().to_json().unwrap()).unwrap();
    let codec = Codec::new(&protocol).unwrap();
    let ty = Type::Named(protocol.type_named("State").unwrap().id);
    let table = Table::for_delta(&protocol, &ty);
    let apply = |delta: &[u8], baseline: &[u8]| {
        let state = DeltaApplier::new(codec).apply((&ty, &table), delta, baseline.to_vec());
        state.map(|state| state.bytes)
    };
    let (mut rng, mut accepted, mut refused) = (Rng::with_seed(1), 0, 0);
    for seed in 0..40 {
        let deltas: Vec<_> = session(seed).take(2).map(|(update, _)| update.state).collect();
        let baseline = apply(&bytes_of(&deltas[0]), &[]).unwrap();
        for _ in 0..40 {
            let mut decoder = DeltaDecoder::<State>::new();
            decoder.apply(&deltas[0]).unwrap();
            let mut bytes = bytes_of(&deltas[1]);
            mutate(&mut bytes, &mut rng);
            match (decoder.apply(&delta_of(&bytes)), apply(&bytes, &baseline)) {
                (Err(error), _) if error.kind() == netmsg::DecodeErrorKind::WrongBaseline => {}
                (Ok(theirs), Ok(ours)) => {
                    assert_same(theirs, &netmsg::from_slice(&ours).unwrap());
                    accepted += 1;
                }
                (Err(_), Err(_)) => refused += 1,
                (theirs, ours) => panic!("seed {seed}: {:?}, but {:?}", ours.err(), theirs.err()),
            }
        }
    }
    assert!(accepted > 50 && refused > 500, "{accepted} and {refused}");
}

#[derive(NetData, NetDelta)]
struct World {
    tick: u32,
    #[msg(len = u32)]
    flags: Vec<bool>,
    motto: String,
}

#[derive(NetMessage)]
#[msg(id = 20, no_registry)]
struct Snapshot {
    world: Delta<World>,
}

#[derive(NetMessage)]
#[msg(id = 21, no_registry)]
struct Trees {
    trees: Vec<Delta<Node>>,
}

#[derive(MessageSet)]
enum Snapshots {
    Snapshot(Snapshot),
    Trees(Trees),
}

fn run(command: &str, args: &[&str], input: &[u8]) -> Run {
    let schema = Schema::new(Framing::ID_LEN).with_set::<Snapshots>().to_json().unwrap();
    netmsg(command, &schema, &[&["-"], args].concat(), input)
}

fn frame(world: Delta<World>) -> Vec<u8> {
    Snapshot { world }.to_frame().unwrap()
}

/// The frames of one encoder, for each tick. Those of ticks 0 and 4 hold a whole state.
fn frames(ticks: u32) -> Vec<Vec<u8>> {
    let (mut encoder, mut baseline) = (DeltaEncoder::new(), None);
    let next = |tick| {
        let world = World { tick, flags: vec![true], motto: "The same in every tick".into() };
        let mut latest = encoder.push(&world).unwrap();
        let delta = latest.delta_since(baseline.filter(|_| tick != 4));
        baseline = Some(latest.sequence());
        frame(delta)
    };
    (0..ticks).map(next).collect()
}

/// The tick of the state after each frame, or null if there is no state.
fn ticks(input: &[u8]) -> serde_json::Value {
    let lines = run("decode", &["--json"], input).lines();
    let frames = lines.iter().filter(|line| line.get("id").is_some());
    frames.map(|line| line["deltas"][0]["state"]["tick"].clone()).collect()
}

#[test]
fn the_tree_shows_the_state_under_its_delta() {
    let stream = frames(2).concat();
    let line = run("decode", &["--json"], &stream).lines().remove(1);
    let [sequence, baseline] = ["sequence", "baseline"].map(|key| &line["deltas"][0][key]);
    let expected = format!(
        " bytes\n    state {sequence}, changed from {baseline}: World\n      tick: 1\n      flags: [true]\n"
    );
    run("decode", &[], &stream).assert(0, &expected).assert(0, "sent whole: World");
    let bodies: String =
        Framing::ID_LEN.frames(&stream).map(|it| hex::encode(it.unwrap().body())).collect();
    assert_eq!(run("decode", &["--bytes"], &stream).shown_bytes(), bodies);
}

#[test]
fn input_that_begins_after_the_baseline_gets_one_note() {
    let stream = frames(6)[2..].concat();
    assert_eq!(ticks(&stream), json!([null, null, 4, 5]));
    let shown = run("decode", &[], &stream);
    shown.assert(0, "unknown without its baseline");
    assert_eq!(shown.out.matches("note: the input begins after the baseline").count(), 1);
    run("verify", &[], &stream).assert(0, "applied 2 of 4 deltas; the others lack their baseline");

    let data = tcp(false, "", 1, 1, &stream);
    let late = pcap(101, std::slice::from_ref(&data));
    run("decode", &[], &late).assert(0, "the capture begins after the baseline");
    // This capture has all that the connection sent, so the receiver lacks the baseline too.
    let complete = pcap(101, &[tcp(false, "S", 0, 1, &[]), data]);
    run("verify", &[], &complete).assert(1, "which the receiver does not have");
}

#[test]
fn numbers_in_no_order_may_all_be_from_before_the_input() {
    // Changes from 2^24 - 1 states before, in which nothing changed.
    let unchanged = |high: u8| frame(delta_of(&[1, 0, 0, 0, high, 0, 0, 0, 1, 0, 0, 0]));
    run("verify", &[], &[unchanged(10), unchanged(50)].concat()).assert(0, "applied 0 of 2 deltas");
}

#[test]
fn a_gap_in_a_capture_loses_the_state_until_a_whole_one() {
    let (mut packets, mut sequence) = (vec![tcp(false, "S", 0, 1, &[])], 1);
    for frame in frames(6) {
        packets.push(tcp(false, "", sequence, 1, &frame));
        sequence += frame.len() as u32;
    }
    packets.remove(2);
    let capture = pcap(101, &packets);
    assert_eq!(ticks(&capture), json!([0, null, null, 4, 5]));
    run("verify", &[], &capture).assert(1, "the capture lacks the baseline").assert(1, "5 of 5");
}

#[test]
fn a_skipped_or_repeated_delta_is_one_bad_frame() {
    let frames = frames(6);
    for order in [[0, 2, 3, 4], [0, 1, 1, 4]] {
        let run = run("verify", &[], &order.map(|tick| &frames[tick][..]).concat());
        run.assert(1, "Snapshot(20).world at byte 0: the delta holds changes to state");
        run.assert(1, "3 of 4 frames");
    }
}

#[test]
fn one_field_may_feed_several_decoders() {
    let interleaved = frames(4).into_iter().zip(frames(4)).flat_map(|(a, b)| [a, b].concat());
    assert_eq!(ticks(&Vec::from_iter(interleaved)), json!([0, 0, 1, 1, 2, 2, 3, 3]));
}

#[test]
fn hostile_deltas_are_refused_by_name() {
    let whole = |bits: &[u8]| [&[0; 5], bits].concat();
    let world = |bytes: Vec<u8>| frame(delta_of(&bytes));
    let flags = |count: &[u8], len| world(whole(&[&[0; 4], count, &vec![0xff; len]].concat()));
    let tree = Trees { trees: vec![delta_of(&whole(&[0xff; 100_000]))] }.to_frame().unwrap();
    let large = World { tick: 0, flags: vec![true; 1 << 22], motto: String::new() };
    let many_flags = frame(DeltaEncoder::new().push(&large).unwrap().delta_since(None));
    let cases = [
        (world(vec![2; 9]), "world at byte 0: a delta of kind 2 is unknown"),
        (world(whole(&[1])), "world at byte 0: the delta ends inside a value"),
        (flags(&[0; 5], 9), "world at byte 0: a number of over 32 bits"),
        // A count of 2^31 - 2.
        (flags(&[0, 0, 0, 0x40], 9), "world at byte 0: the delta ends inside a value"),
        (many_flags, "holds more than the limit of 4194304 values"),
        (tree, "the state nests too deep"),
    ];
    for (input, text) in cases {
        run("verify", &[], &input).assert(1, text);
    }
}
