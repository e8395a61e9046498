//! The messages, and seeded pools of them. A recent CPU learns every branch of a few hundred
//! strings, so the pools are large.

use arrayvec::{ArrayString, ArrayVec};
use compact_str::CompactString;
use fastrand::Rng;
use netmsg::prelude::*;

/// One definition for all but prost, which needs types of its own.
macro_rules! owned {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, speedy::Readable, speedy::Writable)]
        #[derive(wincode::SchemaRead, wincode::SchemaWrite, bitcode::Encode, bitcode::Decode)]
        #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
        $item
    )*};
}

macro_rules! borrowed {
    ($($item:item)*) => {$(
        #[derive(NetData, speedy::Readable, wincode::SchemaRead, bitcode::Decode)]
        $item
    )*};
}

owned! {
    #[derive(NetMessage)]
    #[msg(id = 1)]
    pub struct Move { pub entity: u32, pub position: [f32; 3], pub rotation: [f32; 4], pub tick: u32, pub grounded: bool }

    #[derive(NetData)]
    #[msg(removed(guild: u32 = 0))]
    pub struct PlayerData { pub name: String, pub atk: i32, pub lev: i32 }

    #[derive(NetMessage)]
    #[msg(id = 2)]
    pub struct Player { pub id: i32, pub data: PlayerData }

    #[derive(NetMessage)]
    #[msg(id = 3)]
    pub struct Chat { pub from: u32, pub text: String }

    #[derive(NetData)]
    #[msg(removed(armor: u16 = 0))]
    pub struct Entity { pub id: u32, pub position: [f32; 3], pub rotation: [f32; 4], pub hp: i16, pub state: u8 }

    #[derive(NetMessage)]
    #[msg(id = 4)]
    pub struct Snapshot { pub tick: u32, pub entities: Vec<Entity> }

    #[derive(NetData)]
    #[msg(removed(weight: u16 = 0))]
    pub struct Item { pub id: i32, pub count: i16, pub name: String, pub bound: bool }

    #[derive(NetMessage)]
    #[msg(id = 5)]
    pub struct Inventory { pub items: Vec<Item> }
}

borrowed! {
    pub struct PlayerDataRef<'a> { name: &'a str, atk: i32, lev: i32 }
    pub struct PlayerRef<'a> { id: i32, data: PlayerDataRef<'a> }
    pub struct ChatRef<'a> { from: u32, text: &'a str }
    pub struct ItemRef<'a> { id: i32, count: i16, name: &'a str, bound: bool }
    pub struct InventoryRef<'a> { items: Vec<ItemRef<'a>> }
}

/// The bytes of `Player` and `Inventory`, with names that need no allocation.
pub type PlayerWith<Name> = (i32, (Name, i32, i32));
pub type ItemWith<Name> = (i32, i16, Name, bool);
pub type CompactInventory = Vec<ItemWith<CompactString>>;
pub type ArrayName = ArrayString<18>;
pub type ArrayInventory = ArrayVec<ItemWith<ArrayName>, 50>;

fn chinese(rng: &mut Rng) -> char {
    rng.char('\u{4e00}'..='\u{9fa5}')
}

/// Text of a length in `bytes`, in which a character is Chinese with the given chance.
fn text(rng: &mut Rng, bytes: std::ops::RangeInclusive<usize>, chance: f64) -> String {
    let (least, mut text) = (*bytes.start(), String::new());
    let most = rng.usize(bytes);
    loop {
        let next = if rng.f64() < chance { chinese(rng) } else { rng.alphanumeric() };
        if text.len() >= least && text.len() + next.len_utf8() > most {
            return text;
        }
        text.push(next);
    }
}

/// Half ASCII, a quarter Chinese, a quarter mixed.
fn name(rng: &mut Rng) -> String {
    let chance = [0.0, 0.0, 1.0, 0.5][rng.usize(..4)];
    text(rng, 5..=18, chance)
}

fn floats<const N: usize>(rng: &mut Rng) -> [f32; N] {
    [(); N].map(|()| rng.f32() * 200.0 - 100.0)
}

pub trait Workload: Sized {
    const NAME: &str;
    const POOL: usize;

    fn random(rng: &mut Rng) -> Self;

    fn pool() -> Vec<Self> {
        let mut rng = Rng::with_seed(Self::POOL as u64);
        (0..Self::POOL).map(|_| Self::random(&mut rng)).collect()
    }
}

macro_rules! workloads {
    ($($name:ident * $pool:literal = |$rng:ident| $fields:tt)*) => {$(
        impl Workload for $name {
            const NAME: &str = stringify!($name);
            const POOL: usize = $pool;

            fn random($rng: &mut Rng) -> Self {
                Self $fields
            }
        }
    )*};
}

workloads! {
    Move * 4096 = |rng| {
        entity: rng.u32(..100_000), position: floats(rng), rotation: floats(rng),
        tick: rng.u32(..1_000_000), grounded: rng.bool(),
    }
    Player * 16_384 = |rng| {
        id: rng.i32(0..100_000),
        data: PlayerData { name: name(rng), atk: rng.i32(0..1000), lev: rng.i32(1..100) },
    }
    Chat * 2048 = |rng| { from: rng.u32(..100_000), text: text(rng, 160..=240, 0.95) }
    Snapshot * 256 = |rng| {
        tick: rng.u32(..1_000_000),
        entities: (0..256).map(|_| Entity {
            id: rng.u32(..100_000), position: floats(rng), rotation: floats(rng),
            hp: rng.i16(0..1000), state: rng.u8(..8),
        }).collect(),
    }
    Inventory * 384 = |rng| {
        items: (0..50).map(|_| Item {
            id: rng.i32(0..100_000), count: rng.i16(1..100), name: name(rng), bound: rng.bool(),
        }).collect(),
    }
}
