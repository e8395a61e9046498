//! Two seeded game traces at 30 ticks a second, for the tests and benchmarks of snapshots.

mod actor;
mod math;

use std::collections::BTreeMap;

use netmsg::Delta;
use netmsg::prelude::*;
use netmsg::schema::Schema;

use self::actor::{Actor, Kind};
use self::math::Random;

#[derive(NetData, NetDelta, Clone, Debug, PartialEq)]
pub struct Entity {
    pub kind: u8,
    #[msg(quantize(min = -512, max = 512, steps = 100))]
    pub position: [f32; 3],
    #[msg(smallest_three)]
    pub rotation: [f32; 4],
    #[msg(quantize(min = -64, max = 64, steps = 100))]
    pub velocity: [f32; 3],
    pub health: u16,
    pub grounded: bool,
    pub firing: bool,
    pub crouched: bool,
    pub name: String,
}

#[derive(NetData, NetDelta, Clone, Debug, PartialEq)]
pub struct World {
    pub tick: u32,
    pub entities: BTreeMap<u32, Entity>,
}

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 20, no_registry)]
pub struct Snapshot {
    pub world: Delta<World>,
}

#[derive(MessageSet, Clone, Debug, PartialEq)]
pub enum ArenaMsg {
    Snapshot(Snapshot),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN).with_set::<ArenaMsg>()
}

/// A match of about 200 entities, a third of which move in a tick. It never ends.
pub fn trace(seed: u64) -> impl Iterator<Item = World> {
    scaled_trace(seed, 1)
}

/// As [`trace`], with `scale` times as many entities.
pub fn scaled_trace(seed: u64, scale: usize) -> impl Iterator<Item = World> {
    use Kind::*;
    let mut rng = Random(seed);
    let counts = [(Player, 32), (Npc, 80), (Vehicle, 12), (Projectile, 8), (Prop, 68)];
    let kinds = counts.into_iter().flat_map(|(kind, count)| vec![kind; count * scale]);
    let mut shuffled: Vec<_> = kinds.map(|kind| (rng.fraction(), kind)).collect();
    shuffled.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut actors, mut last_id) = (BTreeMap::new(), 1000);
    for (_, kind) in shuffled {
        // The match is in progress, so other ids have come and gone.
        last_id += rng.between(1.0, 20.0) as u32;
        actors.insert(last_id, Actor::new(kind, None, &mut rng));
    }
    (0..).map(move |tick| {
        let mut spawned = Vec::new();
        actors.retain(|_, actor| {
            actor.step(&mut rng);
            if !actor.alive && actor.kind != Projectile {
                spawned.push(Actor::new(actor.kind, None, &mut rng));
            } else if actor.firing && rng.one_in(18.0) {
                spawned.push(Actor::new(Projectile, Some(actor), &mut rng));
            }
            actor.alive
        });
        for actor in spawned {
            last_id += 1;
            actors.insert(last_id, actor);
        }
        world(tick, &actors)
    })
}

/// A hard case for deltas: 200 props that all bounce and spin in every tick, under random keys.
/// About four of them are replaced in each tick.
pub fn tumbling_trace(seed: u64) -> impl Iterator<Item = World> {
    let mut rng = Random(seed);
    let mut actors = BTreeMap::new();
    (0..).map(move |tick| {
        actors.retain(|_, _| !rng.one_in(50.0));
        while actors.len() < 200 {
            let mut prop = Actor::new(Kind::Prop, None, &mut rng);
            prop.knock_away(&mut rng);
            actors.insert(rng.bits() as u32, prop);
        }
        for prop in actors.values_mut() {
            if prop.fall() {
                prop.knock_away(&mut rng);
            }
        }
        world(tick, &actors)
    })
}

fn world(tick: u32, actors: &BTreeMap<u32, Actor>) -> World {
    World { tick, entities: actors.iter().map(|(id, actor)| (*id, actor.entity())).collect() }
}
