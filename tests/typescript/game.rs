//! The protocol of docs/typescript.md, which the programs of the client's tests are written against.

use std::collections::{BTreeMap, BTreeSet};

use netmsg::Delta;
use netmsg::prelude::*;
use netmsg::schema::Schema;

#[derive(NetData, Debug, PartialEq)]
pub struct PlayerData {
    pub name: String,
    pub atk: i32,
    pub lev: i32,
}

#[derive(NetMessage, Debug, PartialEq)]
#[msg(id = 1001, no_registry)]
pub struct PlayerMsg {
    pub player_id: i32,
    pub data: PlayerData,
}

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
pub struct Say {
    #[msg(max = 200)]
    pub text: String,
}

#[derive(NetMessage)]
#[msg(id = 2, no_registry)]
pub struct Chat {
    pub from: String,
    pub text: String,
}

#[derive(NetMessage)]
#[msg(id = 3, reply = LoginReply, no_registry)]
pub struct Login {
    #[msg(request_id)]
    pub request: u32,
    pub token: String,
}

#[derive(NetMessage)]
#[msg(id = 4, no_registry)]
pub struct LoginReply {
    #[msg(request_id)]
    pub request: u32,
    pub result: Result<Profile, Refusal>,
}

#[derive(NetData)]
pub struct Profile {
    pub name: String,
    pub gold: u64,
}

#[derive(NetData)]
pub enum Refusal {
    BadToken,
    Banned,
}

/// Both a request and its own reply.
#[derive(NetMessage)]
#[msg(id = 5, reply = Ping, no_registry)]
pub struct Ping {
    #[msg(request_id)]
    pub request: u32,
}

#[derive(NetMessage)]
#[msg(id = 6, no_registry)]
pub struct Kicked {
    pub reason: String,
}

#[derive(NetMessage)]
#[msg(id = 7, no_registry)]
pub struct Moving {
    pub url: String,
}

#[derive(NetData, NetDelta)]
pub struct Entity {
    #[msg(quantize(min = -512, max = 512, steps = 100))]
    pub position: [f32; 3],
    pub name: String,
}

#[derive(NetData, NetDelta)]
pub struct World {
    pub tick: u32,
    pub entities: BTreeMap<u32, Entity>,
}

#[derive(NetMessage)]
#[msg(id = 20, no_registry)]
pub struct Snapshot {
    pub world: Delta<World>,
}

/// A value of each kind that writing checks.
#[derive(NetMessage)]
#[msg(id = 8, no_registry)]
pub struct Sample {
    pub small: (u8, i8, u16, i16),
    pub count: u32,
    pub total: i64,
    #[msg(varint)]
    pub score: i32,
    pub letter: char,
    pub position: [f32; 3],
    #[msg(len = u8)]
    pub raw: Vec<u8>,
    #[msg(utf16)]
    pub wide: String,
    pub cells: BTreeSet<(u8, u8)>,
    pub owners: BTreeMap<String, Refusal>,
    pub maybe: Option<Option<bool>>,
    pub address: std::net::SocketAddr,
    pub next: Option<Box<Sample>>,
}

#[derive(MessageSet)]
pub enum ClientMsg {
    Player(PlayerMsg),
    Say(Say),
    Login(Login),
    Ping(Ping),
    Sample(Box<Sample>),
}

#[derive(MessageSet)]
pub enum ServerMsg {
    Player(PlayerMsg),
    Chat(Chat),
    LoginReply(LoginReply),
    Ping(Ping),
    Kicked(Kicked),
    Moving(Moving),
    Snapshot(Snapshot),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN)
        .with_client_set::<ClientMsg>()
        .with_server_set::<ServerMsg>()
        .with_const("TICK_RATE", 30)
        .with_const("SEED", u64::MAX)
}

/// `npm run typecheck` checks programs/ against code from this file.
#[test]
fn the_schema_file_is_current() {
    schema().assert_current(support::in_repository("tests/typescript/game.schema.json"));
}
