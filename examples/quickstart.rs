//! A client and a server on loopback. The client's frames arrive stuck together and split in
//! awkward places, and the server matches on an enum.

use std::error::Error;
use std::net::TcpListener;

use netmsg::prelude::*;

mod common;
use common::{Chat, PlayerMsg, Quit};

/// All that a client may send.
#[derive(MessageSet)]
enum ClientMsg {
    Player(PlayerMsg),
    Chat(Chat),
    Quit(Quit),
}

fn main() -> Result<(), Box<dyn Error>> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let client = common::spawn_client(listener.local_addr()?);
    let (mut socket, _) = listener.accept()?;

    let mut splitter = Splitter::new();
    while let count @ 1.. = splitter.read_from(&mut socket)? {
        println!("read {count} bytes");
        while let Some(frame) = splitter.next_frame()? {
            match frame.decode::<ClientMsg>() {
                Ok(ClientMsg::Player(player)) => println!("  {player:?}"),
                Ok(ClientMsg::Chat(chat)) => println!("  {chat:?}"),
                Ok(ClientMsg::Quit(quit)) => println!("  {quit:?}"),
                Err(error) => println!("  skipped one frame: {error}"),
            }
        }
    }
    splitter.finish()?;
    Ok(client.join().expect("the client panicked")?)
}
