//! The schema file: what goes in, and what is refused.

use std::panic::{AssertUnwindSafe, catch_unwind};

use netmsg::prelude::*;
use netmsg::schema::model::SchemaFile;
use netmsg::schema::{Describer, Schema, WireType};
use netmsg::{Decode, DecodeError, Encode, EncodeError, Reader, Writer};
use serde_json::{Value, json};

use support::zoo::Zoo;

fn zoo() -> Schema {
    Schema::new(Framing::ID_LEN).with_set::<Zoo>()
}

fn parsed(schema: Schema) -> Value {
    serde_json::from_str(&schema.to_json().unwrap()).unwrap()
}

#[test]
fn the_stored_file_of_format_1_is_current_and_opens() {
    zoo().assert_current("../data/vectors/zoo.schema.json");
    let stored = include_str!("../../data/vectors/zoo.schema.json");
    assert_eq!(SchemaFile::from_json(stored).unwrap().to_json(), stored);
}

#[test]
fn attributes_and_docs_are_described() {
    let types = &parsed(zoo())["types"];
    assert_eq!(
        types["Gear.Stats"]["shape"]["struct"][1],
        json!({ "name": "mana", "type": "i32", "default": "64000000" })
    );
    assert_eq!(types["Grown"]["shape"]["struct"][2]["default"], "020100000002000000");
    assert_eq!(
        types["Color"]["shape"]["enum"]["variants"][0],
        json!({ "name": "Red", "doc": "Below <zero> & \"quoted\".", "tag": -1 })
    );
    assert_eq!(
        types["Prefixes"]["shape"]["struct"][1]["type"],
        json!({ "option": { "string": { "len": "i16", "max": 160 } } })
    );
    assert_eq!(types["Page<Meters>"]["shape"]["struct"].as_array().unwrap().len(), 2);
}

#[test]
fn each_set_or_table_has_its_framing() {
    let mut table = Registry::new();
    table.register::<crate::PlayerMsg>().unwrap();
    let sets = &parsed(zoo().with_framing(Framing::LEN_ID).with_table("Replies", &table))["sets"];
    assert_eq!(sets["Replies"]["messages"], json!(["PlayerMsg"]));
    assert_eq!(
        sets["Replies"]["framing"]["header"],
        json!([{ "len": "i32_le" }, { "id": "i32_le" }])
    );
    assert_eq!(sets["Zoo"]["framing"]["len_covers"], "body");
}

/// Says what it is if `TELLS`.
struct Handmade<const TELLS: bool>;

macro_rules! handmade {
    ($tells:literal $($describe:item)?) => {
        impl Encode for Handmade<$tells> {
            fn encoded_len(&self) -> usize { 1 }
            fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> { writer.write(&0u8) }
            $($describe)?
        }
        impl Decode<'_> for Handmade<$tells> {
            fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> { reader.read::<u8>().map(|_| Self) }
        }
    };
}

handmade!(false);
handmade!(true fn describe(describer: &mut Describer) -> WireType { u8::describe(describer) });

impl netmsg::Message for Handmade<true> {
    const ID: i32 = 5;
}

#[test]
fn what_does_not_describe_itself_is_named() {
    #[derive(NetData)]
    #[msg(sized)]
    struct Murky {
        fine: Handmade<true>,
        opaque: Vec<Handmade<false>>,
        #[msg(with = u8)]
        coded: u8,
        #[msg(default = [1, 2].into())]
        unordered: std::collections::HashSet<u8>,
    }
    let error =
        Schema::new(Framing::ID_LEN).with_type::<Murky>().to_json().unwrap_err().to_string();
    let places: Vec<_> = error.lines().map(|line| line.split(": ").next().unwrap()).collect();
    assert_eq!(places, ["Murky.opaque", "Murky.coded", "Murky.unordered"]);
}

#[test]
fn a_hand_written_message_is_a_struct_of_one_field() {
    #[derive(MessageSet)]
    enum Set {
        Handmade(Handmade<true>),
    }
    let types = &parsed(Schema::new(Framing::ID_LEN).with_set::<Set>())["types"];
    assert_eq!(
        types["Handmade<true>"],
        json!({ "message": { "id": 5 }, "shape": { "struct": [{ "name": "value", "type": "u8" }] } })
    );
}

#[test]
fn two_types_with_one_name_are_refused() {
    #[derive(NetData)]
    struct Meters(u8);
    let error = zoo().with_type::<Meters>().to_json().unwrap_err().to_string();
    assert!(error.starts_with("`support::zoo::Meters` and `core::schema::"), "{error}");
}

#[test]
fn a_stale_file_fails_and_one_saved_on_windows_does_not() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let complaint = |text: String| {
        std::fs::write(&file, text).unwrap();
        let panic = catch_unwind(AssertUnwindSafe(|| zoo().assert_current(&file))).err();
        panic.map(|panic| *panic.downcast::<String>().unwrap())
    };
    let json = zoo().to_json().unwrap();
    assert_eq!(complaint(format!("\u{feff}{}\r\n", json.replace('\n', "\r\n"))), None);
    if std::env::var_os("NETMSG_UPDATE").is_none() {
        let stale = complaint(json.replace("mana", "magic")).unwrap();
        assert!(
            stale.contains(r#"is `"name": "magic",`, and would be `"name": "mana",`"#),
            "{stale}"
        );
        assert!(complaint("{}".into()).unwrap().contains("is no schema"));
    }
}

#[test]
fn a_contradictory_file_is_refused_by_name() {
    for (pointer, value, reason) in [
        ("/format", json!(4), "the schema has format 4"),
        (
            "/types/Meters/shape/struct/0/type",
            json!({ "named": "Nope" }),
            "there is no type `Nope`",
        ),
        (
            "/types/Meters/shape/struct/0/type",
            json!({ "option": { "named": "Meters" } }),
            "`Meters` contains itself",
        ),
        ("/types/Meters/shape/struct/0/type", json!({ "named": "Text" }), "cannot be nested"),
        (
            "/types/Meters/shape/struct/0/type",
            json!({ "string": { "len": "rest" } }),
            "`rest` is for the last field",
        ),
        ("/types/Meters/shape/struct/0/type", json!("usize"), "unknown variant `usize`"),
        ("/types/Gear.Stats/sized", json!(false), "`default` is for the end"),
        ("/types/Color/shape/enum/variants/0/tag", json!(0), "`Red` and `Green` both have tag 0"),
        ("/types/Color/shape/enum/tag", json!("u8"), "does not fit"),
        ("/types/Ping/message/id", json!(1), "`Scalars` and `Ping` both have id 1"),
        ("/sets/Zoo/messages/0", json!("Color"), "`Color` is not a message"),
        ("/sets/Zoo/framing/header/0", json!({ "id": "u8" }), "id -4 does not fit"),
        ("/sets/Zoo/framing/header", json!([]), "a header needs a `Len`"),
    ] {
        let mut file = parsed(zoo());
        *file.pointer_mut(pointer).unwrap() = value;
        let error = SchemaFile::from_json(&file.to_string()).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
