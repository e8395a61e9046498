//! A player that a test controls, over TCP.

use netmsg::net::{Config, Connection};

use arena::{ClientMsg, Login, Player, Refusal, ServerMsg, VISIBLE_GEMS, World};

use crate::programs::{PATIENCE, Server};

pub struct Visitor {
    pub connection: Connection<ServerMsg, ClientMsg>,
}

impl Visitor {
    pub async fn log_in(server: &Server, name: &str, room: &str) -> Result<Self, Refusal> {
        let config = Config::new().with_schema(&arena::schema()).unwrap();
        let addr = &server.tcp["tcp://".len()..];
        let mut connection = Connection::connect_with(addr, &config).await.unwrap();
        let login = Login { request: 0, name: name.into(), room: room.into() };
        connection.call(login, PATIENCE).await.unwrap().player?;
        Ok(Self { connection })
    }

    /// Returns the next world that meets the condition.
    pub async fn sees(&mut self, condition: impl Fn(&World) -> bool) -> World {
        let watch = async {
            loop {
                let message = self.connection.recv().await.unwrap().expect("the server closed");
                let ServerMsg::World(world) = message else { continue };
                assert!(world.gems.len() <= VISIBLE_GEMS);
                if condition(&world) {
                    return world;
                }
            }
        };
        tokio::time::timeout(PATIENCE, watch).await.unwrap()
    }

    pub async fn sees_player(&mut self, name: &str, condition: impl Fn(&Player) -> bool) {
        let matches = |player: &Player| player.name == name && condition(player);
        self.sees(|world| world.players.values().any(matches)).await;
    }
}
