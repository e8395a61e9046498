//! Bytes that other projects' code wrote, and those of the compact encodings.

use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg_cli::generate::FieldNames;
use netmsg_cli::generate::typescript::Options;
use netmsg_cli::model::{Protocol, Type};
use serde_json::{Map, Value, json};
use support::hex;
use support::{foreign, in_repository};

use crate::project::Project;

fn vector_file(name: &str) -> Value {
    let text = std::fs::read_to_string(in_repository("tests/data/vectors").join(name)).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// Runs programs/vectors.ts on these cases, with field names as in the schema.
pub fn check(schema: &str, cases: &[Value]) {
    let options = Options { field_names: FieldNames::Schema, ..Options::default() };
    let Some(project) = Project::of_json(schema, &options) else { return };
    let input: String = cases.iter().map(|case| format!("{case}\n")).collect();
    assert!(!cases.is_empty());
    assert_eq!(project.run("vectors.ts", &[], &input).trim(), cases.len().to_string());
}

/// One group of wire.json, which declares its types in a notation of its own.
struct Group<'a> {
    json: &'a Value,
    /// Goes before the names of its types, so that all groups fit in one schema.
    prefix: String,
}

/// Splits a type such as `map16<i32,string>` into its name and arguments.
fn parse(ty: &str) -> (&str, Vec<&str>) {
    let Some((name, arguments)) = ty.trim_end_matches('>').split_once('<') else {
        return (ty, Vec::new());
    };
    (name, arguments.split(',').collect())
}

impl Group<'_> {
    fn schema_type(&self, ty: &str) -> Value {
        let (name, arguments) = parse(ty);
        let argument = |index: usize| self.schema_type(arguments[index]);
        match name {
            "string" => json!({ "string": { "len": "i32" } }),
            "rest_string" => json!({ "string": { "len": "rest" } }),
            "list16" => json!({ "list": { "item": argument(0), "len": "i16" } }),
            "list32" => json!({ "list": { "item": argument(0), "len": "i32" } }),
            "map16" => json!({ "map": { "key": argument(0), "value": argument(1), "len": "i16" } }),
            _ if self.json["types"][name].is_object() => {
                json!({ "named": format!("{}{name}", self.prefix) })
            }
            _ => json!(name),
        }
    }

    fn definition(&self, def: &Value) -> Value {
        if def["kind"] == "enum" {
            let variants = items(&def["variants"]).map(|it| json!({ "name": it[0], "tag": it[1] }));
            return json!({ "shape": { "enum": { "tag": "i32", "variants": Value::from_iter(variants) } } });
        }
        let field = |it: &Value| json!({ "name": it[0], "type": self.schema_type(it[1].as_str().unwrap()) });
        let is_message = def["id"].is_number() || self.json["frame"] == "len";
        let message = json!({ "id": def["id"].as_i64().unwrap_or(0), "group": def["group"].as_i64().unwrap_or(0) });
        let fields = Value::from_iter(items(&def["fields"]).map(field));
        json!({ "message": is_message.then_some(message), "shape": { "struct": fields } })
    }

    /// A vector's value in the form that programs/vectors.ts reads.
    fn value(&self, ty: &str, value: &Value) -> Value {
        let (name, arguments) = parse(ty);
        let def = &self.json["types"][name];
        let entry = |it: &Value| {
            json!([self.value(arguments[0], &it[0]), self.value(arguments[1], &it[1])])
        };
        let field = |it: &Value| {
            let name = it[0].as_str().unwrap();
            (name.to_owned(), self.value(it[1].as_str().unwrap(), &value[name]))
        };
        match name {
            "i64" => json!({ "$bigint": value }),
            "list16" if arguments[0] == "u8" => json!({ "$bytes": value }),
            "list16" | "list32" => items(value).map(|it| self.value(arguments[0], it)).collect(),
            "map16" => json!({ "$map": Value::from_iter(items(value).map(entry)) }),
            _ if def["kind"] == "enum" => {
                items(&def["variants"]).find(|it| it[0] == *value).unwrap()[1].clone()
            }
            _ if def["kind"] == "struct" => items(&def["fields"]).map(field).collect(),
            _ => value.clone(),
        }
    }

    fn set(&self) -> Option<Value> {
        let (roles, covers): (&[&str], _) = match self.json["frame"].as_str().unwrap() {
            "id_len" => (&["id", "len"], "body"),
            "len" => (&["len"], "body"),
            "len_action" => (&["len", "id"], "following"),
            "len_request_action" => (&["len", "group", "id"], "following"),
            _ => return None,
        };
        let header = Value::from_iter(roles.iter().map(|&role| json!({ role: "i32_le" })));
        Some(
            json!({ "framing": { "header": header, "len_covers": covers, "max_body": 1 << 20 }, "messages": [] }),
        )
    }
}

