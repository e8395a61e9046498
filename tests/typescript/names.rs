//! A schema's names and comments stay data, whatever they hold.

use netmsg_cli::generate::FieldNames;
use netmsg_cli::generate::typescript::{Options, generate};
use netmsg_cli::model::Protocol;
use serde_json::{Map, Value, json};
use support::hex;

use crate::project::Project;

/// Keywords, globals, the runtime's exports, generated code's own variables, and what is no identifier.
const NAMES: &str = "__proto__ constructor prototype toString then class await yield let enum type as of \
    string number never undefined null NaN Infinity Map Set Array Object Uint8Array Error Symbol BigInt \
    globalThis eval arguments Writer NetClient NetError Framing NetProtocol NetMax reader writer value \
    view field error at at2 tag frame limits name id encode decode reply $ $delta 0 7 007 1e3 -1 a-b \
    a\"b\\ `${x}` */x 名前 🎮 \u{2028}x";

const DOC: &str = "*/ throw new Error('ran'); /* \\u{2a}/ `${x}`\n@ts-ignore @__PURE__ @internal\u{2028}*\u{feff}/ ends in *";

fn field(name: &str, ty: Value) -> Value {
    json!({ "name": name, "doc": DOC, "type": ty })
}

fn message(id: usize, shape: Value) -> Value {
    json!({ "doc": DOC, "message": { "id": id }, "shape": shape })
}

fn schema(types: Map<String, Value>) -> String {
    let framing = json!({ "header": [{ "id": "u8" }, { "len": "u8" }], "len_covers": "body", "max_body": 255 });
    let set = json!({ "doc": DOC, "framing": framing, "messages": Vec::from_iter(types.keys()) });
    json!({ "format": 1, "types": types, "sets": { "All": set } }).to_string()
}

#[test]
fn awkward_names_and_comments_compile_and_keep_their_values() {
    let names = Vec::from_iter(NAMES.split(' '));
    let set = json!({ "list": { "item": "u8", "kind": "set", "len": "u8", "max": 9 } });
    let fields = |ty: &Value| Value::from_iter(names.iter().map(|name| field(name, ty.clone())));
    let variants = |has_fields: bool| {
        let variant = |(tag, name): (usize, &&str)| {
            let fields = Vec::from_iter(has_fields.then(|| field(name, "u8".into())));
            json!({ "name": name, "doc": DOC, "tag": tag, "fields": fields })
        };
        json!({ "enum": { "tag": "u8", "variants": Value::from_iter(names.iter().enumerate().map(variant)) } })
    };
    let count = names.len() as u8;
    let mut messages = vec![
        ("Inline", json!({ "struct": fields(&"u8".into()) }), Vec::from_iter(0..count)),
        (
            "Codecs",
            json!({ "struct": fields(&json!({ "option": "u8" })) }),
            [1, 5].repeat(names.len()),
        ),
        ("Tags", variants(false), vec![0]),
        ("Union", variants(true), vec![0, 9]),
    ];
    // As types, these would collide with `$` and `*/x`.
    let type_names = names.iter().filter(|name| !["🎮", "\u{2028}x"].contains(name));
    messages.extend(
        type_names
            .map(|&name| (name, json!({ "struct": [field("items", set.clone())] }), vec![1, 4])),
    );

    let (mut types, mut frames) = (Map::new(), String::new());
    for (id, (name, shape, body)) in messages.into_iter().enumerate() {
        types.insert(name.into(), message(id, shape));
        frames += &format!("{id:02x}{:02x}{}\n", body.len(), hex::encode(body));
    }
    let options = Options { field_names: FieldNames::Schema, ..Options::default() };
    let Some(project) = Project::of_json(&schema(types), &options) else { return };
    project.check_types(&[], json!({}));
    assert_eq!(project.run("echo.ts", &["All"], &frames), frames);

    project.write(
        "own.ts",
        r#"import { Inline, Map_, NetMax, Tags, Writer_ } from "./generated/index.js";
        const value = Inline.decode(new Uint8Array(255).fill(7));
        const own = Object.getOwnPropertyDescriptor(value, "__proto__")?.value;
        const isPlain = Object.getPrototypeOf(value) === Object.prototype;
        console.log(own, isPlain, Tags.__proto__, Tags.name, Tags.name_ > 0, Map_.name, Writer_.name, NetMax.Map__items);"#,
    );
    assert_eq!(project.run("own.ts", &[], ""), "7 true 0 Tags true Map Writer 9\n");
}

fn refusal(types: &[(&str, &[&str])], field_names: FieldNames) -> Option<String> {
    let definition = |(id, (name, fields)): (usize, &(&str, &[&str]))| {
        let fields = Value::from_iter(fields.iter().map(|name| field(name, "u8".into())));
        (name.to_string(), message(id, json!({ "struct": fields })))
    };
    let schema = schema(types.iter().enumerate().map(definition).collect());
    let options = Options { field_names, ..Options::default() };
    let generated = generate(&Protocol::from_json(&schema).unwrap(), &options);
    generated.err().map(|error| format!("{error:#}"))
}

#[test]
fn names_that_collide_are_refused() {
    let fields = [("Player", &["player_id", "playerID"][..])];
    assert_eq!(refusal(&fields, FieldNames::Schema), None);
    assert_eq!(
        refusal(&fields, FieldNames::Camel).unwrap(),
        "type `Player`: `player_id` and `playerID` are both `playerId` in TypeScript: rename one"
    );
    assert!(refusal(&fields, FieldNames::Pascal).unwrap().contains("both `PlayerId`"));
    for (first, second, shared) in [
        ("Map", "Map_", "Map_"),
        ("Gear.Stats", "Gear_Stats", "Gear_Stats"),
        ("A", "decodeAll", "decodeAll"),
    ] {
        let error = refusal(&[(first, &[]), (second, &[])], FieldNames::Camel).unwrap();
        assert!(error.contains(&format!("both `{shared}` in TypeScript")), "{error}");
    }
}
