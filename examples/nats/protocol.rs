//! The messages of the chat. `Said` travels both to players and between servers.

use netmsg::prelude::*;

/// The NATS subject on which every game server publishes and listens.
pub const SUBJECT: &str = "game.chat";

/// From a player.
#[derive(NetMessage, Debug)]
#[msg(id = 1)]
pub struct Say {
    #[msg(max = 200)]
    pub text: String,
}

/// To every player on every server.
#[derive(NetMessage, Debug, PartialEq)]
#[msg(id = 2)]
pub struct Said {
    pub server: String,
    pub text: String,
}
