//! Relays every `PlayerMsg` to all clients, the sender too, until Ctrl-C.
//!
//! ```sh
//! cargo run -p chat --bin server -- 127.0.0.1:8080
//! ```

use std::io::{self, Write};
use std::process::ExitCode;

use netmsg::net::{Config, Event, Server};

use chat::{ClientMsg, DEFAULT_ADDR, PlayerMsg};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let addr = std::env::args().nth(1).unwrap_or(DEFAULT_ADDR.into());
    match relay(&addr).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot serve on {addr}: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn relay(addr: &str) -> io::Result<()> {
    // The clients send heartbeats, so one that is silent has frozen.
    let config = Config::new().with_idle_timeout(Config::DEFAULT_IDLE_TIMEOUT);
    let mut server = Server::<ClientMsg, PlayerMsg>::builder(&config).tcp(addr).bind().await?;
    println!("listening on {}", server.local_addr());

    // Printing can block, and the game loop must not: lines go to a thread, or are dropped.
    let (log, lines) = std::sync::mpsc::sync_channel::<String>(1024);
    std::thread::spawn(move || lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}")));

    let mut interrupt = std::pin::pin!(tokio::signal::ctrl_c());
    loop {
        let event = tokio::select! {
            Some(event) = server.recv() => event,
            _ = &mut interrupt => break,
        };
        let line = match event {
            Event::Message(_, ClientMsg::Player(player)) => {
                server.to_all().send(&player)?;
                continue;
            }
            Event::Connected(client, addr) => format!("client {client} came from {addr}"),
            Event::BadMessage(client, error) => format!("client {client}: skipped {error}"),
            Event::Disconnected(client, reason) => format!("client {client} left: {reason}"),
            _ => continue,
        };
        let _ = log.try_send(line);
    }
    server.shutdown().await;
    Ok(())
}
