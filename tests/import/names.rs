//! What the awkward protocol is like to use.

use netmsg::prelude::*;
use netmsg::{DecodeErrorKind, VecMap};
use support::hex;

use crate::odd::{self, Messages2, awkward, game, 玩家};

fn body(message: &impl netmsg::Encode) -> String {
    hex::encode(netmsg::to_vec(message).unwrap())
}

#[test]
fn keywords_are_raw_or_gain_an_underscore() {
    let message = awkward::KeywordMsg {
        r#type: 1,
        self_: 2,
        self_2: 3,
        crate_: 4,
        super_: 5,
        r#gen: 6,
        r#match: 7,
        r#struct: 8,
        wrapped: awkward::String_ { text: "a".into() },
        item: game::r#type::crate_::Item { outer: game::Item { is_outer: true } },
    };
    let numbers: String = (1..=8).map(|number| format!("0{number}000000")).collect();
    assert_eq!(body(&message), numbers + "010000006101");
    assert_eq!((awkward::KeywordMsg::ID, odd::Messages::ID), (16, -7));
}

#[test]
fn of_names_that_collide_the_one_that_was_valid_rust_is_kept() {
    let message = awkward::CollisionMsg {
        player_id_3: 1,
        player_id_4: 2,
        player_id: 3,
        player_id_2: 4,
        unnamed: 5,
        unnamed_2: 6,
        _1st: 7,
        shouted: awkward::ItemData2 { count: 8 },
        plain: awkward::ItemData { count: 9 },
    };
    assert_eq!(body(&message), "0102030405060708000900000000000000");
}

#[test]
fn a_variant_of_the_set_names_its_namespace_only_where_it_must() {
    let login = 玩家::登录Msg { 名字: "甲".into(), 职业_id: 玩家::职业::法师 };
    let ids = [
        Messages2::AwkwardPing(awkward::PingMsg),
        Messages2::GamePing(game::PingMsg),
        Messages2::Large(Box::default()),
        Messages2::登录(login),
    ];
    assert_eq!(ids.map(|message| message.id()), [22, 23, 24, 20]);
}

#[test]
fn an_enum_with_no_zero_reads_the_zero_of_a_field_that_was_never_set() {
    let unset: awkward::EnumMsg = netmsg::from_slice(&[0; 14]).unwrap();
    assert_eq!(unset, awkward::EnumMsg::default());
    assert_eq!(unset.empty, awkward::EEmpty::Undeclared(0));
    assert_eq!(unset.unset, awkward::EFromOne::Undeclared2(0));
    assert_eq!(body(&[awkward::EFromOne::Max, awkward::EFromOne::Min]), "ffffff7f00000080");
}

#[test]
fn an_alias_is_a_constant() {
    use awkward::EAliased as E;
    assert_eq!([E::DEFAULT, E::A_2, E::FIXED_LEN], [E::First, E::A, E::A]);
    assert_eq!([E::Self_, E::Abc, E::A].map(|variant| variant as i32), [1, 2, 3]);
}

#[test]
fn maps_take_any_key_and_data_may_hold_itself_in_a_collection() {
    let leaf = awkward::Node::default();
    let message = awkward::MapMsg {
        by_float: [(2.5, 1), (-1.0, 2)].into(),
        by_data: [(awkward::ItemData { count: 3 }, awkward::Color::ColorBlue)].into(),
        tree: awkward::Node {
            children: vec![leaf.clone()],
            branches: [game::Branch { node: leaf.clone() }].into(),
            by_name: [("leaf".into(), leaf)].into(),
        },
    };
    assert_eq!(awkward::MapMsg::from_frame(&message.to_frame().unwrap()).unwrap(), message);
}

#[test]
fn a_repeated_key_is_refused_as_it_is_in_csharp() {
    let by_float = VecMap::from([(2.5, 1), (0.5, 2), (2.5, 3)]);
    let frame = awkward::MapMsg { by_float, ..Default::default() }.to_frame().unwrap();
    let error = awkward::MapMsg::from_frame(&frame).unwrap_err();
    assert_eq!(error.kind(), DecodeErrorKind::Duplicate);
    assert_eq!(error.to_string(), "MapMsg(19).by_float[2] at byte 12: repeats an earlier key");
}
