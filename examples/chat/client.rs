//! Chats through `server`: each line typed goes out as the name in a `PlayerMsg`.
//!
//! ```sh
//! cargo run -p chat --bin client -- 127.0.0.1:8080
//! ```

use std::io::{self, BufRead};
use std::process::{self, ExitCode};

use netmsg::net::{Config, Connection, Error};
use tokio::sync::mpsc;

use chat::{ClientMsg, DEFAULT_ADDR, Heartbeat, PlayerData, PlayerMsg};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let addr = std::env::args().nth(1).unwrap_or(DEFAULT_ADDR.into());
    match chat(&addr).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot chat with {addr}: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn chat(addr: &str) -> Result<(), Error> {
    let config = Config::new().with_heartbeat(Heartbeat);
    let mut server = Connection::<PlayerMsg, ClientMsg>::connect_with(addr, &config).await?;
    eprintln!("connected to {addr}: type a line to send it, or end the input to leave");

    let (mut lines, mut is_typing) = (typed_lines(), true);
    loop {
        tokio::select! {
            // `recv` also writes what is queued, and the heartbeats.
            received = server.recv() => match received {
                // Escaped, since another player's text could hold terminal commands.
                Ok(Some(said)) => println!("{}: {:?}", said.player_id, said.data.name),
                Ok(None) => return Ok(()),
                Err(error) if error.is_fatal() => return Err(error),
                Err(error) => eprintln!("skipped: {error}"),
            },
            line = lines.recv(), if is_typing => match line {
                Some(name) => {
                    let data = PlayerData { name, atk: 0, lev: 1 };
                    let said = PlayerMsg { player_id: process::id() as i32, data };
                    match server.send(&said.into()).await {
                        Err(error) if !error.is_fatal() => eprintln!("not sent: {error}"),
                        result => result?,
                    }
                }
                None => {
                    is_typing = false;
                    server.close().await?;
                }
            },
        }
    }
}

/// On a thread of its own, since a read from the terminal cannot be cancelled.
fn typed_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    std::thread::spawn(move || {
        for line in io::stdin().lock().lines() {
            let Ok(line) = line.inspect_err(|error| eprintln!("cannot read the input: {error}"))
            else {
                break;
            };
            if sender.blocking_send(line).is_err() {
                break;
            }
        }
    });
    lines
}
