//! A room-based game server for the C# bot beside it. README.md has the commands.

mod game;

use std::env;
use std::error::Error;

use netmsg::net::{Config, Event};

use game::{Game, Net};
use rooms::{Heartbeat, schema};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let addr = env::args().nth(1).unwrap_or_else(|| "127.0.0.1:8080".into());
    let config = Config::new()
        .with_schema(&schema())?
        .with_shipped(include_str!("shipped/1.0.json"))?
        .with_shipped(include_str!("shipped/1.1.json"))?
        .with_heartbeat(Heartbeat);
    let mut net = Net::builder(&config).tcp(addr).bind().await?;
    println!("listening on {}", net.local_addr());

    let mut game = Game::new();
    while let Some(event) = net.recv().await {
        match event {
            Event::Connected(client, from) => println!("{client} came from {from}"),
            Event::Message(client, message) => game.handle(&mut net, client, message),
            Event::BadMessage(client, error) => println!("{client} sent a bad message: {error}"),
            Event::Disconnected(client, reason) => {
                println!("{client} left: {reason}");
                game.remove(&mut net, client);
            }
            _ => {}
        }
    }
    Ok(())
}
