//! The arena's server. It listens on TCP, WebSocket and WebTransport at once, and runs every room on one thread.
//!
//! ```sh
//! cargo run -p arena --bin arena-server -- 127.0.0.1:7777 127.0.0.1:8080 127.0.0.1:4433
//! ```

mod certificate;
mod lobby;
mod room;
mod rules;

use std::env;
use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

use netmsg::net::{ClientId, Config, Event, Server, Tls};
use tokio::time::{Interval, MissedTickBehavior};

use arena::{ClientMsg, LoginReply, ServerMsg, Statistics, TICK_RATE};

use crate::lobby::Lobby;

type ArenaServer = Server<ClientMsg, ServerMsg>;
type Outcome = Result<(), Box<dyn Error>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let tcp = env::args().nth(1).unwrap_or("127.0.0.1:7777".into());
    let websocket = env::args().nth(2).unwrap_or("127.0.0.1:8080".into());
    let webtransport = env::args().nth(3).unwrap_or("127.0.0.1:4433".into());
    let Err(error) = serve(&tcp, &websocket, &webtransport).await else { return ExitCode::SUCCESS };
    eprintln!("cannot serve: {error}");
    ExitCode::FAILURE
}

async fn serve(tcp: &str, websocket: &str, webtransport: &str) -> Outcome {
    let mut config = Config::new().with_schema(&arena::schema())?;
    if let Some(path) = env::var_os("ARENA_RECORDING") {
        config = config.with_recording(path)?;
    }
    let certificate = certificate::for_this_week()?;
    let pem = std::fs::read(&certificate)?;
    let builder = Server::builder(&config).tcp(tcp).websocket(websocket);
    let mut server = builder.webtransport(webtransport, &Tls::from_pem(&pem, &pem)?).bind().await?;
    for (scheme, addr) in ["tcp", "ws", "https"].iter().zip(server.local_addrs()) {
        println!("listening on {scheme}://{addr}");
    }
    println!("certificate: {}", certificate.display());

    let mut lobby = Lobby::default();
    let mut ticks = every(Duration::from_secs(1) / TICK_RATE);
    let mut seconds = every(Duration::from_secs(1));
    let mut bytes_reported = 0;
    loop {
        tokio::select! {
            event = server.recv() => match event {
                Some(Event::Message(client, message)) => {
                    handle(&mut server, &mut lobby, client, message)?;
                }
                Some(Event::Disconnected(client, _)) => lobby.log_out(client),
                Some(_) => {}
                None => return Ok(()),
            },
            _ = ticks.tick() => {
                for room in lobby.rooms.values_mut() {
                    room.tick(&mut server)?;
                }
                server.flush();
            }
            _ = seconds.tick() => report(&mut server, &lobby, &mut bytes_reported)?,
        }
    }
}

/// A timer that does not hurry to catch up after a pause.
fn every(period: Duration) -> Interval {
    let mut interval = tokio::time::interval(period);
    interval.set_missed_tick_behavior(MissedTickBehavior::Skip);
    interval
}

fn handle(
    server: &mut ArenaServer,
    lobby: &mut Lobby,
    client: ClientId,
    message: ClientMsg,
) -> Outcome {
    match message {
        ClientMsg::Login(login) => {
            let reply = LoginReply { request: login.request, player: lobby.log_in(client, login) };
            server.to(client).send(&reply)?;
        }
        ClientMsg::Steer(steer) => {
            if let Some(room) = lobby.room_of(client) {
                room.steer(client, steer.heading);
            }
        }
    }
    Ok(())
}

/// Tells every client the server's figures and its own. A slow client gets only the newest.
fn report(server: &mut ArenaServer, lobby: &Lobby, bytes_reported: &mut u64) -> Outcome {
    let stats = server.stats();
    let mut statistics = Statistics {
        clients: stats.clients as u32,
        rooms: lobby.rooms.len() as u32,
        bytes_sent_per_second: (stats.bytes_sent - *bytes_reported) as u32,
        bytes_sent_to_you: 0,
    };
    *bytes_reported = stats.bytes_sent;
    for client in Vec::from_iter(server.clients()) {
        statistics.bytes_sent_to_you =
            server.client_stats(client).map_or(0, |own| own.bytes_sent as u32);
        server.to(client).send_latest(&statistics)?;
    }
    server.flush();
    Ok(())
}
