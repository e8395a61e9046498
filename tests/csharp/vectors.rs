//! Generated C# reads and writes every vector of tests/data/vectors/foreign.json and compact.json.

use netmsg::prelude::*;
use netmsg::schema::Schema;
use serde_json::Value;
use support::foreign;
use support::hex;
use support::mono::Program;

use crate::suite;

/// A field for each kind of row in compact.json.
#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct CompactRows {
    varints: (VarintU16, VarintI32, VarintU64, VarintI64),
    floats: (Steps100, Steps255, Steps2),
    rotation: PackedRotation,
}

macro_rules! newtypes {
    ($($name:ident(#[$attr:meta] $type:ty);)*) => {$(
        #[derive(NetData)]
        struct $name(#[$attr] $type);
    )*};
}

newtypes! {
    VarintU16(#[msg(varint)] u16);
    VarintI32(#[msg(varint)] i32);
    VarintU64(#[msg(varint)] u64);
    VarintI64(#[msg(varint)] i64);
    Steps100(#[msg(quantize(min = -512, max = 512, steps = 100))] f32);
    Steps255(#[msg(quantize(min = 0, max = 1, steps = 255))] f32);
    Steps2(#[msg(quantize(min = 0.25, max = 60.25, steps = 2))] f32);
    PackedRotation(#[msg(smallest_three)] [f32; 4]);
}

#[derive(MessageSet)]
enum CompactVectors {
    Rows(CompactRows),
}

pub fn compact_schema() -> Schema {
    Schema::new(Framing::ID_LEN).with_set::<CompactVectors>()
}

/// Joins the strings of a JSON string or array with commas.
fn joined(value: &Value) -> String {
    match value {
        Value::Array(items) => Vec::from_iter(items.iter().map(joined)).join(","),
        other => other.as_str().unwrap().into(),
    }
}

fn compact_vectors_match(program: &Program) {
    let rows: Vec<Value> =
        serde_json::from_str(include_str!("../data/vectors/compact.json")).unwrap();
    let (mut input, mut expected) = (String::new(), String::new());
    for row in &rows {
        let (class, value) = match (row["varint"].as_str(), row.get("quantize")) {
            (Some(int), _) => (format!("Varint{}", int.to_uppercase()), &row["value"]),
            (_, Some(range)) => (format!("Steps{}", range[2]), &row["value"]),
            _ => ("PackedRotation".into(), &row["smallest_three"]),
        };
        input += &format!("{class} {}\n", joined(value));
        expected +=
            &format!("{} {}\n", joined(&row["hex"]), joined(row.get("reads").unwrap_or(value)));
    }
    assert!(rows.len() > 50);
    assert_eq!(program.run(&["Vectors.Compact"], &input), expected);
}

/// Returns a value as Vectors.cs prints it.
fn printed(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(printed)).join(",")),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn foreign_vectors_match(program: &Program) {
    let vectors = foreign::vectors();
    let input: String = vectors
        .iter()
        .map(|vector| format!("{} {}\n", vector.set, hex::encode(&vector.frame)))
        .collect();
    let output = program.run(&["Vectors.Foreign"], &input);
    assert_eq!(output.lines().count(), vectors.len());
    for (vector, line) in vectors.iter().zip(output.lines()) {
        let values = Vec::from_iter(vector.fields.iter().map(|field| printed(&field["value"])));
        assert_eq!(
            line,
            format!("{} {}", hex::encode(&vector.rewritten), values.join("|")),
            "{}",
            vector.name
        );
    }
}

pub fn run_all(program: &Program) {
    compact_vectors_match(program);
    foreign_vectors_match(program);
}

#[test]
fn mono_matches_every_compact_and_foreign_vector() {
    let Some(suite) = suite() else { return };
    run_all(suite);
}
