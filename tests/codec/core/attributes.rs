//! What each `#[msg(...)]` key does to the bytes.

use netmsg::prelude::*;
use netmsg::{DecodeErrorKind as Kind, EncodeErrorKind};

use crate::{PlayerMsg, alice, assert_wire, bytes, framed, only_frame, refusal};
use support::zoo::{Color, Command, Exact, Grown, Lines, Mood, Page, Prefixes, Shape, Stats, Text};

#[test]
fn id_is_any_constant_expression() {
    enum Action {
        Login = 4,
    }
    const BASE: i32 = 10;
    #[derive(NetMessage)]
    #[msg(id = Action::Login as i32 - BASE, group = BASE + 1, no_registry)]
    struct Login;
    assert_eq!((Login::ID, Login::GROUP, Login.id(), Login.group()), (-6, 11, -6, 11));
}

#[test]
fn len_changes_the_outermost_prefix_only() {
    let value = Prefixes {
        tiny: "a".into(),
        bounded: Some("b".into()),
        map: [(1, true)].into(),
        wide: vec![vec![9]],
        capped: vec![],
    };
    assert_wire(value.clone(), "01 61  01 0100 62  0100 0101  01000000 0100 09  00000000");
    let error = Prefixes { tiny: "a".repeat(256), ..value }.to_frame().unwrap_err();
    assert_eq!((error.kind(), &*error.path()), (EncodeErrorKind::TooLong, "tiny"));
}

#[test]
fn max_holds_in_both_directions() {
    #[derive(NetData, Debug, PartialEq)]
    struct Name(#[msg(max = 3)] String);
    assert_wire(Name("中".into()), "03000000 e4b8ad");
    assert_eq!(
        netmsg::to_vec(&Name("中a".into())).unwrap_err().to_string(),
        "Name.0: 4 bytes, over the max of 3"
    );
    // Refused on the claim, before the bytes are looked for.
    assert_eq!(
        refusal::<Name>("04000000").to_string(),
        "Name.0 at byte 0: 4 bytes, over the max of 3"
    );
}

#[test]
fn rest_takes_the_rest() {
    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1, no_registry)]
    struct Samples(#[msg(rest)] Vec<u16>, #[msg(skip)] bool);
    assert_wire(Text { channel: 1, text: "hi".into() }, "01 6869");
    assert_wire(Text { channel: 1, text: String::new() }, "01");
    assert_wire(Lines { lines: vec!["a".into(), String::new()] }, "01000000 61 00000000");
    assert_wire(Samples(vec![1, 2], false), "0100 0200");
    assert_eq!(refusal::<Samples>("0100 02").kind(), Kind::Truncated);
    assert_eq!(refusal::<Lines>(&"00000000".repeat(6)).kind(), Kind::TooLong);
    assert_eq!(Samples(vec![0; 40_000], false).encoded_len(), 80_000);
}

#[test]
fn default_fills_what_an_older_sender_left_out() {
    let decode = |body| Grown::from_frame(&framed(5, body));
    assert_eq!(decode("01"), Ok(Grown { first: 1, color: Color::Blue, extra: vec![1, 2] }));
    assert_eq!(
        decode("01 00000000"),
        Ok(Grown { first: 1, color: Color::Green, extra: vec![1, 2] })
    );
    assert_eq!(decode("01 0000").unwrap_err().path(), "color");
    let go = Command::from_frame(&framed(9, &format!("01000000{}", "00".repeat(12))));
    assert_eq!(go, Ok(Command::Go { to: glam::Vec3::ZERO, speed: 1.5 }));
}

#[test]
fn decode_into_resets_skipped_and_absent_fields() {
    let mut grown = Grown { first: 9, color: Color::Red, extra: vec![7; 3] };
    only_frame(Framing::ID_LEN, &framed(5, "01")).decode_into(&mut grown).unwrap();
    assert_eq!(grown, Grown { first: 1, color: Color::Blue, extra: vec![1, 2] });

    #[derive(NetMessage)]
    #[msg(id = 1, no_registry)]
    struct Listing(Vec<Page<u8>>);
    let mut listing = Listing(vec![Page { items: vec![1], next: Some(1), cached: 5 }]);
    only_frame(Framing::ID_LEN, &framed(1, "0100 0000 00")).decode_into(&mut listing).unwrap();
    assert_eq!(listing.0, [Page { items: vec![], next: None, cached: 0 }]);
}

#[test]
fn sized_data_grows_in_both_directions() {
    let stats = |mana| Stats { hp: 1, mana, title: String::new() };
    assert_wire((stats(2), 9u8), "0c000000 01000000 02000000 00000000 09");
    let decode = |hex| netmsg::from_slice::<(Stats, u8)>(&bytes(hex));
    assert_eq!(decode("04000000 01000000 09"), Ok((stats(100), 9)));
    assert_eq!(decode("0e000000 01000000 02000000 00000000 ffff 09"), Ok((stats(2), 9)));
    // A field never reads on past its data's end.
    assert_eq!(decode("02000000 01000000 09").unwrap_err().offset(), Some(4));
    assert_eq!(decode("ffffffff").unwrap_err().kind(), Kind::NegativeLength);
    assert_eq!(decode("ffffff7f 00").unwrap_err().kind(), Kind::Truncated);
}

#[test]
fn bytes_left_over_are_ignored_unless_exact() {
    assert_eq!(
        PlayerMsg::from_frame(&framed(1001, "01000000 05000000 416c696365 0a000000 03000000 ff")),
        Ok(alice())
    );
    assert_eq!(Exact::from_frame(&framed(8, "0100")), Ok(Exact { value: 1 }));
    assert_eq!(
        Exact::from_frame(&framed(8, "0100 ff")).unwrap_err().to_string(),
        "Exact(8) at byte 2: 1 byte left over"
    );
}

#[test]
fn tags_and_unknown() {
    assert_wire([Color::Red, Color::Green, Color::Blue], "ffffffff 00000000 2c010000");
    assert_wire([Mood::Angry, Mood::Other(2), Mood::Other(200)], "01 02 c8");
    assert_wire(Shape::Label { text: "a".into(), color: None }, "0200 01000000 61 00");
    assert_eq!(
        refusal::<Color>("05000000").to_string(),
        "Color at byte 0: `Color` has no variant with tag 5"
    );
    assert_eq!(refusal::<Shape>("0200 00000000 01 05000000").path(), "Label.color");
    assert_eq!((Color::FIXED_LEN, Mood::FIXED_LEN, Shape::FIXED_LEN), (Some(4), Some(1), None));
}
