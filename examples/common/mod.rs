//! The messages and the client that `quickstart` and `registry` share.

use std::io::{self, Write};
use std::net::{SocketAddr, TcpStream};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use netmsg::prelude::*;

#[derive(NetData, Debug)]
pub struct PlayerData {
    name: String,
    atk: i32,
    lev: i32,
}

#[derive(NetMessage, Debug)]
#[msg(id = 1001)]
pub struct PlayerMsg {
    player_id: i32,
    data: PlayerData,
}

#[derive(NetMessage, Debug)]
#[msg(id = 1002)]
pub struct Chat {
    text: String,
}

#[derive(NetMessage, Debug)]
#[msg(id = 1003)]
pub struct Quit;

/// From a newer client: the server has no such message.
#[derive(NetMessage)]
#[msg(id = 2024, no_registry)]
struct Emote(u8);

pub fn spawn_client(server: SocketAddr) -> JoinHandle<io::Result<()>> {
    thread::spawn(move || {
        let data = PlayerData { name: "Alice".into(), atk: 10, lev: 3 };
        let mut bytes = PlayerMsg { player_id: 1, data }.to_frame()?;
        Chat { text: "你好，世界".into() }.write_frame(&mut bytes)?;
        Emote(7).write_frame(&mut bytes)?;
        Quit.write_frame(&mut bytes)?;

        let mut socket = TcpStream::connect(server)?;
        socket.set_nodelay(true)?;
        // Cut inside a length, inside a Chinese character, and one byte before the end.
        for cut in [0, 6, 42, bytes.len() - 1, bytes.len()].windows(2) {
            socket.write_all(&bytes[cut[0]..cut[1]])?;
            thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    })
}
