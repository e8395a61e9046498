//! A small protocol whose two directions share an id. The recorded captures hold its frames.

use netmsg::prelude::*;
use netmsg::schema::Schema;

#[derive(NetData)]
pub struct PlayerData {
    pub name: String,
    pub alive: bool,
}

#[derive(NetMessage)]
#[msg(id = 1001, no_registry)]
pub struct PlayerMsg {
    pub id: i32,
    pub data: PlayerData,
}

#[derive(NetMessage)]
#[msg(id = 1001, no_registry)]
pub struct Welcome {
    pub seat: u8,
}

#[derive(MessageSet)]
pub enum ClientMsg {
    Player(PlayerMsg),
}

#[derive(MessageSet)]
pub enum ServerMsg {
    Welcome(Welcome),
}

pub fn schema() -> String {
    Schema::new(Framing::ID_LEN).with_set::<ClientMsg>().with_set::<ServerMsg>().to_json().unwrap()
}

pub fn player(id: i32, name: &str) -> Vec<u8> {
    PlayerMsg { id, data: PlayerData { name: name.into(), alive: true } }.to_frame().unwrap()
}

/// Frames of 22 bytes each.
pub fn players(ids: std::ops::Range<i32>) -> Vec<u8> {
    ids.flat_map(|id| player(id, "Alice")).collect()
}
