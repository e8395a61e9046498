//! The resolved model, the validation of schema files, and default values.

use std::process::Command;
use std::thread;

use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::schema::model::SchemaFile;
use netmsg_cli::codec::{self, Codec};
use netmsg_cli::model::{Protocol, Size};
use serde_json::{Value, json};
use support::{encodings, zoo};

fn file_with(types: Value) -> Value {
    json!({"format": 2, "sets": {}, "types": types})
}

fn struct_of(ty: Value) -> Value {
    json!({"shape": {"struct": [{"name": "x", "type": ty}]}})
}

fn refusal(file: &Value) -> String {
    Protocol::from_json(&file.to_string()).unwrap_err().to_string()
}

#[test]
fn an_encoding_on_the_wrong_type_is_refused() {
    let quantized = |lo, hi, steps| json!({"quantized": {"lo": lo, "hi": hi, "steps": steps}});
    let cases = [
        (json!({"big_endian": "u8"}), "`big_endian` is for"),
        (json!({"big_endian": {"big_endian": "u16"}}), "`big_endian` is for"),
        (json!({"big_endian": {"varint": "u16"}}), "`big_endian` is for"),
        (json!({"varint": "i8"}), "`varint` is for"),
        (quantized(1, 1, 1), "`lo` below `hi`"),
        (quantized(i32::MIN, 0, 1), "below 2^23"),
        (quantized(0, 1, 0), "1 to 2^24 steps"),
        (json!({"vector": {"item": "u8", "count": 5}}), "2 to 4 components"),
        (json!({"vector": {"item": {"big_endian": "f64"}, "count": 2}}), "2 to 4 components"),
        (json!({"smallest_three": "vec4"}), "`smallest_three` is for"),
        (json!({"option": {"non_zero": "f32"}}), "`non_zero` is for"),
        (json!({"non_zero": {"big_endian": "f32"}}), "`non_zero` is for"),
        (json!({"list": {"item": "u8", "len": "u16_plus_one"}}), "is for strings"),
        (json!({"delta": {"string": {"len": "rest"}}}), "rest of the frame"),
        (json!({"result": {"ok": "u8", "err": {"named": "T"}}}), "contains itself"),
    ];
    for (ty, reason) in cases {
        let text = refusal(&file_with(json!({"T": struct_of(ty)})));
        assert!(text.contains("type `T`") && text.contains(reason), "{text}");
    }
}

#[test]
fn an_attribute_in_the_wrong_place_is_refused() {
    let good: Value = serde_json::from_str(&encodings::schema().to_json().unwrap()).unwrap();
    let cases = [
        ("/types/Badge/sized", json!(false), "`sized_len` needs `sized`"),
        ("/types/Badge/sized_len", json!("rest"), "is a fixed-width integer"),
        ("/types/Reward/sized", json!(false), "`unknown_bytes` is for"),
        ("/types/Reward/shape/enum/unknown_bytes", json!(false), "cannot stand beside `Gold`"),
        ("/types/Question/reply", json!("Gone"), "there is no type `Gone`"),
        ("/types/Question/reply", json!("Cooldown"), "`Cooldown` needs a `request_id`"),
        ("/types/Question/shape/struct/0/request_id", json!(false), "needs a `request_id`"),
        ("/types/Question/shape/struct/0/type", json!("u64"), "one `u32` field"),
        ("/sets/Encodings/retired", json!([[0, 8]]), "has id 8, which is retired"),
        ("/constants/GRAVITY", json!({"f32": 1e300}), "constant `GRAVITY`|out of range"),
    ];
    for (pointer, value, reasons) in cases {
        let mut file = good.clone();
        *file.pointer_mut(pointer).expect(pointer) = value;
        let text = refusal(&file);
        assert!(reasons.split('|').any(|reason| text.contains(reason)), "{pointer}: {text}");
    }
}

#[test]
fn any_one_new_type_needs_format_2() {
    let lowest_format = |def: Value| {
        let file = SchemaFile::from_json(&file_with(json!({"T": def})).to_string()).unwrap();
        SchemaFile::new(file.sets, file.types, file.constants).format
    };
    let in_list = |ty| struct_of(json!({"list": {"item": {"option": ty}, "len": "u8"}}));
    assert_eq!(lowest_format(in_list(json!({"string": {"len": "u16"}}))), 1);
    let new_types = json!([
        {"string": {"len": "u16", "utf16": true}}, {"string": {"len": "varint"}}, "uuid",
        {"map": {"key": "u8", "value": "u8", "len": "i16_be"}}, {"varint": "u32"}, {"delta": "u8"},
    ]);
    for ty in new_types.as_array().unwrap() {
        assert_eq!(lowest_format(in_list(ty.clone())), 2, "{ty}");
    }
    let tagged = json!({"enum": {"tag": "u16", "big_endian": true, "variants": []}});
    assert_eq!(lowest_format(json!({"shape": tagged})), 2);
    assert_eq!(lowest_format(json!({"delta": true, "shape": {"struct": []}})), 2);
}

