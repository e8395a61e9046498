//! Rust writes, C# reads and writes again; and both ends judge mutated frames alike.

use std::time::Duration;

use fastrand::Rng;
use netmsg::{DecodeError, DecodeErrorKind, ToFrame};
use support::agreement::{self, Answer, Subject};
use support::corners::{Corners, GROUPED};
use support::encoding_corners::EncodingCorners;
use support::encodings::Encodings;
use support::hex;
use support::mono::{Dotnet, Program, check_class};
use support::zoo::{Random, Zoo};

use crate::{program, suite, test_package};

fn echo<S: Subject>(program: &Program, frames: &[Vec<u8>]) -> Vec<Answer> {
    agreement::echo_lines(frames, |input| program.run(&["Echo", S::NAME], input))
}

fn round_trip<S: Subject>(program: &Program) {
    let frames = agreement::valid_frames::<S>();
    agreement::assert_round_trips::<S>(&frames, echo::<S>(program, &frames));
}

/// Whether C#'s error is of the kind of Rust's, or is the one that C# finds first in a frame with two faults.
fn is_same_error(ours: &DecodeError, theirs: &str) -> bool {
    let (kind, text) = theirs.split_once(" in ").unwrap();
    let field = ours.path().split(['.', '[']).next().unwrap().to_owned();
    match (ours.kind(), kind) {
        (DecodeErrorKind::NegativeLength, "InvalidLength")
        | (DecodeErrorKind::InvalidUtf8, "InvalidText")
        | (DecodeErrorKind::Invalid, "InvalidValue" | "InvalidText" | "UnknownTag") => true,
        (ours, _) if format!("{ours:?}") == kind => true,
        // C# compares a count with the bytes that are left before it reads any item.
        (_, "Truncated") => text.contains(&format!(").{field}")),
        // Rust checks the size of a run of fixed-size fields before it reads any of them.
        (DecodeErrorKind::Truncated, "InvalidValue" | "InvalidText" | "UnknownTag") => true,
        _ => false,
    }
}

/// `duration` returns a message's `Duration`. Those that a `TimeSpan` cannot hold exactly are left
/// out here, and EncodingChecks.cs tests them.
fn same_verdicts<S: Subject>(program: &Program, duration: fn(&S) -> Option<Duration>) {
    let is_inexact = |duration: Duration| {
        !duration.as_nanos().is_multiple_of(100)
            || i64::try_from(duration.as_nanos() / 100).is_err()
    };
    let mut frames = agreement::mutated_frames::<S>();
    frames.retain(|frame| {
        !S::from_bytes(frame).is_ok_and(|message| duration(&message).is_some_and(is_inexact))
    });
    agreement::assert_same_verdicts::<S>(&frames, echo::<S>(program, &frames), is_same_error);
}

fn valid_frames_agree(program: &Program) {
    round_trip::<Zoo>(program);
    round_trip::<Corners>(program);
    round_trip::<Encodings>(program);
    round_trip::<EncodingCorners>(program);
    absent_fields_get_rusts_defaults(program);
    nans_keep_their_bits(program);
}

fn mutated_frames_agree(program: &Program) {
    same_verdicts::<Zoo>(program, |_| None);
    same_verdicts::<Corners>(program, |_| None);
    same_verdicts(program, |message| {
        if let Encodings::Cooldown(it) = message { Some(it.left) } else { None }
    });
    same_verdicts(program, EncodingCorners::duration);
}

fn absent_fields_get_rusts_defaults(program: &Program) {
    let mut empty = Vec::new();
    GROUPED.write(&netmsg::UnknownFrame::new(0, 3, []), &mut empty).unwrap();
    let full = Corners::from_bytes(&empty).unwrap().bytes();
    assert_eq!(echo::<Corners>(program, &[empty]), [Ok(full.clone())]);
    assert_eq!(program.run(&["NewDefaults"], "").trim(), hex::encode(full));

    let empty = netmsg::UnknownFrame::new(0, 2, []).to_frame().unwrap();
    assert_eq!(
        echo::<EncodingCorners>(program, &[empty]),
        [Ok(EncodingCorners::defaults().bytes())]
    );
}

fn nans_keep_their_bits(program: &Program) {
    let frames = [0x7fc0_0000, 0xffc0_0000, 0x7fa0_0001, 0xffff_ffff].map(|bits| {
        let mut scalars = support::zoo::Scalars::random(&mut Rng::with_seed(1));
        scalars.single = f32::from_bits(bits);
        scalars.position.y = scalars.single;
        scalars.double = f64::from_bits(0x7ff0 << 48 | u64::from(bits));
        Zoo::from(scalars).bytes()
    });
    assert_eq!(echo::<Zoo>(program, &frames), frames.map(Ok));
}

#[test]
fn random_values_come_back_byte_for_byte_from_mono() {
    let Some(suite) = suite() else { return };
    valid_frames_agree(suite);
}

#[test]
fn mono_accepts_the_mutated_frames_that_rust_does() {
    let Some(suite) = suite() else { return };
    mutated_frames_agree(suite);
}

#[test]
fn dotnet_agrees_too() {
    let Some(dotnet) = Dotnet::find() else { return };
    let suite = &dotnet.compile(&[test_package().path(), &check_class(), &program("Suite")]);
    valid_frames_agree(suite);
    mutated_frames_agree(suite);
    crate::behaviour::run_all(suite);
    crate::vectors::run_all(suite);
    crate::deltas::run_all(suite);
}

#[test]
fn the_package_builds_for_net_standard_without_warnings() {
    let Some(dotnet) = Dotnet::find() else { return };
    dotnet.check_library(&[test_package().path()]);
}
