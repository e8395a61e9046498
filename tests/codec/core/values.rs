//! The bytes of each type, and what is refused.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use arrayvec::{ArrayString, ArrayVec};
use bytes::{Bytes, BytesMut};
use compact_str::CompactString;
use netmsg::prelude::*;
use netmsg::{DecodeErrorKind as Kind, EncodeErrorKind};

use crate::{PlayerMsg, alice, assert_wire, bytes, framed, refusal};

#[test]
fn scalars() {
    assert_wire((1u8, -2i8, 3u16, -4i16), "01 fe 0300 fcff");
    assert_wire((5u32, -6i64), "05000000 faffffffffffffff");
    assert_wire(1u128 << 120, "00000000000000000000000000000001");
    assert_wire((1.5f32, -2.0f64), "0000c03f 00000000000000c0");
    assert_wire((true, '中', (), PhantomData::<usize>), "01 2d4e0000");
    assert_wire((Some(7u8), None::<u8>, [1u16, 2]), "01 07 00 0100 0200");
    assert_wire((Box::new(1u8), Arc::new(2u8), Rc::new(3u8)), "01 02 03");
    assert_wire(glam::Vec3::new(1.0, 2.0, 0.0), "0000803f 00000040 00000000");
    assert_wire(glam::Quat::IDENTITY, "00000000 00000000 00000000 0000803f");
}

#[test]
fn any_byte_but_zero_is_true() {
    assert_eq!(netmsg::from_slice(&bytes("02 ff 09")), Ok((true, Some(9u8))));
}

#[test]
fn every_string_has_the_same_bytes() {
    const HEX: &str = "03000000 e4b8ad";
    assert_wire(String::from("中"), HEX);
    assert_wire(Box::<str>::from("中"), HEX);
    assert_wire(Arc::<str>::from("中"), HEX);
    assert_wire(Cow::Borrowed("中"), HEX);
    assert_wire(CompactString::from("中"), HEX);
    assert_wire(ArrayString::<3>::from("中").unwrap(), HEX);
}

#[test]
fn every_list_has_the_same_bytes() {
    const HEX: &str = "0200 01 02";
    assert_wire(vec![1u8, 2], HEX);
    assert_wire(Box::<[u8]>::from([1, 2]), HEX);
    assert_wire(VecDeque::from([1u8, 2]), HEX);
    assert_wire(Bytes::from_static(&[1, 2]), HEX);
    assert_wire(Cow::<[u8]>::Borrowed(&[1, 2]), HEX);
    assert_wire(BTreeSet::from([2u8, 1]), HEX);
    assert_wire(ArrayVec::from([1u8, 2]), HEX);
}

#[test]
fn maps_take_any_hasher() {
    type Hasher = BuildHasherDefault<DefaultHasher>;
    assert_wire(BTreeMap::from([(2u8, 20u8), (1, 10)]), "0200 010a 0214");
    assert_wire(HashMap::<u8, u8, Hasher>::from_iter([(1, 10)]), "0100 010a");
    assert_wire(HashSet::<u8, Hasher>::from_iter([1]), "0100 01");
}

#[test]
fn strings_of_every_short_length_keep_their_bytes_and_are_checked_everywhere() {
    for len in 0..=130usize {
        let text: String = (0..len).map(|index| char::from(b'!' + index as u8 % 90)).collect();
        let encoded = netmsg::to_vec(&(&text, 0xE4u8)).unwrap();
        assert_eq!(&encoded[4..4 + len], text.as_bytes());
        assert_eq!(netmsg::from_slice(&encoded), Ok((text.clone(), 0xE4u8)));
        // The byte after a string must neither spoil it nor complete its last character.
        for (at, bad) in (0..len).flat_map(|at| [(at, 0xFF), (at, 0x80), (at, 0xC3)]) {
            let mut spoiled = encoded.clone();
            (spoiled[4 + at], spoiled[4 + len]) = (bad, 0xA9);
            let error = netmsg::from_slice::<(String, u8)>(&spoiled).unwrap_err();
            assert_eq!(error.kind(), Kind::InvalidUtf8, "length {len}, byte {at}");
        }
    }
}

#[test]
fn bad_values_are_refused_by_kind() {
    assert_eq!(refusal::<String>("ffffffff").to_string(), "String at byte 0: negative length -1");
    assert_eq!(refusal::<Vec<u8>>("0080").to_string(), "Vec at byte 0: negative length -32768");
    assert_eq!(refusal::<String>("03000000 eda080").kind(), Kind::InvalidUtf8);
    assert_eq!(refusal::<char>("00d80000").kind(), Kind::Invalid);
    assert_eq!(refusal::<u8>("0102").kind(), Kind::TrailingBytes);
    assert_eq!(refusal::<ArrayString<2>>("03000000 616263").kind(), Kind::TooLong);
    assert_eq!(refusal::<ArrayVec<u8, 1>>("0200 0102").kind(), Kind::TooLong);
    assert_eq!(refusal::<HashSet<u8>>("0200 0101").kind(), Kind::Duplicate);
    assert_eq!(refusal::<BTreeSet<u8>>("0200 0101").kind(), Kind::Duplicate);
    assert_eq!(refusal::<HashMap<u8, u8>>("0200 0101 0102").kind(), Kind::Duplicate);
    assert_eq!(
        refusal::<BTreeMap<u8, u8>>("0200 0101 0102").to_string(),
        "BTreeMap[1] at byte 4: repeats an earlier key"
    );
}

