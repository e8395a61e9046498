//! Bytes that real C# wrote. Each group of tests/data/vectors/wire.json names its source.

use netmsg::prelude::*;
use netmsg::{DecodeBody, Message};
use serde_json::{Value, json};

/// A value as the vectors spell it. Floats are bits, so equal JSON means equal bytes.
trait Spell {
    fn spell(&self) -> Value;
}

macro_rules! spell {
    ($($type:ty = |$value:ident| $json:expr;)*) => {$(
        impl Spell for $type {
            fn spell(&self) -> Value {
                let $value = self;
                $json
            }
        }
    )*};
}

spell! {
    u8 = |value| json!(value);
    i16 = |value| json!(value);
    i32 = |value| json!(value);
    bool = |value| json!(value);
    String = |value| json!(value);
    i64 = |value| json!(value.to_string());
    f32 = |value| json!({ "bits": format!("{:08x}", value.to_bits()) });
}

impl<T: Spell> Spell for Vec<T> {
    fn spell(&self) -> Value {
        self.iter().map(T::spell).collect()
    }
}

impl<K: Spell, V: Spell> Spell for (K, V) {
    fn spell(&self) -> Value {
        json!([self.0.spell(), self.1.spell()])
    }
}

/// Decodes a vector's bytes, and gives the value and what it encodes to.
type Codec = fn(Framing, &[u8]) -> (Value, Vec<u8>);

fn as_data<T: Spell + for<'de> DecodeBody<'de>>(_: Framing, bytes: &[u8]) -> (Value, Vec<u8>) {
    let value: T = netmsg::from_slice(bytes).unwrap();
    (value.spell(), netmsg::to_vec(&value).unwrap())
}

fn as_message<T>(framing: Framing, bytes: &[u8]) -> (Value, Vec<u8>)
where
    T: Spell + Message + for<'de> DecodeBody<'de>,
{
    let (message, mut frame) =
        (crate::only_frame(framing, bytes).decode::<T>().unwrap(), Vec::new());
    framing.write(&message, &mut frame).unwrap();
    (message.spell(), frame)
}

