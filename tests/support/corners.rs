//! Types whose generated code is harder than that of the zoo: keys, recursion, defaults and other headers.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use glam::{Quat, Vec3};
use netmsg::HeaderField::{Group, Id, Len};
use netmsg::HeaderInt::{I32Be, U8, U16Be, U16Le};
use netmsg::LenCovers;
use netmsg::prelude::*;
use netmsg::schema::Schema;

use crate::zoo::{Color, Mood, Random, Shape, Stats};

pub const GROUPED: Framing = Framing::new(&[Group(U8), Len(U16Be), Id(U16Le)], LenCovers::Frame);
pub const WIDE: Framing = Framing::new(&[Len(I32Be), Id(I32Be)], LenCovers::Following);

pub fn add_sets(schema: Schema) -> Schema {
    let schema = schema.with_framing(GROUPED).with_set::<Corners>();
    schema.with_framing(WIDE).with_set::<Bulk>().with_framing(Framing::LEN).with_set::<Bare>()
}

#[derive(NetData, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    x: u8,
    tags: Vec<bool>,
}

#[derive(NetData, PartialEq, Eq, PartialOrd, Ord)]
#[msg(tag = u8)]
pub enum Slot {
    Empty,
    Held(u8, Option<String>),
}

#[derive(NetData, PartialEq, Eq, PartialOrd, Ord)]
#[msg(tag = u64)]
pub enum Wide {
    Zero,
    #[msg(unknown)]
    Other(u64),
}

#[derive(NetMessage)]
#[msg(id = 1, group = 1, no_registry)]
pub struct Keys {
    cells: BTreeSet<Cell>,
    slots: BTreeMap<Slot, Cell>,
    lists: BTreeSet<Vec<u8>>,
    arrays: BTreeSet<[u8; 2]>,
    sets: BTreeSet<BTreeSet<u8>>,
    maps: BTreeSet<BTreeMap<u8, Vec<u8>>>,
    tuples: BTreeMap<(bool, Vec<u8>), (u8, String)>,
    options: BTreeMap<Option<String>, Option<Cell>>,
    twice: BTreeSet<Option<Option<Vec<u8>>>>,
    scalars: BTreeSet<(u64, u128, char, Wide, ())>,
}

/// Its first variant holds itself, so `new` must choose the second.
#[derive(NetData)]
#[msg(tag = u8)]
pub enum Expr {
    Sum(Box<Expr>, Box<Expr>),
    Number(u8),
}

#[derive(NetData)]
#[msg(sized)]
pub struct Chain {
    #[msg(default = Some(Box::new(Chain { next: None })))]
    next: Option<Box<Chain>>,
}

#[derive(NetData)]
pub enum Never {}

#[derive(NetData)]
#[msg(sized, tag = u8)]
pub enum Door {
    Shut,
    #[msg(unknown)]
    Other(u8),
}

#[derive(NetMessage)]
#[msg(id = 1, group = 2, no_registry)]
pub struct Odd {
    expr: Expr,
    exprs: [Expr; 2],
    chain: Chain,
    never: Option<Never>,
    door: Door,
    long: (u8, u8, u8, u8, u8, u8, u8, String, Color),
    single: (u8,),
    pairs: Vec<(u8, Vec<u8>)>,
    maybe: Option<(Color, Option<Vec3>)>,
    jagged: Box<[Box<[u16]>]>,
}

#[derive(NetMessage)]
#[msg(id = 3, no_registry)]
pub struct Defaults {
    #[msg(default = (i64::MIN, u128::MAX, i128::MIN + 1, '🎮', i8::MIN, i32::MIN))]
    numbers: (i64, u128, i128, char, i8, i32),
    #[msg(default = [f32::from_bits(0x7fc0_0001), -0.0, 1e-40, 0.1, 3e38, f32::INFINITY])]
    singles: [f32; 6],
    #[msg(default = vec![f64::NAN, 1e300, 2.0])]
    doubles: Vec<f64>,
    #[msg(default = "\"\\\n\u{2028}*/ é🎮".into())]
    text: String,
    #[msg(default = (Quat::IDENTITY, Mood::Other(9), Door::Other(7)))]
    mixed: (Quat, Mood, Door),
    #[msg(default = Shape::Label { text: "a".into(), color: Some(Color::Red) })]
    shape: Shape,
    #[msg(default = Stats { hp: 1, mana: 2, title: "t".into() })]
    stats: Stats,
    #[msg(default = BTreeMap::from([(None, BTreeSet::from([1, 2])), (Some(3), BTreeSet::new())]))]
    map: BTreeMap<Option<u8>, BTreeSet<i64>>,
    #[msg(default = Some(None))]
    twice: Option<Option<u8>>,
    #[msg(default)]
    empty: (Vec<u8>, Box<[u8]>),
    #[msg(default)]
    none: BTreeMap<String, u8>,
}

