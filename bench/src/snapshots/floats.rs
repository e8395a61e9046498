//! The arena's world without quantizing or deltas, which is what snapshots are compared with.

use std::collections::BTreeMap;

use netmsg::prelude::*;
use support::arena;

#[derive(NetData)]
pub struct World {
    tick: u32,
    entities: BTreeMap<u32, Entity>,
}

#[derive(NetData)]
struct Entity {
    kind: u8,
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    health: u16,
    grounded: bool,
    firing: bool,
    crouched: bool,
    name: String,
}

impl From<&arena::World> for World {
    fn from(world: &arena::World) -> Self {
        let entities = world.entities.iter().map(|(id, entity)| (*id, entity.clone().into()));
        Self { tick: world.tick, entities: entities.collect() }
    }
}

impl From<arena::Entity> for Entity {
    fn from(entity: arena::Entity) -> Self {
        let arena::Entity { kind, position, rotation, velocity, health, name, .. } = entity;
        let arena::Entity { grounded, firing, crouched, .. } = entity;
        Self { kind, position, rotation, velocity, health, grounded, firing, crouched, name }
    }
}
