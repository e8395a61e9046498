//! Rust writes, C# reads and writes again; and both ends judge mutated frames alike.

use fastrand::Rng;
use support::agreement::{self, Answer, Subject};
use support::corners::{Corners, GROUPED};
use support::mono::{Dotnet, Program};
use support::zoo::{Random, Zoo};

use crate::{program, suite, test_package};

fn echo<S: Subject>(program: &Program, frames: &[Vec<u8>]) -> Vec<Answer> {
    agreement::echo_lines(frames, |input| program.run(&["Echo", S::NAME], input))
}

fn round_trip<S: Subject>(program: &Program) {
    let frames = agreement::valid_frames::<S>();
    agreement::assert_round_trips::<S>(&frames, echo::<S>(program, &frames));
}

fn same_verdicts<S: Subject>(program: &Program) {
    let frames = agreement::mutated_frames::<S>();
    agreement::assert_same_verdicts::<S>(&frames, echo::<S>(program, &frames));
}

fn absent_fields_get_rusts_defaults(program: &Program) {
    let mut empty = Vec::new();
    GROUPED.write(&netmsg::UnknownFrame::new(0, 3, []), &mut empty).unwrap();
    let full = Corners::from_bytes(&empty).unwrap().bytes();
    assert_eq!(echo::<Corners>(program, &[empty]), [Ok(full.clone())]);
    assert_eq!(program.run(&["NewDefaults"], "").trim(), hex::encode(full));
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
    round_trip::<Zoo>(suite);
    round_trip::<Corners>(suite);
    absent_fields_get_rusts_defaults(suite);
    nans_keep_their_bits(suite);
}

#[test]
fn mono_accepts_the_mutated_frames_that_rust_does() {
    let Some(suite) = suite() else { return };
    same_verdicts::<Zoo>(suite);
    same_verdicts::<Corners>(suite);
}

#[test]
fn dotnet_agrees_too() {
    let Some(dotnet) = Dotnet::find() else { return };
    let suite = &dotnet.compile(&[test_package().path(), &program("Suite")]);
    round_trip::<Zoo>(suite);
    round_trip::<Corners>(suite);
    absent_fields_get_rusts_defaults(suite);
    nans_keep_their_bits(suite);
    same_verdicts::<Zoo>(suite);
    same_verdicts::<Corners>(suite);
    crate::behaviour::run_all(suite);
}

#[test]
fn the_package_builds_for_net_standard_without_warnings() {
    let Some(dotnet) = Dotnet::find() else { return };
    dotnet.check_library(&[test_package().path()]);
}
