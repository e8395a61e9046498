// Written by `netmsg import`, and yours to edit from here on.
// With netmsg's feature `schema`, this gives the schema that was imported:
//
//     Schema::new(FRAMING)
//         .with_client_set::<ClientMsg>()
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
pub enum ClientMsg {
    Dock(CDock),
    CastOff(CCastOff),
}

#[derive(Clone, Debug, PartialEq, MessageSet)]
pub enum ServerMsg {
    ShipNamed(SShipNamed),
    Fleet(SFleet),
}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
pub struct Crate {
    pub weight: i16,
    pub count: u16,
}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(list_len = u16, string_len = u16, utf16)]
pub struct Ship {
    pub captain: String,
    #[msg(rename = "isOurs")]
    pub is_ours: bool,
    pub masts: u8,
    pub heel: i8,
    #[msg(rename = "crate")]
    pub crate_: Vec<Crate>,
}

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 1)]
#[msg(rename = "C_Dock")]
pub struct CDock {
    pub berth: i32,
}

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 2)]
#[msg(rename = "C_CastOff")]
pub struct CCastOff;

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 3)]
#[msg(string_len = u16, utf16)]
#[msg(rename = "S_ShipNamed")]
pub struct SShipNamed {
    #[msg(rename = "shipName")]
    pub ship_name: String,
}

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = 4)]
#[msg(list_len = u16)]
#[msg(rename = "S_Fleet")]
pub struct SFleet {
    pub ship: Vec<Ship>,
    pub gold: i64,
    pub wind: f32,
    pub tide: f64,
}
