//! Messages of the two zoos as input: a byte that chooses the zoo, a byte of id, and then the body.

use std::fmt::Debug;

use netmsg::{EncodeBody, FromFrame, ToFrame};

use crate::encodings::Encodings;
use crate::zoo::{Random, Zoo};

/// The message set of a zoo.
pub trait ZooSet:
    Random + ToFrame + EncodeBody + for<'de> FromFrame<'de> + Clone + PartialEq + Debug
{
    /// The first byte of its inputs.
    const MARK: u8;

    /// Whether the message has a hash table, whose items are written in any order.
    fn has_hash_table(&self) -> bool {
        false
    }

    /// Whether the message has a packed quaternion, which may change when it is packed again.
    fn has_rotation(&self) -> bool {
        false
    }
}

impl ZooSet for Zoo {
    const MARK: u8 = 0;

    fn has_hash_table(&self) -> bool {
        matches!(self, Self::Collections(_))
    }
}

impl ZooSet for Encodings {
    const MARK: u8 = 1;

    fn has_rotation(&self) -> bool {
        matches!(self, Self::Quantized(_))
    }
}

pub fn to_input<S: ZooSet>(message: &S) -> Vec<u8> {
    [vec![S::MARK, message.id() as u8], netmsg::to_vec(message).unwrap()].concat()
}

/// The id and the body, if the input is for the zoo `S`.
pub fn from_input<S: ZooSet>(input: &[u8]) -> Option<(i32, &[u8])> {
    let [mark, id, body @ ..] = input else { return None };
    (mark % 2 == S::MARK).then_some((id.cast_signed().into(), body))
}

pub fn frame(id: i32, body: &[u8]) -> Vec<u8> {
    [&id.to_le_bytes(), &(body.len() as i32).to_le_bytes(), body].concat()
}

/// Compares both values and bytes, since a NaN equals nothing and a hash table has no one order.
#[track_caller]
pub fn assert_same<S: ZooSet>(left: &S, right: &S) {
    if *left == left.clone() {
        assert_eq!(left, right);
    }
    let bytes = |message: &S| {
        let mut bytes = message.to_frame().unwrap();
        if message.has_hash_table() {
            bytes.sort_unstable();
        }
        bytes
    };
    assert_eq!(bytes(left), bytes(right));
}
