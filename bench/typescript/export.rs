//! Writes bench/typescript/generated: the TypeScript of the benchmark's messages, and a game trace.

use std::fs;

use glam::{Quat, Vec3};
use netmsg::DeltaEncoder;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg_cli::generate::typescript::{Options, generate};
use netmsg_cli::model::Protocol;
use support::delta_zoo::bytes_of;
use support::hex;
use support::sync::{self, Arena};
use support::{arena, in_repository};

/// Ten seconds of the game.
const TICKS: usize = 300;

#[derive(NetData)]
struct PlayerData {
    name: String,
    atk: i32,
    lev: i32,
}

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct Player {
    id: i32,
    data: PlayerData,
}

#[derive(NetMessage)]
#[msg(id = 2, no_registry)]
struct Chat {
    from: u32,
    text: String,
}

#[derive(NetData)]
struct Unit {
    id: u32,
    kind: u8,
    position: Vec3,
    rotation: Quat,
    velocity: Vec3,
    health: u16,
    grounded: bool,
    name: String,
}

#[derive(NetMessage)]
#[msg(id = 3, no_registry)]
struct Scene {
    tick: u32,
    units: Vec<Unit>,
}

#[derive(MessageSet)]
enum Messages {
    Player(Player),
    Chat(Chat),
    Scene(Scene),
}

#[derive(MessageSet)]
enum Requests {
    Chat(Chat),
}

#[derive(MessageSet)]
enum Synced {
    Arena(Arena),
}

/// The TypeScript that exports these byte strings as a list.
fn hex_list(name: &str, items: &[Vec<u8>]) -> String {
    let items = Vec::from_iter(items.iter().map(hex::encode));
    format!("export const {name}: string[] = {items:?};\n")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = in_repository("bench/typescript/generated");
    let schema = arena::schema().with_set::<Messages>().with_set::<Synced>();
    let protocol = Protocol::from_json(&schema.to_json()?)?;
    generate(&protocol, &Options::default())?.write_to(&folder)?;
    let managed =
        Schema::new(Framing::ID_LEN).with_client_set::<Requests>().with_server_set::<Messages>();
    let protocol = Protocol::from_json(&managed.with_version("1.0").to_json()?)?;
    generate(&protocol, &Options::default())?.write_to(&folder.join("managed"))?;

    let (mut encoder, mut baseline, mut deltas) = (DeltaEncoder::new(), None, Vec::new());
    for world in arena::trace(1).take(TICKS) {
        let mut latest = encoder.push(&world)?;
        deltas.push(bytes_of(&latest.delta_since(baseline)));
        baseline = Some(latest.sequence());
    }
    let bodies = sync::bodies(arena::trace(1).take(TICKS).map(Arena));
    let states = bodies.iter().map(|body| (body.clone(), 1));
    let frames = sync::frames(&sync::encoder_of(&schema, "Arena"), Arena::ID, states);
    let trace = [
        hex_list("bodiesInHex", &bodies),
        hex_list("deltasInHex", &deltas),
        hex_list("syncFramesInHex", &frames),
    ];
    Ok(fs::write(folder.join("trace.ts"), trace.concat())?)
}
