//! Every message of the game, at version 2.0. The attributes `added`, `removed`, `was`, `fallback` and
//! `retired` are all that it takes to serve 1.0 and 1.1.

use netmsg::prelude::*;
use netmsg::schema::Schema;

/// Clients send little, and a low limit keeps what each can make the server hold small.
pub const CLIENT_FRAMING: Framing = Framing::ID_LEN.with_max_body(1024);
pub const SERVER_FRAMING: Framing = Framing::ID_LEN;

/// The protocol, as schema.json holds it.
pub fn schema() -> Schema {
    Schema::new(CLIENT_FRAMING)
        .with_client_set::<ClientMsg>()
        .with_framing(SERVER_FRAMING)
        .with_server_set::<ServerMsg>()
        .with_version("2.0")
}

/// What a client sends.
#[derive(MessageSet)]
#[msg(retired = [999])]
pub enum ClientMsg {
    Hello(Hello),
    ListRooms(ListRooms),
    Join(Join),
    Leave(Leave),
    Say(Say),
    SetPose(SetPose),
    Quit(Quit),
}

/// What the server sends.
#[derive(MessageSet)]
pub enum ServerMsg {
    RoomList(RoomList),
    RoomState(RoomState),
    Left(Left),
    Said(Said),
    Refused(Refused),
    Entered(Entered),
    Heartbeat(Heartbeat),
}

/// A client's first message. The answer is a `RoomList`.
#[derive(NetMessage)]
#[msg(id = 1, removed(level))]
pub struct Hello {
    #[msg(max = 32, added = "novice".into())]
    pub title: String,
    #[msg(max = 32, was = "name")]
    pub nickname: String,
}

#[derive(NetMessage)]
#[msg(id = 2)]
pub struct ListRooms;

#[derive(NetMessage)]
#[msg(id = 3)]
pub struct Join {
    #[msg(max = 32)]
    pub room: String,
}

#[derive(NetMessage)]
#[msg(id = 4)]
pub struct Leave;

#[derive(NetMessage)]
#[msg(id = 5)]
pub struct Say {
    #[msg(max = 500)]
    pub text: String,
}

#[derive(NetMessage)]
#[msg(id = 6)]
pub struct SetPose {
    pub pose: Pose,
}

/// Asks the server to close the connection, after the answers that it still owes.
#[derive(NetMessage)]
#[msg(id = 7)]
pub struct Quit;

#[derive(NetMessage)]
#[msg(id = 101)]
pub struct RoomList {
    pub rooms: Vec<RoomInfo>,
}

/// Goes to a room's members whenever one joins, leaves or changes.
#[derive(NetMessage)]
#[msg(id = 102)]
pub struct RoomState {
    pub room: String,
    pub members: Vec<Member>,
}

/// The answer to `Leave`.
#[derive(NetMessage)]
#[msg(id = 103)]
pub struct Left;

#[derive(NetMessage)]
#[msg(id = 104)]
pub struct Said {
    pub text: String,
    #[msg(was = "name")]
    pub speaker: String,
}

#[derive(NetMessage)]
#[msg(id = 105)]
pub struct Refused {
    pub reason: Refusal,
}

/// Tells a room's members of a newcomer.
#[derive(NetMessage)]
#[msg(id = 106)]
pub struct Entered {
    pub name: String,
}

/// A client of 1.0 has no pings, and gives up on a server that does not send this.
#[derive(NetMessage)]
#[msg(id = 999)]
pub struct Heartbeat;

#[derive(NetData)]
pub struct RoomInfo {
    pub name: String,
    pub players: u8,
}

#[derive(NetData, Clone)]
#[msg(removed(level: u8 = 1))]
pub struct Member {
    pub pose: Pose,
    pub title: String,
    #[msg(was = "name")]
    pub nickname: String,
}

#[derive(NetData, Clone, Copy)]
#[msg(tag = u8)]
pub enum Pose {
    #[msg(fallback = Pose::Standing)]
    Waving,
    Standing,
    Sitting,
    #[msg(fallback = Pose::Standing)]
    Dancing,
}

#[derive(NetData)]
#[msg(tag = u8)]
pub enum Refusal {
    NoHello,
    SecondHello,
    NoSuchRoom,
    RoomFull,
    InRoom,
    NotInRoom,
}
