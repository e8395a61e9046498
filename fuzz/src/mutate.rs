//! Mutations that keep a file's syntax, since nearly every change of bytes stops at the parser.

use fastrand::Rng;
use serde_json::{Value, json};

/// Names that may cause trouble in Rust, C#, a file system or generated code.
const NAMES: &str = "A a _ __ _1 0 A.B A.a .A A. .. A<B> A<A<u8>> self Self super crate type gen \
    r#a class @int Option Vec String Box netmsg std System Netmsg Messages Unknown BaseMsg CON \
    é ß İ ǅ 名 a·b a\u{301} a\u{200d}b \u{2028} \u{202e} */ \\ /";

const LENS: &str = "u8 i16 u16 i32 u32 rest i16_be u32_be varint u16_plus_one";

const LEAF_TYPES: &str =
    "unit bool char u8 i16 u64 i128 f32 f64 vec3 quat duration ip_addr socket_addr uuid";

const XML_VALUES: &str = "byte short int long float bool string list array dic enum List<int> \
    int[] -1 0x7fffffff 2147483648 -2147483648 1<<3 &#10; &#13; &quot; &lt;";

/// Applies `mutation` to libFuzzer's buffer, and returns the new size. If the mutation returns
/// `None`, libFuzzer's own mutator runs.
pub fn in_place(
    mutation: fn(&str, &mut Rng) -> Option<String>,
    data: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
) -> Option<usize> {
    let mut rng = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| rng.u8(..6) > 0)?;
    let text = mutation(text, &mut rng).filter(|text| text.len() <= max_size)?;
    data[..text.len()].copy_from_slice(text.as_bytes());
    Some(text.len())
}

fn word<'a>(words: &'a str, rng: &mut Rng) -> &'a str {
    rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

/// Changes an attribute's value, or drops or copies a line, or adds a comment.
pub fn xml(text: &str, rng: &mut Rng) -> Option<String> {
    if rng.u8(..4) == 0 {
        let mut lines: Vec<_> = text.lines().collect();
        let comment = format!("<!-- {}\n{} -->", word(NAMES, rng), word(NAMES, rng));
        let (line, at) = (*rng.choice(&lines)?, rng.usize(..lines.len()));
        match rng.u8(..5) {
            0 => lines.insert(at, &comment),
            1 | 2 => lines.insert(at, line),
            _ => drop(lines.remove(at)),
        }
        return Some(lines.join("\n"));
    }
    let mut pieces: Vec<_> = text.split('"').collect();
    let mut value = || rng.choice(0..pieces.len() / 2).map(|index| 2 * index + 1);
    let (at, other) = (value()?, pieces[value()?]);
    let new = match rng.u8(..5) {
        0 => word(NAMES, rng).into(),
        1 => word(XML_VALUES, rng).into(),
        2 => [pieces[at], word(NAMES, rng)].concat(),
        3 => [pieces[at], ".", other].concat(),
        _ => other.into(),
    };
    pieces[at] = &new;
    Some(pieces.join("\""))
}

/// Changes one value of a schema file, or a name wherever it stands.
pub fn json(text: &str, rng: &mut Rng) -> Option<String> {
    let mut root: Value = serde_json::from_str(text).ok()?;
    let mut places = Vec::new();
    list_places(&root, String::new(), &mut places);
    let place = rng.choice(&places)?;
    let key = place.rsplit('/').next()?;
    let alike: Vec<_> =
        places.iter().filter(|other| other.rsplit('/').next() == Some(key)).collect();
    let other = root.pointer(rng.choice(alike)?)?.clone();
    let types = root.get("types").and_then(Value::as_object);
    let name = types.and_then(|types| rng.choice(types.keys())).cloned().unwrap_or_default();

    match root.pointer_mut(place)? {
        value if rng.u8(..4) == 0 => *value = other,
        value
            if ["type", "item", "key", "value", "option", "box", "ok", "err", "delta"]
                .contains(&key) =>
        {
            *value = type_around(value.take(), &name, rng);
        }
        Value::String(_) if key == "named" && rng.bool() => {
            return Some(
                text.replace(&json!(name).to_string(), &json!(word(NAMES, rng)).to_string()),
            );
        }
        Value::String(value) => {
            *value = match key {
                "named" => name,
                "len" => word(LENS, rng).into(),
                "tag" => word("u8 i8 u16 i32 u32 u64 i64", rng).into(),
                _ => word(NAMES, rng).into(),
            }
        }
        value @ Value::Number(_) => *value = number(rng),
        Value::Array(items) => {
            let at = rng.choice(0..items.len())?;
            let item = items.remove(at);
            items.extend((rng.bool()).then_some(item));
        }
        Value::Object(members) if members.contains_key("type") => {
            let default = word("00 01 ff", rng).repeat(rng.choice([0, 1, 2, 4, 8])?);
            members.insert("default".into(), default.into());
        }
        Value::Object(members) if members.contains_key("shape") => {
            members.insert("sized".into(), rng.bool().into());
            members.insert("delta".into(), (rng.u8(..4) == 0).into());
            members.insert("doc".into(), word(NAMES, rng).into());
        }
        Value::Object(members) => {
            let key = rng.choice(members.keys())?.clone();
            members.remove(&key);
        }
        value => *value = rng.bool().into(),
    }
    Some(root.to_string())
}

fn list_places(value: &Value, place: String, places: &mut Vec<String>) {
    let mut visit = |key: &str, inner| list_places(inner, format!("{place}/{key}"), places);
    match value {
        Value::Array(items) => (0..).zip(items).for_each(|(at, it)| visit(&at.to_string(), it)),
        Value::Object(members) => members.iter().for_each(|(key, inner)| visit(key, inner)),
        _ => {}
    }
    places.push(place);
}

fn number(rng: &mut Rng) -> Value {
    let edge = u64::MAX >> rng.choice([0, 1, 32, 33, 48, 56]).unwrap();
    match rng.u8(..4) {
        0 => edge.wrapping_add(rng.u64(..2)).into(),
        1 => (!(edge as i64)).into(),
        _ => rng.u8(..4).into(),
    }
}

fn type_around(inner: Value, name: &str, rng: &mut Rng) -> Value {
    let len = word(LENS, rng);
    match rng.u8(..16) {
        0 => json!({"option": inner}),
        1 => json!({"box": inner}),
        2 => json!({"list": {"item": inner, "len": len, "kind": word("list array set", rng)}}),
        3 => json!({"map": {"key": inner, "value": {"named": name}, "len": len}}),
        4 => json!({"array": {"item": inner, "count": number(rng)}}),
        5 => json!({"tuple": vec![inner; rng.usize(..4)]}),
        6 => json!({"string": {"len": len, "max": number(rng), "utf16": rng.bool()}}),
        7 => json!({"named": name}),
        8 => json!({word("big_endian non_zero smallest_three opaque", rng): inner}),
        9 => json!({"delta": inner}),
        10 => json!({"result": {"ok": inner, "err": {"named": name}}}),
        11 => json!({"vector": {"item": inner, "count": number(rng)}}),
        12 => json!({"varint": word("u16 i32 u64 i64", rng)}),
        13 => json!({"quantized": {"lo": -1, "hi": number(rng), "steps": number(rng)}}),
        _ => word(LEAF_TYPES, rng).into(),
    }
}
