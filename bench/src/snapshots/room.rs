//! A real server whose clients are pipes in memory, so that a tick's work can be timed without sockets.

use std::time::{Duration, Instant};

use netmsg::net::{ClientId, Config, Event, Server};
use netmsg::schema::resolved::Protocol;
use netmsg::{ToFrame, UnknownFrame};
use support::sync::{ToClient, ToServer, schema};
use tokio::io::{self, AsyncWriteExt};
use tokio::runtime::{Builder, Runtime};

pub type Game = Server<ToServer, ToClient>;

pub struct Room {
    server: Game,
    clients: Vec<ClientId>,
    runtime: Runtime,
}

impl Room {
    /// Its clients greet, and then drop all that they get.
    pub fn of(players: usize) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let (server, clients) = runtime.block_on(async {
            let config = Config::new().with_schema(&schema()).unwrap();
            let (mut server, mut clients) =
                (Game::builder(&config).bind().await.unwrap(), Vec::new());
            for player in 0..players {
                let (mut near, far) = io::duplex(8 << 20);
                server.handle().adopt(far, ([127, 0, 0, player as u8], 0).into()).unwrap();
                near.write_all(&greeting()).await.unwrap();
                tokio::spawn(async move {
                    io::AsyncReadExt::read_u8(&mut near).await?;
                    near.write_all(&control(&[&[4], &[0; 16]])).await?;
                    io::copy(&mut near, &mut io::sink()).await
                });
                let Some(Event::Connected(client, _)) = server.recv().await else {
                    panic!("no client")
                };
                clients.push(client);
            }
            (server, clients)
        });
        Self { server, clients, runtime }
    }

    /// Times `send`. Flushing and writing to the pipes come after that.
    pub fn tick(&mut self, send: impl FnOnce(&mut Game, &[ClientId])) -> Duration {
        let Self { server, clients, runtime } = self;
        runtime.block_on(async {
            let start = Instant::now();
            send(server, clients);
            let time = start.elapsed();
            server.flush();
            while clients.iter().any(|client| server.queued(*client).expect("a client left") > 0) {
                tokio::task::yield_now().await;
            }
            time
        })
    }
}

fn control(parts: &[&[u8]]) -> Vec<u8> {
    UnknownFrame::new(0, i32::MAX, parts.concat()).to_frame().unwrap()
}

/// That of a client which does not resume, and so owes no acknowledgements.
fn greeting() -> Vec<u8> {
    let version = Protocol::from_json(&schema().to_json().unwrap()).unwrap().version.unwrap();
    control(&[&[1, 1, 0], &version.fingerprint, b"\x011"])
}
