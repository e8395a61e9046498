//! Bad bytes get a clear error, and the limits count what the decoded value takes.

use std::net::IpAddr;
use std::num::NonZero;
use std::time::Duration;

use indexmap::IndexMap;
use netmsg::{DecodeErrorKind as Kind, Limits, NetData};
use smallvec::SmallVec;
use support::encodings::Reward;

use crate::{bytes, refusal};

#[derive(NetData, Debug, PartialEq)]
#[msg(varint, string_len = varint, list_len = varint)]
struct Small<T>(T);

#[derive(NetData, Debug, PartialEq)]
#[msg(utf16, string_len = u8)]
struct Wide(#[msg(max = 8)] String);

#[track_caller]
fn assert_refused<T: NetData>(hex: &str, kind: Kind, reason: &str) {
    let error = refusal::<T>(hex);
    assert!(error.kind() == kind && error.to_string().ends_with(reason), "{error:?}");
}

#[test]
fn a_varint_may_be_padded_to_the_width_of_its_type() {
    let padded = |len: usize| format!("81{}00", "80".repeat(len - 2));
    assert_eq!(netmsg::from_slice(&bytes(&padded(3))), Ok(Small(1u16)));
    assert_eq!(netmsg::from_slice(&bytes(&padded(5))), Ok(Small(-1i32)));
    for len in 2..=10 {
        assert_eq!(netmsg::from_slice(&bytes(&padded(len))), Ok(Small(1u64)));
    }
    assert_eq!(netmsg::from_slice(&bytes(&(padded(5) + "61"))), Ok(Small("a")));
    assert_refused::<Small<u16>>(&padded(4), Kind::Invalid, "the varint is longer than 3 bytes");
    assert_refused::<Small<i32>>(&padded(6), Kind::Invalid, "the varint is longer than 5 bytes");
    assert_refused::<Small<u32>>(&padded(9), Kind::Invalid, "the varint is longer than 5 bytes");
    assert_refused::<Small<u64>>(&padded(11), Kind::Invalid, "the varint is longer than 10 bytes");
    assert_refused::<Small<String>>(&padded(6), Kind::Invalid, "the varint is longer than 5 bytes");
}

#[test]
fn a_varint_too_large_for_its_type_is_refused() {
    assert_refused::<Small<i16>>("808004", Kind::Invalid, "the varint does not fit in 16 bits");
    assert_refused::<Small<u32>>("8080808010", Kind::Invalid, "does not fit in 32 bits");
    assert_refused::<Small<u64>>("80808080808080808002", Kind::Invalid, "does not fit in 64 bits");
    let over = "2147483648 items, over the max of 2147483647";
    assert_refused::<Small<Vec<u8>>>("8080808008", Kind::TooLong, over);
}

#[test]
fn a_varint_that_never_ends_is_truncated() {
    for len in 0..10 {
        let reason = format!(", {len} left");
        assert_refused::<Small<u64>>(&"ff".repeat(len), Kind::Truncated, &reason);
    }
    assert_refused::<Small<String>>("ff", Kind::Truncated, "needs 2 bytes, 1 left");
}

#[test]
fn bad_utf16_is_refused() {
    assert_refused::<Wide>("03 610062", Kind::Invalid, "an odd number of bytes, 3");
    assert_refused::<Wide>("02 3cd8", Kind::Invalid, "an unpaired surrogate, 0xd83c");
    assert_refused::<Wide>("04 3cd86100", Kind::Invalid, "an unpaired surrogate, 0xd83c");
    assert_refused::<Wide>("04 aedf3cd8", Kind::Invalid, "an unpaired surrogate, 0xdfae");
    assert_refused::<Wide>("04 6100", Kind::Truncated, "needs 4 bytes, 2 left");
}

#[test]
fn the_max_of_utf16_text_is_in_bytes_on_the_wire() {
    assert!(netmsg::to_vec(&Wide("世界世界".into())).is_ok());
    let error = netmsg::to_vec(&Wide("abcde".into())).unwrap_err();
    assert_eq!(error.to_string(), "Wide.0: 10 bytes, over the max of 8");
    assert_refused::<Wide>("0a", Kind::TooLong, "10 bytes, over the max of 8");
}

#[test]
fn values_outside_their_range_are_refused() {
    #[derive(NetData)]
    struct Packed(
        #[msg(quantize(min = 0, max = 1, steps = 100))] f32,
        #[msg(smallest_three)] [f32; 4],
    );
    assert_refused::<Packed>("65 00000000", Kind::Invalid, "value 101 is over the largest, 100");
    for rotation in ["ff030000", "00fc0f00", "0000f03f"] {
        assert_refused::<Packed>(&format!("00{rotation}"), Kind::Invalid, "over the largest, 1022");
    }
    assert_refused::<Packed>(
        "00 000000",
        Kind::Truncated,
        "Packed.1 at byte 1: needs 4 bytes, 3 left",
    );
    assert_refused::<Small<NonZero<u16>>>("8000", Kind::Invalid, "a `NonZero` integer is 0");
    assert_refused::<Duration>("ffffffffffffffff 00ca9a3b", Kind::Invalid, "not below one second");
    assert_refused::<IpAddr>("05 7f000001", Kind::Invalid, "IP version 5 is not 4 or 6");
    assert_refused::<IndexMap<u8, u8>>("0200 0101 0102", Kind::Duplicate, "repeats an earlier key");
    assert_refused::<Reward>("00", Kind::Truncated, "needs 1 byte, 0 left");
}

/// Asserts that `T` is decoded from `hex` under a memory limit of `memory`, and not one byte less.
#[track_caller]
fn assert_takes<T: NetData>(hex: &str, memory: usize) {
    let decode = |limit| {
        let limits = Limits::new().with_max_memory(limit);
        netmsg::from_slice_with::<T>(&bytes(hex), limits).err().map(|error| error.kind())
    };
    assert_eq!([decode(memory), decode(memory - 1)], [None, Some(Kind::MemoryLimit)]);
}

#[test]
fn the_memory_limit_counts_the_decoded_size() {
    #[derive(NetData)]
    struct Rotations(#[msg(smallest_three)] Vec<[f32; 4]>);
    assert_takes::<Small<Vec<u64>>>("03 010203", 24);
    assert_takes::<Small<SmallVec<[u64; 2]>>>("03 010203", 24);
    assert_takes::<Rotations>("0200 00000000 00000000", 32);
    assert_takes::<Wide>("04 164e4c75", 6);
    assert_takes::<Reward>("04 09 010203", 3);
}

#[test]
fn a_huge_count_is_refused_before_anything_is_allocated() {
    assert_eq!(refusal::<Small<Vec<u64>>>("ffffffff07").kind(), Kind::MemoryLimit);
    assert_eq!(refusal::<Small<Vec<f32>>>("ffffffff07").kind(), Kind::Truncated);
    assert_eq!(refusal::<Small<SmallVec<[String; 2]>>>("ffffffff07").kind(), Kind::MemoryLimit);
    assert_eq!(refusal::<Small<IndexMap<u16, ()>>>("ffffffff07").kind(), Kind::MemoryLimit);
}
