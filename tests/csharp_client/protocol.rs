//! The protocol of these tests, and of the snippets in docs/unity-client.md.

use netmsg::prelude::*;
use netmsg::schema::Schema;

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 6)]
pub struct Text {
    #[msg(rest)]
    pub text: String,
}

#[derive(NetMessage, Debug, PartialEq)]
#[msg(id = 8, exact)]
pub struct Exact {
    pub value: u16,
}

#[derive(NetMessage, Debug)]
#[msg(id = 10)]
pub struct Ping;

#[derive(NetMessage, Debug)]
#[msg(id = 20, reply = LoginReply)]
pub struct Login {
    #[msg(request_id)]
    pub request: u32,
    pub token: String,
}

#[derive(NetMessage, Debug)]
#[msg(id = 21)]
pub struct LoginReply {
    #[msg(request_id)]
    pub request: u32,
    pub name: String,
}

#[derive(NetMessage, Debug)]
#[msg(id = 22, reply = BeatReply)]
pub struct Beat {
    #[msg(request_id)]
    pub request: u32,
}

#[derive(NetMessage, Debug)]
#[msg(id = 23)]
pub struct BeatReply {
    #[msg(request_id)]
    pub request: u32,
}

#[derive(NetMessage, Debug)]
#[msg(id = 24)]
pub struct Kicked {
    pub reason: String,
}

#[derive(NetMessage, Debug)]
#[msg(id = 25)]
pub struct MoveTo {
    pub url: String,
}

#[derive(NetMessage, Debug)]
#[msg(id = 26)]
pub struct LoadLevel {
    pub scene: String,
}

#[derive(MessageSet, Debug)]
pub enum ClientMsg {
    Text(Text),
    Exact(Exact),
    Ping(Ping),
    Login(Login),
    Beat(Beat),
}

#[derive(MessageSet, Debug)]
pub enum ServerMsg {
    Text(Text),
    Exact(Exact),
    Ping(Ping),
    LoginReply(LoginReply),
    BeatReply(BeatReply),
    Kicked(Kicked),
    MoveTo(MoveTo),
    LoadLevel(LoadLevel),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN).with_client_set::<ClientMsg>().with_server_set::<ServerMsg>()
}
