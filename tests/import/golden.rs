//! The imported types against the bytes that the generator's own C# wrote.

use netmsg::VecMap;
use netmsg::prelude::*;
use serde_json::Value;
use support::hex;

use crate::protocol::Messages;
use crate::protocol::harbor::{CrateData, ECargoKind, MarketMsg, ShipData, ShipMsg};
use crate::protocol::session::{ELeaveReason, LeaveMsg, PulseMsg};

fn int<T: TryFrom<i64, Error: std::fmt::Debug>>(value: &Value) -> T {
    let number = value.as_i64().unwrap_or_else(|| text(value).parse().unwrap());
    number.try_into().unwrap()
}

fn float(value: &Value) -> f32 {
    f32::from_bits(u32::from_str_radix(&text(&value["bits"]), 16).unwrap())
}

fn boolean(value: &Value) -> bool {
    value.as_bool().unwrap()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}

fn list<T, L: FromIterator<T>>(value: &Value, item: impl Fn(&Value) -> T) -> L {
    value.as_array().unwrap().iter().map(item).collect()
}

fn map<K, V>(pairs: &Value, key: fn(&Value) -> K, value: fn(&Value) -> V) -> VecMap<K, V> {
    list(pairs, |pair| (key(&pair[0]), value(&pair[1])))
}

fn crate_data(value: &Value) -> CrateData {
    let kind = match &*text(&value["kind"]) {
        "GRAIN" => ECargoKind::Grain,
        "TIMBER" => ECargoKind::Timber,
        "ORE" => ECargoKind::Ore,
        "SPICE" => ECargoKind::Spice,
        other => panic!("no kind {other}"),
    };
    let (serial, label) = (int(&value["serial"]), text(&value["label"]));
    CrateData { serial, label, kind, weight: float(&value["weight"]) }
}

fn ship_data(value: &Value) -> ShipData {
    ShipData {
        deck: int(&value["deck"]),
        crew: int(&value["crew"]),
        hull: int(&value["hull"]),
        coins: int(&value["coins"]),
        heading: float(&value["heading"]),
        docked: boolean(&value["docked"]),
        title: text(&value["title"]),
        top_crate: crate_data(&value["topCrate"]),
        route: list(&value["route"], int::<i32>),
        flag_pixels: list(&value["flagPixels"], int::<u8>),
        tags: list(&value["tags"], text),
        hold: list(&value["hold"], crate_data),
        berths: map(&value["berths"], int, text),
    }
}

fn market(value: &Value) -> MarketMsg {
    MarketMsg {
        prices: list(&value["prices"], float),
        samples: list(&value["samples"], crate_data),
        stamps: list(&value["stamps"], int::<i64>),
        stalls_open: list(&value["stallsOpen"], boolean),
        stock: map(&value["stock"], text, crate_data),
        tolls: map(&value["tolls"], int, int),
    }
}

fn leave(value: &Value) -> LeaveMsg {
    let reason = match &*text(&value["reason"]) {
        "UNKNOWN" => ELeaveReason::Unknown,
        "TIMED_OUT" => ELeaveReason::TimedOut,
        "KICKED" => ELeaveReason::Kicked,
        other => panic!("no reason {other}"),
    };
    LeaveMsg { reason, note: text(&value["note"]), keepsake: crate_data(&value["keepsake"]) }
}

fn message(name: &str, value: &Value) -> Messages {
    match name {
        "ShipMsg" => {
            ShipMsg { ship_id: int(&value["shipID"]), ship: ship_data(&value["ship"]) }.into()
        }
        "MarketMsg" => market(value).into(),
        "PulseMsg" => PulseMsg.into(),
        "LeaveMsg" => leave(value).into(),
        other => panic!("no message {other}"),
    }
}

pub fn vectors() -> Vec<Value> {
    let file: Value = serde_json::from_str(include_str!("../data/vectors/wire.json")).unwrap();
    let groups = file["groups"].as_array().unwrap();
    let group = groups.iter().find(|group| group["name"] == "xml_protocol").unwrap();
    group["vectors"].as_array().unwrap().clone()
}

#[test]
fn the_source_writes_and_reads_the_golden_bytes() {
    let vectors = vectors();
    assert_eq!(vectors.len(), 9);
    for vector in vectors {
        let expected = message(&text(&vector["type"]), &vector["value"]);
        let bytes = hex::decode(text(&vector["hex"])).unwrap();
        assert_eq!(expected.to_frame().unwrap(), bytes, "{}", vector["name"]);
        assert_eq!(Messages::from_frame(&bytes).unwrap(), expected, "{}", vector["name"]);
    }
}
