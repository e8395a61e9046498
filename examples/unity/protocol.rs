//! The one definition of the game's messages, and a server that relays them.

use netmsg::net::{Event, Server};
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

/// All that a client may send.
#[derive(MessageSet)]
pub enum ClientMsg {
    Player(PlayerMsg),
}

/// All that the server may send.
#[derive(MessageSet)]
pub enum ServerMsg {
    Player(PlayerMsg),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN)
        .with_client_set::<ClientMsg>()
        .with_server_set::<ServerMsg>()
        .with_version("1.0")
}

pub async fn relay(mut server: Server<ClientMsg, ServerMsg>) -> std::io::Result<()> {
    while let Some(event) = server.recv().await {
        if let Event::Message(_, ClientMsg::Player(player)) = event {
            server.to_all().send(&player)?;
        }
    }
    Ok(())
}
