// Written by `netmsg import`, and yours to edit from here on.
// With netmsg's feature `schema`, this gives the schema that was imported:
//
//     Schema::new(Framing::ID_LEN)
//         .with_set::<Messages>()

use netmsg::MessageSet;

#[derive(Clone, Debug, PartialEq, MessageSet)]
pub enum Messages {
    Pulse(session::PulseMsg),
    Leave(session::LeaveMsg),
    Ship(Box<harbor::ShipMsg>),
    Market(harbor::MarketMsg),
}

pub mod harbor {
    use netmsg::{NetData, NetMessage, VecMap};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NetData)]
    #[msg(rename = "Harbor.E_CARGO_KIND")]
    pub enum ECargoKind {
        #[default]
        #[msg(rename = "GRAIN")]
        Grain = 0,
        #[msg(rename = "TIMBER")]
        Timber = 1,
        #[msg(rename = "ORE")]
        Ore = 10,
        #[msg(rename = "SPICE")]
        Spice = 11,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Harbor.CrateData")]
    pub struct CrateData {
        pub serial: i32,
        pub label: String,
        pub kind: ECargoKind,
        pub weight: f32,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Harbor.ShipData")]
    pub struct ShipData {
        pub deck: u8,
        pub crew: i16,
        pub hull: i32,
        pub coins: i64,
        pub heading: f32,
        pub docked: bool,
        pub title: String,
        #[msg(rename = "topCrate")]
        pub top_crate: CrateData,
        pub route: Box<[i32]>,
        #[msg(rename = "flagPixels")]
        pub flag_pixels: Box<[u8]>,
        pub tags: Vec<String>,
        pub hold: Vec<CrateData>,
        pub berths: VecMap<i32, String>,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 3001)]
    #[msg(rename = "Harbor.ShipMsg")]
    pub struct ShipMsg {
        #[msg(rename = "shipID")]
        pub ship_id: i32,
        pub ship: ShipData,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 3002)]
    #[msg(rename = "Harbor.MarketMsg")]
    pub struct MarketMsg {
        pub prices: Box<[f32]>,
        pub samples: Box<[CrateData]>,
        pub stamps: Vec<i64>,
        #[msg(rename = "stallsOpen")]
        pub stalls_open: Vec<bool>,
        pub stock: VecMap<String, CrateData>,
        pub tolls: VecMap<i64, i16>,
    }
}

pub mod session {
    use netmsg::{NetData, NetMessage};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NetData)]
    #[msg(rename = "Session.E_LEAVE_REASON")]
    pub enum ELeaveReason {
        #[msg(rename = "UNKNOWN")]
        Unknown = -1,
        #[default]
        #[msg(rename = "BY_CHOICE")]
        ByChoice = 0,
        #[msg(rename = "TIMED_OUT")]
        TimedOut = 300,
        #[msg(rename = "KICKED")]
        Kicked = 301,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 1)]
    #[msg(rename = "Session.PulseMsg")]
    pub struct PulseMsg;

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 2)]
    #[msg(rename = "Session.LeaveMsg")]
    pub struct LeaveMsg {
        pub reason: ELeaveReason,
        pub note: String,
        pub keepsake: super::harbor::CrateData,
    }
}
