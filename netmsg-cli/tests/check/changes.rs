//! Each kind of change, between types as a game declares them.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use netmsg::prelude::*;
use netmsg::schema::{Schema, model::SchemaFile};
use netmsg_cli::check::{Breaks, Kind, Kind::*, compare};
use serde_json::json;

const NEITHER: Breaks = Breaks::NEITHER;
const TO_NEW: Breaks = Breaks::OLD_TO_NEW;
const TO_OLD: Breaks = Breaks::NEW_TO_OLD;
const BOTH: Breaks = Breaks::BOTH;

/// The schema of one message with these fields, and the types that it holds.
macro_rules! schema {
    ({ $($fields:tt)* } $($types:item)*) => {{
        $(#[derive(NetData, PartialEq, Eq, PartialOrd, Ord)] $types)*
        #[derive(NetMessage)]
        #[msg(id = 1, no_registry)]
        struct Msg { $($fields)* }
        #[derive(MessageSet)]
        enum Set { Msg(Msg) }
        SchemaFile::from_json(&Schema::new(Framing::ID_LEN).with_set::<Set>().to_json().unwrap()).unwrap()
    }};
}

#[track_caller]
fn finds(old: &SchemaFile, new: &SchemaFile, expected: &[(Kind, Breaks)]) {
    let changes = compare(old, new).unwrap();
    let found: Vec<_> = changes.iter().map(|change| (change.kind, change.breaks)).collect();
    assert_eq!(found, expected, "{changes:#?}");
}

fn edited(schema: &SchemaFile, edits: &[(&str, &str)]) -> SchemaFile {
    let json = edits.iter().fold(schema.to_json(), |json, (from, to)| json.replace(from, to));
    SchemaFile::from_json(&json).unwrap()
}

#[test]
fn fields() {
    let old = schema!({ a: i32, b: i32 });
    finds(&old, &schema!({ x: i32, y: Box<i32> }), &[]);
    finds(&old, &schema!({ pair: Pair } struct Pair { a: i32, b: Id } struct Id(i32);), &[]);
    finds(
        &old,
        &schema!({ pair: Pair } struct Pair { b: i32, a: i32 }),
        &[(FieldRemoved, TO_OLD), (FieldRetyped, BOTH)],
    );
    finds(&old, &schema!({ b: i32, a: i32 }), &[(FieldMoved, BOTH); 2]);
    finds(&old, &schema!({ a: i32 }), &[(FieldRemoved, TO_OLD)]);
    finds(&old, &schema!({ b: i32 }), &[(FieldRemoved, BOTH)]);
    finds(&old, &schema!({ a: i32, c: i32, b: i32 }), &[(FieldInserted, BOTH)]);
    finds(&old, &schema!({ a: i32, b: u32 }), &[(FieldRetyped, BOTH)]);
    finds(&old, &schema!({ a: i32, b: i32, c: u8 }), &[(FieldAppended, TO_NEW)]);
    let grown = schema!({ a: i32, b: i32, #[msg(default)] c: u8 });
    finds(&old, &grown, &[(FieldAppended, NEITHER)]);
    let exact = edited(&old, &[("\"id\": 1", "\"id\": 1, \"exact\": true")]);
    finds(&exact, &grown, &[(GrownThoughExact, TO_OLD)]);
}

#[test]
fn nested_data() {
    let plain = schema!({ all: Vec<D> } struct D { a: u8 });
    finds(&plain, &schema!({ all: Box<[E]> } struct E { z: u8 }), &[]);
    finds(
        &plain,
        &schema!({ all: Vec<D> } struct D { a: u8, b: u8 }),
        &[(GrownWithoutSized, BOTH)],
    );
    let sized = schema!({ all: Vec<D> } #[msg(sized)] struct D { a: u8 });
    finds(&plain, &sized, &[(SizedChanged, BOTH)]);
    let grown = schema!({ all: Vec<D> } #[msg(sized)] struct D { a: u8, #[msg(default)] b: u8 });
    finds(&sized, &grown, &[(FieldAppended, NEITHER)]);
    let [sized, grown] =
        [sized, grown].map(|it| edited(&it, &[("\"item\"", "\"kind\": \"set\", \"item\"")]));
    finds(&sized, &grown, &[(KeyGrown, TO_OLD)]);
}

#[test]
fn collections() {
    let old = schema!({ #[msg(max = 9)] a: Vec<u8> });
    finds(&old, &schema!({ #[msg(max = 5)] a: Vec<u8> }), &[(MaxChanged, TO_NEW)]);
    finds(&old, &schema!({ a: Vec<u8> }), &[(MaxChanged, TO_OLD)]);
    finds(&old, &schema!({ #[msg(len = i32)] a: Vec<u8> }), &[(PrefixChanged, BOTH)]);
    finds(&old, &schema!({ #[msg(max = 9)] a: BTreeSet<u8> }), &[(UniquenessChanged, TO_NEW)]);
    let map = schema!({ a: BTreeMap<u8, i32> });
    finds(&map, &schema!({ a: Vec<(u8, i32)> }), &[(UniquenessChanged, TO_OLD)]);
}

#[test]
fn enums() {
    let old = schema!({ e: E } enum E { A, B });
    finds(&old, &schema!({ e: F } enum F { X, Y }), &[]);
    finds(&old, &schema!({ e: E } enum E { B, A }), &[(TagChanged, BOTH); 2]);
    finds(&old, &schema!({ e: E } #[msg(tag = u8)] enum E { A, B }), &[(TagChanged, BOTH)]);
    finds(&old, &schema!({ e: E } enum E { A, B, C }), &[(VariantAdded, TO_OLD)]);
    finds(&old, &schema!({ e: E } enum E { A }), &[(VariantRemoved, TO_NEW)]);
    let open = schema!({ e: E } enum E { A, #[msg(unknown)] Other(i32) });
    finds(&open, &old, &[(VariantAdded, NEITHER), (UnknownRemoved, TO_NEW)]);
    finds(&open, &schema!({ e: i32 }), &[]);
}

#[test]
fn sets_and_ids() {
    let old = schema!({ a: i32 });
    let renamed = edited(&old, &[("\"Set\"", "\"Other\""), ("\"Msg\"", "\"Hello\"")]);
    finds(&old, &renamed, &[(MessageRenamed, NEITHER)]);
    let reused = edited(&renamed, &[("\"i32\"", "\"u8\"")]);
    finds(&old, &reused, &[(FieldRetyped, BOTH), (IdReused, BOTH)]);
    finds(
        &old,
        &edited(&old, &[("\"id\": 1", "\"id\": 2")]),
        &[(IdRemoved, BOTH), (IdAdded, NEITHER)],
    );
    finds(&old, &edited(&old, &[("i32_le", "i32_be")]), &[(FramingChanged, BOTH)]);
    finds(&old, &edited(&old, &[("1048576", "4096")]), &[(MaxBodyChanged, TO_NEW)]);
    let mut empty = old.clone();
    empty.sets.get_mut("Set").unwrap().messages.clear();
    finds(&empty, &old, &[(IdAdded, NEITHER)]);
    finds(&old, &empty, &[(IdRemoved, TO_NEW)]);
}

/// A ring of types, each of which holds the next twice.
fn ring(len: usize) -> SchemaFile {
    let mut schema = schema!({ a: T0 } struct T0;);
    for index in 0..len {
        let next = json!({"option": {"box": {"named": format!("T{}", (index + 1) % len)}}});
        let def = json!({"shape": {"struct": [{"name": "a", "type": next}, {"name": "b", "type": next}]}});
        schema.types.insert(format!("T{index}"), serde_json::from_value(def).unwrap());
    }
    schema
}

#[test]
fn long_and_recursive_types_end() {
    finds(&ring(10_000), &ring(10_000), &[]);
    finds(&ring(3), &ring(7), &[]);
    let error = compare(&ring(500), &ring(501)).unwrap_err();
    assert!(error.to_string().contains("too many ways"));
}

#[test]
fn the_command_reports_each_version_and_direction() {
    let folder = tempfile::tempdir().unwrap();
    for (name, schema) in [("new", schema!({ a: u8, b: u8 })), ("v1", schema!({ a: u8 }))] {
        std::fs::write(folder.path().join(name), schema.to_json()).unwrap();
    }
    let check = |args: &str| {
        let mut netmsg = Command::new(env!("CARGO_BIN_EXE_netmsg"));
        let output = netmsg.current_dir(&folder).args(args.split(' ')).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let report = "new: compatible
v1: 1 break
  shipped writes, current reads:
    Set: Msg(1).b: is appended without `default`
      instead: mark it `#[msg(default)]`
  current writes, shipped reads: nothing breaks
";
    assert_eq!(check("check new --against new v1"), (1, report.into()));
    let report = "v1: compatible\n  safe: Set: Msg(1).b: is appended without `default` \
        (a break if shipped versions do write this set)\n";
    assert_eq!(check("check new --against v1 --shipped-reads Set"), (0, report.into()));
    assert_eq!(check("check new --against v1 --shipped-reads Typo").0, 2);
    assert_eq!(check("check new --against missing").0, 2);

    let (_, closed_pipe) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
    let mut netmsg = Command::new(env!("CARGO_BIN_EXE_netmsg"));
    netmsg.current_dir(&folder).args(["check", "new", "--against"]).args(["v1"; 200]);
    assert_eq!(netmsg.stdout(closed_pipe).status().unwrap().code(), Some(1));
    assert!(
        check("check new --against v1 --json").1.contains(r#""breaks":["shipped_to_current"]"#)
    );
}
