//! The types of schema format 2 where generated code is hardest: as keys, as defaults, and recursive.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZero;
use std::time::Duration;

use fastrand::Rng;
use glam::{IVec2, IVec3, Quat, UVec2, Vec2};
use indexmap::{IndexMap, IndexSet};
use netmsg::prelude::*;
use netmsg::schema::Schema;
use uuid::Uuid;

use crate::encodings::{Badge, Rank, Reward};
use crate::zoo::{Random, any};

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN).with_set::<EncodingCorners>()
}

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
pub struct EncodedKeys {
    chunks: IndexMap<IVec2, u8>,
    blocks: IndexSet<(IVec3, UVec2)>,
    players: BTreeSet<Uuid>,
    hosts: BTreeSet<IpAddr>,
    peers: BTreeMap<SocketAddr, SocketAddr>,
    outcomes: BTreeSet<Result<Vec<u8>, u8>>,
    #[msg(varint)]
    ids: BTreeSet<NonZero<u32>>,
}

#[derive(NetMessage)]
#[msg(id = 2, no_registry)]
pub struct EncodedDefaults {
    #[msg(varint, default = (-300, NonZero::<u64>::MAX, NonZero::<i128>::MIN))]
    numbers: (i32, NonZero<u64>, NonZero<i128>),
    #[msg(big_endian, default = (IVec3::new(1, -2, 3), UVec2::MAX, '中'))]
    cells: (IVec3, UVec2, char),
    #[msg(quantize(min = -1, max = 1, steps = 100), default = Vec2::new(0.257, -9.0))]
    stick: Vec2,
    #[msg(smallest_three, default = (Quat::from_xyzw(0.0, 0.6, 0.0, 0.8), [0.0, 0.0, 1.0, 0.0]))]
    rotations: (Quat, [f32; 4]),
    #[msg(default = [Ok(Rank::High), Err((vec![7],))])]
    outcomes: [Result<Rank, (Vec<u8>,)>; 2],
    #[msg(default = (Ipv6Addr::LOCALHOST.into(), ([10, 0, 0, 1], 80).into(), Uuid::from_u128(0x0102_0304 << 80)))]
    addresses: (IpAddr, SocketAddr, Uuid),
    #[msg(default = Reward::Other(9, vec![1, 2]))]
    reward: Reward,
    #[msg(default = Duration::from_millis(1500))]
    wait: Duration,
}

/// Its `Err` holds itself, so a new one must start as `Ok`.
#[derive(NetMessage)]
#[msg(id = 3, no_registry)]
pub struct Retry(Result<Badge, Box<Retry>>);

#[derive(MessageSet)]
pub enum EncodingCorners {
    Keys(Box<EncodedKeys>),
    Defaults(Box<EncodedDefaults>),
    Retry(Retry),
}

/// Returns up to three items made of 0 and 1, so that one changed byte often repeats a key.
fn few<T, C: FromIterator<T>>(rng: &mut Rng, item: impl Fn(u8, u8) -> T) -> C {
    (0..rng.usize(..4)).map(|_| item(rng.u8(..2), rng.u8(..2))).collect()
}

fn keys(rng: &mut Rng) -> EncodedKeys {
    let host = |a: u8, b: u8| if a == 0 { IpAddr::from([10, 0, 0, b]) } else { [b; 16].into() };
    let peer = |a: u8, b: u8| SocketAddr::new(host(a, 1), b.into());
    EncodedKeys {
        chunks: few(rng, |a, b| (IVec2::new(a.into(), b.into()), a)),
        blocks: few(rng, |a, b| (IVec3::new(0, 0, a.into()), UVec2::new(0, b.into()))),
        players: few(rng, |a, b| Uuid::from_u64_pair(a.into(), b.into())),
        hosts: few(rng, host),
        peers: few(rng, |a, b| (peer(a, b), peer(b, a))),
        outcomes: few(rng, |a, b| if a == 0 { Ok(vec![b]) } else { Err(b) }),
        ids: few(rng, |a, b| NonZero::new(u32::from(2 + 2 * a + b)).unwrap()),
    }
}

fn retry(rng: &mut Rng) -> Retry {
    Retry(if rng.bool() { Ok(any(rng)) } else { Err(retry(rng).into()) })
}

impl EncodingCorners {
    /// The message whose fields all have their defaults.
    pub fn defaults() -> Self {
        netmsg::from_slice::<EncodedDefaults>(&[]).unwrap().into()
    }

    /// The only `Duration` in the set.
    pub fn duration(&self) -> Option<Duration> {
        if let Self::Defaults(defaults) = self { Some(defaults.wait) } else { None }
    }
}

impl Random for EncodingCorners {
    fn random(rng: &mut Rng) -> Self {
        match rng.u8(..4) {
            0 => Self::defaults(),
            1 => retry(rng).into(),
            _ => keys(rng).into(),
        }
    }
}
