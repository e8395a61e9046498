//! Generics in all their forms, and odd items.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::marker::PhantomData;

use netmsg::prelude::*;
use netmsg::{Decode, Encode, NetData};

use crate::{assert_wire, bytes, refusal};

#[derive(Debug, Default, PartialEq)]
struct Unsendable;

trait Game {
    type Score;
}

impl Game for Unsendable {
    type Score = u8;
}

#[test]
fn parameters_with_defaults_constants_and_where_clauses() {
    #[derive(NetData, Debug, PartialEq)]
    struct Grid<T = u8, const N: usize = 2>([T; N])
    where
        T: Copy;
    #[derive(NetData, Debug, PartialEq)]
    enum Either<L, R> {
        Left(L),
        Right { value: R },
    }
    assert_wire::<Grid>(Grid([1, 2]), "01 02");
    assert_wire(Either::<u8, Grid<i8, 1>>::Right { value: Grid([-1]) }, "01000000 ff");
    assert_eq!(Grid::<u32, 3>::FIXED_LEN, Some(12));
}

#[test]
fn only_what_reaches_the_wire_is_bounded() {
    #[derive(NetData, Debug, PartialEq)]
    struct Board<G: Game<Score = u8>, M, K> {
        best: G::Score,
        all: Vec<<G as Game>::Score>,
        marker: PhantomData<M>,
        #[msg(skip)]
        cache: K,
    }
    #[derive(NetData)]
    struct Table<S: BuildHasher + Default>(HashMap<u8, u8, S>);
    assert_wire(
        Board::<Unsendable, Unsendable, _> {
            best: 1,
            all: vec![2],
            marker: PhantomData,
            cache: Unsendable,
        },
        "01 0100 02",
    );
    assert_eq!(netmsg::from_slice::<Table<RandomState>>(&bytes("0100 0102")).unwrap().0[&1], 2);
}

#[test]
fn bound_replaces_the_inferred_ones() {
    #[derive(NetData, Debug, PartialEq)]
    struct Id<T>(u8, PhantomData<T>);
    #[derive(NetData, Debug, PartialEq)]
    #[msg(bound = "")]
    struct Link<T>(Id<T>);
    #[derive(NetData, Debug, PartialEq)]
    #[msg(bound = "A: NetData, B: Encode + Decode<'de>")]
    struct Pair<A, B>(A, B);
    assert_wire(Link::<Unsendable>(Id(1, PhantomData)), "01");
    assert_wire(Pair(1u8, 2u8), "01 02");
}

#[test]
fn several_lifetimes_and_borrowing_parameters() {
    #[derive(NetData, Debug, PartialEq)]
    struct Inner<'de>(&'de str);
    #[derive(NetMessage, Debug, PartialEq)]
    #[msg(id = 1)]
    struct Outer<'a, 'b: 'a, T>(Vec<Inner<'a>>, &'b [u8], T);
    let value = Outer(vec![Inner("a")], &[1], "b");
    assert_eq!(Outer::from_frame(&value.to_frame().unwrap()), Ok(value));
}

#[test]
fn types_that_contain_themselves() {
    #[derive(NetData, Debug, PartialEq)]
    struct List<T>(T, Option<Box<Self>>);
    #[derive(NetData, Debug, PartialEq)]
    struct Folder(Vec<Entry>);
    #[derive(NetData, Debug, PartialEq)]
    struct Entry(u8, [Folder; 1]);
    assert_wire(List(1u8, Some(Box::new(List(2, None)))), "01 01 02 00");
    assert_wire(Folder(vec![Entry(1, [Folder(vec![])])]), "0100 01 0000");
    assert_eq!((List::<u8>::FIXED_LEN, Entry::FIXED_LEN), (None, None));
}

#[test]
fn unit_packed_and_empty() {
    #[derive(NetData, Debug, PartialEq)]
    struct Unit;
    #[derive(NetData, Clone, Copy, Debug, PartialEq)]
    #[repr(C, packed(1))]
    struct Packed(u8, u32);
    #[derive(NetData)]
    enum Never {}
    #[derive(MessageSet)]
    enum Nothing {}
    assert_wire((Unit, Packed(1, 2)), "01 02000000");
    assert_eq!(refusal::<Never>("00000000").kind(), netmsg::DecodeErrorKind::UnknownTag);
    assert!(Nothing::from_frame(&crate::framed(0, "")).is_err());
}

#[test]
fn discriminants_that_are_negative_computed_or_wider_than_the_tag() {
    const BASE: u64 = 1 << 4;
    #[derive(NetData, Debug, PartialEq)]
    #[repr(u64)]
    enum Computed {
        A = BASE + Self::STEP,
        B(u8),
    }
    impl Computed {
        const STEP: u64 = 2;
    }
    #[derive(NetData, Debug, PartialEq)]
    #[msg(tag = i8)]
    #[repr(i32)]
    enum Signed {
        Low = -128,
        #[msg(unknown)]
        Other(i8),
        AfterOther,
    }
    assert_wire([Computed::A, Computed::B(1)], "12000000 13000000 01");
    assert_wire([Signed::Low, Signed::Other(-127), Signed::AfterOther], "80 81 82");
}

#[test]
fn fields_and_variants_under_cfg() {
    #[derive(NetData, Debug, PartialEq)]
    #[msg(tag = u8)]
    enum Gated {
        #[cfg(any())]
        Gone(Missing),
        Kept(#[cfg(any())] Missing, #[cfg_attr(test, msg(len = u8))] String),
    }
    assert_wire(Gated::Kept("a".into()), "00 01 61");
}

include!("hundreds.in");

#[test]
fn hundreds_of_variants() {
    assert_wire([Hundreds::V0, Hundreds::V299], "0000 2b01");
}
