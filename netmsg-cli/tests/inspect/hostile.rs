use fastrand::Rng;
use netmsg_cli::codec::Codec;
use netmsg_cli::inspect::{Catalog, Filter, read_input};
use netmsg_cli::model::Protocol;
use serde_json::{Value, json};

use crate::recorded::capture;
use crate::run::{decode, netmsg};
use support::{game, zoo};

/// The game's schema, where `PlayerData` is `T0`, and `Tn` has the fields `fields(n)`.
fn with_types(count: usize, fields: impl Fn(usize) -> Value) -> String {
    let mut schema: Value = serde_json::from_str(&game::schema()).unwrap();
    schema["types"]["PlayerData"]["shape"]["struct"] =
        json!([{"name": "t", "type": {"named": "T0"}}]);
    for index in 0..=count {
        let fields = if index < count { fields(index) } else { json!([]) };
        schema["types"][format!("T{index}")] = json!({"shape": {"struct": fields}});
    }
    schema.to_string()
}

fn next(index: usize) -> Value {
    json!({"named": format!("T{}", index + 1)})
}

fn one(ty: Value) -> Value {
    json!([{"name": "a", "type": ty}])
}

#[test]
fn hostile_schemas_get_clear_errors() {
    let huge = |item| one(json!({"array": {"item": item, "count": u64::MAX}}));
    let empties =
        json!({"list": {"item": {"array": {"item": "unit", "count": 1u64 << 40}}, "len": "u8"}});
    let cases = [
        (with_types(1, |_| one(json!({"named": "T0"}))), 2, "contains itself"),
        (with_types(1, |_| one(json!({"named": "Gone"}))), 2, "no type `Gone`"),
        (game::schema().replace("\"format\": 1", "\"format\": 9"), 2, "newer netmsg"),
        (with_types(20_000, |n| one(next(n))), 2, "nests deeper than the limit of 600"),
        (with_types(90, |n| one(json!({"tuple": [next(n), next(n)]}))), 2, "takes no bytes"),
        (with_types(1, |_| huge("unit")), 2, "takes no bytes"),
        (with_types(1, |_| huge("u64")), 1, "bytes, 10 left"),
        (with_types(1, |_| one(empties.clone())), 1, "holds more than the limit"),
        (with_types(1, |_| one(json!({"box": {"named": "T0"}}))), 1, "limit of 100 levels"),
        (
            game::schema().replace("\"type\": \"u8\"", "\"type\": \"u8\", \"default\": \"0102\""),
            2,
            "bad default",
        ),
    ];
    for (schema, status, text) in cases {
        netmsg("decode", &schema, &["-", "--set", "ClientMsg"], &game::players(0..1))
            .assert(status, text);
    }
}

#[test]
fn the_deepest_values_fit_the_stack_of_a_thread() {
    let link = |n| if n % 50 == 0 { json!({"box": next(n)}) } else { next(n) };
    let schema = Protocol::from_json(&with_types(700, |n| one(link(n)))).unwrap();
    let codec = Codec::new(&schema).unwrap();
    assert!(
        codec
            .decode(schema.type_named("T0").unwrap().id, &[])
            .unwrap_err()
            .reason()
            .contains("limit of 600")
    );
    let node = codec.decode(schema.type_named("T101").unwrap().id, &[]).unwrap();
    assert!(node.encode().is_empty() && serde_json::to_string(&node).unwrap().contains("{}"));
}

#[test]
fn damaged_captures_are_named_and_keep_their_frames() {
    let whole = capture("ethernet.pcap");
    assert_eq!(
        decode(&whole[..whole.len() - 5]).assert(1, "file is cut short").player_ids().len(),
        6
    );
    let run = decode(&[&whole[..], &[0x7f; 16]].concat());
    assert_eq!(run.assert(2, "is over the limit").player_ids().len(), 7);
    decode(&whole[..10]).assert(2, "ends inside its file header");
    decode(&[&whole[..20], &[105, 0, 0, 0], &whole[24..]].concat()).assert(1, "link type 105");
}

#[test]
fn mutated_captures_never_panic() {
    let schema = Protocol::from_json(&game::schema()).unwrap();
    let catalog = Catalog::new(&schema, None).unwrap();
    let captures = ["ethernet.pcapng", "cooked-v2-ipv6.pcap", "mid-stream.pcap"].map(capture);
    let (mut events, mut refused) = (0, 0);
    for mut rng in (0..3000).map(Rng::with_seed) {
        let mut bytes = rng.choice(&captures).unwrap().clone();
        zoo::mutate(&mut bytes, &mut rng);
        let read = read_input(&catalog, &Filter::default(), &mut &bytes[..], &mut |_, _| {
            events += 1;
            Ok(())
        });
        refused += usize::from(read.is_err());
    }
    assert!(events > 3000 && refused > 100);
}
