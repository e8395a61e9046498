//! Three versions of a small game, and a server for them all.

use netmsg::net::{ClientId, Config, Connection, Event, Server, Stream};

use crate::serving::soon;

pub mod v1 {
    use netmsg::prelude::*;

    #[derive(NetData, Clone, Copy, Debug, PartialEq)]
    pub enum Kind {
        Player,
        Crate,
    }

    #[derive(NetData, Debug, PartialEq)]
    pub struct Entity {
        pub id: u32,
        pub kind: Kind,
        pub hp: u8,
        pub armor: u16,
        pub name: String,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1, no_registry)]
    pub struct World {
        pub entities: Vec<Entity>,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 2, reply = Moved, no_registry)]
    pub struct Move {
        pub x: i32,
        #[msg(request_id)]
        pub request: u32,
        pub y: i32,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 3, no_registry)]
    pub struct Moved {
        #[msg(request_id)]
        pub request: u32,
        pub steps: u32,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 4, no_registry)]
    pub struct Wave;

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 5, no_registry)]
    pub struct Chat(pub String);

    sets!(Some("1.0"), [Move, Wave, Chat], [World, Moved, Chat]);
}

/// The messages of 1.0, from before the game had a version.
pub mod v0 {
    use netmsg::prelude::*;

    pub use super::v1::{Chat, Move, Moved, Wave, World};

    sets!(None, [Move, Wave, Chat], [World, Moved, Chat]);
}

pub mod v2 {
    use netmsg::prelude::*;

    pub use super::v1::Chat;

    #[derive(NetData, Clone, Copy, Debug, PartialEq)]
    #[msg(tag = u8)]
    pub enum Kind {
        #[msg(fallback = Kind::Chest)]
        Barrel,
        #[msg(was = "Crate")]
        Chest,
        Player,
    }

    #[derive(NetData, Debug, PartialEq)]
    #[msg(removed(armor: u8 = 5))]
    pub struct Entity {
        #[msg(len = u8)]
        pub name: String,
        #[msg(varint)]
        pub id: u32,
        pub level: u8,
        #[msg(was = ["life", "hp"], widened)]
        pub health: u16,
        pub kind: Kind,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1, no_registry)]
    pub struct World {
        pub tick: u32,
        pub entities: Vec<Entity>,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 2, reply = Moved, no_registry)]
    pub struct Move {
        #[msg(request_id)]
        pub request: u32,
        pub y: i16,
        pub x: i16,
        #[msg(added = 1.0)]
        pub speed: f32,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 3, no_registry)]
    pub struct Moved {
        pub steps: u16,
        #[msg(request_id)]
        pub request: u32,
    }

    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 6, no_registry)]
    pub struct Weather(pub u8);

    sets!(
        Some("2.0"),
        #[msg(retired = [4])]
        [Move, Chat, Weather],
        [World, Moved, Chat, Weather]
    );
}

pub type Game = Server<v2::ClientMsg, v2::ServerMsg>;
pub type OldClient<S = Stream> = Connection<v1::ServerMsg, v1::ClientMsg, S>;
pub type NewClient = Connection<v2::ServerMsg, v2::ClientMsg, Stream>;

pub fn old_config() -> Config {
    Config::new().with_schema(&v1::schema()).unwrap()
}

pub fn new_config() -> Config {
    let shipped = [v1::schema(), v0::schema()].map(|schema| schema.to_json().unwrap());
    let config = Config::new().with_schema(&v2::schema()).unwrap();
    shipped.iter().try_fold(config, Config::with_shipped).unwrap()
}

pub fn world(health: u16) -> v2::World {
    let barrel =
        v2::Entity { name: "é".into(), id: 300, level: 9, health, kind: v2::Kind::Barrel };
    v2::World { tick: 7, entities: vec![barrel] }
}

/// What `world` is in version 1.0.
pub fn old_world(hp: u8) -> v1::ServerMsg {
    let entity = v1::Entity { id: 300, kind: v1::Kind::Crate, hp, armor: 5, name: "é".into() };
    v1::World { entities: vec![entity] }.into()
}

pub fn chat<Set: From<v1::Chat>>(text: &str) -> Set {
    v1::Chat(text.into()).into()
}

pub async fn event(server: &mut Game) -> Event<v2::ClientMsg> {
    soon(server.recv()).await.unwrap()
}

pub async fn arrival(server: &mut Game) -> ClientId {
    match event(server).await {
        Event::Connected(id, _) => id,
        other => panic!("expected a client, got {other:?}"),
    }
}

pub async fn heard<In, Out, S>(client: &mut Connection<In, Out, S>) -> In
where
    In: for<'de> netmsg::FromFrame<'de>,
    S: tokio::io::AsyncRead + tokio::io::AsyncWrite + Unpin,
{
    soon(client.recv()).await.unwrap().unwrap()
}
