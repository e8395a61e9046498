//! `varint` beside prost, and `big_endian` beside the usual bytes.

use std::hint::black_box;

use fastrand::Rng;
use netmsg::prelude::*;
use prost::Message as _;

use super::Encoded;
use super::contenders::{decoder, encoder};
use crate::proto::ToProto;
use crate::race::{Race, Times, Timing};
use crate::report::{figure, row, table};
use crate::workloads::{self as usual, Workload};

const ROOM: usize = 64 << 10;

/// A list of numbers alone, which the usual encoding sends in one copy.
#[derive(NetData, PartialEq)]
pub struct Numbers {
    values: Vec<u32>,
}

impl Workload for Numbers {
    const NAME: &str = "Numbers";
    const POOL: usize = 256;

    fn random(rng: &mut Rng) -> Self {
        Self { values: (0..1024).map(|_| rng.u32(..)).collect() }
    }
}

/// Declares copies of the workloads with other keys, each with `From` its original.
macro_rules! with_keys {
    (@convert $field:expr) => { $field.to_owned() };
    (@convert $field:expr, $convert:expr) => { $convert(&$field) };
    ($keys:tt $($original:ty => $name:ident { $($field:ident: $type:ty $(= $convert:expr)?),* })*) => {$(
        #[derive(NetData, PartialEq)]
        #[msg $keys]
        struct $name { $($field: $type),* }

        impl From<&$original> for $name {
            fn from(original: &$original) -> Self {
                Self { $($field: with_keys!(@convert original.$field $(, $convert)?)),* }
            }
        }
    )*};
}

fn each<'a, A: 'a, B: From<&'a A>>(items: &'a [A]) -> Vec<B> {
    items.iter().map(B::from).collect()
}

with_keys! {
    (varint, string_len = varint, list_len = varint)
    usual::PlayerData => SmallPlayerData { name: String, atk: i32, lev: i32 }
    usual::Player => SmallPlayer { id: i32, data: SmallPlayerData = From::from }
    usual::Item => SmallItem { id: i32, count: i16, name: String, bound: bool }
    usual::Inventory => SmallInventory { items: Vec<SmallItem> = each }
}

with_keys! {
    (big_endian)
    usual::Move => BigMove { entity: u32, position: [f32; 3], rotation: [f32; 4], tick: u32, grounded: bool }
    usual::PlayerData => BigPlayerData { name: String, atk: i32, lev: i32 }
    usual::Player => BigPlayer { id: i32, data: BigPlayerData = From::from }
    usual::Chat => BigChat { from: u32, text: String }
    usual::Entity => BigEntity { id: u32, position: [f32; 3], rotation: [f32; 4], hp: i16, state: u8 }
    usual::Snapshot => BigSnapshot { tick: u32, entities: Vec<BigEntity> = each }
    usual::Item => BigItem { id: i32, count: i16, name: String, bound: bool }
    usual::Inventory => BigInventory { items: Vec<BigItem> = each }
    Numbers => BigNumbers { values: Vec<u32> }
}

/// One workload's results. The times are named `encode` or `decode`, and then `keyed` or `base`.
struct Column {
    workload: &'static str,
    times: Times,
    /// The mean size with the keys, and that of the base.
    sizes: [f64; 2],
}

/// Adds netmsg to the race, for a pool of `$type`.
macro_rules! enter_netmsg {
    ($race:ident, $name:literal, $type:ty, $pool:ident, $encoded:ident) => {
        encoder!($race, $name, $pool, $encoded, Vec::with_capacity(ROOM), |value, buffer| {
            buffer.clear();
            netmsg::to_buf(value, &mut buffer).unwrap();
            &buffer
        });
        decoder!(
            $race,
            concat!("decode ", $name),
            $encoded,
            |bytes| netmsg::from_slice::<$type>(bytes),
            |value, index| *value == $pool[index]
        );
    };
}

fn encoded<T: netmsg::Encode>(pool: &[T]) -> Encoded {
    Encoded::new(pool.iter().map(|value| netmsg::to_vec(value).unwrap()))
}

/// Races `$keyed` against prost, or against the usual encoding of the same values.
macro_rules! column {
    ($timing:ident, $keyed:ty, prost $original:ty) => {{
        let pool = &<$original>::pool();
        let protos = &Vec::from_iter(pool.iter().map(ToProto::to_proto));
        let base = &Encoded::new(protos.iter().map(|proto| proto.encode_to_vec()));
        column!($timing, $keyed, $original, pool, base, |race| {
            encoder!(race, "base", protos, base, Vec::with_capacity(ROOM), |value, buffer| {
                buffer.clear();
                value.encode(&mut buffer).unwrap();
                &buffer
            });
            decoder!(race, "decode base", base, |bytes| <$original as ToProto>::Proto::decode(bytes), |value, index| *value == protos[index]);
        })
    }};
    ($timing:ident, $keyed:ty, usual $original:ty) => {{
        let pool = &<$original>::pool();
        let base = &encoded(pool);
        column!($timing, $keyed, $original, pool, base, |race| {
            enter_netmsg!(race, "base", $original, pool, base);
        })
    }};
    ($timing:ident, $keyed:ty, $original:ty, $pool:ident, $base:ident, |$race:ident| $enter_base:block) => {{
        let keyed_pool = &each::<_, $keyed>($pool);
        let keyed = &encoded(keyed_pool);
        let mut $race = Race::default();
        enter_netmsg!($race, "keyed", $keyed, keyed_pool, keyed);
        $enter_base
        let sizes = [keyed.mean_len(), $base.mean_len()];
        $race.run($timing).map(|times| Column { workload: <$original>::NAME, times, sizes })
    }};
}

pub fn run(timing: Timing) {
    let varint = [
        column!(timing, SmallPlayer, prost usual::Player),
        column!(timing, SmallInventory, prost usual::Inventory),
    ];
    print("`varint` (over prost)", varint.iter().flatten().collect());
    let big_endian = [
        column!(timing, BigMove, usual usual::Move),
        column!(timing, BigPlayer, usual usual::Player),
        column!(timing, BigChat, usual usual::Chat),
        column!(timing, BigSnapshot, usual usual::Snapshot),
        column!(timing, BigInventory, usual usual::Inventory),
        column!(timing, BigNumbers, usual Numbers),
    ];
    print("`big_endian` (over the default)", big_endian.iter().flatten().collect());
}

fn print(title: &str, columns: Vec<&Column>) {
    if columns.is_empty() {
        return;
    }
    let cell = |[keyed, base]: [f64; 2]| format!("{} ({:.2})", figure(keyed), keyed / base);
    let time_row = |name: &str, operations: &[&str]| {
        let total = |column: &Column, side: &str| -> f64 {
            operations.iter().map(|operation| column.times.of(&format!("{operation} {side}"))).sum()
        };
        row(
            name,
            columns.iter().map(|column| cell([total(column, "keyed"), total(column, "base")])),
        )
    };
    let rows = [
        time_row("encode, ns", &["encode"]),
        time_row("decode, ns", &["decode"]),
        time_row("both, ns", &["encode", "decode"]),
        row("bytes", columns.iter().map(|column| cell(column.sizes))),
    ];
    table(title, &Vec::from_iter(columns.iter().map(|column| column.workload)), rows);
}
