//! Every message of the game, at version 1.1. What 1.0 lacks is marked "added in 1.1".

use netmsg::prelude::*;

/// Clients send little, and a low limit keeps what each can make the server hold small.
pub const CLIENT_FRAMING: Framing = Framing::ID_LEN.with_max_body(1024);
pub const SERVER_FRAMING: Framing = Framing::ID_LEN;

/// What a client sends.
#[derive(MessageSet)]
pub enum ClientMsg {
    Hello(Hello),
    ListRooms(ListRooms),
    Join(Join),
    Leave(Leave),
    Say(Say),
    SetPose(SetPose),
    Quit(Quit),
    Heartbeat(Heartbeat),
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
#[msg(id = 1)]
pub struct Hello {
    #[msg(max = 32)]
    pub name: String,
    #[msg(default = 1)] // added in 1.1: version 1.0 sends none
    pub level: u8,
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
    pub name: String,
    pub text: String,
}

#[derive(NetMessage)]
#[msg(id = 105)]
pub struct Refused {
    pub reason: Refusal,
}

/// Tells a room's members of a newcomer.
#[derive(NetMessage)]
#[msg(id = 106)] // added in 1.1: version 1.0 skips it
pub struct Entered {
    pub name: String,
}

/// Both ends send it, so that each notices when the other is gone.
#[derive(NetMessage)]
#[msg(id = 999)]
pub struct Heartbeat;

// Data is `sized` and enums have an `unknown` variant from the first release, since adding either
// later does nothing for the clients that have shipped.

#[derive(NetData)]
#[msg(sized)]
pub struct RoomInfo {
    pub name: String,
    pub players: u8,
}

#[derive(NetData, Clone)]
#[msg(sized)]
pub struct Member {
    pub name: String,
    pub pose: Pose,
    #[msg(default = 1)] // added in 1.1: version 1.0 steps over it, to the next member
    pub level: u8,
}

#[derive(NetData, Clone, Copy)]
#[msg(tag = u8)]
pub enum Pose {
    Standing,
    Sitting,
    Dancing, // added in 1.1: version 1.0 reads `Other(2)`
    #[msg(unknown)]
    Other(u8),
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
    #[msg(unknown)]
    Other(u8),
}
