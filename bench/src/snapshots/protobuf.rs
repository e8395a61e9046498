//! The arena's world in prost, quantized as netmsg's is. Protobuf has no deltas, so each tick is whole.

use netmsg::prelude::*;
use prost::Message as _;
use support::arena;

#[derive(prost::Message)]
struct World {
    #[prost(uint32, tag = "1")]
    tick: u32,
    #[prost(message, repeated, tag = "2")]
    entities: Vec<Entity>,
}

/// Each number is a field of its own, so that a 0 takes no bytes.
#[derive(prost::Message)]
struct Entity {
    #[prost(uint32, tag = "1")]
    id: u32,
    #[prost(uint32, tag = "2")]
    kind: u32,
    #[prost(sint32, tag = "3")]
    x: i32,
    #[prost(sint32, tag = "4")]
    y: i32,
    #[prost(sint32, tag = "5")]
    z: i32,
    #[prost(fixed32, tag = "6")]
    rotation: u32,
    #[prost(sint32, tag = "7")]
    velocity_x: i32,
    #[prost(sint32, tag = "8")]
    velocity_y: i32,
    #[prost(sint32, tag = "9")]
    velocity_z: i32,
    #[prost(uint32, tag = "10")]
    health: u32,
    #[prost(uint32, tag = "11")]
    flags: u32,
    #[prost(string, tag = "12")]
    name: String,
}

#[derive(NetData)]
struct Rotation(#[msg(smallest_three)] [f32; 4]);

pub fn encode(world: &arena::World) -> Vec<u8> {
    let centimeters = |meters: f32| (meters * 100.0).round() as i32;
    let entities = world.entities.iter().map(|(&id, entity)| {
        let [x, y, z] = entity.position.map(centimeters);
        let [velocity_x, velocity_y, velocity_z] = entity.velocity.map(centimeters);
        let rotation = netmsg::to_vec(&Rotation(entity.rotation)).unwrap();
        let flags = [entity.grounded, entity.firing, entity.crouched];
        Entity {
            id,
            kind: entity.kind.into(),
            x,
            y,
            z,
            rotation: netmsg::from_slice(&rotation).unwrap(),
            velocity_x,
            velocity_y,
            velocity_z,
            health: entity.health.into(),
            flags: flags.into_iter().fold(0, |bits, flag| bits << 1 | u32::from(flag)),
            name: entity.name.clone(),
        }
    });
    World { tick: world.tick, entities: entities.collect() }.encode_to_vec()
}
