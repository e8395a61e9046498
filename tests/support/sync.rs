//! Synced states without a connection, and the arena as messages that can be synced.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::schema::resolved::{Key, Protocol, Type, TypeId};
use netmsg::sync::{Baseline, Encoder, Receiver, Table};
use netmsg::{Limits, UnknownFrame, to_vec};

use crate::agreement::Subject;
use crate::arena::{Entity, Snapshot, World};

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 21, no_registry)]
pub struct Arena(pub World);

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 22, no_registry)]
pub struct Viewed {
    pub tick: u32,
    #[msg(view)]
    pub entities: BTreeMap<u32, Entity>,
}

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 1, no_registry)]
pub struct Join;

#[derive(MessageSet, Clone, Debug, PartialEq)]
pub enum ToServer {
    Join(Join),
}

#[derive(MessageSet, Clone, Debug, PartialEq)]
pub enum ToClient {
    Snapshot(Snapshot),
    Arena(Arena),
    Viewed(Viewed),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN)
        .with_client_set::<ToServer>()
        .with_server_set::<ToClient>()
        .with_version("1")
}

/// The keys of the `count` entities that are nearest to one of them.
pub fn nearest(world: &World, centre: &Entity, count: usize) -> Vec<u32> {
    let distance = |other: &Entity| -> f32 {
        centre.position.iter().zip(other.position).map(|(a, b)| (a - b) * (a - b)).sum()
    };
    let mut all = Vec::from_iter(world.entities.iter().map(|(id, entity)| (distance(entity), *id)));
    all.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
    all[..count].iter().map(|(_, id)| *id).collect()
}

/// The encoder for a type of a schema.
pub fn encoder_of(schema: &Schema, name: &str) -> Encoder {
    let protocol = Protocol::from_json(&schema.to_json().unwrap()).unwrap();
    let id = protocol.type_named(name).unwrap().id;
    let slot = protocol.sets.iter().find_map(|set| set.messages.iter().position(|it| *it == id));
    Encoder::new(Table::for_sync(&protocol, &Type::Named(id)), slot.unwrap_or(0)).unwrap()
}

pub fn receiver() -> Receiver {
    Receiver::new(Framing::ID_LEN.max_body(), &Limits::new())
}

/// The bodies of the control frames that take a client through these states, each so many syncs after the
/// one before. The table comes first.
pub fn frames(
    encoder: &Encoder,
    id: i32,
    states: impl IntoIterator<Item = (Vec<u8>, u8)>,
) -> Vec<Vec<u8>> {
    let mut held: Option<Baseline> = None;
    let next = |(body, span): (Vec<u8>, u8)| {
        let (frame, baseline) =
            encoder.encode(&body.into(), held.as_ref().map(|it| (it, span))).unwrap();
        held = Some(baseline);
        frame
    };
    [encoder.table_body(0, id)].into_iter().chain(states.into_iter().map(next)).collect()
}

/// The frames of a series of states, and the ordinary body of each state.
#[derive(Clone)]
pub struct Series {
    pub frames: Vec<Vec<u8>>,
    pub bodies: Vec<Vec<u8>>,
}

impl Series {
    /// Some states come several syncs after the one before, as for a client that is behind.
    pub fn new(encoder: &Encoder, key: (i32, i32), bodies: Vec<Vec<u8>>, rng: &mut Rng) -> Self {
        let span = |rng: &mut Rng| [1, 1, 1, 1, 2, 3, rng.u8(1..)][rng.usize(..7)];
        let states = bodies.iter().map(|body| (body.clone(), span(rng)));
        let mut frames = frames(encoder, key.1, states);
        frames[0] = encoder.table_body(key.0, key.1);
        Self { frames, bodies }
    }

    /// A random message of the set, whose bytes then drift. Now and then it jumps to a new random value.
    pub fn random<S: Subject>(protocol: &Protocol, seed: u64, len: usize) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let set = protocol.sets.iter().find(|set| set.name == S::NAME).unwrap();
        let with_type = |message: S| {
            let key = Key { group: message.group(), id: message.id() };
            let has_key = |id: &TypeId| protocol[*id].message.is_some_and(|it| it.key == key);
            Some((message, Type::Named(set.messages.iter().copied().find(has_key)?)))
        };
        let (first, ty) = std::iter::repeat_with(|| S::random(rng)).find_map(with_type).unwrap();
        let key = (first.group(), first.id());
        let body_of = |message: &S| message.bytes().split_off(S::FRAMING.header_len());
        let mut bodies = vec![body_of(&first)];
        let drifts = [(); 6].map(|()| (rng.usize(..), rng.i8(-3..4)));
        while bodies.len() < len {
            let mut body = bodies[bodies.len() - 1].clone();
            let once = [(rng.usize(..), rng.i8(..)), (rng.usize(..), 1)];
            for (place, step) in drifts.into_iter().chain(once) {
                let (mut changed, mut frame) = (body.clone(), Vec::new());
                if let Some(byte) = changed.get_mut(place % body.len().max(1)) {
                    *byte = byte.wrapping_add_signed(step);
                }
                S::FRAMING.write(&UnknownFrame::new(key.0, key.1, changed), &mut frame).unwrap();
                body = S::from_bytes(&frame).map_or(body, |message| body_of(&message));
            }
            if rng.u8(..4) == 0 {
                let mut others = std::iter::repeat_with(|| S::random(rng));
                body = body_of(&others.find(|it| (it.group(), it.id()) == key).unwrap());
            }
            bodies.push(body);
        }
        Self::new(&Encoder::new(Table::for_sync(protocol, &ty), 0).unwrap(), key, bodies, rng)
    }
}

pub fn bodies<T: netmsg::EncodeBody>(states: impl IntoIterator<Item = T>) -> Vec<Vec<u8>> {
    states.into_iter().map(|state| to_vec(&state).unwrap()).collect()
}

/// The mean size of a frame's body, where a share of the frames is lost, and each builds on the last state
/// that arrived at least `age` ticks ago. The first `age` are whole, and do not count. Each is read back.
pub fn mean_size(encoder: &Encoder, bodies: &[Vec<u8>], age: usize, loss: f64) -> f64 {
    let (mut rng, mut fresh, mut total) = (Rng::with_seed(1), receiver(), 0);
    fresh.read(&encoder.table_body(0, 1)).unwrap();
    let mut held = BTreeMap::<usize, (Baseline, Receiver)>::new();
    for (tick, body) in bodies.iter().enumerate() {
        let base = tick.checked_sub(age).and_then(|last| held.range(..=last).next_back());
        let from = base.map(|(at, (baseline, _))| (baseline, (tick - at) as u8));
        let (frame, baseline) = encoder.encode(&Arc::from(&body[..]), from).unwrap();
        let mut client = base.map_or(&fresh, |(_, (_, client))| client).clone();
        assert_eq!(client.read(&frame).unwrap().unwrap().body, body, "tick {tick}");
        total += if tick < age { 0 } else { frame.len() };
        if tick < age || rng.f64() >= loss {
            held.insert(tick, (baseline, client));
        }
        held.retain(|at, _| at + 64 > tick);
    }
    total as f64 / (bodies.len() - age) as f64
}
