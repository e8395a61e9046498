//! The encoding keys, and the field types that came with them.

mod arithmetic;
mod hostile;
mod keys;
mod types;
mod vectors;

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::{DecodeErrorKind, EncodeBody};
use support::encodings::{self, Encodings, FRAMING};
use support::zoo::{Random, mutate};
use support::{foreign, in_repository};

use crate::only_frame;

fn frame_of(message: &Encodings) -> Vec<u8> {
    let mut frame = Vec::new();
    FRAMING.write(message, &mut frame).unwrap();
    frame
}

#[test]
fn random_values_round_trip_at_the_size_they_announce() {
    let mut reused = Encodings::random(&mut Rng::with_seed(0));
    for seed in 0..2_000 {
        let message = Encodings::random(&mut Rng::with_seed(seed));
        let bytes = frame_of(&message);
        let frame = only_frame(FRAMING, &bytes);
        assert_eq!(frame.body().len(), message.body_len(), "{message:?}");
        assert_eq!(frame.decode::<Encodings>().unwrap(), message);
        frame.decode_into(&mut reused).unwrap();
        assert_eq!(reused, message);
    }
}

#[test]
fn damaged_bodies_are_refused_or_read_the_same_way_by_both_decoders() {
    for seed in 0..10_000 {
        let rng = &mut Rng::with_seed(seed);
        let mut reused = Encodings::random(rng);
        let mut body = netmsg::to_vec(&reused).unwrap();
        mutate(&mut body, rng);
        let bytes = netmsg::UnknownFrame::new(0, reused.id(), body).to_frame().unwrap();
        let frame = only_frame(Framing::ID_LEN, &bytes);
        let refilled = frame.decode_into(&mut reused).map(|()| frame_of(&reused));
        let fresh = frame.decode().map(|message| frame_of(&message));
        assert_eq!(refilled, fresh, "seed {seed}");
        if let Err(error) = fresh {
            assert!(error.offset().is_some() && !error.path().is_empty(), "{error}");
        }
    }
}

#[test]
fn every_cut_is_reported_as_truncated() {
    for seed in 0..100 {
        let message = encodings::BigEndian::random(&mut Rng::with_seed(seed));
        let body = netmsg::to_vec(&message).unwrap();
        for len in 0..body.len() {
            let error = netmsg::from_slice::<encodings::BigEndian>(&body[..len]).unwrap_err();
            assert_eq!(error.kind(), DecodeErrorKind::Truncated, "{error}");
        }
    }
}

#[test]
fn the_schemas_are_current() {
    encodings::schema().assert_current(in_repository("tests/data/vectors/encodings.schema.json"));
    foreign::schema().assert_current(in_repository("tests/data/vectors/foreign.schema.json"));
}
