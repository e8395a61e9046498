//! The marks that deltas leave in a schema file.

use netmsg::Delta;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use serde_json::{Value, json};
use support::delta_zoo::{self, Tagline};
use support::in_repository;

fn exported<T: NetData>() -> Value {
    serde_json::from_str(&Schema::new(Framing::ID_LEN).with_type::<T>().to_json().unwrap()).unwrap()
}

#[derive(NetData, NetDelta)]
struct Player {
    motto: Option<Tagline>,
    alive: bool,
    hidden: Whole,
}

#[derive(NetData)]
struct Whole {
    motto: Tagline,
    pet: Pet,
}

#[derive(NetData, NetDelta)]
struct Pet(u8);

#[test]
fn the_zoo_has_its_committed_schema() {
    delta_zoo::schema().assert_current(in_repository("tests/data/vectors/deltas.schema.json"));
}

#[test]
fn without_a_delta_field_the_derive_leaves_no_trace() {
    let file = exported::<Player>();
    assert_eq!(file["format"], 1);
    assert!(!file.to_string().contains("delta") && !file.to_string().contains("opaque"), "{file}");
}

#[test]
fn only_what_a_delta_compares_is_marked() {
    #[derive(NetData)]
    struct Carrier(Delta<Vec<Player>>, Tagline);

    let file = exported::<Carrier>();
    let field = |owner: &str, index: usize| &file["types"][owner]["shape"]["struct"][index]["type"];
    let text = json!({ "string": { "len": "i32" } });
    assert_eq!(field("Player", 0), &json!({ "option": { "opaque": text } }));
    assert_eq!(field("Player", 1), "bool");
    assert_eq!(field("Player", 2), &json!({ "named": "Whole" }));
    assert_eq!((field("Whole", 0), field("Carrier", 1)), (&text, &text));
    let has_mark = |name: &str| file["types"][name]["delta"] == true;
    assert_eq!(["Player", "Whole", "Pet", "Carrier"].map(has_mark), [true, false, false, false]);
}
