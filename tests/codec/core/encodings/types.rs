//! The bytes of the everyday field types.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;
use uuid::Uuid;

use crate::{assert_wire, bytes};

#[test]
fn types_of_std() {
    assert_wire([Ok::<u8, u16>(1), Err(2)], "01 01 00 0200");
    assert_wire(Duration::MAX, "ffffffffffffffff ffc99a3b");
    assert_wire(NonZero::new(-2i16).unwrap(), "feff");
    assert_wire("::1".parse::<IpAddr>().unwrap(), &format!("06 {}01", "00".repeat(15)));
    assert_wire("10.0.0.1:7777".parse::<SocketAddr>().unwrap(), "04 0a000001 611e");
}

#[test]
fn types_of_other_crates() {
    let text = "00112233-4455-6677-8899-aabbccddeeff";
    assert_wire(Uuid::parse_str(text).unwrap(), &text.replace('-', ""));
    assert_wire(SmallVec::<[u8; 2]>::from_slice(&[1, 2]), "0200 0102");
    assert_wire(SmallVec::<[u8; 2]>::from_slice(&[1, 2, 3]), "0300 010203");
    assert_wire(IndexSet::from([9u8, 1]), "0200 09 01");
    let map: IndexMap<u8, u8> = netmsg::from_slice(&bytes("0200 0901 0102")).unwrap();
    assert_eq!(Vec::from_iter(map), [(9, 1), (1, 2)]);
    assert_wire(glam::IVec2::new(1, -1), "01000000 ffffffff");
    assert_wire(glam::Vec3A::X, "0000803f 00000000 00000000");
}
