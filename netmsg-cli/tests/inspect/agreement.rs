//! The schema-driven decoder against the derived code, and against bytes that C# wrote.

use std::fmt::Debug;

use fastrand::Rng;
use netmsg::DecodeErrorKind::{MemoryLimit, Truncated};
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::{EncodeBody, FromFrame, ToFrame};
use netmsg_cli::codec::Codec;
use netmsg_cli::model::{Protocol, TypeId};
use serde_json::{Value, json};

use support::encodings::{self, Encodings};
use support::zoo::{Random, Tree, Zoo, mutate};

pub fn zoo_schema() -> String {
    Schema::new(Framing::ID_LEN).with_set::<Zoo>().to_json().unwrap()
}

/// Decodes random and mutated messages of the set `S` with both decoders.
fn assert_agreement<S>(schema: &str)
where
    S: Random + ToFrame + EncodeBody + for<'de> FromFrame<'de> + PartialEq + Debug,
{
    let schema = Protocol::from_json(schema).unwrap();
    let codec = Codec::new(&schema).unwrap();
    let (mut accepted, mut refused, mut same_error) = (0, 0, 0);
    for mut rng in (0..3000).map(Rng::with_seed) {
        let message = S::random(&mut rng);
        let has_id = |ty: &&TypeId| schema[**ty].message.unwrap().key.id == message.id();
        let Some(&ty) = schema.sets[0].messages.iter().find(has_id) else { continue };
        let derived = |body: &[u8]| {
            let header = [message.id(), body.len() as i32].map(i32::to_le_bytes).concat();
            S::from_frame(&[&header, body].concat())
        };
        let good = netmsg::to_vec(&message).unwrap();
        assert_eq!(codec.decode(ty, &good).unwrap().encode(), good);
        for _ in 0..4 {
            let mut body = good.clone();
            mutate(&mut body, &mut rng);
            match (codec.decode(ty, &body), derived(&body)) {
                (Ok(node), Ok(value)) => {
                    let again = derived(&node.encode()).unwrap();
                    assert!(again == value || format!("{value:?}").contains("NaN"), "{value:?}");
                    accepted += 1;
                }
                (Err(fault), Err(error)) => {
                    let is_same = error.to_string().ends_with(&format!("){fault}"));
                    // Derived code checks the length of a run of fixed-size fields, and the memory that a
                    // count claims, before it reads on. So it may find another fault first.
                    assert!(
                        is_same || matches!(error.kind(), Truncated | MemoryLimit),
                        "{fault}, but {error}"
                    );
                    refused += 1;
                    same_error += usize::from(is_same);
                }
                (ours, theirs) => panic!("{body:02x?}: {ours:?}, but {theirs:?}"),
            }
        }
    }
    assert!(accepted > 1000 && refused > 1000, "{accepted} and {refused}");
    assert!(same_error * 100 > refused * 95, "{same_error} of {refused}");
}

#[test]
fn it_accepts_refuses_and_reads_what_derived_code_does() {
    assert_agreement::<Zoo>(&zoo_schema());
}

#[test]
fn it_agrees_with_derived_code_on_every_encoding() {
    assert_agreement::<Encodings>(&encodings::schema().to_json().unwrap());
}

#[test]
fn it_has_the_same_depth_limit() {
    let schema = Protocol::from_json(&zoo_schema()).unwrap();
    let codec = Codec::new(&schema).unwrap();
    for (level, depth) in [(&[2][..], 100), (&[2], 101), (&[1, 1, 0], 100), (&[1, 1, 0], 101)] {
        let bytes = [level.repeat(depth), vec![0; 5]].concat();
        let verdicts = [
            codec.decode(schema.type_named("Tree").unwrap().id, &bytes).is_ok(),
            netmsg::from_slice::<Tree>(&bytes).is_ok(),
        ];
        assert_eq!(verdicts, [depth == 100; 2]);
    }
}

fn type_of(text: &str, types: &Value) -> Value {
    let Some((outer, inner)) = text.strip_suffix('>').and_then(|text| text.split_once('<')) else {
        return match text {
            "string" => json!({"string": {"len": "i32"}}),
            "rest_string" => json!({"string": {"len": "rest"}}),
            _ if types.get(text).is_some() => json!({"named": text}),
            _ => json!(text),
        };
    };
    let len = if outer.ends_with("16") { "i16" } else { "i32" };
    match inner.split_once(',').map(|(key, value)| (type_of(key, types), type_of(value, types))) {
        Some((key, value)) => json!({"map": {"key": key, "value": value, "len": len}}),
        None => json!({"list": {"item": type_of(inner, types), "len": len}}),
    }
}

fn schema_of(types: &Value) -> Protocol {
    let def = |def: &Value| {
        let pairs = def.get("fields").unwrap_or(&def["variants"]).as_array().unwrap().iter();
        let shape = if def["kind"] == "enum" {
            let variants = pairs.map(|pair| json!({"name": pair[0], "tag": pair[1]}));
            json!({"enum": {"tag": "i32", "variants": variants.collect::<Value>()}})
        } else {
            let field = |pair: &Value| json!({"name": pair[0], "type": type_of(pair[1].as_str().unwrap(), types)});
            json!({"struct": pairs.map(field).collect::<Value>()})
        };
        json!({"message": {"id": 0}, "shape": shape})
    };
    let types: Value =
        types.as_object().unwrap().iter().map(|(name, it)| (name, def(it))).collect();
    Protocol::from_json(&json!({"format": 1, "sets": {}, "types": types}).to_string()).unwrap()
}

/// Compares as a reader of doubles would. The vectors give floats as bits.
fn is_same(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (_, Value::Object(float)) if float.contains_key("bits") => {
            let bits = ours.as_str().and_then(|name| name.strip_prefix("NaN:0x")).map(String::from);
            let number =
                || ours.as_f64().unwrap_or_else(|| ours.as_str().unwrap().parse().unwrap());
            float["bits"] == bits.unwrap_or_else(|| format!("{:08x}", (number() as f32).to_bits()))
        }
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.len() == theirs.len() && ours.iter().all(|(name, it)| is_same(it, &theirs[name]))
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| is_same(a, b))
        }
        _ => ours == theirs,
    }
}

#[test]
fn it_reads_and_writes_the_golden_vectors() {
    let file: Value =
        serde_json::from_str(include_str!("../../../tests/data/vectors/wire.json")).unwrap();
    let mut count = 0;
    for group in file["groups"].as_array().unwrap() {
        let schema = schema_of(&group["types"]);
        let codec = Codec::new(&schema).unwrap();
        for vector in group["vectors"].as_array().unwrap() {
            let name = vector["type"].as_str().unwrap();
            let header_len = match group["frame"].as_str().unwrap() {
                "len" => 4,
                _ if group["types"][name].get("id").is_none() => 0,
                "len_request_action" => 12,
                _ => 8,
            };
            let bytes = hex::decode(vector["hex"].as_str().unwrap()).unwrap();
            let node =
                codec.decode(schema.type_named(name).unwrap().id, &bytes[header_len..]).unwrap();
            let ours = serde_json::from_str(&serde_json::to_string(&node).unwrap()).unwrap();
            assert!(is_same(&ours, &vector["value"]), "{ours} is not {vector}");
            assert_eq!(node.encode(), bytes[header_len..]);
            count += 1;
        }
    }
    assert!(count > 30);
}
