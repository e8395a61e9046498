//! The protocol of these tests, its server, and its clients in each language.

use std::path::PathBuf;
use std::sync::OnceLock;

use netmsg::net::{ClientId, Config, Connection, Event, Server};
use netmsg::prelude::*;
use netmsg::schema::Schema;
use support::arena::World;
use support::delta_zoo::State;
use support::in_repository;
use support::mono::{Dotnet, Mono, Program, check_class};
pub use support::sync::{Arena, Viewed, ViewedView};
use tokio::io::DuplexStream;

use crate::by_hand::{ByHand, CONTROL_ID, greeting_of};
use crate::players::{Scripts, csharp_package};
pub use crate::protocol::{Answer, Ask};
use crate::serving::{PEM, pipe_from, soon};

#[derive(NetMessage, Debug)]
#[msg(id = 1, no_registry)]
pub struct Join {
    pub seat: u8,
}

#[derive(NetMessage, Debug)]
#[msg(id = 20, no_registry)]
pub struct Shapes {
    pub tick: u32,
    pub state: State,
}

#[derive(MessageSet, Debug)]
pub enum ClientMsg {
    Join(Join),
    Ask(Ask),
}

#[derive(MessageSet, Debug)]
pub enum ServerMsg {
    Shapes(Box<Shapes>),
    Arena(Arena),
    Viewed(Viewed),
    Answer(Answer),
}

pub type Game = Server<ClientMsg, ServerMsg>;
pub type Client<S = DuplexStream> = Connection<ServerMsg, ClientMsg, S>;

pub fn schema() -> Schema {
    let schema = Schema::new(Framing::ID_LEN).with_client_set::<ClientMsg>();
    schema.with_server_set::<ServerMsg>().with_version("1")
}

pub fn config() -> Config {
    Config::new().with_schema(&schema()).unwrap().with_root_certificate(PEM.0.as_bytes()).unwrap()
}

#[test]
fn the_committed_schema_is_current() {
    schema().assert_current(in_repository("tests/managed/sync/schema.json"));
}

pub fn viewed(World { tick, entities }: World) -> Viewed {
    Viewed { tick, entities }
}

/// What an ordinary encode and decode gives.
pub fn round_trip<T: netmsg::EncodeBody + for<'de> netmsg::DecodeBody<'de>>(value: &T) -> T {
    netmsg::from_slice(&netmsg::to_vec(value).unwrap()).unwrap()
}

pub async fn arrival<In, Out>(server: &mut Server<In, Out>) -> ClientId
where
    In: for<'de> netmsg::FromFrame<'de> + Send + 'static,
    Out: netmsg::ToFrame,
{
    loop {
        if let Event::Connected(id, _) = soon(server.recv()).await.unwrap() {
            return id;
        }
    }
}

/// Joins a client that shows the frames as they cross the wire. It does not resume.
pub async fn join_by_hand<In, Out>(
    server: &mut Server<In, Out>,
    schema: &Schema,
) -> (ByHand, ClientId)
where
    In: for<'de> netmsg::FromFrame<'de> + Send + 'static,
    Out: netmsg::ToFrame,
{
    let mut client = ByHand(pipe_from(server, "127.0.0.1"));
    client.write(&greeting_of(schema, false)).await;
    client.confirm_welcome().await;
    (client, arrival(server).await)
}

/// The body of the next frame of sync. Any ordinary message fails the test.
pub async fn sync_frame(client: &mut ByHand) -> Vec<u8> {
    loop {
        let (id, body) = client.frame().await.unwrap();
        assert_eq!(id, CONTROL_ID, "the state came as an ordinary message");
        if body[0] >= 7 {
            return body;
        }
    }
}

fn programs() -> PathBuf {
    in_repository("tests/managed/sync/programs")
}

pub fn mono() -> Option<&'static Program> {
    static PROGRAM: OnceLock<Program> = OnceLock::new();
    let mono = Mono::find()?;
    Some(PROGRAM.get_or_init(|| {
        mono.compile(&[csharp_package(&schema()).path(), &check_class(), &programs()], &[])
    }))
}

pub fn dotnet() -> Option<Program> {
    Some(Dotnet::find()?.compile(&[csharp_package(&schema()).path(), &check_class(), &programs()]))
}

pub fn scripts() -> Option<Scripts> {
    Scripts::of(&schema(), &programs())
}
