//! The netmsg server, with every default.

use std::io;

use netmsg::net::{Event, Server};
use netmsg::prelude::*;

use crate::process::{Job, NAME};

#[derive(NetData)]
struct PlayerData {
    name: String,
    atk: i32,
    lev: i32,
}

#[derive(NetMessage)]
#[msg(id = 1001)]
struct PlayerMsg {
    player_id: i32,
    data: PlayerData,
}

#[derive(MessageSet)]
enum Msg {
    Player(PlayerMsg),
}

pub fn frame(player_id: i32) -> Vec<u8> {
    let data = PlayerData { name: NAME.into(), atk: 10, lev: 3 };
    PlayerMsg { player_id, data }.to_frame().expect("the message is small")
}

pub fn header_claiming(len: u32) -> Vec<u8> {
    [PlayerMsg::ID.to_le_bytes(), len.to_le_bytes()].concat()
}

pub async fn serve(job: Job) -> io::Result<()> {
    let mut server = Server::<Msg, Msg>::bind("127.0.0.1:0").await?;
    println!("{}", server.local_addr());
    while let Some(event) = server.recv().await {
        match (event, job) {
            (Event::Message(client, message), Job::Echo) => server.send(client, &message)?,
            (Event::Message(_, message), Job::Broadcast) => server.broadcast(&message)?,
            _ => {}
        }
    }
    Ok(())
}
