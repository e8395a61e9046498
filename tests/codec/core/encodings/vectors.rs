//! Bytes that other implementations wrote: tests/data/vectors, and prost.

use std::fmt::Debug;

use fastrand::Rng;
use glam::{Quat, Vec3};
use netmsg::prelude::*;
use netmsg::{NetData, to_vec};
use prost::encoding as proto;
use serde_json::Value;
use support::foreign::{self, *};
use support::hex;

use crate::{assert_wire, bytes, only_frame};

#[derive(NetData, Debug, PartialEq)]
struct Varint<T>(#[msg(varint)] T);

#[derive(NetData)]
struct Position(#[msg(quantize(min = -512, max = 512, steps = 100))] f32);

#[derive(NetData)]
struct Volume(#[msg(quantize(min = 0, max = 1, steps = 255))] f32);

#[derive(NetData)]
struct Speed(#[msg(quantize(min = 0.25, max = 60.25, steps = 2))] f32);

#[derive(NetData)]
struct Rotation<T>(#[msg(smallest_three)] T);

fn compact_rows(key: &str) -> Vec<Value> {
    let mut rows: Vec<Value> =
        serde_json::from_str(include_str!("../../../data/vectors/compact.json")).unwrap();
    rows.retain(|row| row.get(key).is_some());
    assert!(!rows.is_empty());
    rows
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn float_bits(value: &Value) -> u32 {
    u32::from_str_radix(text(value), 16).unwrap()
}

/// Checks the bytes of `value`, and returns what a reader gets from them.
fn sent<T: NetData>(value: T, row: &Value) -> T {
    assert_eq!(hex::encode(to_vec(&value).unwrap()), text(&row["hex"]), "{row}");
    netmsg::from_slice(&bytes(text(&row["hex"]))).unwrap()
}

#[test]
fn varints() {
    for row in compact_rows("varint") {
        let (value, hex) = (text(&row["value"]), text(&row["hex"]));
        match text(&row["varint"]) {
            "u16" => assert_wire(Varint::<u16>(value.parse().unwrap()), hex),
            "i32" => assert_wire(Varint::<i32>(value.parse().unwrap()), hex),
            "u64" => assert_wire(Varint::<u64>(value.parse().unwrap()), hex),
            "i64" => assert_wire(Varint::<i64>(value.parse().unwrap()), hex),
            other => panic!("no type for {other}"),
        }
    }
}

#[test]
fn quantized_floats() {
    for row in compact_rows("quantize") {
        let value = f32::from_bits(float_bits(&row["value"]));
        let read = match &*row["quantize"].to_string() {
            "[-512,512,100]" => sent(Position(value), &row).0,
            "[0,1,255]" => sent(Volume(value), &row).0,
            "[0.25,60.25,2]" => sent(Speed(value), &row).0,
            other => panic!("no type for {other}"),
        };
        assert_eq!(read.to_bits(), float_bits(&row["reads"]), "{row}");
    }
}

#[test]
fn quaternions() {
    for row in compact_rows("smallest_three") {
        let bits = |key: &str| [0, 1, 2, 3].map(|index| float_bits(&row[key][index]));
        let value = bits("smallest_three").map(f32::from_bits);
        let quat = sent(Rotation(Quat::from_array(value)), &row).0;
        assert_eq!(sent(Rotation(value), &row).0.map(f32::to_bits), bits("reads"), "{row}");
        assert_eq!(quat.to_array().map(f32::to_bits), bits("reads"), "{row}");
    }
}

/// Compares a value with what prost writes after a field's key, with 0 to 9 bytes following it.
fn assert_as_prost<T>(value: T, encode: fn(u32, &T, &mut Vec<u8>), rng: &mut Rng)
where
    T: NetData + Debug + PartialEq,
{
    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1)]
    struct Followed<T>(#[msg(varint)] T, #[msg(rest)] Vec<u8>);

    let following: Vec<u8> = (0..rng.usize(..10)).map(|_| rng.u8(..)).collect();
    let mut expected = Vec::new();
    encode(1, &value, &mut expected);
    expected.extend(&following);
    assert_wire(Followed(value, following), &hex::encode(&expected[1..]));
}

#[test]
fn varints_of_every_length_match_prost() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..5_000 {
        let (bits, shift) = (rng.u64(..), rng.u32(..64));
        assert_as_prost(bits >> shift, proto::uint64::encode, rng);
        assert_as_prost(bits as i64 >> shift, proto::sint64::encode, rng);
        assert_as_prost(bits as u32 >> (shift / 2), proto::uint32::encode, rng);
        assert_as_prost(bits as i32 >> (shift / 2), proto::sint32::encode, rng);
        let (unsigned, signed) = (bits as u16 >> (shift / 4), bits as i16 >> (shift / 4));
        assert_as_prost(unsigned, |key, n, out| proto::uint32::encode(key, &(*n).into(), out), rng);
        assert_as_prost(signed, |key, n, out| proto::sint32::encode(key, &(*n).into(), out), rng);
    }
}

/// The values of a foreign vector, taken in order.
struct Values<'a>(std::slice::Iter<'a, Value>);

impl Values<'_> {
    fn next<T: serde::de::DeserializeOwned>(&mut self) -> T {
        serde_json::from_value(self.0.next().unwrap()["value"].clone()).unwrap()
    }
}

fn assert_frame<M>(vector: &Vector, message: M)
where
    M: netmsg::ToFrame + for<'de> netmsg::FromFrame<'de> + Debug + PartialEq,
{
    let mut written = Vec::new();
    vector.framing.write(&message, &mut written).unwrap();
    assert_eq!(written, vector.rewritten, "{}", vector.name);
    assert_eq!(only_frame(vector.framing, &vector.frame).decode(), Ok(message));
}

#[test]
fn foreign_styles() {
    let vectors = foreign::vectors();
    assert_eq!(vectors.len(), 19);
    for vector in &vectors {
        let frame = only_frame(vector.framing, &vector.frame);
        let mut values = Values(vector.fields.iter());
        if vector.set == "Weiland" {
            assert_eq!(frame.spare(0), Some(values.next()));
            assert_eq!(vector.rewritten, [&[0; 4], &vector.frame[4..]].concat());
        } else {
            assert_eq!(vector.rewritten, vector.frame, "{}", vector.name);
        }
        macro_rules! holds {
            ($module:ident::$name:ident { $($field:ident $(: $convert:expr)?),* }) => {
                assert_frame(vector, $module::$name { $($field: $($convert)?(values.next())),* })
            };
        }
        let parse = |digits: String| digits.parse().unwrap();
        match (vector.set, frame.id()) {
            ("Weiland", 2) => holds!(weiland::WeilandMove { inputs, rotation: Quat::from_array }),
            ("Rookiss", 3) => holds!(rookiss::RookissChat { text }),
            ("Rookiss", 6) => holds!(rookiss::RookissMove { name, x, y, z }),
            ("Rookiss", 8) => holds!(rookiss::RookissLeave {}),
            ("LuaFramework", 104) => holds!(lua_framework::LuaText { text }),
            ("LuaFramework", 106) => holds!(lua_framework::LuaBytes { bytes }),
            ("Java", 5) => holds!(java::JavaList { numbers }),
            ("Java", 44) => holds!(java::JavaText { text }),
            ("DarkRift", 1) => holds!(dark_rift::RiftText { text }),
            ("DarkRift", 3) => holds!(dark_rift::RiftList { numbers }),
            ("DotNet", 3) => {
                holds!(binary_writer::DotNetAnimate { player, name, kind, object, clip })
            }
            ("DotNet", 4) => {
                holds!(binary_writer::DotNetMove {
                    player,
                    name,
                    kind,
                    object,
                    position: Vec3::from_array
                })
            }
            ("LiteNetLib", 0) => {
                holds!(lite_net_lib::LiteValues {
                    text,
                    small,
                    medium,
                    large: parse,
                    single,
                    flag,
                    numbers
                })
            }
            other => panic!("no message for {other:?}"),
        }
        assert_eq!(values.0.len(), 0, "{}", vector.name);
    }
}
