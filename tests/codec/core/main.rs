//! Values, frames and dispatch, through the public API.

mod attributes;
mod by_hand;
mod dispatch;
mod encodings;
mod export;
mod framing;
mod generics;
mod golden;
mod hygiene;
mod limits;
mod properties;
mod schema;
mod shapes;
mod splitter;
mod values;

use std::fmt::Debug;

use netmsg::prelude::*;
use netmsg::{DecodeBody, DecodeError, Frame, UnknownFrame};
use support::hex;

#[derive(NetData, Clone, Debug, Default, PartialEq)]
struct PlayerData {
    name: String,
    atk: i32,
    lev: i32,
}

#[derive(NetMessage, Clone, Debug, Default, PartialEq)]
#[msg(id = 1001, no_registry)]
struct PlayerMsg {
    player_id: i32,
    data: PlayerData,
}

fn alice() -> PlayerMsg {
    PlayerMsg { player_id: 1, data: PlayerData { name: "Alice".into(), atk: 10, lev: 3 } }
}

/// Hex, with spaces for the eye.
fn bytes(hex: &str) -> Vec<u8> {
    hex::decode(hex.replace(' ', "")).unwrap()
}

fn framed(id: i32, body: &str) -> Vec<u8> {
    UnknownFrame::new(0, id, bytes(body)).to_frame().unwrap()
}

fn only_frame(framing: Framing, bytes: &[u8]) -> Frame<'_> {
    let frames: Vec<_> = framing.frames(bytes).collect();
    assert_eq!(frames.len(), 1);
    frames[0].clone().unwrap()
}

#[track_caller]
fn assert_wire<T: for<'de> DecodeBody<'de> + Debug + PartialEq>(value: T, hex: &str) {
    assert_eq!(hex::encode(netmsg::to_vec(&value).unwrap()), hex.replace(' ', ""));
    assert_eq!(value.body_len(), bytes(hex).len());
    assert_eq!(netmsg::from_slice::<T>(&bytes(hex)).unwrap(), value);
}

#[track_caller]
fn refusal<T: for<'de> DecodeBody<'de>>(hex: &str) -> DecodeError {
    netmsg::from_slice::<T>(&bytes(hex)).err().expect("the bytes were accepted")
}
