// Written by `netmsg import`, and yours to edit from here on.
// With netmsg's feature `schema`, this gives the schema that was imported:
//
//     Schema::new(FRAMING)
//         .with_client_set::<ClientMsg2>()
//         .with_server_set::<ServerMsg>()

use netmsg::{MessageSet, NetData, NetMessage};

pub const FRAMING: netmsg::Framing = netmsg::Framing::new(
    &[
        netmsg::HeaderField::Len(netmsg::HeaderInt::U16Le),
        netmsg::HeaderField::Id(netmsg::HeaderInt::U16Le),
    ],
    netmsg::LenCovers::Frame,
);

#[derive(Clone, Debug, PartialEq, MessageSet)]
pub enum ClientMsg2 {
    Client(ClientMsg),
    Move(CMove),
    Move2(Move),
    Move3(CMove2),
    C2d(C2d),
    로그인(C로그인),
}

#[derive(Clone, Debug, PartialEq, MessageSet)]
pub enum ServerMsg {}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(rename = "FRAMING")]
pub struct Framing;

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(rename = "Move_Player")]
pub struct MovePlayer {
    #[msg(rename = "self")]
    pub self_: f64,
}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(list_len = u16)]
#[msg(rename = "Move_Player10")]
pub struct MovePlayer10 {
    pub player: Vec<MovePlayer>,
}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
pub struct Player {
    #[msg(rename = "ID")]
    pub id_2: i32,
    pub id: i32,
}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(string_len = u16, utf16)]
#[msg(rename = "String")]
pub struct String_ {
    pub r#type: String,
}

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 1)]
#[msg(list_len = u16)]
pub struct ClientMsg {
    pub string: Vec<String_>,
    #[msg(rename = "FRAMING")]
    pub framing: Vec<Framing>,
}

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 2)]
#[msg(list_len = u16)]
#[msg(rename = "C_Move")]
pub struct CMove {
    pub player: Vec<Player>,
}

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 3)]
#[msg(list_len = u16)]
pub struct Move {
    pub player: Vec<MovePlayer10>,
}

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 4)]
#[msg(rename = "c_move")]
pub struct CMove2;

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 5)]
#[msg(rename = "C_2D")]
pub struct C2d;

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 6)]
#[msg(rename = "C_로그인")]
pub struct C로그인;
