//! What it costs to serve a shipped version: to translate a message, and to plan.

use std::hint::black_box;

use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::schema::model::{Field, MessageDef, SchemaFile, ShapeDef, Type, TypeDef};
use netmsg::schema::resolved::Protocol;
use netmsg::schema::translate::{Translate, Translator, compare};
use netmsg::{FromFrame, ToFrame};
use prost::Message as _;

use crate::proto::ToProto;
use crate::race::{Race, Times, Timing};
use crate::report::{figure, row, table};
use crate::workloads::*;

/// Each struct lacks a field in the middle of the current one, and has one of its own in another place.
mod old {
    use netmsg::prelude::*;

    #[derive(NetData, PartialEq)]
    pub struct PlayerData {
        pub name: String,
        pub lev: i32,
        pub guild: u32,
    }

    #[derive(NetMessage, PartialEq)]
    #[msg(id = 2, no_registry)]
    pub struct Player {
        pub id: i32,
        pub data: PlayerData,
    }

    #[derive(NetData, PartialEq)]
    pub struct Entity {
        pub id: u32,
        pub position: [f32; 3],
        pub armor: u16,
        pub rotation: [f32; 4],
        pub state: u8,
    }

    #[derive(NetMessage, PartialEq)]
    #[msg(id = 4, no_registry)]
    pub struct Snapshot {
        pub tick: u32,
        pub entities: Vec<Entity>,
    }

    #[derive(NetData, PartialEq)]
    pub struct Item {
        pub id: i32,
        pub name: String,
        pub weight: u16,
        pub bound: bool,
    }

    #[derive(NetMessage, PartialEq)]
    #[msg(id = 5, no_registry)]
    pub struct Inventory {
        pub items: Vec<Item>,
    }

    #[derive(MessageSet)]
    pub enum ServerMsg {
        Player(Player),
        Snapshot(Snapshot),
        Inventory(Inventory),
    }
}

#[derive(MessageSet)]
enum ServerMsg {
    Player(Player),
    Snapshot(Snapshot),
    Inventory(Inventory),
}

#[derive(MessageSet)]
enum ClientMsg {}

fn schema_json<Set: MessageSet>(version: &str) -> String {
    let schema =
        Schema::new(Framing::ID_LEN).with_client_set::<ClientMsg>().with_server_set::<Set>();
    schema.with_version(version).to_json().unwrap()
}

/// What `with_shipped` does: it reads the file, and plans.
fn translator(current: &Protocol, shipped: &str) -> Translator {
    compare(current, &Protocol::from_json(shipped).unwrap(), &[]).translator.unwrap()
}

pub fn run(timing: Timing) {
    let current = Protocol::from_json(&schema_json::<ServerMsg>("2")).unwrap();
    let translator: &dyn Translate = &translator(&current, &schema_json::<old::ServerMsg>("1"));
    let columns = [
        race(timing, translator, |Player { id, data }| old::Player {
            id,
            data: old::PlayerData { name: data.name, lev: data.lev, guild: 0 },
        }),
        race(timing, translator, |Snapshot { tick, entities }| {
            let old = |Entity { id, position, rotation, state, .. }| old::Entity {
                id,
                position,
                armor: 0,
                rotation,
                state,
            };
            old::Snapshot { tick, entities: entities.into_iter().map(old).collect() }
        }),
        race(timing, translator, |Inventory { items }| {
            let old = |Item { id, name, bound, .. }| old::Item { id, name, weight: 0, bound };
            old::Inventory { items: items.into_iter().map(old).collect() }
        }),
    ];
    if let Some(columns) = columns.into_iter().collect::<Option<Vec<_>>>() {
        let times = |name| row(name, columns.iter().map(|it| figure(it.of(name))));
        let ratios = columns.iter().map(|it| figure(it.of(TRANSLATED) / it.of("prost")));
        let rows = [
            times(ENCODED),
            times(TRANSLATED),
            times("prost"),
            row("translated over prost", ratios),
        ];
        table("Encode, ns", &[Player::NAME, Snapshot::NAME, Inventory::NAME], rows);
    }
    plan(timing);
}

