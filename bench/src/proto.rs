//! The workloads as prost would generate them. Floats are fields of their own, which is faster
//! than a nested message or a repeated field.

use prost::Message;

use crate::workloads as ours;

pub trait ToProto {
    type Proto: Message + Default + PartialEq;

    fn to_proto(&self) -> Self::Proto;
}

macro_rules! protos {
    ($($name:ident |$value:ident| { $($tag:literal $field:ident: $type:ty as ($($kind:tt)*) = $from:expr,)* })*) => {$(
        #[derive(Clone, PartialEq, Message)]
        pub struct $name {
            $(#[prost($($kind)*, tag = $tag)] $field: $type,)*
        }

        impl ToProto for ours::$name {
            type Proto = $name;

            fn to_proto(&self) -> $name {
                let $value = self;
                $name { $($field: $from,)* }
            }
        }
    )*};
}

protos! {
    Move |value| {
        1 entity: u32 as (uint32) = value.entity,
        2 x: f32 as (float) = value.position[0],
        3 y: f32 as (float) = value.position[1],
        4 z: f32 as (float) = value.position[2],
        5 qx: f32 as (float) = value.rotation[0],
        6 qy: f32 as (float) = value.rotation[1],
        7 qz: f32 as (float) = value.rotation[2],
        8 qw: f32 as (float) = value.rotation[3],
        9 tick: u32 as (uint32) = value.tick,
        10 grounded: bool as (bool) = value.grounded,
    }
    PlayerData |value| {
        1 name: String as (string) = value.name.clone(),
        2 atk: i32 as (int32) = value.atk,
        3 lev: i32 as (int32) = value.lev,
    }
    Player |value| {
        1 id: i32 as (int32) = value.id,
        2 data: PlayerData as (message, required) = value.data.to_proto(),
    }
    Chat |value| {
        1 from: u32 as (uint32) = value.from,
        2 text: String as (string) = value.text.clone(),
    }
    Entity |value| {
        1 id: u32 as (uint32) = value.id,
        2 x: f32 as (float) = value.position[0],
        3 y: f32 as (float) = value.position[1],
        4 z: f32 as (float) = value.position[2],
        5 qx: f32 as (float) = value.rotation[0],
        6 qy: f32 as (float) = value.rotation[1],
        7 qz: f32 as (float) = value.rotation[2],
        8 qw: f32 as (float) = value.rotation[3],
        9 hp: i32 as (int32) = value.hp.into(),
        10 state: u32 as (uint32) = value.state.into(),
    }
    Snapshot |value| {
        1 tick: u32 as (uint32) = value.tick,
        2 entities: Vec<Entity> as (message, repeated) = value.entities.iter().map(ToProto::to_proto).collect(),
    }
    Item |value| {
        1 id: i32 as (int32) = value.id,
        2 count: i32 as (int32) = value.count.into(),
        3 name: String as (string) = value.name.clone(),
        4 bound: bool as (bool) = value.bound,
    }
    Inventory |value| {
        1 items: Vec<Item> as (message, repeated) = value.items.iter().map(ToProto::to_proto).collect(),
    }
}
