//! The protocol of these tests. Messages are numbered, so a loss, a repeat or a swap shows.

use netmsg::prelude::*;
use netmsg::schema::Schema;

/// What a client sends on each `Connected`.
#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 1, no_registry)]
pub struct Login;

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 2, no_registry)]
pub struct Item {
    pub number: u32,
    pub filler: String,
}

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 3, reply = Answer, no_registry)]
pub struct Ask {
    #[msg(request_id)]
    pub request: u32,
    pub number: u32,
}

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 4, no_registry)]
pub struct Answer {
    #[msg(request_id)]
    pub request: u32,
    pub number: u32,
}

/// It is sent with `send_latest`.
#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 5, no_registry)]
pub struct Latest {
    pub number: u32,
}

#[derive(MessageSet, Clone, Debug, PartialEq)]
pub enum ClientMsg {
    Login(Login),
    Item(Item),
    Ask(Ask),
}

#[derive(MessageSet, Clone, Debug, PartialEq)]
pub enum ServerMsg {
    Item(Item),
    Answer(Answer),
    Latest(Latest),
}

pub fn item<Set: From<Item>>(number: u32, len: usize) -> Set {
    Item { number, filler: "x".repeat(len) }.into()
}

pub fn raw_schema(framing: Framing) -> Schema {
    Schema::new(framing).with_client_set::<ClientMsg>().with_server_set::<ServerMsg>()
}

pub fn schema() -> Schema {
    raw_schema(Framing::ID_LEN).with_version("1.0")
}

/// A schema with another fingerprint.
pub fn next_schema() -> Schema {
    raw_schema(Framing::ID_LEN.with_max_body(2 << 20)).with_version("2.0")
}