const ENCODED: &str = "netmsg, a frame";
const TRANSLATED: &str = "the same, and translated";

/// Each contender writes into buffers that it reuses.
fn race<New, Old>(
    timing: Timing,
    translator: &dyn Translate,
    to_old: fn(New) -> Old,
) -> Option<Times>
where
    New: Workload + ToFrame + ToProto,
    Old: for<'de> FromFrame<'de> + PartialEq,
{
    let pool = &New::pool();
    let protos = &Vec::from_iter(pool.iter().map(ToProto::to_proto));
    let encode = |value: &New, frame: &mut Vec<u8>| {
        frame.clear();
        Framing::ID_LEN.write(value, frame).unwrap();
    };
    let translate = move |value: &New, frame: &mut Vec<u8>, out: &mut Vec<u8>| {
        encode(value, frame);
        out.clear();
        assert_eq!(black_box(translator).outgoing(frame, out).frames, 1);
    };
    let (mut frame, mut out) = (Vec::new(), Vec::new());
    for value in New::pool() {
        translate(&value, &mut frame, &mut out);
        assert!(Old::from_frame(&out).unwrap() == to_old(value));
    }

    let (mut race, mut own, mut proto) = (Race::default(), Vec::new(), Vec::new());
    race.enter(ENCODED, pool.len(), move || {
        for value in black_box(pool) {
            encode(value, &mut own);
            black_box(&own);
        }
    });
    race.enter(TRANSLATED, pool.len(), move || {
        for value in black_box(pool) {
            translate(value, &mut frame, &mut out);
            black_box(&out);
        }
    });
    race.enter("prost", pool.len(), move || {
        for value in black_box(protos) {
            proto.clear();
            value.encode(&mut proto).unwrap();
            black_box(&proto);
        }
    });
    race.run(timing)
}

/// `count` structs of seven or eight fields, in messages of ten structs that hold one another. Both sides send all.
fn large_schema(count: usize, is_current: bool) -> SchemaFile {
    let mut file = SchemaFile::from_json(&schema_json::<ServerMsg>("0")).unwrap();
    file.types.clear();
    file.sets.values_mut().for_each(|set| set.messages.clear());
    for index in 0..count {
        let inner = if index % 10 == 9 { Type::U8 } else { Type::Named(format!("T{}", index + 1)) };
        let types = [
            Type::U32,
            Type::Vec3,
            Type::Option(inner.into()),
            Type::F32,
            Type::U16,
            Type::Bool,
            Type::Uuid,
        ];
        let mut fields = Vec::from_iter(
            types.into_iter().enumerate().map(|(at, ty)| Field::new(format!("f{at}"), ty)),
        );
        if is_current {
            fields.swap(0, 4);
            fields.insert(2, Field { added: Some(vec![0]), ..Field::new("new", Type::U8) });
        }
        let message =
            (index % 10 == 0).then_some(MessageDef { id: index as i32, group: 0, exact: false });
        file.types.insert(
            format!("T{index}"),
            TypeDef { message, ..TypeDef::new(ShapeDef::Struct(fields)) },
        );
        file.sets
            .values_mut()
            .for_each(|set| set.messages.extend(message.map(|_| format!("T{index}"))));
    }
    file.with_version(if is_current { "2" } else { "1" })
}

fn plan(timing: Timing) {
    const COUNTS: [(&str, usize); 3] = [("100 types", 100), ("1,000", 1_000), ("10,000", 10_000)];
    let mut race = Race::default();
    for (name, count) in COUNTS {
        let current = Protocol::new(&large_schema(count, true)).unwrap();
        let shipped = large_schema(count, false).to_json();
        let run = move || drop(black_box(translator(&current, &shipped)));
        run();
        race.enter(name, 1_000_000, run);
    }
    if let Some(times) = race.run(timing) {
        let rows = [row("`with_shipped`", times.0.iter().map(|(_, time)| figure(*time)))];
        table("Read and plan, ms", &COUNTS.map(|(name, _)| name), rows);
    }
}
