//! Parameters that the type bounds itself, and the arguments of `macro_rules!`.

use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::{Decode, NetData};

use crate::{assert_wire, bytes};

#[test]
fn a_parameter_may_be_bounded_by_net_data_in_any_spelling() {
    trait Game {
        type Score;
    }
    impl Game for () {
        type Score = u8;
    }

    #[derive(NetData, Debug, PartialEq)]
    struct Inline<T: Clone + NetData, U>(Vec<T>, U);
    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1)]
    enum InWhere<T>
    where
        T: netmsg::NetData,
    {
        Tree(T, Option<Box<Self>>),
    }
    #[derive(NetData, Debug, PartialEq)]
    struct Spelled<A: for<'a> Decode<'a>, B>(A, B)
    where
        for<'b> B: Decode<'b>;
    #[derive(NetData)]
    struct Associated<G: Game<Score: NetData>, H: Game>(G::Score, <H as Game>::Score)
    where
        H::Score: NetData;
    #[derive(NetData, Debug, PartialEq)]
    struct Nesting<T: Clone + NetData>(Inline<T, T>);
    #[derive(MessageSet, Debug, PartialEq)]
    enum Set<T: NetData> {
        Tree(InWhere<T>),
    }

    assert_wire(Inline(vec![1u8], 2u8), "0100 01 02");
    assert_wire(Spelled(1u8, 2u8), "01 02");
    assert!(matches!(netmsg::from_slice(&[1, 2]), Ok(Associated::<(), ()>(1, 2))));
    assert_wire(Nesting(Inline(vec![1u8], 2u8)), "0100 01 02");
    let frame = crate::framed(1, "00000000 07 00");
    assert_eq!(Set::from_frame(&frame), Ok(Set::Tree(InWhere::Tree(7u8, None))));
}

#[test]
fn a_parameter_may_be_bounded_by_a_trait_that_implies_net_data() {
    trait Item: NetData {}
    impl Item for u8 {}

    #[derive(NetData, Debug, PartialEq)]
    struct Bag<T: Item> {
        best: T,
        #[msg(len = u8)]
        all: Vec<(T, u16)>,
        inner: Option<Box<Self>>,
    }
    // A trait that does not imply it still gets its bound, also in types that contain each other.
    trait Named {}
    impl Named for &str {}
    #[derive(NetData)]
    struct Folder<T: Named>(Vec<Entry<T>>);
    #[derive(NetData)]
    struct Entry<T: Named>(T, Folder<T>);
    let body = bytes("0100 01000000 61 0000");
    let folder: Folder<&str> = netmsg::from_slice(&body).unwrap();
    assert_eq!((folder.0[0].0, folder.0[0].1.0.len()), ("a", 0));

    assert_wire(Bag { best: 1u8, all: vec![(2, 3)], inner: None }, "01 01 02 0300 00");
}

#[test]
fn a_parameter_may_be_bounded_to_borrow_for_a_lifetime_of_the_type() {
    #[derive(NetData, Debug, PartialEq)]
    struct Both<'a, T: Decode<'a>>(&'a [u8], T);
    let body = bytes("0100 07 01000000 61");
    assert_eq!(netmsg::from_slice(&body), Ok(Both(&[7], "a")));
}

#[test]
fn macro_arguments_keep_their_grouping_in_every_expression() {
    macro_rules! protocol {
        ($sum:expr, $negative:expr) => {
            #[derive(NetMessage, Debug, PartialEq)]
            #[msg(id = $sum * 100, group = -$sum, no_registry)]
            struct Sums {
                array: [u8; $sum * 2],
                #[msg(max = $sum * 2)]
                text: String,
                #[msg(quantize(min = 0, max = $sum * 100, steps = 1))]
                level: f32,
                #[msg(default = $negative.pow(2))]
                square: i8,
                #[msg(default = vec![$sum * 2])]
                list: Vec<u8>,
            }

            #[derive(NetData, Debug, PartialEq)]
            #[msg(tag = u8)]
            enum Tagged {
                First = $sum * 10,
            }

            #[derive(MessageSet)]
            #[msg(retired = [$sum * 5])]
            enum Set {
                Sums(Sums),
            }
        };
    }
    protocol!(1 + 2, -3i8);

    assert_eq!((Sums::ID, Sums::GROUP), (300, -3));
    assert_wire(Tagged::First, "1e");
    let read = netmsg::from_slice(&bytes("000000000000 06000000 616263646566 2c01"));
    let text = "abcdef".into();
    assert_eq!(read, Ok(Sums { array: [0; 6], text, level: 300.0, square: 9, list: vec![6] }));
    let json = Schema::new(Framing::LEN_GROUP_ID).with_set::<Set>().to_json().unwrap();
    let file: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(file["sets"]["Set"]["retired"], serde_json::json!([[0, 15]]));
}
