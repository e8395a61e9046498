//! Malformed deltas get an error that names the cause.

use std::collections::BTreeMap;
use std::num::NonZero;

use fastrand::Rng;
use netmsg::DecodeErrorKind::{self, *};
use netmsg::prelude::*;
use netmsg::{Delta, DeltaDecoder, Limits, VecMap};
use support::delta_zoo::{Node, State, bytes_of, delta_of, session};
use support::zoo::mutate;

use crate::bits::{change, count, number, whole};
use crate::{Link, round_trip};

/// Applies deltas, of which the last must fail.
#[track_caller]
fn refuses<T: NetData>(deltas: &[Delta<T>], kind: DecodeErrorKind, text: &str) {
    let mut decoder = DeltaDecoder::new();
    let (bad, good) = deltas.split_last().unwrap();
    good.iter().for_each(|delta| assert!(decoder.apply(delta).is_ok()));
    let error = decoder.apply(bad).err().expect("the delta was accepted");
    assert!(error.kind() == kind && error.to_string().contains(text), "{error:?}");
    assert!(decoder.state().is_none());
}

#[test]
fn the_header_and_the_end_are_checked() {
    refuses::<bool>(&[delta_of(&[])], Truncated, "the delta ends");
    refuses::<bool>(&[delta_of(&[2, 0, 0, 0, 0, 0])], Invalid, "kind 2 is unknown");
    refuses::<bool>(&[whole("")], Truncated, "the delta ends");
    refuses::<bool>(&[whole("1 1")], Invalid, "pad the delta are not zero");
    refuses::<bool>(&[whole("1 0000000 0")], TrailingBytes, "1 byte left over");
}

#[test]
fn numbers_and_positions_are_checked() {
    let long_run = format!("{} 1 {}", "0".repeat(33), "0".repeat(40));
    refuses::<Vec<bool>>(&[whole(&long_run)], Invalid, "over 32 bits");
    refuses::<u8>(&[whole("00000000"), change("00000 1 00010000")], Invalid, "number of 8 bits");
    refuses::<Vec<bool>>(&[whole("010 0"), change("010 010 010")], Invalid, "end of the list");
    refuses::<BTreeMap<bool, bool>>(&[whole("1"), change("010 1 10")], Invalid, "end of the map");
}

#[test]
fn a_few_bits_cannot_claim_many_items() {
    #[derive(NetData, NetDelta)]
    struct Wide(#[msg(len = u32)] Vec<()>, #[msg(len = u32)] BTreeMap<u8, ()>);

    let many = count(4_000_000_000);
    refuses::<Wide>(&[whole(&many)], Truncated, "the delta ends");
    refuses::<Wide>(&[whole(&format!("1 {many}"))], Truncated, "the delta ends");
    refuses::<Wide>(&[whole("1 1"), change(&format!("10 {many} 1"))], Truncated, "the delta ends");
    refuses::<Wide>(&[whole("1 1"), change(&format!("01 {many}"))], Truncated, "the delta ends");
}

#[test]
fn the_new_state_must_be_one_that_the_ordinary_decoder_accepts() {
    #[derive(NetData, NetDelta)]
    struct Unit {
        #[msg(quantize(min = 0, max = 2, steps = 1))]
        level: f32,
        #[msg(max = 1)]
        items: Vec<bool>,
    }

    refuses::<Unit>(&[whole("11 1")], Invalid, "Unit.level");
    refuses::<Unit>(&[whole("01 1"), change("10 1 010")], Invalid, "Unit.level");
    refuses::<Unit>(&[whole("00 010 0"), change("01 011 1 0")], TooLong, "Unit.items");
    refuses::<String>(&[whole("1 000"), change("1 100 11111111")], InvalidUtf8, "UTF-8");
    refuses::<char>(&[whole(&number(0xd800, 32))], Invalid, "not a Unicode scalar");
    refuses::<NonZero<u8>>(&[whole("10000000"), change("1 100")], Invalid, "is 0");
    refuses::<Result<(), ()>>(&[whole("1 010 10000000 00000000")], TrailingBytes, "left over");

    let repeat_the_key = "010  010 11 1 0";
    refuses::<BTreeMap<bool, bool>>(&[whole("010 1 1"), change(repeat_the_key)], Duplicate, "key");
    refuses::<VecMap<bool, bool>>(&[whole("010 1 1"), change(repeat_the_key)], Duplicate, "key");
}

#[test]
fn the_depth_limit_holds_for_a_state_that_deepens_a_level_at_a_time() {
    let limits = Limits::new().with_max_depth(10);
    let mut link = Link::to(DeltaDecoder::new().with_limits(limits));
    let mut chain = Node { value: 0, next: None, children: Vec::new() };
    while netmsg::from_slice_with::<Node>(&netmsg::to_vec(&chain).unwrap(), limits).is_ok() {
        link.send(&chain);
        chain = Node { value: 0, next: Some(chain.into()), children: Vec::new() };
    }
    assert_eq!(link.try_send(&chain).unwrap_err().kind(), DepthLimit);
}

#[test]
fn endless_nesting_is_stopped_by_the_stack_limit() {
    let limits = Limits::new().with_max_depth(usize::MAX);
    let ones = delta_of(&[vec![0; 5], vec![0xff; 1 << 20]].concat());
    let error = DeltaDecoder::<Node>::new().with_limits(limits).apply(&ones).unwrap_err();
    assert_eq!(error.kind(), DepthLimit);
}

#[test]
fn a_mutated_delta_is_refused_or_gives_a_valid_state() {
    let (mut rng, mut accepted) = (Rng::with_seed(5), 0);
    for seed in 0..20 {
        let deltas: Vec<_> = session(seed).take(3).map(|(update, _)| update.state).collect();
        for _ in 0..100 {
            let (mut decoder, victim) = (DeltaDecoder::<State>::new(), rng.usize(..deltas.len()));
            for (index, delta) in deltas.iter().enumerate() {
                let mut bytes = bytes_of(delta);
                if index == victim {
                    mutate(&mut bytes, &mut rng);
                }
                if let Ok(state) = decoder.apply(&delta_of(&bytes)) {
                    assert_eq!(state.hashed, round_trip(&state.hashed));
                    assert_eq!(round_trip(state).encoded_len(), state.encoded_len());
                    accepted += usize::from(index == victim);
                }
            }
        }
    }
    assert!(accepted > 50, "only {accepted} mutations were accepted");
}
