//! The wire formats of seven public Unity projects, declared by attributes alone.
//!
//! Each module is a style of tests/data/vectors/foreign.json, which credits its project.

use crate::hex;
use netmsg::HeaderField::{Id, Len, Spare};
use netmsg::HeaderInt::{I32Be, I32Le, U8, U16Be, U16Le};
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::{FromFrame, LenCovers, ToFrame};
use serde_json::Value;

/// Declares a module with its `FRAMING`, its messages, and a `Set` of them named `$set` in schemas.
macro_rules! style {
    ($module:ident $set:literal = $framing:expr;
     $(#[$attr:meta] $name:ident { $($(#[$field_attr:meta])? $field:ident: $type:ty),* })*) => {
        pub mod $module {
            use super::*;

            pub const FRAMING: Framing = $framing;

            $(
                #[derive(NetMessage, Clone, Debug, PartialEq)]
                #[$attr]
                #[msg(no_registry)]
                pub struct $name { $($(#[$field_attr])? pub $field: $type),* }
            )*

            #[derive(MessageSet, Clone, Debug, PartialEq)]
            #[msg(rename = $set)]
            pub enum Set { $($name($name)),* }
        }
    };
}

style! {
    weiland "Weiland" = Framing::new(&[Spare(I32Le), Len(I32Le), Id(I32Le)], LenCovers::Following);
    #[msg(id = 2, list_len = i32)] WeilandMove { inputs: Vec<bool>, rotation: glam::Quat }
}

style! {
    rookiss "Rookiss" = Framing::new(&[Len(U16Le), Id(U16Le)], LenCovers::Frame);
    #[msg(id = 3, utf16, string_len = u16)] RookissChat { text: String }
    #[msg(id = 6, utf16, string_len = u16)] RookissMove { name: String, x: f32, y: f32, z: f32 }
    #[msg(id = 8)] RookissLeave {}
}

style! {
    lua_framework "LuaFramework" = Framing::new(&[Len(U16Le), Id(U16Le)], LenCovers::Following);
    #[msg(id = 104, string_len = u16)] LuaText { text: String }
    #[msg(id = 105)] LuaNumbers { count: i32, #[msg(big_endian)] floats: (f32, f64) }
    #[msg(id = 106, list_len = i32)] LuaBytes { bytes: Vec<u8> }
}

style! {
    java "Java" = Framing::new(&[Id(U8), Len(U16Be)], LenCovers::Body);
    #[msg(id = 5, big_endian, list_len = u8)] JavaList { numbers: Vec<i32> }
    #[msg(id = 44, big_endian, string_len = i16)] JavaText { text: String }
}

style! {
    dark_rift "DarkRift" = Framing::new(&[Len(I32Be), Spare(U8), Id(U16Be)], LenCovers::Following);
    #[msg(id = 1, big_endian, utf16)] RiftText { text: String }
    #[msg(id = 3, big_endian, list_len = i32)] RiftList { numbers: Vec<i32> }
}

// The last two projects send no header, so their frames here get netmsg's usual one.
style! {
    binary_writer "DotNet" = Framing::ID_LEN;
    #[msg(id = 3, string_len = varint)]
    DotNetAnimate { player: String, name: String, kind: i32, object: String, clip: String }
    #[msg(id = 4, string_len = varint)]
    DotNetMove { player: String, name: String, kind: i32, object: String, position: glam::Vec3 }
}

style! {
    lite_net_lib "LiteNetLib" = Framing::ID_LEN;
    #[msg(id = 0, string_len = u16_plus_one, list_len = u16)]
    LiteValues { text: String, small: i16, medium: i32, large: i64, single: f32, flag: bool, numbers: Vec<i32> }
}

/// One schema with a set for each style.
pub fn schema() -> Schema {
    Schema::new(weiland::FRAMING)
        .with_set::<weiland::Set>()
        .with_framing(rookiss::FRAMING)
        .with_set::<rookiss::Set>()
        .with_framing(lua_framework::FRAMING)
        .with_set::<lua_framework::Set>()
        .with_framing(java::FRAMING)
        .with_set::<java::Set>()
        .with_framing(dark_rift::FRAMING)
        .with_set::<dark_rift::Set>()
        .with_framing(Framing::ID_LEN)
        .with_set::<binary_writer::Set>()
        .with_set::<lite_net_lib::Set>()
}

/// One vector of foreign.json.
pub struct Vector {
    /// The style and the vector's name.
    pub name: String,
    /// The name of its set in [`schema`].
    pub set: &'static str,
    pub framing: Framing,
    /// The whole frame, as the project wrote it.
    pub frame: Vec<u8>,
    /// The frame as netmsg writes it again. It differs only where a spare field was not 0.
    pub rewritten: Vec<u8>,
    /// The vector's `fields`, each with a `type` and a `value`.
    pub fields: Vec<Value>,
}

/// Every vector, in the file's order. Panics unless the declared types can read it.
pub fn vectors() -> Vec<Vector> {
    let styles: Vec<Value> =
        serde_json::from_str(include_str!("../data/vectors/foreign.json")).unwrap();
    let of_style = |style: &Value| -> Vec<Vector> {
        style["vectors"].as_array().unwrap().iter().map(|row| vector(style, row)).collect()
    };
    styles.iter().flat_map(of_style).collect()
}

fn vector(style: &Value, row: &Value) -> Vector {
    type Rewrite = fn(Framing, &[u8]) -> Vec<u8>;
    let style_name = style["style"].as_str().unwrap();
    let (set, framing, rewrite): (_, _, Rewrite) = match style_name {
        "weiland-packet" => ("Weiland", weiland::FRAMING, rewrite::<weiland::Set>),
        "rookiss-pdl" => ("Rookiss", rookiss::FRAMING, rewrite::<rookiss::Set>),
        "luaframework-bytebuffer" => {
            ("LuaFramework", lua_framework::FRAMING, rewrite::<lua_framework::Set>)
        }
        "java-dataoutput" => ("Java", java::FRAMING, rewrite::<java::Set>),
        "darkrift2" => ("DarkRift", dark_rift::FRAMING, rewrite::<dark_rift::Set>),
        "binarywriter" => ("DotNet", Framing::ID_LEN, rewrite::<binary_writer::Set>),
        "litenetlib-netdatawriter" => ("LiteNetLib", Framing::ID_LEN, rewrite::<lite_net_lib::Set>),
        other => panic!("no types are declared for the style {other}"),
    };
    let mut frame = hex::decode(row["hex"].as_str().unwrap()).unwrap();
    if framing == Framing::ID_LEN {
        let id = row["id"].as_str().map_or(0, |id| id.parse().unwrap());
        frame = netmsg::UnknownFrame::new(0, id, frame).to_frame().unwrap();
    }
    let name = format!("{style_name}: {}", row["name"].as_str().unwrap());
    let (rewritten, fields) = (rewrite(framing, &frame), row["fields"].as_array().unwrap().clone());
    Vector { name, set, framing, frame, rewritten, fields }
}

fn rewrite<S: ToFrame + for<'de> FromFrame<'de>>(framing: Framing, frame: &[u8]) -> Vec<u8> {
    let message: S = framing.frames(frame).next().unwrap().unwrap().decode().unwrap();
    let mut bytes = Vec::new();
    framing.write(&message, &mut bytes).unwrap();
    bytes
}
