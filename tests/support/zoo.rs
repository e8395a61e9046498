//! A protocol that uses every type and attribute of schema format 1, and seeded random values of it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use arrayvec::{ArrayString, ArrayVec};
use bytes::Bytes;
use compact_str::CompactString;
use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, Vec4};
use netmsg::UnknownFrame;
use netmsg::prelude::*;

pub trait Random {
    fn random(rng: &mut Rng) -> Self;
}

pub(crate) fn any<T: Random>(rng: &mut Rng) -> T {
    T::random(rng)
}

/// Implements `Random` for types of other crates.
macro_rules! random {
    ($(<$($param:ident $(: $bound:path)?),*> $type:ty = |$rng:pat_param| $value:expr;)*) => {$(
        impl<$($param: Random $(+ $bound)?),*> Random for $type {
            fn random($rng: &mut Rng) -> Self {
                $value
            }
        }
    )*};
}

macro_rules! random_integers {
    ($($int:ident)*) => {
        random! {$(
            <> $int = |rng| [$int::MIN, 0, $int::MAX].get(rng.usize(..8)).copied().unwrap_or(rng.$int(..));
        )*}
    };
}

/// Declares structs, with `Random`.
macro_rules! structs {
    ($($(#[$attr:meta])* struct $name:ident { $($(#[$field_attr:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$attr])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $($(#[$field_attr])* pub $field: $type,)* }

        impl Random for $name {
            fn random(rng: &mut Rng) -> Self {
                Self { $($field: any(rng),)* }
            }
        }
    )*};
}

pub(crate) use {random, structs};

pub trait HashKey: Eq + std::hash::Hash {}
impl<T: Eq + std::hash::Hash> HashKey for T {}

random_integers!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128);

random! {
    <> () = |_| ();
    <> bool = |rng| rng.bool();
    <> char = |rng| rng.choice(['a', 'Z', '\0', '"', 'é', '中', '🎮', char::MAX]).unwrap();
    <> f32 = |rng| Some(f32::from_bits(rng.u32(..))).filter(|value| !value.is_nan()).unwrap_or(f32::INFINITY);
    <> f64 = |rng| Some(f64::from_bits(rng.u64(..))).filter(|value| !value.is_nan()).unwrap_or(-0.0);
    <> String = |rng| { let most = rng.choice([0, 4, 12, 40]).unwrap(); (0..rng.usize(..=most)).map(|_| any::<char>(rng)).collect() };
    <> Box<str> = |rng| any::<String>(rng).into();
    <> Cow<'static, str> = |rng| any::<String>(rng).into();
    <> CompactString = |rng| any::<String>(rng).into();
    <> ArrayString<16> = |rng| ArrayString::from(&any::<Vec<char>>(rng).into_iter().collect::<String>()).unwrap();
    <> Bytes = |rng| any::<Vec<u8>>(rng).into();
    <> Duration = |rng| Duration::from_millis(rng.u32(..).into());
    <> Vec2 = |rng| Vec2::from_array(any(rng));
    <> Vec3 = |rng| Vec3::from_array(any(rng));
    <> Vec4 = |rng| Vec4::from_array(any(rng));
    <> Quat = |rng| Quat::from_array(any(rng));
    <T> PhantomData<T> = |_| PhantomData;
    <T> Option<T> = |rng| rng.bool().then(|| any(rng));
    <T> Box<T> = |rng| Box::new(any(rng));
    <T> Arc<T> = |rng| Arc::new(any(rng));
    <T> Vec<T> = |rng| (0..rng.usize(..4)).map(|_| any(rng)).collect();
    <T> Box<[T]> = |rng| any::<Vec<T>>(rng).into();
    <T> VecDeque<T> = |rng| any::<Vec<T>>(rng).into_iter().fold(VecDeque::new(), |mut deque, item| { deque.push_front(item); deque });
    <T> ArrayVec<T, 4> = |rng| any::<Vec<T>>(rng).into_iter().collect();
    <T: Ord> BTreeSet<T> = |rng| any::<Vec<T>>(rng).into_iter().collect();
    <T: HashKey> HashSet<T> = |rng| any::<Vec<T>>(rng).into_iter().collect();
    <K: Ord, V> BTreeMap<K, V> = |rng| any::<Vec<(K, V)>>(rng).into_iter().collect();
    <K: HashKey, V> HashMap<K, V> = |rng| any::<Vec<(K, V)>>(rng).into_iter().collect();
    <A, B> (A, B) = |rng| (any(rng), any(rng));
    <A, B, C> (A, B, C) = |rng| (any(rng), any(rng), any(rng));
    <> Color = |rng| rng.choice([Color::Red, Color::Green, Color::Blue]).unwrap();
    <> Mood = |rng| rng.choice([Mood::Calm, Mood::Angry, Mood::Other(77)]).unwrap();
    <> Meters = |rng| Meters(any(rng));
    <T> Page<T> = |rng| Page { items: any(rng), next: any(rng), cached: 0 };
    <> Shape = |rng| match rng.u8(..3) {
        0 => Shape::Dot,
        1 => Shape::Circle(any(rng), any(rng)),
        _ => Shape::Label { text: any(rng), color: any(rng) },
    };
    <> Tree = |rng| match rng.u8(..5) {
        0 => Tree::Branch(any(rng)),
        1 => Tree::Link(any(rng)),
        _ => Tree::Leaf(any(rng)),
    };
    <> Command = |rng| if rng.bool() { Command::Stop } else { Command::Go { to: any(rng), speed: any(rng) } };
    <> Zoo = |rng| match rng.u8(..11) {
        0 => any::<Scalars>(rng).into(),
        1 => any::<Collections>(rng).into(),
        2 => any::<Nested>(rng).into(),
        3 => any::<Prefixes>(rng).into(),
        4 => any::<Grown>(rng).into(),
        5 => any::<Text>(rng).into(),
        6 => any::<Lines>(rng).into(),
        7 => any::<Exact>(rng).into(),
        8 => any::<Command>(rng).into(),
        9 => Ping.into(),
        _ => UnknownFrame::new(0, 5000, any::<Vec<u8>>(rng)).into(),
    };
}

