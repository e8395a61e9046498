//! Writes types, counts and values for the report, much as Rust spells them.

use super::form::Part;
use super::walk::Versions;
use crate::codec::{self, Value};
use crate::model::{
    Constant, Endian, Field, Int, IntEncoding, Len, ListKind, Protocol, Quantized, Rotation,
    TextEncoding, Type,
};

pub(super) fn retyping(old: Part<'_>, new: Part<'_>, versions: &Versions<'_>) -> String {
    let (was, is) = (part(old, versions.old), part(new, versions.new));
    if was == is {
        "has changed between struct and enum".into()
    } else {
        format!("was `{was}`, and is `{is}`")
    }
}

fn part(part: Part<'_>, protocol: &Protocol) -> String {
    match part {
        Part::Type(inner) => ty(inner, protocol),
        Part::Def(def) | Part::Contents(def) => def.name.clone(),
        Part::Octets(count) => format!("[u8; {count}]"),
        Part::Nanoseconds => "u32 of nanoseconds".into(),
    }
}

fn ty(outer: &Type, protocol: &Protocol) -> String {
    let inner = |inner: &Type| ty(inner, protocol);
    match outer {
        Type::Unit => "()".into(),
        Type::Bool => "bool".into(),
        Type::Char(endian) => in_order(*endian, "char"),
        Type::Int(number) => int(*number),
        Type::NonZero(number) => format!("NonZero<{}>", int(*number)),
        Type::F32(endian) => in_order(*endian, "f32"),
        Type::F64(endian) => in_order(*endian, "f64"),
        Type::Quantized(Quantized { lo, hi, steps }) => {
            let [min, max] = [lo, hi].map(|end| f64::from(*end) / f64::from(*steps));
            format!("quantize(min = {min}, max = {max}, steps = {steps}) f32")
        }
        Type::Vector { item, count } if **item == Type::F32(Endian::Little) => {
            format!("Vec{count}")
        }
        Type::Vector { item, count } => format!("Vec{count}<{}>", inner(item)),
        Type::Quat(endian) => in_order(*endian, "Quat"),
        Type::SmallestThree(Rotation::Quat) => "smallest_three Quat".into(),
        Type::SmallestThree(Rotation::Array) => "smallest_three [f32; 4]".into(),
        Type::String { encoding: TextEncoding::Utf8, .. } => "String".into(),
        Type::String { encoding: TextEncoding::Utf16, .. } => "utf16 String".into(),
        Type::List { item, kind: ListKind::Set, .. } => format!("Set<{}>", inner(item)),
        Type::List { item, .. } => format!("Vec<{}>", inner(item)),
        Type::Map { key, value, .. } => format!("Map<{}, {}>", inner(key), inner(value)),
        Type::Array { item, count } => format!("[{}; {count}]", inner(item)),
        Type::Tuple(items) => format!("({})", Vec::from_iter(items.iter().map(inner)).join(", ")),
        Type::Option(value) => format!("Option<{}>", inner(value)),
        Type::Result { ok, err } => format!("Result<{}, {}>", inner(ok), inner(err)),
        Type::Box(value) => format!("Box<{}>", inner(value)),
        Type::Opaque(value) => format!("hand-written {}", inner(value)),
        Type::Duration | Type::IpAddr | Type::SocketAddr | Type::Uuid => format!("{outer:?}"),
        Type::Delta(state) => format!("Delta<{}>", inner(state)),
        Type::Named(id) => protocol[*id].name.clone(),
    }
}

fn in_order(endian: Endian, name: &str) -> String {
    match endian {
        Endian::Little => name.into(),
        Endian::Big => format!("big_endian {name}"),
    }
}

pub(super) fn int(int: Int) -> String {
    match int.encoding {
        IntEncoding::Fixed(endian) => in_order(endian, &int.to_string()),
        IntEncoding::Varint => format!("varint {int}"),
    }
}

pub(super) fn len(len: Len) -> String {
    let endian = if len.is_big_endian() { Endian::Big } else { Endian::Little };
    if len == Len::Rest { "none (`rest`)".into() } else { in_order(endian, len.name()) }
}

/// A field's default: its value if that is short and simple, and otherwise its bytes.
pub(super) fn default(field: Option<&Field>, protocol: &Protocol) -> String {
    let Some((field, bytes)) = field.and_then(|field| Some((field, field.default.as_ref()?)))
    else {
        return "not set".into();
    };
    let value = codec::default_value(protocol, field).ok().flatten();
    value.and_then(|node| simple_value(&node.value)).unwrap_or_else(|| match &bytes[..] {
        [] => "empty".into(),
        _ => format!("the bytes {}", hex::encode(bytes)),
    })
}

#[expect(clippy::wildcard_enum_match_arm, reason = "any other value is shown as its bytes")]
fn simple_value(value: &Value<'_>) -> Option<String> {
    Some(match value {
        Value::Bool(value) => value.to_string(),
        Value::Signed(value) => value.to_string(),
        Value::Unsigned(value) => value.to_string(),
        Value::F32(value) => format!("{value:?}"),
        Value::F64(value) => format!("{value:?}"),
        Value::Text(text) => format!("{text:?}"),
        Value::Option(None) => "`None`".into(),
        Value::Data(data) if data.fields.is_empty() => {
            format!("`{}`", data.tag.filter(|tag| tag.index.is_some())?.name)
        }
        _ => return None,
    })
}

pub(super) fn constant(constant: Option<&Constant>) -> String {
    match constant {
        None => "not set".into(),
        Some(Constant::Integer(value)) => value.to_string(),
        Some(Constant::F32(value)) => format!("{value:?}f32"),
        Some(Constant::F64(value)) => format!("{value:?}"),
        Some(Constant::Bool(value)) => value.to_string(),
        Some(Constant::String(text)) => format!("{text:?}"),
    }
}
