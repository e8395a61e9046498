//! The state of the delta zoo.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::net::SocketAddr;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use arrayvec::{ArrayString, ArrayVec};
use bytes::Bytes;
use fastrand::Rng;
use glam::{IVec3, Quat, Vec3};
use indexmap::IndexMap;
use netmsg::prelude::*;
use netmsg::schema::{Describer, WireType};
use netmsg::{Decode, DecodeError, Encode, EncodeError, Reader, VecMap, Writer};

use super::evolve::{Evolve, maybe_evolve};
use crate::encodings::Level;
use crate::zoo::{Color, Meters, Random, Shape, Stats, any, millis, structs};

/// Declares `NetDelta` structs, with `Random` and `Evolve`.
macro_rules! evolving {
    ($($(#[$attr:meta])* struct $name:ident { $($(#[$field_attr:meta])* $field:ident: $type:ty,)* })*) => {$(
        structs! {
            #[derive(NetData, NetDelta)]
            $(#[$attr])*
            struct $name { $($(#[$field_attr])* $field: $type,)* }
        }

        impl Evolve for $name {
            fn evolve(&mut self, rng: &mut Rng) {
                $(maybe_evolve(&mut self.$field, rng);)*
            }
        }
    )*};
}

evolving! {
    struct State {
        ordered: Ordered,
        hashed: Hashed,
    }

    /// All that has the same bytes each time it is encoded.
    struct Ordered {
        numbers: Numbers,
        compact: Compact,
        foreign: Foreign,
        lists: Lists,
        maps: Maps,
        opaque: Opaques,
        tree: Node,
        ids: Pair<u32>,
        units: Option<Pair<Unit>>,
    }

    /// Hash maps and hash sets. They hold no floats, so that `==` compares them exactly.
    struct Hashed {
        by_id: HashMap<u32, Option<String>>,
        tags: HashSet<String>,
    }

    struct Numbers {
        flag: bool,
        small: (u8, i8),
        medium: (u16, i16),
        large: (u32, i32),
        larger: (u64, i64),
        huge: (u128, i128),
        single: f32,
        double: f64,
        letter: char,
        handle: NonZero<u32>,
        place: Vec3,
        cell: IVec3,
        facing: Quat,
        maybe: Option<Option<bool>>,
    }

    struct Compact {
        #[msg(quantize(min = -512, max = 512, steps = 100))]
        position: Vec3,
        #[msg(quantize(min = 0, max = 1, steps = 1))]
        switch: f32,
        #[msg(quantize(min = -1, max = 1, steps = 100))]
        samples: Vec<f32>,
        #[msg(smallest_three)]
        rotation: Quat,
        #[msg(smallest_three)]
        joints: Vec<[f32; 4]>,
        #[msg(varint)]
        varints: ((u16, i32), (u64, i64)),
        #[msg(varint, len = varint)]
        scores: BTreeMap<i32, u32>,
    }

    #[msg(big_endian, utf16, sized = u16, string_len = u16_plus_one, list_len = u32)]
    struct Foreign {
        short: i16,
        single: f32,
        title: String,
        counts: BTreeMap<u64, Vec<u16>>,
    }

    struct Lists {
        texts: (Box<str>, Cow<'static, str>),
        short: (ArrayString<16>, ArrayVec<String, 4>),
        raw: Bytes,
        flags: Box<[bool]>,
        queue: VecDeque<i16>,
        grid: [[u8; 2]; 3],
        long: [u16; 20],
        long_names: [Option<String>; 17],
        empty: [u8; 0],
        nothings: Vec<()>,
        #[msg(len = u8, max = 8)]
        nested: Option<Vec<Vec<Unit>>>,
    }

    struct Maps {
        units: BTreeMap<u32, Unit>,
        by_name: BTreeMap<String, Vec<Color>>,
        by_color: BTreeMap<Color, Box<Unit>>,
        by_pair: BTreeMap<(u8, bool), ()>,
        nested: BTreeMap<i128, BTreeMap<char, bool>>,
        listed: VecMap<i16, Unit>,
        indexed: IndexMap<String, u8>,
    }

    struct Opaques {
        color: Color,
        shapes: Vec<Shape>,
        stats: Stats,
        length: Meters,
        #[msg(len = u8)]
        set: BTreeSet<u16>,
        outcome: Result<u8, String>,
        address: SocketAddr,
        by_hand: Vec<Tagline>,
        #[msg(with = millis, wire = u32)]
        cooldown: Duration,
        #[msg(via = u16)]
        level: Level,
    }

    #[msg(sized)]
    struct Unit {
        health: u16,
        alive: bool,
        #[msg(max = 200)]
        name: String,
        #[msg(default)]
        items: Vec<u8>,
    }
}

#[derive(NetData, NetDelta, Clone, Debug, PartialEq)]
pub struct Pair<T> {
    pub first: T,
    #[msg(skip)]
    pub cached: usize,
    pub second: Arc<T>,
}

impl<T: Random> Random for Pair<T> {
    fn random(rng: &mut Rng) -> Self {
        Self { first: any(rng), cached: rng.usize(..), second: any(rng) }
    }
}

impl<T: Evolve + Clone> Evolve for Pair<T> {
    fn evolve(&mut self, rng: &mut Rng) {
        maybe_evolve(&mut self.first, rng);
        maybe_evolve(&mut self.second, rng);
    }
}

#[derive(NetData, NetDelta, Clone, Debug, PartialEq)]
pub struct Node {
    pub value: i32,
    pub next: Option<Box<Node>>,
    pub children: Vec<Node>,
}

impl Random for Node {
    fn random(rng: &mut Rng) -> Self {
        Self { value: any(rng), next: any(rng), children: Vec::new() }
    }
}

impl Evolve for Node {
    fn evolve(&mut self, rng: &mut Rng) {
        maybe_evolve(&mut self.value, rng);
        maybe_evolve(&mut self.next, rng);
        maybe_evolve(&mut self.children, rng);
    }
}

/// A hand-written type. It has the bytes of a string, but is opaque in a delta.
#[derive(Clone, Debug, PartialEq)]
pub struct Tagline(pub String);

impl Encode for Tagline {
    fn encoded_len(&self) -> usize {
        self.0.encoded_len()
    }

    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.write(&self.0)
    }

    fn describe(describer: &mut Describer) -> WireType {
        String::describe(describer)
    }
}

impl<'de> Decode<'de> for Tagline {
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        reader.read().map(Self)
    }
}

impl Random for Tagline {
    fn random(rng: &mut Rng) -> Self {
        Self(any(rng))
    }
}

impl Evolve for Tagline {}
