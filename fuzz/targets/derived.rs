//! Derived decoders and encoders, over the two zoos.

#![no_main]

use std::sync::LazyLock;

use fastrand::Rng;
use libfuzzer_sys::fuzz_target;
use netmsg::{DecodeErrorKind, Framing, Limits};
use netmsg_fuzz::encodings::Encodings;
use netmsg_fuzz::message::{self, ZooSet, assert_same};
use netmsg_fuzz::zoo::Zoo;

/// Values for `decode_into` to overwrite.
static USED: LazyLock<(Vec<Zoo>, Vec<Encodings>)> = LazyLock::new(|| (samples(), samples()));

fn samples<S: ZooSet>() -> Vec<S> {
    (0..200).map(|seed| S::random(&mut Rng::with_seed(seed))).collect()
}

fuzz_target!(|input: &[u8]| {
    check(&USED.0, input);
    check(&USED.1, input);
});

fn check<S: ZooSet>(samples: &[S], input: &[u8]) {
    let Some((id, body)) = message::from_input::<S>(input) else { return };
    let bytes = message::frame(id, body);
    let mut rng = Rng::with_seed(input.iter().map(|&byte| u64::from(byte)).sum());
    let alike = samples.iter().filter(|used| used.id() == id).collect::<Vec<_>>();
    let used = rng.choice(alike).unwrap_or(&samples[0]);

    let value = decode(&bytes, &Limits::new(), used);
    if let Some(value) = &value {
        round_trip(value);
        // A value of just the right size, and one of another variant.
        decode(&bytes, &Limits::new(), value);
        decode(&bytes, &Limits::new(), &samples[rng.usize(..samples.len())]);
    }

    // Tighter limits may refuse more, but change no value.
    let tight = Limits::new().with_max_depth(rng.usize(..6)).with_max_memory(rng.usize(..2000));
    if let Some(limited) = decode(&bytes, &tight, used) {
        assert_same(&limited, &value.expect("the default limits are wider"));
    }
}

/// Decodes both afresh and over `used`, which must agree.
fn decode<S: ZooSet>(bytes: &[u8], limits: &Limits, used: &S) -> Option<S> {
    let frame = Framing::ID_LEN.frames(bytes).with_limits(limits).next()?.ok()?;
    let mut reused = used.clone();
    match (frame.decode::<S>(), frame.decode_into(&mut reused)) {
        (Ok(fresh), Ok(())) => {
            assert_same(&fresh, &reused);
            Some(fresh)
        }
        (Err(fresh), Err(refilled)) => {
            assert_eq!(fresh, refilled);
            assert!(fresh.offset().is_none_or(|offset| offset <= frame.body().len()), "{fresh}");
            assert!(fresh.kind() != DecodeErrorKind::UnknownId || used.id() != frame.id());
            assert!(!fresh.to_string().is_empty());
            // What a failure leaves is still valid, so it can be read.
            drop(reused.to_frame());
            None
        }
        (fresh, refilled) => panic!("decode gives {fresh:?}, but decode_into {refilled:?}"),
    }
}

fn round_trip<S: ZooSet>(value: &S) {
    let (frame, body) = (value.to_frame().unwrap(), netmsg::to_vec(value).unwrap());
    assert_eq!((value.frame_len(), value.body_len()), (frame.len(), body.len()));
    assert_eq!(frame, message::frame(value.id(), &body));
    let again = S::from_frame(&frame).unwrap();
    if !value.has_rotation() {
        assert_same(value, &again);
    }

    let mut other_buffer = bytes::BytesMut::from(&b"kept"[..]);
    value.write_frame(&mut other_buffer).unwrap();
    assert_eq!(other_buffer, [b"kept", &frame[..]].concat());
}
