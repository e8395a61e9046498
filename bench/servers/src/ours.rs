//! The netmsg server, with its default limits.

use std::io;

use netmsg::net::{Config, Event, Server, Tls};
use netmsg::prelude::*;
use netmsg::schema::Schema;

use crate::certificate::PEM;
use crate::schedule::{CLIENTS, ROOM_SIZE, STATE, Schedule};
use crate::setup::{Contender, Job, NAME, Setup, Transport};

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

#[derive(NetMessage)]
#[msg(id = 1002)]
struct Snapshot {
    due: u64,
    state: Vec<u8>,
}

#[derive(MessageSet)]
enum Msg {
    Player(PlayerMsg),
    Snapshot(Snapshot),
}

#[derive(MessageSet)]
enum Request {
    Player(PlayerMsg),
}

pub fn managed_schema() -> Schema {
    Schema::new(Framing::ID_LEN)
        .with_client_set::<Request>()
        .with_server_set::<Msg>()
        .with_version("1")
}

pub fn frame(player_id: i32) -> Vec<u8> {
    let data = PlayerData { name: NAME.into(), atk: 10, lev: 3 };
    PlayerMsg { player_id, data }.to_frame().expect("the message is small")
}

pub fn header_claiming(len: u32) -> Vec<u8> {
    [PlayerMsg::ID.to_le_bytes(), len.to_le_bytes()].concat()
}

fn snapshot(due: u64) -> Msg {
    Msg::Snapshot(Snapshot { due, state: STATE.into() })
}

pub fn snapshot_len() -> usize {
    snapshot(0).frame_len()
}

pub fn snapshot_due(frame: &[u8]) -> Option<u64> {
    let snapshot = Snapshot::from_frame(frame).ok()?;
    (snapshot.state == STATE).then_some(snapshot.due)
}

pub async fn serve(setup: Setup) -> io::Result<()> {
    const ADDR: &str = "127.0.0.1:0";
    let mut config = Config::new();
    if setup.contender == Contender::Managed {
        config = config.with_schema(&managed_schema()).map_err(io::Error::other)?;
    }
    if setup.contender == Contender::Recording {
        let path = std::env::temp_dir().join(format!("netmsg-bench-{}", std::process::id()));
        config = config.with_recording(&path)?;
        // The open file lives on, and goes when this process is killed.
        std::fs::remove_file(path)?;
    }
    let builder = Server::<Msg, Msg>::builder(&config);
    let builder = match setup.transport {
        Transport::Tcp => builder.tcp(ADDR),
        Transport::Ws => builder.websocket(ADDR),
        Transport::Wss => {
            builder.secure_websocket(ADDR, &Tls::from_pem(PEM.as_bytes(), PEM.as_bytes())?)
        }
    };
    let mut server = builder.bind().await?;
    println!("{}", server.local_addr());
    if setup.job == Job::Tick {
        return tick(server).await;
    }
    while let Some(event) = server.recv().await {
        match (event, setup.job) {
            (Event::Message(client, message), Job::Echo) => server.send(client, &message)?,
            (Event::Message(_, message), Job::Broadcast) => server.broadcast(&message)?,
            _ => {}
        }
    }
    Ok(())
}

async fn tick(mut server: Server<Msg, Msg>) -> io::Result<()> {
    let mut players = Vec::new();
    while players.len() < CLIENTS {
        if let Some(Event::Message(client, _)) = server.recv().await {
            players.push(client);
        }
    }
    players.sort();
    let mut schedule = Schedule::start();
    loop {
        tokio::select! {
            _ = server.recv() => {}
            due = schedule.tick() => {
                for room in players.chunks(ROOM_SIZE) {
                    server.send_to_group(room, &snapshot(due))?;
                }
                server.flush();
            }
        }
    }
}
