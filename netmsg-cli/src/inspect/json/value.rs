//! Values as JSON, with no number that a reader of doubles would round.

#![deny(clippy::wildcard_enum_match_arm)]

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::codec::{Data, Node, Value};
use crate::model::Type;

/// The widest integer, in bytes, of which a double holds every value.
const MAX_EXACT_WIDTH: usize = 4;

/// The name of a float that JSON has no number for. That of a NaN has its `width` bytes of `bits`.
pub(in crate::inspect) fn non_finite(value: f64, bits: u64, width: usize) -> String {
    match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ => format!("NaN:0x{bits:0digits$x}", digits = 2 * width),
    }
}

struct Float(f32);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(value) = *self;
        if !value.is_finite() {
            return out.serialize_str(&non_finite(value.into(), value.to_bits().into(), 4));
        }
        // A reader parses the digits as a double and then rounds that, which may give another float.
        let reads_back = format!("{value:e}").parse::<f64>().is_ok_and(|read| read as f32 == value);
        if reads_back { out.serialize_f32(value) } else { out.serialize_f64(value.into()) }
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let is_wide = matches!(
            self.ty,
            Some(Type::Int(int) | Type::NonZero(int)) if int.width > MAX_EXACT_WIDTH
        );
        match &self.value {
            Value::Bool(value) => value.serialize(out),
            Value::Char(value) => value.serialize(out),
            Value::Signed(value) if is_wide => out.collect_str(value),
            Value::Signed(value) => value.serialize(out),
            Value::Unsigned(value) if is_wide => out.collect_str(value),
            Value::Unsigned(value) => value.serialize(out),
            Value::F32(value) => Float(*value).serialize(out),
            Value::F64(value) if value.is_finite() => value.serialize(out),
            Value::F64(value) => non_finite(*value, value.to_bits(), 8).serialize(out),
            Value::Rotation { xyzw, .. } => out.collect_seq(xyzw.map(Float)),
            Value::Text(text) => text.serialize(out),
            Value::Bytes(bytes) => out.collect_seq(bytes),
            Value::Items(items) => out.collect_seq(items),
            Value::Option(None) => out.serialize_none(),
            // Keeps `Some(None)` apart from `None`.
            Value::Option(Some(inner)) if matches!(inner.value, Value::Option(_)) => {
                out.collect_seq([inner])
            }
            Value::Option(Some(inner)) => inner.serialize(out),
            Value::Result(Ok(inner)) => out.collect_map([("Ok", inner)]),
            Value::Result(Err(inner)) => out.collect_map([("Err", inner)]),
            Value::Duration(value) => out.serialize_str(&super::seconds(*value)),
            Value::IpAddr(value) => out.collect_str(value),
            Value::SocketAddr(value) => out.collect_str(value),
            Value::Uuid(value) => out.collect_str(value),
            Value::Delta(bytes) => out.serialize_str(&hex::encode(bytes)),
            Value::Data(data) => match data.tag {
                Some(tag) if tag.index.is_some() && data.fields.is_empty() => {
                    out.serialize_str(tag.name)
                }
                _ => data.serialize(out),
            },
        }
    }
}

/// Always an object.
impl Serialize for Data<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Some((def, tag)) = self.def.as_enum().zip(self.tag) else {
            return Fields(self).serialize(out);
        };
        let mut map = out.serialize_map(Some(1))?;
        let number = match def.tag.width {
            ..=MAX_EXACT_WIDTH => serde_json::json!(tag.value as i64),
            _ => tag.value.to_string().into(),
        };
        match tag.index {
            Some(_) => map.serialize_entry(tag.name, &Fields(self))?,
            None if self.keeps_left_over() => {
                map.serialize_entry(tag.name, &(number, &self.left_over))?;
            }
            None => map.serialize_entry(tag.name, &number)?,
        }
        map.end()
    }
}

struct Fields<'a>(&'a Data<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.field_defs().iter().map(|field| &field.name).zip(&self.0.fields))
    }
}
