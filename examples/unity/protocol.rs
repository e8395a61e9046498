//! The one definition of the game's messages. The chat example's server uses them too.

use netmsg::prelude::*;
use netmsg::schema::Schema;

#[derive(NetData)]
pub struct PlayerData {
    pub name: String,
    pub atk: i32,
    pub lev: i32,
}

/// The server relays it to every client.
#[derive(NetMessage)]
#[msg(id = 1001)]
pub struct PlayerMsg {
    #[msg(rename = "playerID")]
    pub player_id: i32,
    pub data: PlayerData,
}

/// Keeps a quiet client from being dropped.
#[derive(NetMessage)]
#[msg(id = 999)]
pub struct HeartMsg;

/// All that a client may send.
#[derive(MessageSet)]
pub enum ClientMsg {
    Player(PlayerMsg),
    Heart(HeartMsg),
}

/// All that the server may send.
#[derive(MessageSet)]
pub enum ServerMsg {
    Player(PlayerMsg),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN).with_set::<ClientMsg>().with_set::<ServerMsg>()
}
