//! A second zoo, with every key and type that needs schema format 2, and seeded random values of it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::time::Duration;

use bytes::Bytes;
use compact_str::CompactString;
use fastrand::Rng;
use glam::{I16Vec2, I64Vec2, IVec3, Quat, U8Vec4, UVec2, Vec2, Vec3, Vec3A, Vec4};
use indexmap::{IndexMap, IndexSet};
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::{HeaderField, HeaderInt, LenCovers};
use smallvec::SmallVec;
use uuid::Uuid;

use crate::zoo::{Color, HashKey, Meters, Random, any, random, structs};

/// The header of [`Encodings`], which has two spare fields.
pub const FRAMING: Framing = Framing::new(
    &[
        HeaderField::Spare(HeaderInt::U16Le),
        HeaderField::Len(HeaderInt::I32Be),
        HeaderField::Spare(HeaderInt::U8),
        HeaderField::Id(HeaderInt::U16Be),
    ],
    LenCovers::Following,
);

/// The set as the client's, and a constant of each kind.
pub fn schema() -> Schema {
    Schema::new(FRAMING)
        .with_client_set::<Encodings>()
        .with_const("TICK_RATE", 30)
        .with_const("WORLD_SEED", u64::MAX)
        .with_const("GRAVITY", -9.81f32)
        .with_const("EPSILON", 1e-9)
        .with_const("FRIENDLY_FIRE", true)
        .with_const("MOTTO", "\"héllo\" \\ 世界\n")
}

/// Stands for another crate's type, which is sent `via` a `u16`.
#[derive(Clone, Debug, PartialEq)]
pub struct Level(pub u16);

impl From<Level> for u16 {
    fn from(level: Level) -> Self {
        level.0
    }
}

/// Every value converts, since other languages see only the `u16`.
impl From<u16> for Level {
    fn from(level: u16) -> Self {
        Self(level)
    }
}

#[derive(NetData, Clone, Debug, PartialEq)]
#[msg(big_endian, tag = u16)]
pub enum Order {
    Halt,
    March(i32, String),
}

#[derive(NetData, Clone, Copy, Debug, PartialEq)]
#[msg(big_endian)]
pub enum Rank {
    Low = 1,
    High = 0x0102_0304,
}

/// An enum that can grow.
#[derive(NetData, Clone, Debug, PartialEq)]
#[msg(sized = u8, tag = u8, varint)]
pub enum Reward {
    Nothing,
    Gold(u32),
    Item {
        id: u16,
        #[msg(default = 1)]
        count: i32,
    },
    #[msg(unknown)]
    Other(u8, Vec<u8>),
}

