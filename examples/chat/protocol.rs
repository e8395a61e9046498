//! The protocol that `server` and `client` share.

use netmsg::prelude::*;

#[derive(NetData, Debug)]
pub struct PlayerData {
    pub name: String,
    pub atk: i32,
    pub lev: i32,
}

#[derive(NetMessage, Debug)]
#[msg(id = 1001)]
pub struct PlayerMsg {
    pub player_id: i32,
    pub data: PlayerData,
}

#[derive(NetMessage, Debug)]
#[msg(id = 999)]
pub struct Heartbeat;

/// All that a client may send.
#[derive(MessageSet, Debug)]
pub enum ClientMsg {
    Player(PlayerMsg),
    Heartbeat(Heartbeat),
}

pub const DEFAULT_ADDR: &str = "127.0.0.1:8080";
