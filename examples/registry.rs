//! The quickstart with no enum: each message has joined the `Registry` by being derived.

use std::error::Error;
use std::net::TcpListener;

use netmsg::prelude::*;

mod common;
use common::{Chat, PlayerMsg};

fn main() -> Result<(), Box<dyn Error>> {
    let registry = Registry::global()?;
    for message in registry.iter() {
        println!("registered {} as {}", message.name, message.id);
    }

    let listener = TcpListener::bind("127.0.0.1:0")?;
    let client = common::spawn_client(listener.local_addr()?);
    let (mut socket, _) = listener.accept()?;

    let mut splitter = Splitter::new();
    while let count @ 1.. = splitter.read_from(&mut socket)? {
        println!("read {count} bytes");
        while let Some(frame) = splitter.next_frame()? {
            match registry.decode(&frame) {
                Ok(message) => {
                    if let Some(player) = message.downcast_ref::<PlayerMsg>() {
                        println!("  {player:?}");
                    } else if let Some(chat) = message.downcast_ref::<Chat>() {
                        println!("  {chat:?}");
                    } else {
                        println!("  {message:?}");
                    }
                }
                Err(error) => println!("  skipped one frame: {error}"),
            }
        }
    }
    splitter.finish()?;
    Ok(client.join().expect("the client panicked")?)
}
