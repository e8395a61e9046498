//! The game's messages. The page's TypeScript is generated from their schema, schema.json.

use netmsg::prelude::*;
use netmsg::schema::Schema;

#[derive(NetMessage)]
#[msg(id = 1)]
pub struct Say {
    #[msg(max = 200)]
    pub text: String,
}

#[derive(NetMessage)]
#[msg(id = 2)]
pub struct Said {
    pub name: String,
    pub text: String,
}

#[derive(MessageSet)]
pub enum ClientMsg {
    Say(Say),
}

#[derive(MessageSet)]
pub enum ServerMsg {
    Said(Said),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN)
        .with_client_set::<ClientMsg>()
        .with_server_set::<ServerMsg>()
        .with_version("1.0")
}
