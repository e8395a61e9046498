//! What `NetDelta` takes, and that each kind of field is compared and not sent whole.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::marker::PhantomData;

use netmsg::prelude::*;
use netmsg::{Decode, DecodeError, Delta, Encode, EncodeError, Reader, Writer};

use crate::Link;

type Table = BTreeMap<u32, u64>;

/// Whether a change of one entry gives a small delta, when `wrap` puts the table into a state.
fn is_compared<T: NetData + PartialEq + Debug>(wrap: impl Fn(Table) -> T) -> bool {
    let table = |first| (0..100).map(|key| (key, if key == 0 { first } else { 0 })).collect();
    let mut link = Link::new();
    link.send(&wrap(table(0)));
    link.send(&wrap(table(1))).encoded_len() < 20
}

#[derive(NetData, NetDelta, Debug, PartialEq)]
struct Generic<T, const N: usize, Marker>([T; N], PhantomData<Marker>);

#[derive(Debug, PartialEq)]
struct NotSendable;

#[derive(NetData, Debug, PartialEq)]
struct WithoutDerive(Table);

#[derive(NetMessage, NetDelta, Debug, PartialEq)]
#[msg(id = 1, no_registry)]
struct Message {
    #[msg(len = u32, max = 1000)]
    table: Option<Box<Table>>,
}

#[derive(NetData, NetDelta, Debug, PartialEq)]
struct Converted(#[msg(via = Table)] Foreign);

#[derive(Clone, Debug, PartialEq)]
struct Foreign(Table);

impl From<Foreign> for Table {
    fn from(foreign: Foreign) -> Self {
        foreign.0
    }
}

impl From<Table> for Foreign {
    fn from(table: Table) -> Self {
        Self(table)
    }
}

#[test]
fn fields_are_compared_through_generics_aliases_pointers_and_via() {
    assert!(is_compared(|table| Generic([table], PhantomData::<NotSendable>)));
    assert!(is_compared(|table| Message { table: Some(table.into()) }));
    assert!(is_compared(|table| Converted(Foreign(table))));
    assert!(is_compared(|table| vec![(0u8, std::rc::Rc::new(table))]));
    assert!(!is_compared(WithoutDerive));
}

#[test]
fn unusual_structs_derive_it() {
    #[derive(NetData, NetDelta, Debug, PartialEq)]
    struct Empty;

    #[derive(NetData, NetDelta, Clone, Copy, Debug, PartialEq)]
    #[repr(C, packed)]
    struct Packed(u8, #[msg(varint)] u64);

    #[derive(NetData, NetDelta)]
    struct Borrowing<'a>(&'a str, std::borrow::Cow<'a, [u8]>);

    #[derive(NetMessage)]
    #[msg(id = 2, no_registry)]
    struct Carrier<T>(Delta<T>);

    let mut link = Link::new();
    link.send(&(Empty, Packed(1, 2)));
    let delta = link.send(&(Empty, Packed(1, 300)));
    assert!(Carrier(delta).to_frame().is_ok());
    assert_eq!(Borrowing("a", b"b".into()).encoded_len(), 8);
}

#[test]
fn a_struct_may_have_more_fields_than_a_word_has_bits() {
    macro_rules! wide {
        ($($type:ty)*) => {
            #[derive(NetData, NetDelta, Debug, Default, PartialEq)]
            struct Wide($($type,)* $($type,)* $($type,)* $($type,)* String, $($type,)* $($type,)* $($type,)*);
        };
    }
    wide!(u8 u16 u32 bool u64 u8 u16 u32 bool u64);

    let (mut link, mut wide) = (Link::new(), Wide::default());
    link.send(&wide);
    (wide.31, wide.32, wide.40, wide.64, wide.70) = (1, 2, "three".into(), true, 4);
    assert!(!link.send(&wide).is_whole());
}

#[test]
fn a_codec_that_cannot_read_its_own_bytes_fails_the_push() {
    struct OneWay;

    impl Encode for OneWay {
        fn encoded_len(&self) -> usize {
            1
        }

        fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            writer.write(&0u8)
        }
    }

    impl Decode<'_> for OneWay {
        fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
            reader.read::<u64>().map(|_| Self)
        }
    }

    let error = Link::new().encoder.push(&vec![OneWay]).unwrap_err();
    assert!(error.to_string().contains("cannot decode what it encoded"), "{error}");
}