#[derive(NetMessage)]
#[msg(id = 4, no_registry)]
pub struct Samples(#[msg(rest, max = 6)] Box<[u16]>);

#[derive(NetMessage)]
#[msg(id = 5, no_registry)]
pub struct Entries(#[msg(rest)] Option<BTreeMap<u8, String>>);

#[derive(MessageSet)]
pub enum Corners {
    Keys(Box<Keys>),
    Odd(Box<Odd>),
    Defaults(Box<Defaults>),
    Samples(Samples),
    Entries(Entries),
}

#[derive(NetMessage)]
#[msg(id = 20, no_registry)]
pub struct Heavy {
    #[msg(len = u32)]
    units: Vec<()>,
    #[msg(len = i32)]
    pages: Vec<Option<Box<[u64; 4096]>>>,
    #[msg(len = i32)]
    rows: Vec<Vec<u8>>,
    #[msg(len = i32)]
    ids: BTreeSet<i64>,
}

#[derive(MessageSet)]
pub enum Bulk {
    Heavy(Heavy),
}

#[derive(NetMessage)]
#[msg(id = 21, no_registry)]
pub struct Note(#[msg(rest)] String);

#[derive(MessageSet)]
pub enum Bare {
    Note(Note),
}

/// Few values, so that one changed byte often repeats a key.
fn small(rng: &mut Rng) -> u8 {
    rng.u8(..2)
}

fn few<T, C: FromIterator<T>>(rng: &mut Rng, mut item: impl FnMut(&mut Rng) -> T) -> C {
    (0..rng.usize(..4)).map(|_| item(rng)).collect()
}

fn cell(rng: &mut Rng) -> Cell {
    Cell { x: small(rng), tags: few(rng, Rng::bool) }
}

fn word(rng: &mut Rng) -> Option<String> {
    rng.bool().then(|| few(rng, |rng| char::from(small(rng))))
}

fn expr(rng: &mut Rng) -> Expr {
    if rng.u8(..3) > 0 {
        Expr::Number(rng.u8(..))
    } else {
        Expr::Sum(expr(rng).into(), expr(rng).into())
    }
}

fn keys(rng: &mut Rng) -> Keys {
    let slot =
        |rng: &mut Rng| if rng.bool() { Slot::Empty } else { Slot::Held(small(rng), word(rng)) };
    Keys {
        cells: few(rng, cell),
        slots: few(rng, |rng| (slot(rng), cell(rng))),
        lists: few(rng, |rng| few(rng, small)),
        arrays: few(rng, |rng| [small(rng), small(rng)]),
        sets: few(rng, |rng| few(rng, small)),
        maps: few(rng, |rng| few(rng, |rng| (small(rng), few(rng, small)))),
        tuples: few(rng, |rng| ((rng.bool(), few(rng, small)), Random::random(rng))),
        options: few(rng, |rng| (word(rng), rng.bool().then(|| cell(rng)))),
        twice: few(rng, |rng| rng.bool().then(|| rng.bool().then(|| few(rng, small)))),
        scalars: few(rng, |rng| {
            (small(rng).into(), small(rng).into(), 'a', Wide::Other(u64::MAX), ())
        }),
    }
}

fn odd(rng: &mut Rng) -> Odd {
    Odd {
        expr: expr(rng),
        exprs: [expr(rng), expr(rng)],
        chain: Chain { next: rng.bool().then(|| Chain { next: None }.into()) },
        never: None,
        door: if rng.bool() { Door::Shut } else { Door::Other(rng.u8(1..)) },
        long: (1, 2, 3, 4, 5, 6, rng.u8(..), Random::random(rng), Random::random(rng)),
        single: (rng.u8(..),),
        pairs: Random::random(rng),
        maybe: Random::random(rng),
        jagged: Random::random(rng),
    }
}

impl Random for Corners {
    fn random(rng: &mut Rng) -> Self {
        match rng.u8(..8) {
            0 => Samples(Random::random(rng)).into(),
            1 => Entries(Random::random(rng)).into(),
            2 => Defaults::from_frame(&[3, 0, 0, 0, 0, 0, 0, 0]).unwrap().into(),
            3 | 4 => odd(rng).into(),
            _ => keys(rng).into(),
        }
    }
}
