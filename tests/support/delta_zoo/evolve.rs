//! Random changes to values, from the smallest step to a full replacement.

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
use netmsg::VecMap;

use crate::encodings::Level;
use crate::zoo::{Color, HashKey, Meters, Random, Shape, Stats, any};

pub trait Evolve: Random + Sized {
    fn evolve(&mut self, rng: &mut Rng) {
        *self = any(rng);
    }
}

/// Changes `value` about every third time.
pub fn maybe_evolve(value: &mut impl Evolve, rng: &mut Rng) {
    if rng.u8(..3) == 0 {
        value.evolve(rng);
    }
}

macro_rules! replaced {
    ($($type:ty),*) => {$(impl Evolve for $type {})*};
}

replaced!((), bool, char, String, Box<str>, Cow<'static, str>, ArrayString<16>, Bytes, Box<[bool]>);
replaced!(Color, Shape, Stats, Meters, Level, Duration, SocketAddr, NonZero<u32>, Result<u8, String>);
replaced!(BTreeSet<u16>, HashSet<String>, ArrayVec<String, 4>);

macro_rules! evolve {
    ($(<$($param:ident $(: $bound:path)?),*> $type:ty = |$value:ident, $rng:ident| $body:expr;)*) => {$(
        impl<$($param: Evolve $(+ $bound)?),*> Evolve for $type {
            fn evolve(&mut self, $rng: &mut Rng) {
                let $value = self;
                $body
            }
        }
    )*};
}

macro_rules! integers {
    ($($int:ident)*) => {
        evolve! {$(
            <> $int = |value, rng| {
                *value = if rng.bool() { any(rng) } else { value.wrapping_add(rng.i8(-9..9) as $int) }
            };
        )*}
    };
}

integers!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128);

macro_rules! floats {
    ($($float:ident)*) => {
        evolve! {$(
            <> $float = |value, rng| {
                let extremes = [0.0, -0.0, $float::NAN, -$float::NAN, $float::NEG_INFINITY, $float::MAX];
                *value = match rng.u8(..8) {
                    0 => rng.choice(extremes).unwrap(),
                    1 => $float::from_bits(any(rng)),
                    2 | 3 => rng.$float() * 2.0 - 1.0,
                    _ => *value + (rng.$float() - 0.5) / 8.0,
                }
            };
        )*}
    };
}

floats!(f32 f64);

evolve! {
    <> Vec3 = |value, rng| value.as_mut().evolve(rng);
    <> IVec3 = |value, rng| value.as_mut().evolve(rng);
    <> Quat = |value, rng| *value = Quat::from_array(evolved(value.to_array(), rng));
    <T> Box<T> = |value, rng| T::evolve(value, rng);
    <T: Clone> Arc<T> = |value, rng| Arc::make_mut(value).evolve(rng);
    <T> Option<T> = |value, rng| match value {
        Some(inner) if rng.u8(..4) > 0 => inner.evolve(rng),
        _ => *value = any(rng),
    };
    <A, B> (A, B) = |value, rng| if rng.bool() { value.0.evolve(rng) } else { value.1.evolve(rng) };
    <T> Vec<T> = |list, rng| evolve_list(list, rng);
    <T> VecDeque<T> = |list, rng| *list = evolved(Vec::from(std::mem::take(list)), rng).into();
    <K: Ord, V> BTreeMap<K, V> = |map, rng| *map = evolved_entries(std::mem::take(map), rng);
    <K: HashKey, V> IndexMap<K, V> = |map, rng| *map = evolved_entries(std::mem::take(map), rng);
    <V> VecMap<i16, V> = |map, rng| {
        *map = evolved_entries::<_, _, IndexMap<_, _>>(std::mem::take(map), rng).into_iter().collect()
    };
    // Sorted first, so that a seed always gives the same result.
    <V> HashMap<u32, V> = |map, rng| *map = evolved_entries(BTreeMap::from_iter(map.drain()), rng);
}

impl<T: Evolve, const N: usize> Evolve for [T; N] {
    fn evolve(&mut self, rng: &mut Rng) {
        self.iter_mut().for_each(|item| maybe_evolve(item, rng));
    }
}

impl<V: Random> Random for VecMap<i16, V> {
    fn random(rng: &mut Rng) -> Self {
        any::<IndexMap<i16, V>>(rng).into_iter().collect()
    }
}

fn evolved<T: Evolve>(mut value: T, rng: &mut Rng) -> T {
    value.evolve(rng);
    value
}

fn evolve_list<T: Evolve>(list: &mut Vec<T>, rng: &mut Rng) {
    list.iter_mut().for_each(|item| maybe_evolve(item, rng));
    rearrange(list, rng);
}

fn evolved_entries<K: Random, V: Evolve, M: FromIterator<(K, V)>>(
    map: impl IntoIterator<Item = (K, V)>,
    rng: &mut Rng,
) -> M {
    let mut entries = Vec::from_iter(map);
    entries.iter_mut().for_each(|(_, value)| maybe_evolve(value, rng));
    rearrange(&mut entries, rng);
    entries.into_iter().collect()
}

/// Adds, removes or moves items. The list stays short, so that a tree of lists stays small.
fn rearrange<T: Random>(list: &mut Vec<T>, rng: &mut Rng) {
    for _ in 0..rng.u8(..3) {
        let at = rng.usize(..=list.len());
        match rng.u8(..8) {
            0 => list.truncate(at),
            1 => rng.shuffle(list),
            2 if at < list.len() => drop(list.remove(at)),
            3 if at < list.len() => drop(list.swap_remove(at)),
            _ if list.len() < 6 => list.insert(at, any(rng)),
            _ => {}
        }
    }
}
