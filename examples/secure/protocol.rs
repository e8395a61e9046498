//! A chat that the same server offers over TCP, TLS, WebSocket and secure WebSocket.

use netmsg::prelude::*;
use netmsg::schema::Schema;

/// A line for everybody.
#[derive(NetMessage)]
#[msg(id = 1)]
pub struct Say {
    #[msg(max = 500)]
    pub text: String,
}

/// Keeps a quiet client from being dropped.
#[derive(NetMessage)]
#[msg(id = 2)]
pub struct Heartbeat;

/// A line that somebody said.
#[derive(NetMessage)]
#[msg(id = 3)]
pub struct Said {
    /// How the speaker is connected, such as "Tls".
    pub transport: String,
    pub text: String,
}

#[derive(MessageSet)]
pub enum ClientMsg {
    Say(Say),
    Heartbeat(Heartbeat),
}

#[derive(MessageSet)]
pub enum ServerMsg {
    Said(Said),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN).with_client_set::<ClientMsg>().with_server_set::<ServerMsg>()
}