impl<T: Random, const N: usize> Random for [T; N] {
    fn random(rng: &mut Rng) -> Self {
        std::array::from_fn(|_| any(rng))
    }
}

#[derive(NetData, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// Below <zero> & "quoted".
    Red = -1,
    Green,
    #[msg(rename = "NAVY")]
    Blue = 300,
}

#[derive(NetData, Clone, Copy, Debug, PartialEq)]
#[msg(tag = u8)]
pub enum Mood {
    Calm,
    Angry,
    #[msg(unknown)]
    Other(u8),
}

#[derive(NetData, Clone, Debug, PartialEq)]
#[msg(tag = i16)]
pub enum Shape {
    Dot,
    Circle(Vec2, f32),
    Label { text: String, color: Option<Color> },
}

#[derive(NetData, Clone, Debug, PartialEq)]
#[msg(tag = u8)]
pub enum Tree {
    Leaf(i32),
    Branch(Vec<Tree>),
    Link(Box<Tree>),
}

#[derive(NetData, Clone, Debug, PartialEq)]
pub struct Meters(pub f32);

#[derive(NetData, Clone, Debug, PartialEq)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub next: Option<u32>,
    #[msg(skip)]
    pub cached: usize,
}

pub(crate) mod millis {
    use std::time::Duration;

    use netmsg::{DecodeError, EncodeError, Reader, Writer};

    pub fn encoded_len(_: &Duration) -> usize {
        4
    }

    pub fn encode(value: &Duration, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.write(&u32::try_from(value.as_millis()).map_err(EncodeError::invalid)?)
    }

    pub fn decode(reader: &mut Reader<'_>) -> Result<Duration, DecodeError> {
        Ok(Duration::from_millis(reader.read::<u32>()?.into()))
    }
}

