//! Messages of the zoo as input: one byte of id, then the body.

use netmsg::prelude::*;

use crate::zoo::Zoo;

pub fn to_input(message: &Zoo) -> Vec<u8> {
    [vec![message.id() as u8], netmsg::to_vec(message).unwrap()].concat()
}

/// The id and the body.
pub fn from_input(input: &[u8]) -> Option<(i32, &[u8])> {
    input.split_first().map(|(id, body)| (id.cast_signed().into(), body))
}

pub fn frame(id: i32, body: &[u8]) -> Vec<u8> {
    [&id.to_le_bytes(), &(body.len() as i32).to_le_bytes(), body].concat()
}

/// Compares values and bytes: a NaN equals nothing, and hashed collections have no one order.
#[track_caller]
pub fn assert_same(left: &Zoo, right: &Zoo) {
    if *left == left.clone() {
        assert_eq!(left, right);
    }
    let bytes = |message: &Zoo| {
        let mut bytes = message.to_frame().unwrap();
        if let Zoo::Collections(_) = message {
            bytes.sort_unstable();
        }
        bytes
    };
    assert_eq!(bytes(left), bytes(right));
}
