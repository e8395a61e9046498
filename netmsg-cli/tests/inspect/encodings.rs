//! `decode` and `verify` on the encodings of schema format 2.

use fastrand::Rng;
use netmsg::UnknownFrame;
use netmsg::prelude::*;
use serde_json::{Value, json};
use support::encodings::{self, Encodings, FRAMING};
use support::foreign;
use support::zoo::Random;

use crate::run::{Run, netmsg};

/// Runs a command on a message whose one field, `x`, has the type `ty` and the bytes `body`.
fn run_on_field(command: &str, args: &[&str], ty: &Value, body: &str) -> Run {
    let header = json!([{"id": "i32_le"}, {"len": "i32_le"}]);
    let framing = json!({"header": header, "len_covers": "body", "max_body": 1000});
    let message = json!({"message": {"id": 1}, "shape": {"struct": [{"name": "x", "type": ty}]}});
    let sets = json!({"Set": {"framing": framing, "messages": ["M"]}});
    let schema = json!({"format": 2, "sets": sets, "types": {"M": message}});
    let frame = UnknownFrame::new(0, 1, hex::decode(body).unwrap()).to_frame().unwrap();
    netmsg(command, &schema.to_string(), &[&["-"], args].concat(), &frame)
}

fn json_of(ty: &Value, body: &str) -> Value {
    run_on_field("decode", &["--json"], ty, body).lines()[0]["fields"]["x"].take()
}

/// JSON with each number as an `f64`, so that `0` and `0.0` are equal.
fn as_doubles(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(as_doubles).collect(),
        other => other.clone(),
    }
}

#[test]
fn every_foreign_vector_verifies_and_shows_its_values() {
    let (schema, vectors) = (foreign::schema().to_json().unwrap(), foreign::vectors());
    assert!(vectors.len() >= 19);
    for vector in vectors {
        let run = |command, args: &[&str]| {
            netmsg(command, &schema, &[&["-", "--set", vector.set], args].concat(), &vector.frame)
        };
        run("verify", &[]).assert(0, "1 of 1 frame encodes to the same bytes");
        let line = &run("decode", &["--json"]).lines()[0];
        let spares = line["spare"].as_array().into_iter().flatten().filter(|spare| **spare != 0);
        let shown = spares.chain(line["fields"].as_object().unwrap().values());
        let sorted = |values: Vec<&Value>| {
            let mut texts: Vec<_> = values.iter().map(|it| as_doubles(it).to_string()).collect();
            texts.sort();
            texts
        };
        let expected = vector.fields.iter().map(|field| &field["value"]);
        assert_eq!(sorted(shown.collect()), sorted(expected.collect()), "{}", vector.name);
    }
}

/// The bits of each float in some JSON, as the vectors give them.
fn float_bits(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(float_bits).collect(),
        number => format!("{:08x}", (number.as_f64().unwrap() as f32).to_bits()).into(),
    }
}

#[test]
fn every_compact_vector_verifies_and_shows_its_value() {
    let rows: Vec<Value> =
        serde_json::from_str(include_str!("../../../tests/data/vectors/compact.json")).unwrap();
    assert!(rows.len() > 50);
    for row in rows {
        let ty = if let Some(range) = row.get("quantize") {
            let step = |at: usize| {
                (range[at].as_f64().unwrap() * range[2].as_f64().unwrap() + 0.5).floor() as i32
            };
            json!({"quantized": {"lo": step(0), "hi": step(1), "steps": range[2]}})
        } else if let Some(int) = row.get("varint") {
            json!({"varint": int})
        } else {
            json!({"smallest_three": "quat"})
        };
        let body = row["hex"].as_str().unwrap();
        run_on_field("verify", &[], &ty, body).assert(0, "1 of 1");
        let shown = json_of(&ty, body);
        match row.get("reads") {
            Some(bits) => assert_eq!(float_bits(&shown), *bits, "{row}"),
            None => assert_eq!(shown.to_string().trim_matches('"'), row["value"], "{row}"),
        }
    }
}

