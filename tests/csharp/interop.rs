//! Rust writes, C# reads and writes again; and both ends judge mutated frames alike.

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::{DecodeErrorKind, ToFrame};

use crate::corners::{Corners, GROUPED};
use crate::{program, suite, test_package};
use support::mono::{Dotnet, Program};
use support::zoo::{Random, Zoo, mutate};

const VALID_FRAMES: u64 = 2_000;
const MUTATED_FRAMES: u64 = 10_000;

/// A set, as both languages know it.
trait Subject: Random + ToFrame + Sized {
    const NAME: &str;
    const FRAMING: Framing;

    fn read(frame: &netmsg::Frame<'_>) -> Result<Self, netmsg::DecodeError>;

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        Self::FRAMING.write(self, &mut bytes).unwrap();
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, netmsg::DecodeError> {
        Self::read(&Self::FRAMING.frames(bytes).next().unwrap().unwrap())
    }
}

impl Subject for Zoo {
    const NAME: &str = "Zoo";
    const FRAMING: Framing = Framing::ID_LEN;

    fn read(frame: &netmsg::Frame<'_>) -> Result<Self, netmsg::DecodeError> {
        frame.decode()
    }
}

impl Subject for Corners {
    const NAME: &str = "Corners";
    const FRAMING: Framing = GROUPED;

    fn read(frame: &netmsg::Frame<'_>) -> Result<Self, netmsg::DecodeError> {
        frame.decode()
    }
}

/// For each frame, the bytes that C# wrote again, or its error.
fn echo<S: Subject>(program: &Program, frames: &[Vec<u8>]) -> Vec<Result<Vec<u8>, String>> {
    let input: String = frames.iter().map(|frame| hex::encode(frame) + "\n").collect();
    let output = program.run(&["Echo", S::NAME], &input);
    let answers: Vec<_> =
        output.lines().map(|line| hex::decode(line).map_err(|_| line.into())).collect();
    assert_eq!(answers.len(), frames.len());
    answers
}

fn round_trip<S: Subject>(program: &Program) {
    let frames: Vec<_> =
        (0..VALID_FRAMES).map(|seed| S::random(&mut Rng::with_seed(seed)).bytes()).collect();
    for (seed, (answer, frame)) in echo::<S>(program, &frames).into_iter().zip(&frames).enumerate()
    {
        assert_eq!(answer.map(hex::encode), Ok(hex::encode(frame)), "seed {seed}");
    }
}

/// A valid header, and a body that has been tampered with.
fn mutated<S: Subject>(seed: u64) -> Vec<u8> {
    let rng = &mut Rng::with_seed(seed);
    let message = S::random(rng);
    let mut body = message.bytes().split_off(S::FRAMING.header_len());
    match rng.usize(..2 * body.len() + 1) {
        at if at < body.len() => body[at] ^= 1,
        _ => mutate(&mut body, rng),
    }
    let mut frame = Vec::new();
    let raw = netmsg::UnknownFrame::new(message.group(), message.id(), body);
    S::FRAMING.write(&raw, &mut frame).unwrap();
    frame
}

/// Hash tables come back in any order, so bytes that differ are compared as a multiset.
fn sorted(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.sort_unstable();
    bytes
}

fn same_verdicts<S: Subject>(program: &Program) {
    let frames: Vec<_> = (0..MUTATED_FRAMES).map(mutated::<S>).collect();
    let (mut accepted, mut duplicates) = (0, 0);
    for (answer, frame) in echo::<S>(program, &frames).into_iter().zip(&frames) {
        let case = hex::encode(frame);
        match (S::from_bytes(frame), answer) {
            (Ok(ours), Ok(theirs)) => {
                let (ours, again) = (ours.bytes(), S::from_bytes(&theirs).unwrap().bytes());
                let is_hashed = S::NAME == "Zoo" && frame[0] == 2;
                assert!(ours == again || is_hashed && sorted(ours) == sorted(again), "{case}");
                accepted += 1;
            }
            (Err(ours), Err(_)) => {
                duplicates += u64::from(ours.kind() == DecodeErrorKind::Duplicate)
            }
            (ours, theirs) => panic!("{case}: Rust {:?}, C# {theirs:?}", ours.map(drop)),
        }
    }
    assert!((MUTATED_FRAMES / 5..MUTATED_FRAMES * 4 / 5).contains(&accepted), "{accepted}");
    assert!(duplicates > 0);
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