structs! {
    #[derive(NetData)]
    #[msg(sized = u16, big_endian)]
    struct Badge {
        points: u32,
        #[msg(default = 7)]
        stars: i16,
    }

    #[derive(NetMessage)]
    #[msg(id = 1, no_registry, big_endian)]
    struct BigEndian {
        small: (u8, bool, i16),
        medium: (u16, i32, u32),
        large: (u64, i64),
        huge: (u128, i128),
        floats: (f32, f64),
        letter: char,
        position: Vec3,
        rotation: Quat,
        cell: IVec3,
        grid: [u16; 3],
        numbers: Vec<i32>,
        raw: Bytes,
        names: BTreeMap<u16, String>,
        #[msg(len = u16_plus_one)]
        title: String,
        #[msg(len = u32, max = 3)]
        wide: Option<Box<[f32]>>,
        #[msg(big_endian = false)]
        little: u32,
        own_bytes: (Meters, Color),
        tagged: (Order, Rank, Badge),
    }

    #[derive(NetMessage)]
    #[msg(id = 2, no_registry, varint)]
    struct Varints {
        unsigned: (u16, u32, u64),
        signed: (i16, i32, i64),
        untouched: (u8, i128, f32),
        optional: Option<Box<i32>>,
        array: [u32; 2],
        list: VecDeque<i64>,
        scores: BTreeMap<i32, u64>,
        ids: BTreeSet<u16>,
        cell: I16Vec2,
        id: NonZero<u32>,
        #[msg(varint = false)]
        fixed: u32,
        #[msg(via = u16)]
        level: Level,
        rewards: Vec<Reward>,
        #[msg(rest)]
        tail: Vec<u32>,
    }

    #[derive(NetMessage)]
    #[msg(id = 3, no_registry, utf16, string_len = u16, list_len = u8)]
    struct WideText {
        name: String,
        others: (Box<str>, Cow<'static, str>, CompactString),
        titles: Vec<Option<String>>,
        lookup: BTreeMap<String, u8>,
        #[msg(len = varint, max = 160)]
        bounded: String,
        #[msg(big_endian, len = i32)]
        big_count: String,
        #[msg(utf16 = false)]
        narrow: String,
        #[msg(default = "hé".into())]
        greeting: String,
    }

    #[derive(NetMessage)]
    #[msg(id = 4, no_registry, string_len = varint, list_len = varint)]
    struct Counts {
        text: String,
        nested: Vec<Vec<String>>,
        raw: Vec<u8>,
        #[msg(len = u8)]
        outer: Vec<Vec<bool>>,
        #[msg(string_len = u16_plus_one, list_len = i32)]
        mirror: Vec<String>,
        #[msg(utf16, rest)]
        tail: String,
    }

    #[derive(NetMessage)]
    #[msg(id = 6, no_registry)]
    struct Everyday {
        outcome: Result<u32, String>,
        outcomes: Vec<Result<(), Color>>,
        #[msg(varint, utf16)]
        styled: Result<i64, Option<String>>,
        ids: (NonZero<u8>, NonZero<i64>, NonZero<u128>),
        #[msg(big_endian)]
        handle: Option<NonZero<u16>>,
        host: IpAddr,
        peers: Vec<SocketAddr>,
        player: Uuid,
        few: SmallVec<[u16; 2]>,
        ordered: IndexMap<String, Uuid>,
        unique: IndexSet<i8>,
        cells: (UVec2, U8Vec4, I64Vec2),
        aligned: Vec3A,
    }

    #[derive(NetMessage)]
    #[msg(id = 7, no_registry, big_endian, varint)]
    struct Cooldown {
        left: Duration,
    }

    #[derive(NetMessage)]
    #[msg(id = 8, no_registry, reply = Answer)]
    struct Question {
        #[msg(request_id)]
        request: u32,
        text: String,
    }

    #[derive(NetMessage)]
    #[msg(id = 9, no_registry, varint)]
    struct Answer {
        result: Result<Badge, String>,
        #[msg(request_id)]
        request: u32,
    }
}

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 5, no_registry, big_endian)]
pub struct Quantized {
    #[msg(quantize(min = 0, max = 1, steps = 255))]
    pub volume: f32,
    #[msg(quantize(min = 0.25, max = 60.25, steps = 100))]
    pub speeds: Vec<f32>,
    #[msg(quantize(min = -512, max = 512, steps = 100))]
    pub position: [f32; 3],
    #[msg(quantize(min = -8, max = 8, steps = 1000))]
    pub vectors: (Vec2, Option<Vec3>, Vec4),
    #[msg(smallest_three)]
    pub rotation: Quat,
    #[msg(smallest_three)]
    pub joints: Vec<[f32; 4]>,
    #[msg(quantize(min = -1, max = 1, steps = 100), default = 0.5)]
    pub lean: f32,
}