#[test]
fn each_new_type_is_shown_as_the_program_sees_it() {
    let quantized = json!({"quantized": {"lo": -100, "hi": 100, "steps": 100}});
    let result = json!({"result": {"ok": "u8", "err": {"option": "bool"}}});
    let uuid = "00010203-0405-0607-0809-0a0b0c0d0e0f";
    let cases = [
        (&quantized, "96", "0.5", json!(0.5)),
        (
            &json!({"vector": {"item": quantized, "count": 2}}),
            "00c8",
            "(-1.0, 1.0)",
            json!([-1.0, 1.0]),
        ),
        (&result, "0107", "Ok(7)", json!({"Ok": 7})),
        (&result, "000101", "Err(Some(true))", json!({"Err": true})),
        (&json!({"non_zero": {"big_endian": "u64"}}), "0000000000000102", "258", json!("258")),
        (&json!("duration"), "01000000000000000065cd1d", "1.5s", json!("1.500000000")),
        (&json!("ip_addr"), "047f000001", "127.0.0.1", json!("127.0.0.1")),
        (&json!("socket_addr"), "040a000002901f", "10.0.0.2:8080", json!("10.0.0.2:8080")),
        (&json!("uuid"), &uuid.replace('-', ""), uuid, json!(uuid)),
        (
            &json!({"string": {"len": "u8", "utf16": true}}),
            "04fffe4100",
            r#""\u{feff}A""#,
            json!("\u{feff}A"),
        ),
    ];
    for (ty, body, text, value) in cases {
        run_on_field("decode", &[], ty, body).assert(0, &format!("  x: {text}\n"));
        assert_eq!(json_of(ty, body), value);
    }
}

#[test]
fn verify_names_a_spelling_that_netmsg_would_not_write() {
    let padded_list = json!({"list": {"item": "bool", "len": "varint"}});
    let cases = [
        (json!({"varint": "u32"}), "8000", "x at byte 0: is 80 00, and netmsg would write 00"),
        (json!({"string": {"len": "varint"}}), "82004142", "is 82 00, and netmsg would write 02"),
        (json!({"string": {"len": "u16_plus_one"}}), "0000", "is 00, and netmsg would write 01"),
        (padded_list.clone(), "810002", "x at byte 0: is 81 00, and netmsg would write 01"),
        (padded_list, "020102", "x[1] at byte 2: is 02, and netmsg would write 01"),
        (json!({"result": {"ok": "u8", "err": "u8"}}), "0509", "is 05, and netmsg would write 01"),
    ];
    for (ty, body, text) in cases {
        run_on_field("verify", &[], &ty, body).assert(1, text);
    }
}

#[test]
fn random_messages_verify_and_show_each_byte_once() {
    let schema = encodings::schema().to_json().unwrap();
    let (mut stream, mut bodies) = (Vec::new(), String::new());
    for message in (0..300).map(|seed| Encodings::random(&mut Rng::with_seed(seed))) {
        FRAMING.write(&message, &mut stream).unwrap();
        bodies += &hex::encode(netmsg::to_vec(&message).unwrap());
    }
    netmsg("verify", &schema, &["-"], &stream).assert(0, "300 of 300 frames");
    assert_eq!(netmsg("decode", &schema, &["-", "--json"], &stream).lines().len(), 300);
    let run = netmsg("decode", &schema, &["-", "--bytes"], &stream);
    assert_eq!(run.assert(0, "Other(").shown_bytes(), bodies);
}

#[test]
fn spare_fields_are_shown_and_do_not_hide_a_frame() {
    let schema = encodings::schema().to_json().unwrap();
    let question = "0700 0000000b 40 0008 01000000 00000000";
    let decode = |hex: &str| netmsg("decode", &schema, &["--hex", hex], &[]);
    decode(question).assert(0, "Question(8), spare [7, 64]\n");
    decode(&question.replace("0008", "0063")).assert(1, "unknown message id 99, spare [7, 64]");
    decode(&format!("0000 ffffffff 00 0008 {question}")).assert(1, "Question(8), spare [7, 64]");
}
