//! The lines that `decode --json` prints.

mod value;

use std::time::Duration;

use serde::ser::{Serialize, SerializeMap, Serializer};

pub(super) use self::value::non_finite;
use super::event::{ENCRYPTED, Event, Origin};
use super::reading::{FollowedDelta, Reading, Spares};
use crate::codec::{Node, Value};
use crate::model::{Key, Sender};

/// One line of `decode --json`.
pub(super) struct Line<'a>(pub(super) Origin, pub(super) &'a Event<'a>);

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        match self.1 {
            Event::Message(reading) => add_reading(&mut map, reading)?,
            Event::Unknown { key, body, spares, kept } => {
                add_header(&mut map, *key, spares)?;
                map.serialize_entry("name", &())?;
                if !kept {
                    map.serialize_entry("error", &format!("unknown message id {key}"))?;
                }
                map.serialize_entry("body", &hex::encode(body))?;
            }
            Event::Control(kind, detail) => {
                map.serialize_entry("control", kind)?;
                detail.iter().try_for_each(|detail| map.serialize_entry("detail", detail))?;
            }
            Event::UnknownState { note } => map.serialize_entry("note", note)?,
            Event::Overhead(kind) => map.serialize_entry("overhead", kind)?,
            Event::Loss(text) => map.serialize_entry("error", text)?,
            Event::Encrypted => map.serialize_entry("error", ENCRYPTED)?,
            Event::Note(text) => map.serialize_entry("note", text)?,
        }
        add_origin(&mut map, self.0)?;
        map.end()
    }
}

fn add_header<M: SerializeMap>(map: &mut M, key: Key, spares: &Spares) -> Result<(), M::Error> {
    map.serialize_entry("id", &key.id)?;
    if key.group != 0 {
        map.serialize_entry("group", &key.group)?;
    }
    if spares.0.is_empty() { Ok(()) } else { map.serialize_entry("spare", &spares.0) }
}

fn add_reading<M: SerializeMap>(map: &mut M, reading: &Reading<'_, '_>) -> Result<(), M::Error> {
    let message = reading.message;
    add_header(map, message.key, &reading.spares)?;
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
    let inside = reading.result.as_ref().map(skipped_in).unwrap_or_default();
    if !inside.is_empty() {
        map.serialize_entry("left_over_in", &inside)?;
    }
    if !reading.deltas.is_empty() {
        map.serialize_entry("deltas", &reading.deltas)?;
    }
    if let Some(rival) = reading.rival {
        map.serialize_entry("also_fits", rival.name)?;
    }
    map.serialize_entry("set", message.set)
}

impl Serialize for FollowedDelta<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("field", &self.path.field())?;
        map.serialize_entry("sequence", &self.sequence)?;
        map.serialize_entry("baseline", &self.baseline)?;
        if let Some(state) = &self.state {
            map.serialize_entry("state", state)?;
        }
        map.end()
    }
}

/// The field and the hex of each piece of `sized` data that has more bytes than the schema knows.
fn skipped_in(message: &Node<'_>) -> Vec<[String; 2]> {
    let mut found = Vec::new();
    message.visit_sent(&mut |path, node| {
        if let Value::Data(data) = &node.value
            && !data.skipped().is_empty()
        {
            found.push([path.field(), hex::encode(data.skipped())]);
        }
    });
    found
}

/// A time as a decimal number of seconds, with all nine decimal places.
fn seconds(time: Duration) -> String {
    format!("{}.{:09}", time.as_secs(), time.subsec_nanos())
}

fn add_origin<M: SerializeMap>(map: &mut M, origin: Origin) -> Result<(), M::Error> {
    if let Some(packet) = origin.packet {
        map.serialize_entry("packet", &packet.number)?;
        map.serialize_entry("time", &seconds(packet.time))?;
    }
    if let Some(flow) = origin.flow {
        map.serialize_entry("transport", flow.transport)?;
        map.serialize_entry("from", &flow.ends()[0])?;
        map.serialize_entry("to", &flow.ends()[1])?;
        if let Some((sender, id)) = flow.recorded() {
            map.serialize_entry("client", &origin.client.unwrap_or(id))?;
            map.serialize_entry(
                "sender",
                if sender == Sender::Client { "client" } else { "server" },
            )?;
        }
    }
    origin.offset.map_or(Ok(()), |offset| map.serialize_entry("offset", &offset))
}
