//! Writes types and values for the report, much as Rust spells them.

use super::part::Part;
use crate::codec::{self, Value};
use crate::model::{Constant, Field, Protocol};

pub(super) fn retyping(old: Part<'_>, new: Part<'_>, protocols: [&Protocol; 2]) -> String {
    let (was, is) = (part(old, protocols[0]), part(new, protocols[1]));
    if was == is {
        "has changed between struct and enum".into()
    } else {
        format!("was `{was}`, and is `{is}`")
    }
}

fn part(part: Part<'_>, protocol: &Protocol) -> String {
    match part {
        Part::Type(inner) => protocol.spell(inner),
        Part::Def(def) | Part::Contents(def) => def.name.clone(),
        Part::Octets(count) => format!("[u8; {count}]"),
        Part::Nanoseconds => "u32 of nanoseconds".into(),
    }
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
