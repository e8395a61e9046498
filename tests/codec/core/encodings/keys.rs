//! What each key does to the bytes, and how far it reaches.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Duration;

use glam::{Quat, Vec4};
use netmsg::prelude::*;
use netmsg::schema::{Describer, Schema, WireType};
use netmsg::{Decode, DecodeError, Encode, EncodeError, NetData, Reader, Writer};
use serde_json::{Value, json};
use support::encodings::{Badge, Order, Reward};
use support::hex;

use crate::{assert_wire, bytes};

#[derive(NetData, Debug, PartialEq)]
#[msg(big_endian)]
struct Big<T>(T);

#[derive(NetData, Debug, PartialEq)]
#[msg(varint)]
struct Small<T>(T);

#[derive(NetData, Debug, PartialEq)]
#[msg(utf16, string_len = u8)]
struct Wide<T>(T);

#[derive(NetData, Debug, PartialEq)]
struct Tenths<T>(#[msg(quantize(min = 0, max = 10, steps = 10))] T);

#[derive(NetData, Debug, PartialEq)]
struct Turn<T>(#[msg(smallest_three)] T);

/// The schema's type for the first field of `T`, which holds no other derived type.
fn described<T: NetData>() -> Value {
    let json = Schema::new(Framing::ID_LEN).with_type::<T>().to_json().unwrap();
    let file: Value = serde_json::from_str(&json).unwrap();
    let definition = file["types"].as_object().unwrap().values().next().unwrap();
    definition["shape"]["struct"][0]["type"].clone()
}

#[test]
fn keys_follow_the_type_through_every_container() {
    type Alias = Option<Rc<[u16; 2]>>;
    assert_wire(Big::<Alias>(Some(Rc::new([1, 2]))), "01 0001 0002");
    assert_wire(Big(BTreeMap::from([(1u16, vec![2i32])])), "0001 0001 0001 00000002");
    assert_wire(Big(('a', 1.0f32, Cow::<str>::from("b"))), "00000061 3f800000 00000001 62");
    assert_wire(Small([Ok::<u32, i64>(300), Err(-1)]), "01 ac02 00 01");
    assert_wire(Small(HashSet::from([Box::new(128u64)])), "0100 8001");
    assert_wire(
        Wide(BTreeMap::from([("a".to_owned(), Rc::<str>::from("🎮"))])),
        "0100 026100 043cd8aedf",
    );
    assert_wire(Tenths(vec![(0.5f32, 7u16)]), "0100 05 0700");
    assert_wire(Turn([Some([0.0f32, 0.0, 0.0, 1.0])]), "01 fffdf7df");
}

#[test]
fn keys_pass_over_what_they_do_not_concern() {
    assert_wire(Small((1u8, 1u128, 'a')), &format!("01 01{} 61000000", "00".repeat(15)));
    assert_wire(Big(Small(Duration::new(1, 2))), "0100000000000000 02000000");
    let one = "00000000 00000000 00000000 0000803f";
    assert_wire(Tenths((1.0f32, Quat::IDENTITY)), &format!("0a {one}"));
    assert_wire(Turn((Vec4::W, Quat::IDENTITY)), &format!("{one} fffdf7df"));
    assert_wire(
        Turn((vec![0.0f32, 0.0, 0.0, 1.0], Quat::IDENTITY)),
        &format!("0400 {one} fffdf7df"),
    );
}

#[derive(Debug, PartialEq)]
struct Percent(u16);

impl Encode for Percent {
    fn encoded_len(&self) -> usize {
        2
    }

    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.write(&self.0)
    }

    fn describe(describer: &mut Describer) -> WireType {
        u16::describe(describer)
    }
}

impl Decode<'_> for Percent {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.read().map(Self)
    }
}