#[test]
fn hand_written_csharp_is_read_and_written() {
    let file = vector_file("wire.json");
    let (mut types, mut sets, mut cases) = (Map::new(), Map::new(), Vec::new());
    for (index, json) in items(&file["groups"]).enumerate() {
        let group = Group { json, prefix: format!("Group{index}") };
        let prefixed = |name: &str| format!("{}{name}", group.prefix);
        for (name, def) in json["types"].as_object().unwrap() {
            types.insert(prefixed(name), group.definition(def));
        }
        sets.extend(group.set().map(|set| (group.prefix.clone(), set)));
        for vector in items(&json["vectors"]) {
            let ty = vector["type"].as_str().unwrap();
            let (set, value) =
                (group.set().map(|_| &group.prefix), group.value(ty, &vector["value"]));
            cases.push(json!({
                "name": vector["name"], "type": prefixed(ty), "set": set, "value": value, "hex": vector["hex"],
            }));
        }
    }
    check(&json!({ "format": 1, "types": types, "sets": sets }).to_string(), &cases);
}

#[test]
fn foreign_formats_are_read_and_written() {
    let schema = foreign::schema().to_json().unwrap();
    let protocol = Protocol::from_json(&schema).unwrap();
    let case = |vector: foreign::Vector| {
        let id = vector.framing.frames(&vector.frame).next().unwrap().unwrap().id();
        let mut messages =
            protocol.set_named(vector.set).unwrap().messages.iter().map(|id| &protocol[*id]);
        let def = messages.find(|def| def.message.unwrap().key.id == id).unwrap();
        let in_body = vector.fields.iter().filter(|field| field["type"] != "i32 client");
        let value = def.fields().zip(in_body).map(|(field, spelled)| {
            let value = &spelled["value"];
            let value = match (&field.ty, spelled["type"].as_str().unwrap()) {
                (Type::Vector { .. } | Type::Quat(_), _) => {
                    ["x", "y", "z", "w"].into_iter().zip(items(value).cloned()).collect()
                }
                (_, "i64") => json!({ "$bigint": value }),
                (_, "bytes") => json!({ "$bytes": value }),
                _ => value.clone(),
            };
            (field.name.clone(), value)
        });
        json!({
            "name": vector.name, "type": def.name, "set": vector.set, "value": Value::from_iter(value),
            "hex": hex::encode(&vector.rewritten), "readHex": hex::encode(&vector.frame),
        })
    };
    check(&schema, &Vec::from_iter(foreign::vectors().into_iter().map(case)));
}

macro_rules! compact_types {
    ($($id:literal $name:ident #[$key:meta] $type:ty;)*) => {
        $(
            #[derive(NetMessage)]
            #[msg(id = $id, no_registry)]
            struct $name(#[$key] $type);
        )*

        #[derive(MessageSet)]
        enum Compact { $($name($name)),* }
    };
}

compact_types! {
    1 VarU16 #[msg(varint)] u16;
    2 VarI32 #[msg(varint)] i32;
    3 VarU64 #[msg(varint)] u64;
    4 VarI64 #[msg(varint)] i64;
    5 Steps100 #[msg(quantize(min = -512, max = 512, steps = 100))] f32;
    6 Steps255 #[msg(quantize(min = 0, max = 1, steps = 255))] f32;
    7 Steps2 #[msg(quantize(min = 0.25, max = 60.25, steps = 2))] f32;
    8 Rotation #[msg(smallest_three)] [f32; 4];
}

#[test]
fn compact_encodings_have_the_same_bits() {
    let float = |bits: &Value| json!({ "bits": bits });
    let case = |row: &Value| {
        let (ty, value, reads) = if let Some(int) = row["varint"].as_str() {
            let digits = row["value"].as_str().unwrap();
            let value = if int.ends_with("64") {
                json!({ "$bigint": digits })
            } else {
                digits.parse().unwrap()
            };
            (format!("Var{}", int.to_uppercase()), value.clone(), value)
        } else if row["quantize"].is_array() {
            (format!("Steps{}", row["quantize"][2]), float(&row["value"]), float(&row["reads"]))
        } else {
            let floats = |key: &str| items(&row[key]).map(float).collect();
            ("Rotation".into(), floats("smallest_three"), floats("reads"))
        };
        json!({ "name": row.to_string(), "type": ty, "value": { "0": value }, "reads": { "0": reads }, "hex": row["hex"] })
    };
    let schema = Schema::new(Framing::ID_LEN).with_set::<Compact>().to_json().unwrap();
    check(&schema, &Vec::from_iter(items(&vector_file("compact.json")).map(case)));
}
