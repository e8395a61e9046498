//! The bits of each shape, worked out by hand from docs/wire-format.md. They must never change.

use std::collections::BTreeMap;
use std::fmt::Debug;

use netmsg::prelude::*;
use netmsg::{Delta, DeltaDecoder};
use support::delta_zoo::{bytes_of, delta_of};

use crate::{Link, round_trip};

/// Bytes from `0`s and `1`s in the order in which they are written. Other characters are ignored.
fn packed(bits: &str) -> Vec<u8> {
    let bits: Vec<_> = bits.bytes().filter(|bit| b"01".contains(bit)).collect();
    bits.chunks(8).map(|byte| byte.iter().rfold(0, |high, bit| high << 1 | (bit - b'0'))).collect()
}

/// `value` in `width` bits, lowest first.
pub fn number(value: u128, width: u32) -> String {
    (0..width).map(|bit| if value >> bit & 1 == 1 { '1' } else { '0' }).collect()
}

pub fn count(value: u32) -> String {
    let shifted = u128::from(value) + 1;
    format!("{}1{}", "0".repeat(shifted.ilog2() as usize), number(shifted, shifted.ilog2()))
}

/// A whole state, with the sequence number 7.
pub fn whole<T: NetData>(bits: &str) -> Delta<T> {
    delta_of(&[&[0, 7, 0, 0, 0], &packed(bits)[..]].concat())
}

/// A change to state 7, which keeps that number.
pub fn change<T: NetData>(bits: &str) -> Delta<T> {
    delta_of(&[&[1, 7, 0, 0, 0], &packed(&format!("1 1 {bits}"))[..]].concat())
}

/// Checks both directions: `old` in full, and then its change to `new`.
#[track_caller]
fn has_bits<T: NetData + Clone + PartialEq + Debug>(old: T, full: &str, new: T, changed: &str) {
    let mut decoder = DeltaDecoder::<T>::new();
    assert_eq!(decoder.apply(&whole(full)), Ok(&round_trip(&old)));
    assert_eq!(decoder.apply(&change(changed)), Ok(&round_trip(&new)));
    assert_eq!(bytes_of(&Link::new().send(&old))[5..], packed(full));

    // The array makes the whole state too large to be sent in place of the change.
    let mut link = Link::new();
    link.send(&(old, [0u8; 100]));
    let baseline = link.baseline.unwrap();
    let bytes = bytes_of(&link.send(&(new, [0; 100])));
    let sequence = link.baseline.unwrap();
    assert_eq!(bytes[..5], [&[1], &sequence.to_le_bytes()[..]].concat());
    assert_eq!(
        bytes[5..],
        packed(&format!("{} 1 10 {changed}", count(sequence.wrapping_sub(baseline))))
    );
}

#[derive(NetData, NetDelta, Clone, Debug, PartialEq)]
struct Height(#[msg(quantize(min = -1, max = 1, steps = 10))] f32);

#[derive(NetData, NetDelta, Clone, Debug, PartialEq)]
struct Facing(#[msg(smallest_three)] [f32; 4]);

#[derive(NetData, NetDelta, Clone, Debug, PartialEq)]
struct Score(#[msg(varint)] i32);

#[derive(NetData, Clone, Debug, PartialEq)]
#[msg(tag = u8)]
enum Stance {
    Standing,
    Prone,
}

#[test]
fn flags_and_numbers() {
    has_bits(false, "0", true, "");
    has_bits(5u8, "10100000", 4, "1 100");
    has_bits(255u8, "11111111", 4, "01 0100");
    has_bits(1u32, &number(1, 32), 4, "01000 01");
    has_bits(0u64, &number(0, 64), u64::MAX, "000000 1");
    has_bits(0i128, &number(0, 128), i128::MIN, &"1".repeat(7 + 127));
    has_bits(1.0f32, &number(0x3f80_0000, 32), 1.5, &format!("11101 {}", number(0, 23)));
    has_bits(Height(0.0), "01010", Height(0.1), "1 1 010");
    has_bits(Score(-2), "10000 1", Score(-1), "1 10000 0");
}

#[test]
fn rotations() {
    let parts = 511 << 20 | 511 << 10 | 511;
    let (identity, full) = (Facing([0.0, 0.0, 0.0, 1.0]), number(3 << 30 | parts, 32));
    has_bits(identity.clone(), &full, Facing([1.0 / 722.0, 0.0, 0.0, 1.0]), "1 0 100 1 010");
    has_bits(identity, &full, Facing([1.0, 0.0, 0.0, 0.0]), &format!("1 1 {}", number(parts, 32)));
}

#[test]
fn text_and_opaque_values() {
    has_bits(String::new(), "1 000", "A".into(), "1 100 10000010");
    has_bits(Stance::Standing, "1 100 00000000", Stance::Prone, "1 100 10000000");
    has_bits(((), false), "1 000 0", ((), true), "01");
}

#[test]
fn groups_and_options() {
    has_bits([false, true, false], "010", [false, false, true], "011");
    has_bits(None, "0", Some(true), "1");
    has_bits(Some(true), "11", None, "0");
    has_bits(Some(1u8), "1 10000000", Some(2), "1 1 010");
}

#[test]
fn lists() {
    has_bits(vec![false, false], "011 00", vec![false, true, true], "00100 010 010 1");
    has_bits(vec![false, false], "011 00", vec![], "1 1");
    let third_set: [bool; 17] = std::array::from_fn(|index| index == 2);
    has_bits([false; 17], &"0".repeat(17), third_set, "010 011");
}

#[test]
fn maps() {
    let old = BTreeMap::from([(1u8, false), (2, false), (4, false)]);
    let new = BTreeMap::from([(1, false), (3, true), (4, true)]);
    has_bits(old, "00100  1010 0  1010 0  1001 0", new, "00100  010 10  1 11 1001 1  1 0");
    has_bits(BTreeMap::new(), "1", BTreeMap::from([(true, false)]), "010  1 11 1 0");
}
