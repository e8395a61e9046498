//! Events as JSON lines, with no value that a reader of doubles would round.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::codec::{Data, Node, Path, Value};
use super::event::{Event, Origin};
use super::protocol::{Key, Reading};

/// The name of a float that JSON has no number for. A NaN has its bits, `width` bytes of them.
pub(super) fn non_finite(value: f64, bits: u64, width: usize) -> String {
    match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ => format!("NaN:0x{bits:0digits$x}", digits = 2 * width),
    }
}

/// Whether the shortest digits of `value` lead back to it by way of a double.
fn survives_double_rounding(value: f32) -> bool {
    format!("{value:e}").parse::<f64>().is_ok_and(|read| read as f32 == value)
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Bool(value) => out.serialize_bool(value),
            Value::Char(value) => out.serialize_char(value),
            Value::Signed { value, width: ..=4 } => out.serialize_i128(value),
            Value::Signed { value, .. } => out.collect_str(&value),
            Value::Unsigned { value, width: ..=4 } => out.serialize_u128(value),
            Value::Unsigned { value, .. } => out.collect_str(&value),
            Value::F32(value) if !value.is_finite() => {
                out.serialize_str(&non_finite(value.into(), value.to_bits().into(), 4))
            }
            Value::F32(value) if survives_double_rounding(value) => out.serialize_f32(value),
            Value::F32(value) => out.serialize_f64(value.into()),
            Value::F64(value) if value.is_finite() => out.serialize_f64(value),
            Value::F64(value) => out.serialize_str(&non_finite(value, value.to_bits(), 8)),
            Value::Text(_, text) => out.serialize_str(text),
            Value::Bytes(_, bytes) => out.collect_seq(bytes),
            Value::List(_, ref items) | Value::Unordered(_, ref items) => out.collect_seq(items),
            Value::Option(None) => out.serialize_none(),
            // Keeps `Some(None)` apart from `None`.
            Value::Option(Some(ref inner)) if matches!(inner.value, Value::Option(_)) => {
                out.collect_seq([inner])
            }
            Value::Option(Some(ref inner)) => inner.serialize(out),
            Value::Data(ref data) => match &data.tag {
                Some(tag) if tag.is_declared && data.fields.is_empty() => {
                    out.serialize_str(tag.variant)
                }
                _ => data.serialize(out),
            },
        }
    }
}

/// Always an object.
impl Serialize for Data<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.tag {
            None => Fields(self).serialize(out),
            Some(tag) if tag.is_declared => out.collect_map([(tag.variant, Fields(self))]),
            Some(tag) => {
                let value = Value::Signed { value: tag.value, width: tag.width };
                out.collect_map([(tag.variant, Node { value, span: None })])
            }
        }
    }
}

struct Fields<'a>(&'a Data<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.fields.iter().map(|(name, node)| (name, node)))
    }
}

/// One line of `decode --json`.
pub(super) struct Line<'a>(pub(super) Origin, pub(super) &'a Event<'a>);

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        match self.1 {
            Event::Message(reading) => add_reading(&mut map, reading)?,
            Event::Unknown { key, body, kept } => {
                add_key(&mut map, *key)?;
                map.serialize_entry("name", &())?;
                if !kept {
                    map.serialize_entry("error", &format!("unknown message id {key}"))?;
                }
                map.serialize_entry("body", &hex::encode(body))?;
            }
            Event::Loss(text) => map.serialize_entry("error", text)?,
            Event::Note(text) => map.serialize_entry("note", text)?,
        }
        add_origin(&mut map, self.0)?;
        map.end()
    }
}

fn add_key<M: SerializeMap>(map: &mut M, key: Key) -> Result<(), M::Error> {
    map.serialize_entry("id", &key.id)?;
    if key.group == 0 { Ok(()) } else { map.serialize_entry("group", &key.group) }
}

fn add_reading<M: SerializeMap>(map: &mut M, reading: &Reading<'_>) -> Result<(), M::Error> {
    let message = reading.message;
    add_key(map, message.key)?;
    map.serialize_entry("name", message.name)?;
    match &reading.result {
        Ok(Node { value: Value::Data(data), .. }) => map.serialize_entry("fields", data)?,
        Ok(_) => unreachable!("a message is a struct or an enum"),
        Err(fault) => {
            map.serialize_entry("error", &format!("{message}{fault}"))?;
            map.serialize_entry("field", &fault.path().field())?;
            map.serialize_entry("byte", &fault.offset())?;
            map.serialize_entry("body", &hex::encode(reading.body))?;
        }
    }
    if !reading.left_over().is_empty() {
        map.serialize_entry("left_over", &hex::encode(reading.left_over()))?;
    }
    let mut inside = Vec::new();
    if let Ok(message) = &reading.result {
        find_left_over(message, reading.body, &mut Path::default(), &mut inside);
    }
    if !inside.is_empty() {
        map.serialize_entry("left_over_in", &inside)?;
    }
    if let Some(rival) = reading.rival {
        map.serialize_entry("also_fits", rival.name)?;
    }
    map.serialize_entry("set", message.set)
}

/// Adds the field and the hex of each piece of `sized` data that has more than the schema knows.
fn find_left_over<'a>(
    node: &Node<'a>,
    body: &[u8],
    path: &mut Path<'a>,
    found: &mut Vec<[String; 2]>,
) {
    let Some(span) = &node.span else { return };
    for (step, child) in node.children() {
        let depth = path.0.len();
        path.0.extend(step);
        find_left_over(child, body, path, found);
        path.0.truncate(depth);
    }
    if let Value::Data(data) = &node.value
        && data.left_over > 0
    {
        found.push([path.field(), hex::encode(&body[span.end - data.left_over..span.end])]);
    }
}

fn add_origin<M: SerializeMap>(map: &mut M, origin: Origin) -> Result<(), M::Error> {
    if let Some(packet) = origin.packet {
        let (seconds, nanos) = (packet.time.as_secs(), packet.time.subsec_nanos());
        map.serialize_entry("packet", &packet.number)?;
        map.serialize_entry("time", &format!("{seconds}.{nanos:09}"))?;
    }
    if let Some(flow) = origin.flow {
        map.serialize_entry("transport", flow.transport)?;
        map.serialize_entry("from", &flow.from)?;
        map.serialize_entry("to", &flow.to)?;
    }
    origin.offset.map_or(Ok(()), |offset| map.serialize_entry("offset", &offset))
}
