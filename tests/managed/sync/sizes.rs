//! How many bytes a tick takes.

use std::collections::BTreeMap;

use netmsg::prelude::*;
use netmsg::schema::Schema;
use support::arena::{self, Entity};
use support::sync::{bodies, encoder_of, mean_size};

use super::game::{Arena, schema};

#[test]
fn the_arena_takes_under_230_bytes_a_tick() {
    for (seed, most) in [(1, 216.0), (2, 228.0), (3, 230.0)] {
        let bodies = bodies(arena::trace(seed).take(300).map(Arena));
        let size = mean_size(&encoder_of(&schema(), "Arena"), &bodies, 1, 0.0);
        assert!(size < most, "seed {seed}: {size}");
    }
}

#[derive(NetData)]
enum Kind {
    Player(Entity),
    Other { entity: Entity, owner: u32 },
}

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct WithEnum(BTreeMap<u32, Kind>);

#[derive(NetData)]
struct Either {
    player: Option<Entity>,
    other: Option<(Entity, u32)>,
}

#[derive(NetMessage)]
#[msg(id = 2, no_registry)]
struct WithOptions(BTreeMap<u32, Either>);

#[derive(MessageSet)]
enum Models {
    WithEnum(WithEnum),
    WithOptions(WithOptions),
}

#[test]
fn an_enum_of_kinds_costs_no_more_than_options() {
    let kind = |entity: Entity| match entity.name.is_empty() {
        true => Kind::Other { entity, owner: 7 },
        false => Kind::Player(entity),
    };
    let either = |entity| match kind(entity) {
        Kind::Player(entity) => Either { player: Some(entity), other: None },
        Kind::Other { entity, owner } => Either { player: None, other: Some((entity, owner)) },
    };
    let worlds = || arena::trace(1).take(100).map(|world| world.entities.into_iter());
    let enums = bodies(worlds().map(|all| WithEnum(all.map(|(id, it)| (id, kind(it))).collect())));
    let options =
        bodies(worlds().map(|all| WithOptions(all.map(|(id, it)| (id, either(it))).collect())));
    let schema = Schema::new(Framing::ID_LEN).with_set::<Models>();
    let size = |name, bodies| mean_size(&encoder_of(&schema, name), bodies, 1, 0.0);
    let ratio = size("WithEnum", &enums) / size("WithOptions", &options);
    assert!(ratio < 1.02, "{ratio}");
}
