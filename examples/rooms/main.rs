//! A room-based game server for the C# bot beside it. README.md has the commands.

mod game;

use std::{env, io};

use netmsg::net::{Config, Event};

use game::{Game, Net};
use rooms::{CLIENT_FRAMING, Heartbeat, SERVER_FRAMING};

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let addr = env::args().nth(1).unwrap_or_else(|| "127.0.0.1:8080".into());
    let config = Config::new()
        .with_recv_framing(CLIENT_FRAMING)
        .with_send_framing(SERVER_FRAMING)
        .with_heartbeat(Heartbeat);
    let mut net = Net::bind_with(addr, &config).await?;
    println!("listening on {}", net.local_addr());

    let mut game = Game::new();
    while let Some(event) = net.recv().await {
        match event {
            Event::Connected(client, from) => println!("{client} came from {from}"),
            Event::Message(client, message) => game.handle(&mut net, client, message),
            // It may come from a newer client, so it is no reason to drop one.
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