#[test]
fn an_error_says_where_and_why() {
    let error = PlayerMsg::from_frame(&framed(1001, "01000000 f4010000 000000000000000000000000"))
        .unwrap_err();
    assert_eq!(error.to_string(), "PlayerMsg(1001).data.name at byte 4: needs 500 bytes, 12 left");
    assert_eq!((error.kind(), error.offset(), error.id()), (Kind::Truncated, Some(4), Some(1001)));
    assert_eq!(error.path(), "data.name");
}

#[test]
fn a_short_run_of_fixed_fields_names_the_field_that_is_cut() {
    #[derive(NetData)]
    struct Point {
        x: i16,
        y: i16,
    }
    #[derive(NetData)]
    struct Line {
        color: u8,
        from: Point,
        to: Point,
    }
    assert_eq!(Line::FIXED_LEN, Some(9));
    assert_eq!(
        refusal::<Line>("01 0100 0200 0300 04").to_string(),
        "Line.to.y at byte 7: needs 2 bytes, 1 left"
    );
    assert_eq!(
        refusal::<Vec<(String, Point)>>("0200 00000000 01000200 00000000 0100").path(),
        "[1].1.y"
    );
}

#[test]
fn a_count_never_wraps_and_the_buffer_stays() {
    #[derive(NetMessage)]
    #[msg(id = 7, no_registry)]
    struct Bag {
        pockets: Vec<Vec<u8>>,
    }
    let bag = |len| Bag { pockets: vec![vec![], vec![0; len]] };
    assert_eq!(bag(32_767).to_frame().unwrap().len(), 8 + 6 + 32_767);

    let (mut vec, mut bytes_mut) = (b"kept".to_vec(), BytesMut::from("kept"));
    let error = bag(40_000).write_frame(&mut vec).unwrap_err();
    assert_eq!(
        error.to_string(),
        "Bag(7).pockets[1]: 40000 items do not fit the i16 count, which holds 32767"
    );
    assert_eq!(
        netmsg::to_buf(&bag(32_768), &mut bytes_mut).unwrap_err().kind(),
        EncodeErrorKind::TooLong
    );
    assert_eq!((&vec[..], &bytes_mut[..]), (&b"kept"[..], &b"kept"[..]));
}

#[test]
fn frames_are_appended_to_either_buffer() {
    let frame = bytes("e9030000 15000000 01000000 05000000 416c696365 0a000000 03000000");
    let mut buffer = BytesMut::from(&frame[..]);
    alice().write_frame(&mut buffer).unwrap();
    assert_eq!(buffer, frame.repeat(2));
    assert_eq!(
        (PlayerMsg::ID, PlayerMsg::GROUP, alice().id(), alice().group()),
        (1001, 0, 1001, 0)
    );
}

#[test]
fn references_and_cows_borrow_unless_static() {
    #[derive(NetData)]
    struct View<'a> {
        text: &'a str,
        raw: &'a [u8],
        cow: Cow<'a, str>,
        #[msg(len = u8)]
        cow_raw: Option<Cow<'a, [u8]>>,
        cows: Vec<Cow<'a, str>>,
        numbers: Cow<'a, [u16]>,
        kept: Cow<'static, str>,
    }
    let input =
        bytes("01000000 61 0100 02 01000000 62 01 01 03 0100 01000000 63 0100 0400 01000000 64");
    let view: View = netmsg::from_slice(&input).unwrap();
    assert_eq!((view.text.as_ptr(), view.raw.as_ptr()), (input[4..].as_ptr(), input[7..].as_ptr()));
    assert!(matches!((&view.cow, &view.cows[..]), (Cow::Borrowed("b"), [Cow::Borrowed("c")])));
    assert!(matches!(view.cow_raw, Some(Cow::Borrowed([3]))));
    assert!(matches!((&view.numbers, &view.kept), (Cow::Owned(_), Cow::Owned(_))));
    assert_eq!(netmsg::to_vec(&view).unwrap(), input);
}

#[test]
fn errors_are_small_and_travel_between_threads() {
    fn size<E: std::error::Error + Send + Sync + 'static>() -> usize {
        size_of::<Result<(), E>>()
    }
    assert_eq!(size::<netmsg::DecodeError>(), size_of::<usize>());
    assert!(size::<netmsg::EncodeError>() <= 2 * size_of::<usize>());
    assert!(size::<netmsg::FrameError>() <= 16 && size::<netmsg::RegistryError>() <= 32);
}
