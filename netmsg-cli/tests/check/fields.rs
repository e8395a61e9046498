//! Changes to fields and their types, as a game declares them.

use std::collections::{BTreeMap, BTreeSet};

use netmsg::schema::model::SchemaFile;
use netmsg_cli::check::Kind::*;
use serde_json::json;

use crate::declare::*;

#[test]
fn fields() {
    let old = schema!({ a: i32, b: i32 });
    finds(&old, &schema!({ x: i32, y: Box<i32> }), &[]);
    finds(&old, &schema!({ pair: Pair } struct Pair { a: i32, b: Id } struct Id(i32);), &[]);
    finds(&old, &schema!({ pair: Pair } struct Pair { b: i32, a: i32 }), &[(FieldMoved, BOTH); 2]);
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
fn unknown_cannot_skip_the_fields_of_a_variant() {
    let old = schema!({ e: E, gold: u32 } enum E { A, B(u32) });
    let open = schema!({ e: E, gold: u32 } enum E { A, #[msg(unknown)] Other(i32) });
    finds(&old, &open, &[(VariantRemoved, TO_NEW), (UnknownAdded, NEITHER)]);
    finds(&open, &old, &[(VariantAdded, TO_OLD), (UnknownRemoved, TO_NEW)]);

    let old =
        schema!({ e: Vec<E> } #[msg(sized)] enum E { A, #[msg(unknown)] Other(i32, Vec<u8>) });
    let grown = schema!({ e: Vec<E> }
        #[msg(sized)] enum E { A, B(u32), #[msg(unknown)] Other(i32, Vec<u8>) });
    finds(&old, &grown, &[(VariantAdded, NEITHER)]);
    finds(&grown, &old, &[(VariantRemoved, NEITHER)]);
}

#[test]
fn a_default_needs_the_end_of_the_data() {
    #[derive(netmsg::NetMessage)]
    #[msg(id = 1, no_registry)]
    enum Msg {
        A(u8, #[msg(default)] u8),
    }
    let mut old = schema!({});
    old.types = file(netmsg::schema::Schema::new(netmsg::Framing::ID_LEN).with_type::<Msg>()).types;
    let new = schema!({ e: E, #[msg(default)] gold: u8 } enum E { A(u8) });
    finds(&old, &new, &[(FieldAppended, NEITHER), (FieldRemoved, BOTH)]);
}

#[test]
fn other_groups_of_the_same_bytes() {
    same_bytes(
        &schema!({ all: Vec<D> } #[msg(sized)] struct D { a: u8 }),
        &schema!({ all: Vec<N> } struct N(D); #[msg(sized)] struct D { a: u8 }),
    );
    same_bytes(&schema!({ e: E } enum E { A, B }), &schema!({ e: N } struct N(E); enum E { A, B }));
    same_bytes(
        &schema!({ p: P, q: Q } struct P { a: u8, b: i32 } struct Q { c: String }),
        &schema!({ p: P, q: Q } struct P { a: u8 } struct Q { b: i32, c: String }),
    );
    same_bytes(&schema!({ a: [[u8; 2]; 300] }), &schema!({ a: [[u8; 3]; 200], b: () }));
    same_bytes(&schema!({ a: BTreeMap<u8, ()> }), &schema!({ a: BTreeSet<u8> }));
    same_bytes(
        &schema!({ a: Option<u8> }),
        &schema!({ a: E } #[msg(tag = u8)] enum E { No, Yes(u8) }),
    );
    same_bytes(
        &schema!({ e: E } #[msg(tag = i8)] enum E { A = -1 }),
        &schema!({ e: E } #[msg(tag = u8)] enum E { A = 255 }),
    );
    let old = schema!({ a: u8, #[msg(default)] b: (u8, i32) });
    same_bytes(&old, &schema!({ a: u8, #[msg(default)] b: u8, #[msg(default)] c: i32 }));
}

#[test]
fn data_that_grows_is_not_taken_for_a_regrouping() {
    let old = schema!({ d: D, k: u8 } struct D { a: u8 });
    let new = schema!({ d: D, k: u8 } struct D { a: u8, b: u8 });
    says(&old, &new, &["D.b in Msg(1): is new in nested data that is not `sized`"]);
    let old =
        schema!({ d: [D; 2], #[msg(default)] y: u8, #[msg(default)] z: u8 } struct D { a: u8 });
    finds(&old, &schema!({ d: [D; 2] } struct D { a: u8, b: u8 }), &[(FieldMoved, BOTH)]);
    finds(&schema!({ a: [u8; 4] }), &schema!({ a: [u8; 5] }), &[(FieldRetyped, BOTH)]);
}

#[test]
fn each_rename_and_each_changed_default_gets_a_note() {
    let old = schema!({ armor: i32, #[msg(default = 100)] mana: i32 });
    let new = schema!({ gold: i32, #[msg(default = 50)] mana: i32 });
    let notes = ["Msg(1).gold: was named `armor`", "Msg(1).mana: its `default` was 100, and is 50"];
    says(&old, &new, &notes);
    says(
        &old,
        &schema!({ all: Stats } struct Stats { gold: i32, mana: i32 }),
        &[
            "Stats.gold in Msg(1): was named `armor`",
            "Stats.mana in Msg(1): its `default` was 100, and is not set",
        ],
    );
    says(
        &schema!({ e: E } enum E { Mage }),
        &schema!({ e: F } enum F { Thief }),
        &[
            "Msg(1).e: its type was named `E`, and is `F`",
            "F in Msg(1): `Mage` is now named `Thief`",
        ],
    );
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
    // Regrouping opens both structs, so the way back to the start passes no pair of named types.
    same_bytes(
        &schema!({ a: A } struct A(Vec<((A, u8), u8)>);),
        &schema!({ a: A } struct A(Vec<(A, (u8, u8))>);),
    );
    let error = try_changes(&ring(500), &ring(501)).unwrap_err();
    assert!(error.to_string().contains("too many ways"));
}