#[test]
fn keys_stop_at_derived_and_hand_written_types_and_at_codecs() {
    #[derive(NetData, Debug, PartialEq)]
    #[msg(big_endian)]
    struct WithCodec(#[msg(with = Percent, wire = u16)] Percent);

    assert_wire(Big((1u16, Percent(1), Wide(1u16))), "0001 0100 0100");
    assert_wire(Small(vec![Percent(1)]), "0100 0100");
    assert_wire(WithCodec(Percent(1)), "0100");
    assert_eq!(
        described::<Big<(u16, Percent)>>(),
        json!({ "tuple": [{ "big_endian": "u16" }, "u16"] })
    );
    assert_eq!(described::<WithCodec>(), "u16");
}

#[test]
fn a_field_overrides_its_type() {
    #[derive(NetData, Debug, PartialEq)]
    #[msg(big_endian, varint, utf16, string_len = u16, list_len = u8)]
    struct Mixed {
        varint: u32,
        #[msg(varint = false)]
        big: u16,
        #[msg(varint = false, big_endian = false)]
        little: u16,
        #[msg(utf16 = false, string_len = u16_plus_one)]
        narrow: String,
        #[msg(len = varint)]
        nested: Vec<Vec<String>>,
    }
    let nested = vec![vec!["a".into()]];
    let mixed = Mixed { varint: 300, big: 1, little: 1, narrow: "a".into(), nested };
    assert_wire(mixed, "ac02 0001 0100 0002 61 01 01 0002 6100");
}

#[test]
fn big_endian_on_a_type_covers_its_tag_and_its_size() {
    assert_wire(Order::March(1, "a".into()), "0001 00000001 00000001 61");
    assert_wire(Badge { points: 1, stars: 2 }, "0006 00000001 0002");
    assert_eq!(netmsg::from_slice(&bytes("0004 00000001")), Ok(Badge { points: 1, stars: 7 }));
}

#[test]
fn big_endian_lists_of_every_length_match_their_items() {
    fn check<T: NetData + Copy + std::fmt::Debug + PartialEq>(make: fn(u128) -> T) {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in 0..70u16 {
            let list: Vec<_> = (0..len).map(|_| make(rng.u128(..))).collect();
            let items = list.iter().flat_map(|item| netmsg::to_vec(&Big(*item)).unwrap());
            let expected: Vec<_> = len.to_be_bytes().into_iter().chain(items).collect();
            assert_wire(Big(list), &hex::encode(expected));
        }
    }
    check(|bits| bits as u8);
    check(|bits| bits as i16);
    check(|bits| bits as u32);
    check(|bits| bits as f64);
    check(|bits| bits);
}

#[test]
fn sizes_stay_fixed_unless_a_varint_is_reached() {
    assert_eq!(Big::<(u32, [f32; 3])>::FIXED_LEN, Some(16));
    assert_eq!(Small::<(u8, f32)>::FIXED_LEN, Some(5));
    assert_eq!(Small::<(u8, u16)>::FIXED_LEN, None);
    assert_eq!(Tenths::<(u16, [Vec4; 2])>::FIXED_LEN, Some(10));
    assert_eq!(Turn::<[[f32; 4]; 4]>::FIXED_LEN, Some(16));
}

#[test]
fn a_scale_may_name_constants_of_the_type_and_takes_the_fewest_bytes() {
    #[derive(NetData, Debug, PartialEq)]
    struct UpTo<const MAX: u32>(#[msg(quantize(min = -Self::BELOW, max = MAX, steps = 1))] f32);
    impl<const MAX: u32> UpTo<MAX> {
        const BELOW: f32 = 1.0;
    }
    assert_wire(UpTo::<254>(254.0), "ff");
    assert_wire(UpTo::<255>(255.0), "0001");
    assert_wire(UpTo::<65_534>(-1.0), "0000");
    assert_wire(UpTo::<8_388_607>(8_388_607.0), "000080");
    assert_eq!(described::<UpTo<9>>(), json!({ "quantized": { "lo": -1, "hi": 9, "steps": 1 } }));
}

#[test]
fn a_cow_borrows_unless_it_is_utf16_text() {
    #[derive(NetData)]
    #[msg(utf16, string_len = u8, list_len = u8)]
    struct Cows<'a>(Cow<'a, str>, Cow<'a, [u8]>, #[msg(utf16 = false)] Cow<'a, str>);
    let body = bytes("04fffe6100 0107 0162");
    let Cows(Cow::Owned(wide), Cow::Borrowed([7]), Cow::Borrowed("b")) =
        netmsg::from_slice(&body).unwrap()
    else {
        panic!("the wrong fields borrow");
    };
    assert_eq!(wide, "\u{feff}a");
}

#[test]
fn an_empty_string_is_written_as_one_and_read_from_zero_too() {
    #[derive(NetData, Debug, PartialEq)]
    struct Mirror(#[msg(len = u16_plus_one)] String);
    assert_wire(Mirror(String::new()), "0100");
    assert_eq!(netmsg::from_slice(&[0, 0]), Ok(Mirror(String::new())));
    assert_wire(Mirror("a".repeat(65_534)), &format!("ffff{}", "61".repeat(65_534)));
    let error = netmsg::to_vec(&Mirror("a".repeat(65_535))).unwrap_err().to_string();
    assert!(error.ends_with("65535 bytes do not fit the u16_plus_one count, which holds 65534"));
}

#[test]
fn an_unknown_variant_keeps_its_tag_and_bytes() {
    #[derive(NetData, Debug, PartialEq)]
    #[msg(sized = u8, tag = u8)]
    enum FirstVersion {
        Nothing,
        #[msg(unknown)]
        Other(u8, Vec<u8>),
    }
    assert_wire([Reward::Gold(300), Reward::Nothing], "03 01 ac02  01 00");
    assert_wire(
        [FirstVersion::Other(1, vec![0xac, 2]), FirstVersion::Nothing],
        "03 01 ac02  01 00",
    );
    let error = netmsg::to_vec(&Reward::Other(9, vec![0; 255])).unwrap_err().to_string();
    assert_eq!(error, "Reward: 256 bytes do not fit the u8 count, which holds 255");
}

/// A type of another crate, whose conversion fails with an `E`.
#[derive(Clone, Debug, PartialEq)]
struct Even<E>(u32, PhantomData<E>);

impl<E> From<Even<E>> for u32 {
    fn from(even: Even<E>) -> Self {
        even.0
    }
}

impl<E: Default> TryFrom<u32> for Even<E> {
    type Error = E;

    fn try_from(number: u32) -> Result<Self, E> {
        if number.is_multiple_of(2) { Ok(Self(number, PhantomData)) } else { Err(E::default()) }
    }
}

#[test]
fn via_converts_both_ways_and_passes_the_other_keys_on() {
    #[derive(NetData, Debug, PartialEq)]
    struct Converted {
        #[msg(via = u32, varint)]
        shown: Even<std::fmt::Error>,
        #[msg(via = u32)]
        silent: Even<()>,
        #[msg(via = Vec<u16>, len = u8, big_endian)]
        array: [u16; 1],
    }
    #[derive(NetData, Debug, PartialEq)]
    struct Generic<T>(#[msg(via = u64)] T);

    impl Converted {
        fn refusal(hex: &str) -> String {
            crate::refusal::<Self>(hex).to_string()
        }
    }
    let (shown, silent) = (Even(300, PhantomData), Even(2, PhantomData));
    assert_wire(Converted { shown, silent, array: [1] }, "ac02 02000000 01 0001");
    assert_wire(Generic(1u8), "0100000000000000");
    assert_eq!(described::<Converted>(), json!({ "varint": "u32" }));
    let reason = std::fmt::Error;
    assert_eq!(
        Converted::refusal("01"),
        format!("Converted.shown at byte 0: not a valid `Even`: {reason}")
    );
    assert_eq!(Converted::refusal("00 01000000"), "Converted.silent at byte 1: not a valid `Even`");
}
