use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use serde_json::json;

use crate::agreement::zoo_schema;
use crate::run::{Run, decode, file, netmsg};
use support::game::{self, ClientMsg, ServerMsg, Welcome, players};
use support::zoo::{Random, Zoo};

fn decode_hex(text: &str) -> Run {
    netmsg("decode", &game::schema(), &["--hex", text], &[])
}

#[test]
fn hex_is_read_as_people_paste_it() {
    let spellings = [
        "e90300000100000007",
        "E9-03-00-00-01-00-00-00-07",
        "{ 0xE9, 0x3, 0x00, 0x00,\r\n 0X01, 0x0, 0x00, 0x00, 0x07 }",
        "\u{feff}0xe9030000 0100\n\n000\n007\n",
        r"\xe9\x03\x00\x00\x01\x00\x00\x00\x07",
    ];
    for text in spellings {
        assert_eq!(decode_hex(text).out, "[offset 0] Welcome(1001)\n  seat: 7\n", "{text}");
        netmsg("decode", &game::schema(), &["--hex", "-"], text.as_bytes()).assert(0, "seat: 7");
    }
    decode_hex("e9\n0g").assert(2, "line 2 of the hex: 'g'");
    decode_hex("e9 3 0 00").assert(2, "odd number");
}

#[test]
fn the_tree_shows_fields_beside_their_bytes() {
    let run = netmsg("decode", &game::schema(), &["-", "--bytes"], &game::player(1, "\x1b[2J!"));
    let expected = r#"[offset 0] PlayerMsg(1001)
     0  01 00 00 00              id: 1
                                 data: PlayerData
     4  05 00 00 00 1b 5b 32 4a    name: "\u{1b}[2J!"
    12  21
    13  01                         alive: true
"#;
    assert_eq!(run.out, expected);
}

#[test]
fn decoding_goes_on_after_a_bad_body_id_or_header() {
    let mut stream = players(0..7);
    stream[22 + 12] = 99;
    stream[44] = 0;
    stream[88 + 7] = 0xff;
    let run = decode(&stream[..stream.len() - 1]);
    run.assert(1, "PlayerMsg(1001).data.name at byte 4: needs 99 bytes, 6 left");
    run.assert(1, "unknown message id 768").assert(1, "negative frame length");
    assert_eq!(run.assert(1, "cut short: 21 of 22").player_ids(), [0, 3, 5]);
}

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct Edges(u64, i128, Vec<f32>, f64, Vec<Option<Option<u8>>>);

#[derive(MessageSet)]
enum EdgeSet {
    Edges(Edges),
}

#[test]
fn json_loses_nothing() {
    let floats = vec![-0.0, 0.1, f32::from_bits(0xffc0_0001), f32::NEG_INFINITY];
    let edges = Edges(u64::MAX, i128::MIN, floats, 5e-324, vec![None, Some(None), Some(Some(1))]);
    let schema = Schema::new(Framing::ID_LEN).with_set::<EdgeSet>().to_json().unwrap();
    netmsg("decode", &schema, &["-", "--json"], &edges.to_frame().unwrap()).assert(
        0,
        r#"{"0":"18446744073709551615","1":"-170141183460469231731687303715884105728","2":[-0.0,0.1,"NaN:0xffc00001","-Infinity"],"3":5e-324,"4":[null,[null],[1]]}"#,
    );
}

#[derive(NetData)]
#[msg(sized)]
struct Seat(u8);

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct Room {
    seats: Vec<Seat>,
}

#[derive(MessageSet)]
enum RoomSet {
    Room(Room),
}

#[test]
fn json_shows_what_a_later_version_added_to_sized_data() {
    let schema = Schema::new(Framing::ID_LEN).with_set::<RoomSet>().to_json().unwrap();
    let frame = "01000000 0e000000 0200 01000000 05 03000000 06 07ff";
    let line = &netmsg("decode", &schema, &["--hex", frame, "--json"], &[]).lines()[0];
    assert_eq!(line["left_over_in"], json!([["seats[1]", "07ff"]]));
}

#[test]
fn each_set_has_its_own_framing() {
    let schema = Schema::new(Framing::LEN_GROUP_ID).with_set::<ClientMsg>();
    let schema = schema.with_framing(Framing::LEN_ID).with_set::<ServerMsg>().to_json().unwrap();
    let mut frame = Vec::new();
    Framing::LEN_ID.write(&Welcome { seat: 7 }, &mut frame).unwrap();
    netmsg("decode", &schema, &["-"], &frame).assert(0, "seat: 7");
    let after_noise = [&[0xff; 12][..], &frame].concat();
    netmsg("decode", &schema, &["-"], &after_noise).assert(1, "seat: 7");
    netmsg("decode", &schema, &["-", "--set", "X"], &frame).assert(2, "has: ClientMsg, ServerMsg");
}

#[test]
fn verify_counts_by_id_and_names_what_differs() {
    let mut stream = players(0..4);
    stream[43] = 2;
    stream[44] = 0;
    stream[66 + 4] += 2;
    stream.extend([0, 0]);
    let run = netmsg("verify", &game::schema(), &["-"], &stream);
    run.assert(
        1,
        "[offset 22] PlayerMsg(1001).data.alive at byte 13: is 02, and netmsg would write 01",
    );
    run.assert(1, "unknown message id 768").assert(1, "at byte 14: 2 bytes left over");
    let row = &netmsg("verify", &game::schema(), &["-", "--json"], &stream).lines()[1];
    let counts = ["id", "frames", "same", "differ", "left_over"].map(|key| &row[key]);
    assert_eq!(json!(counts), json!([1001, 3, 1, 1, 1]));

    let run = netmsg("verify", &zoo_schema(), &["--hex", "05000000 01000000 09"], &[]);
    run.assert(1, "Grown(5).color at byte 1: is absent");
    netmsg("verify", &game::schema(), &["-"], &[]).assert(1, "nothing was verified");
}

#[test]
fn the_tree_shows_every_kind_of_value_with_each_byte_once() {
    let messages = (0..200).map(|seed| Zoo::random(&mut Rng::with_seed(seed)).to_frame().unwrap());
    let frames: Vec<_> = messages.collect();
    let run = netmsg("decode", &zoo_schema(), &["-", "--bytes"], &frames.concat());
    let bodies: String = frames.iter().map(|frame| hex::encode(&frame[8..])).collect();
    assert_eq!(run.assert(0, "Gear.Stats").shown_bytes(), bodies);
}

#[test]
fn help_has_examples() {
    for command in ["decode", "verify", "check"] {
        netmsg(command, "", &["--help"], &[]).assert(0, &format!("Examples:\n  netmsg {command} "));
    }
}

#[test]
fn files_in_the_wrong_order_are_told_the_right_one() {
    let capture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/inspect/captures/ethernet.pcapng");
    let schema = file(game::schema().as_bytes());
    let schema = schema.path().to_str().unwrap();
    for args in [
        &[capture, schema][..],
        &[schema, "-", "--shipped", capture],
        &[schema, "--shipped", schema, capture],
    ] {
        let error = netmsg_cli::output_of(["decode"].iter().chain(args)).unwrap_err();
        assert!(error.to_string().contains("name the schema, then the input"), "{error}");
    }
    let error = netmsg_cli::output_of(["decode", "missing.json", capture]).unwrap_err().to_string();
    assert!(
        error.contains("cannot read missing.json") && !error.contains("name the schema"),
        "{error}"
    );
}
