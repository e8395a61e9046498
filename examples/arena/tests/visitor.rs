//! A player that a test controls, over TCP.

use netmsg::DeltaDecoder;
use netmsg::net::{Config, Connection};

use arena::{ClientMsg, Heartbeat, Login, Player, Refusal, ServerMsg, World};

use crate::programs::{PATIENCE, Server};

pub struct Visitor {
    pub connection: Connection<ServerMsg, ClientMsg>,
    decoder: DeltaDecoder<World>,
}

impl Visitor {
    pub async fn log_in(server: &Server, name: &str, room: &str) -> Result<Self, Refusal> {
        let config = Config::new().with_heartbeat(Heartbeat { request: 0 });
        let addr = &server.tcp["tcp://".len()..];
        let mut connection = Connection::connect_with(addr, &config).await.unwrap();
        let login = Login { request: 0, name: name.into(), room: room.into() };
        connection.call(login, PATIENCE).await.unwrap().player?;
        Ok(Self { connection, decoder: DeltaDecoder::new() })
    }

    /// Applies snapshots until the world meets the condition.
    pub async fn sees(&mut self, mut condition: impl FnMut(&World) -> bool) {
        let watch = async {
            loop {
                let message = self.connection.recv().await.unwrap().expect("the server closed");
                let ServerMsg::Snapshot(snapshot) = message else { continue };
                if condition(self.decoder.apply(&snapshot.world).unwrap()) {
                    return;
                }
            }
        };
        tokio::time::timeout(PATIENCE, watch).await.unwrap();
    }

    pub async fn sees_player(&mut self, name: &str, condition: impl Fn(&Player) -> bool) {
        let matches = |player: &Player| player.name == name && condition(player);
        self.sees(|world| world.players.values().any(matches)).await;
    }
}