structs! {
    #[derive(NetData)]
    #[msg(sized, rename = "Gear.Stats")]
    struct Stats {
        hp: i32,
        #[msg(default = 100)]
        mana: i32,
        #[msg(default)]
        title: String,
    }

    #[derive(NetMessage)]
    #[msg(id = 1, no_registry)]
    struct Scalars {
        #[msg(rename = "playerID")]
        player_id: i32,
        small: (u8, i8, bool),
        medium: (u16, i16, u32),
        large: (u64, i64),
        huge: (u128, i128),
        single: f32,
        double: f64,
        letter: char,
        nothing: ((), PhantomData<u8>),
        flat: Vec2,
        position: Vec3,
        tint: Vec4,
        rotation: Quat,
        #[msg(with = millis, wire = u32)]
        cooldown: Duration,
    }

    #[derive(NetMessage)]
    #[msg(id = 2, no_registry)]
    struct Collections {
        texts: (String, Box<str>, Cow<'static, str>),
        short_texts: (CompactString, ArrayString<16>),
        raw: Bytes,
        numbers: Vec<f32>,
        flags: Box<[bool]>,
        queue: VecDeque<i16>,
        few: ArrayVec<String, 4>,
        grid: [[u8; 2]; 3],
        names: [String; 2],
        units: Vec<()>,
        sorted: BTreeMap<String, Vec<Color>>,
        hashed: HashMap<i64, Meters>,
        colors: BTreeSet<Color>,
        pairs: HashSet<(u8, String)>,
    }

    #[derive(NetMessage)]
    #[msg(id = 3, no_registry)]
    struct Nested {
        mood: Mood,
        shapes: Vec<Shape>,
        tree: Tree,
        stats: Vec<Stats>,
        shared: Arc<Stats>,
        maybe: Option<Option<u8>>,
        ids: Page<u32>,
        lengths: Page<Meters>,
        order: Option<Box<Meters>>,
    }

    #[derive(NetMessage)]
    #[msg(id = -4, no_registry)]
    struct Prefixes {
        #[msg(len = u8)]
        tiny: String,
        #[msg(len = i16, max = 160)]
        bounded: Option<Box<str>>,
        #[msg(len = u16)]
        map: BTreeMap<u8, bool>,
        #[msg(len = i32)]
        wide: Vec<Vec<u8>>,
        #[msg(len = u32, max = 3)]
        capped: Vec<u64>,
    }

    #[derive(NetMessage)]
    #[msg(id = 5, no_registry)]
    struct Grown {
        first: u8,
        #[msg(default = Color::Blue)]
        color: Color,
        #[msg(default = vec![1, 2], len = u8)]
        extra: Vec<i32>,
    }

    #[derive(NetMessage)]
    #[msg(id = 6, no_registry)]
    struct Text {
        channel: u8,
        #[msg(rest)]
        text: String,
    }

    #[derive(NetMessage)]
    #[msg(id = 7, no_registry)]
    struct Lines {
        #[msg(rest, max = 5)]
        lines: Vec<String>,
    }

    #[derive(NetMessage)]
    #[msg(id = 8, exact, no_registry)]
    struct Exact {
        value: u16,
    }
}

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 9, no_registry)]
pub enum Command {
    Stop,
    Go {
        to: Vec3,
        #[msg(default = 1.5)]
        speed: f32,
    },
}

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 10, no_registry)]
pub struct Ping;

#[derive(MessageSet, Clone, Debug, PartialEq)]
pub enum Zoo {
    Scalars(Box<Scalars>),
    Collections(Box<Collections>),
    Nested(Box<Nested>),
    Prefixes(Prefixes),
    Grown(Grown),
    Text(Text),
    Lines(Lines),
    Exact(Exact),
    Command(Command),
    Ping(Ping),
    #[msg(unknown)]
    Other(UnknownFrame),
}

/// Changes, drops or repeats a few bytes.
pub fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=bytes.len());
        match rng.u8(..6) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, any(rng)),
            2 if at < bytes.len() => drop(bytes.remove(at)),
            3 if at < bytes.len() => bytes[at] ^= 1 << rng.u8(..8),
            _ if at < bytes.len() => bytes[at] = any(rng),
            _ => bytes.push(any(rng)),
        }
    }
}
