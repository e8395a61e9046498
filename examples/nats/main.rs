//! A game server that shares its chat with other game servers, through a NATS server.
//! docs/several-servers.md has the commands.

use std::env;
use std::error::Error;

use futures_util::StreamExt;
use nats::{SUBJECT, Said, Say};
use netmsg::net::{Config, Event, Server};
use netmsg::prelude::*;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let [name, addr, broker_addr] = <[String; 3]>::try_from(Vec::from_iter(env::args().skip(1)))
        .map_err(|_| "the arguments are NAME ADDRESS NATS_ADDRESS")?;
    let broker = async_nats::connect(broker_addr).await?;
    let mut chat = broker.subscribe(SUBJECT).await?;
    // Sends the subscription now, so that it is in place before a player can join.
    broker.flush().await?;
    let mut server = Server::<Say, Said>::builder(&Config::new()).tcp(addr).bind().await?;
    println!("listening on {}", server.local_addr());

    loop {
        tokio::select! {
            Some(event) = server.recv() => {
                if let Event::Message(_, Say { text }) = event {
                    let frame = Said { server: name.clone(), text }.to_frame()?;
                    broker.publish(SUBJECT, frame.into()).await?;
                }
            }
            // This server's own lines come back this way too.
            Some(published) = chat.next() => match Said::from_frame(&published.payload) {
                Ok(said) => server.to_all().send(&said)?,
                Err(error) => eprintln!("skipped a message from NATS: {error}"),
            },
            else => return Ok(()),
        }
    }
}