#[test]
fn sizes_and_depths_follow_named_types_in_any_order() {
    let named = |name| json!({"named": name});
    let types = json!({
        "A": struct_of(json!({"tuple": [{"box": named("B")}, {"varint": "u64"}]})),
        "B": struct_of(json!({"array": {"item": named("C"), "count": 3}})),
        "C": struct_of(json!({"quantized": {"lo": 0, "hi": 256, "steps": 1}})),
        "Chain": struct_of(json!({"option": {"box": named("Chain")}})),
        "Holder": struct_of(json!({"list": {"item": named("Chain"), "len": "u32"}})),
    });
    let protocol = Protocol::from_json(&file_with(types).to_string()).unwrap();
    let found: Vec<_> = protocol.types.iter().map(|def| (def.size, def.max_depth)).collect();
    let expected = [
        (Size::at_least(7), Some(1)),
        (Size::fixed(6), Some(0)),
        (Size::fixed(2), Some(0)),
        (Size::at_least(1), None),
        (Size::at_least(4), None),
    ];
    assert_eq!(found, expected);
}

#[test]
fn every_default_of_the_zoos_decodes_and_encodes_back() {
    for schema in [Schema::new(Framing::ID_LEN).with_set::<zoo::Zoo>(), encodings::schema()] {
        let protocol = Protocol::from_json(&schema.to_json().unwrap()).unwrap();
        let fields: Vec<_> = protocol.types.iter().flat_map(|def| def.fields()).collect();
        assert!(fields.iter().filter(|field| field.default.is_some()).count() > 2);
        for field in fields {
            let value = codec::default_value(&protocol, field).unwrap();
            assert_eq!(value.map(|node| node.encode()), field.default);
        }
    }
}

#[derive(NetData)]
struct Link(Option<Box<Link>>);

fn chain(len: usize) -> Link {
    (0..len).fold(Link(None), |next, _| Link(Some(Box::new(next))))
}

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct Deep {
    #[msg(default = chain(1000))]
    chain: Link,
}

#[test]
fn a_default_may_nest_deeper_than_a_body() {
    let check = || {
        let schema = Schema::new(Framing::ID_LEN).with_type::<Deep>().to_json().unwrap();
        let protocol = Protocol::from_json(&schema).unwrap();
        let deep = protocol.type_named("Deep").unwrap();
        let value = codec::default_value(&protocol, deep.fields().next().unwrap()).unwrap();
        let bytes = value.unwrap().encode();
        assert_eq!(bytes, netmsg::to_vec(&chain(1000)).unwrap());

        let codec = Codec::new(&protocol).unwrap();
        assert_eq!(codec.decode(deep.id, &[]).unwrap().encode(), bytes);
        assert!(codec.decode(deep.id, &bytes).unwrap_err().reason().contains("100 levels"));
    };
    // The command gives itself a large stack too.
    thread::Builder::new().stack_size(64 << 20).spawn(check).unwrap().join().unwrap();
}

#[derive(MessageSet)]
enum DeepSet {
    Deep(Deep),
}

#[test]
fn every_subcommand_accepts_a_deeply_nested_default() {
    let folder = tempfile::TempDir::new().unwrap();
    let schema = Schema::new(Framing::ID_LEN).with_set::<DeepSet>();
    schema.write(folder.path().join("deep.json")).unwrap();
    let calls = [
        "gen csharp deep.json --out csharp",
        "gen typescript deep.json --out typescript",
        "check deep.json --against deep.json",
        "decode deep.json --hex 0100000000000000",
        "decode deep.json --hex 0100000000000000 --json",
    ];
    for args in calls {
        let mut netmsg = Command::new(env!("CARGO_BIN_EXE_netmsg"));
        let output = netmsg.current_dir(&folder).args(args.split(' ')).output().unwrap();
        assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn a_default_without_end_is_refused() {
    let with_default = |ty: Value, hex: &str| {
        let fields = json!([{"name": "x", "type": ty, "default": hex}]);
        file_with(json!({"T": {"sized": true, "shape": {"struct": fields}}}))
    };
    let cases = [
        (with_default(json!({"box": {"named": "T"}}), "00000000"), "nests deeper"),
        (with_default(json!({"list": {"item": "unit", "len": "u32"}}), "ffffffff"), "holds more"),
    ];
    for (file, reason) in cases {
        let protocol = Protocol::from_json(&file.to_string()).unwrap();
        let field = protocol.types[0].fields().next().unwrap();
        assert!(codec::default_value(&protocol, field).unwrap_err().reason().contains(reason));
    }
}