/// Only values that the wire holds exactly, so that a round trip gives an equal value and bytes.
impl Random for Quantized {
    fn random(rng: &mut Rng) -> Self {
        let round_trip =
            |value: &Self| -> Self { netmsg::from_slice(&netmsg::to_vec(value).unwrap()).unwrap() };
        let (lists, has_middle) = (rng.usize(..4), rng.bool());
        let mut within = |limit: f32| (rng.f32() * 2.0 - 1.0) * limit;
        let mut four = |limit| Vec4::from_array([(); 4].map(|()| within(limit)));
        let value = round_trip(&Self {
            volume: four(1.2).x,
            speeds: four(70.0).abs().to_array()[..lists].to_vec(),
            position: four(600.0).truncate().to_array(),
            vectors: (
                four(9.0).truncate().truncate(),
                has_middle.then_some(four(9.0).truncate()),
                four(9.0),
            ),
            rotation: Quat::from_vec4(four(1.0).normalize()),
            joints: (0..lists).map(|_| four(1.0).normalize().to_array()).collect(),
            lean: four(1.0).x,
        });
        if round_trip(&value) == value { value } else { any(rng) }
    }
}

#[derive(MessageSet, Clone, Debug, PartialEq)]
#[msg(retired = [10, 11])]
pub enum Encodings {
    BigEndian(Box<BigEndian>),
    Varints(Box<Varints>),
    WideText(Box<WideText>),
    Counts(Counts),
    Quantized(Quantized),
    Everyday(Box<Everyday>),
    Cooldown(Cooldown),
    Question(Question),
    Answer(Answer),
}

macro_rules! random_non_zero {
    ($($int:ident)*) => {
        random! {$(<> NonZero<$int> = |rng| NonZero::new(any(rng)).unwrap_or(Self::MAX);)*}
    };
}

random_non_zero!(u8 u16 u32 i64 u128);

random! {
    <> I16Vec2 = |rng| Self::from_array(any(rng));
    <> I64Vec2 = |rng| Self::from_array(any(rng));
    <> IVec3 = |rng| Self::from_array(any(rng));
    <> U8Vec4 = |rng| Self::from_array(any(rng));
    <> UVec2 = |rng| Self::from_array(any(rng));
    <> Vec3A = |rng| Self::from_array(any(rng));
    <> Uuid = |rng| Self::from_bytes(any(rng));
    <> IpAddr = |rng| if rng.bool() { any::<[u8; 4]>(rng).into() } else { any::<[u8; 16]>(rng).into() };
    <> SocketAddr = |rng| Self::new(any(rng), any(rng));
    <T, E> Result<T, E> = |rng| if rng.bool() { Ok(any(rng)) } else { Err(any(rng)) };
    <T> SmallVec<[T; 2]> = |rng| any::<Vec<T>>(rng).into();
    <T: HashKey> IndexSet<T> = |rng| any::<Vec<T>>(rng).into_iter().collect();
    <K: HashKey, V> IndexMap<K, V> = |rng| any::<Vec<(K, V)>>(rng).into_iter().collect();
    <> Level = |rng| Self(any(rng));
    <> Rank = |rng| if rng.bool() { Self::Low } else { Self::High };
    <> Order = |rng| if rng.bool() { Self::Halt } else { Self::March(any(rng), any(rng)) };
    <> Reward = |rng| match rng.u8(..4) {
        0 => Self::Nothing,
        1 => Self::Gold(rng.u32(..) >> rng.u32(..32)),
        2 => Self::Item { id: any(rng), count: rng.i32(..) >> rng.u32(..32) },
        _ => Self::Other(rng.u8(4..), any(rng)),
    };
    <> Encodings = |rng| match rng.u8(..9) {
        0 => any::<BigEndian>(rng).into(),
        1 => any::<Varints>(rng).into(),
        2 => any::<WideText>(rng).into(),
        3 => any::<Counts>(rng).into(),
        4 => any::<Quantized>(rng).into(),
        5 => any::<Everyday>(rng).into(),
        6 => any::<Cooldown>(rng).into(),
        7 => any::<Question>(rng).into(),
        _ => any::<Answer>(rng).into(),
    };
}