/// A group's types under the C# names, and a test of its vectors.
macro_rules! group {
    ($group:ident:
        $(enum $enum:ident { $($variant:ident $(= $tag:literal)?),* })*
        $(data $data:ident $data_fields:tt)*
        $(message($($key:tt)*) $message:ident $message_fields:tt)*
    ) => {
        #[allow(non_snake_case, non_camel_case_types, clippy::upper_case_acronyms)]
        mod $group {
            use super::*;

            $(
                #[derive(NetData, Debug)]
                enum $enum { $($variant $(= $tag)?),* }
                spell! { $enum = |value| json!(format!("{value:?}")); }
            )*
            $(group!(@struct [derive(NetData)] $data $data_fields);)*
            $(group!(@struct [derive(NetMessage)] [msg($($key)*, no_registry)] $message $message_fields);)*

            #[test]
            fn decodes_to_its_values_and_encodes_to_its_bytes() {
                check(stringify!($group), &[
                    $((stringify!($data), as_data::<$data>),)*
                    $((stringify!($message), as_message::<$message>),)*
                ]);
            }
        }
    };
    (@struct $([$attr:meta])* $name:ident { $($(#[$field_attr:meta])* $field:ident: $type:ty),* }) => {
        $(#[$attr])*
        struct $name { $($(#[$field_attr])* $field: $type),* }
        spell! { $name = |_value| json!({ $(stringify!($field): _value.$field.spell()),* }); }
    };
}

fn groups() -> Vec<Value> {
    let file: Value = serde_json::from_str(include_str!("../../data/vectors/wire.json")).unwrap();
    file["groups"].as_array().unwrap().clone()
}

fn check(name: &str, codecs: &[(&str, Codec)]) {
    let group = groups().into_iter().find(|group| group["name"] == name).unwrap();
    let framing = match group["frame"].as_str().unwrap() {
        "len" => Framing::LEN,
        "len_action" => Framing::LEN_ID,
        "len_request_action" => Framing::LEN_GROUP_ID,
        _ => Framing::ID_LEN,
    };
    for vector in group["vectors"].as_array().unwrap() {
        let (_, codec) = codecs.iter().find(|(name, _)| vector["type"] == *name).unwrap();
        let bytes = crate::bytes(vector["hex"].as_str().unwrap());
        assert_eq!(codec(framing, &bytes), (vector["value"].clone(), bytes), "{}", vector["name"]);
    }
}

#[test]
fn each_group_has_a_test_here() {
    for group in groups() {
        let declaration = format!("group! {{ {}:", group["name"].as_str().unwrap());
        assert!(include_str!("golden.rs").contains(&declaration), "{declaration}");
    }
}

group! { handwritten_player:
    data PlayerData { name: String, atk: i32, lev: i32 }
    message(id = 1001) PlayerMsg { playerID: i32, playerData: PlayerData }
    message(id = 1003) HeartMsg {}
}

group! { data_without_header:
    data Player { atk: i32 }
    data MainInfo { lev: i16, player: Player, hp: i32, name: String, sex: bool }
}

group! { generated_collections:
    enum E_HERO_TYPE { NORMAL = 100, LEADER }
    data PlayerData {
        id: i32, atk: f32, sex: bool, lev: i64, arrays: Vec<i32>, list: Vec<i32>,
        dic: Vec<(i32, String)>, heroType: E_HERO_TYPE
    }
    message(id = 1001) PlayerMsg { playerID: i32, data: PlayerData }
    message(id = 1002) HeartMsg {}
}

group! { i32_counts:
    data PlayerData { id: String, x: f32, y: f32, z: f32, isOwner: bool }
    data RoomInfo { num: i32, Status: i32 }
    message(id = 888) BoolMsg { id: i32, result: bool }
    message(id = 1001) GetListMsg { #[msg(len = i32)] playerList: Vec<PlayerData> }
    message(id = 1003) QuitMsg {}
    message(id = 2003) GetRoomListServerMsg { #[msg(len = i32)] roomList: Vec<RoomInfo> }
    message(id = 2010) PlayerAnimeMsg { id: String, HasInputID: bool, RunID: bool, MovementID: f32 }
    message(id = 2011) PlayerMoveMsg { id: String, posX: f32, posY: f32, posZ: f32 }
}

group! { jungle_len:
    message(id = 0) Text { #[msg(rest)] text: String }
}

group! { jungle_to_server:
    message(group = 0, id = 0) NoneRequest { #[msg(rest)] text: String }
    message(group = 1, id = 2) RegisterRequest { #[msg(rest)] text: String }
    message(group = 2, id = 3) ListRoomRequest { #[msg(rest)] text: String }
}

group! { jungle_to_client:
    message(id = 1) LoginResponse { #[msg(rest)] text: String }
    message(id = 9) ShowTimerResponse { #[msg(rest)] text: String }
    message(id = 10) StartPlayResponse { #[msg(rest)] text: String }
}

group! { xml_protocol:
    enum E_CARGO_KIND { GRAIN, TIMBER, ORE = 10, SPICE }
    enum E_LEAVE_REASON { UNKNOWN = -1, BY_CHOICE, TIMED_OUT = 300, KICKED }
    data CrateData { serial: i32, label: String, kind: E_CARGO_KIND, weight: f32 }
    data ShipData {
        deck: u8, crew: i16, hull: i32, coins: i64, heading: f32, docked: bool, title: String,
        topCrate: CrateData, route: Vec<i32>, flagPixels: Vec<u8>, tags: Vec<String>,
        hold: Vec<CrateData>, berths: Vec<(i32, String)>
    }
    message(id = 3001) ShipMsg { shipID: i32, ship: ShipData }
    message(id = 3002) MarketMsg {
        prices: Vec<f32>, samples: Vec<CrateData>, stamps: Vec<i64>, stallsOpen: Vec<bool>,
        stock: Vec<(String, CrateData)>, tolls: Vec<(i64, i16)>
    }
    message(id = 1) PulseMsg {}
    message(id = 2) LeaveMsg { reason: E_LEAVE_REASON, note: String, keepsake: CrateData }
}
