//! Holds generated code to the derived Rust, on random and mutated frames.
//!
//! A test gives the frames to a program in the other language, which reads each one and writes it
//! again. The assertions here judge its answers.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::{DecodeError, DecodeErrorKind, FromFrame, ToFrame, UnknownFrame};

use crate::corners::{Corners, GROUPED};
use crate::encoding_corners::EncodingCorners;
use crate::encodings::{self, Encodings};
use crate::hex;
use crate::zoo::{Random, Zoo, mutate};

const VALID_FRAMES: u64 = 2_000;
const MUTATED_FRAMES: u64 = 10_000;

/// The frame that the other language wrote again, or the text of its error.
pub type Answer = Result<Vec<u8>, String>;

/// A message set that both languages know.
pub trait Subject: Random + ToFrame + for<'de> FromFrame<'de> {
    /// The set's name in the schema.
    const NAME: &str;
    const FRAMING: Framing;

    /// Bytes that are equal for equal messages, though a hash table's entries have no order.
    fn canonical(self) -> Vec<u8> {
        self.bytes()
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        Self::FRAMING.write(self, &mut bytes).unwrap();
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Self::FRAMING.frames(bytes).next().unwrap().unwrap().decode()
    }
}

impl Subject for Zoo {
    const NAME: &str = "Zoo";
    const FRAMING: Framing = Framing::ID_LEN;

    fn canonical(mut self) -> Vec<u8> {
        let Self::Collections(it) = &mut self else { return self.bytes() };
        let hashed = BTreeMap::from_iter(it.hashed.drain());
        let sorted = netmsg::to_vec(&(hashed, BTreeSet::from_iter(it.pairs.drain())));
        [self.bytes(), sorted.unwrap()].concat()
    }
}

impl Subject for Corners {
    const NAME: &str = "Corners";
    const FRAMING: Framing = GROUPED;
}

impl Subject for Encodings {
    const NAME: &str = "Encodings";
    const FRAMING: Framing = encodings::FRAMING;
}

impl Subject for EncodingCorners {
    const NAME: &str = "EncodingCorners";
    const FRAMING: Framing = Framing::ID_LEN;
}

/// Frames of random messages, the same ones on every run.
pub fn valid_frames<S: Subject>() -> Vec<Vec<u8>> {
    (0..VALID_FRAMES).map(|seed| S::random(&mut Rng::with_seed(seed)).bytes()).collect()
}

/// Frames with a valid header and a damaged body, the same ones on every run.
pub fn mutated_frames<S: Subject>() -> Vec<Vec<u8>> {
    (0..MUTATED_FRAMES).map(mutated_frame::<S>).collect()
}

fn mutated_frame<S: Subject>(seed: u64) -> Vec<u8> {
    let rng = &mut Rng::with_seed(seed);
    let message = S::random(rng);
    let mut body = message.bytes().split_off(S::FRAMING.header_len());
    match rng.usize(..2 * body.len() + 1) {
        at if at < body.len() => body[at] ^= 1,
        _ => mutate(&mut body, rng),
    }
    let mut frame = Vec::new();
    S::FRAMING.write(&UnknownFrame::new(message.group(), message.id(), body), &mut frame).unwrap();
    frame
}

/// Sends each frame to `run` as a line of hex. It returns a line for each: hex, or an error.
pub fn echo_lines(frames: &[Vec<u8>], run: impl FnOnce(&str) -> String) -> Vec<Answer> {
    let input: String = frames.iter().map(|frame| hex::encode(frame) + "\n").collect();
    let output = run(&input);
    let answers: Vec<_> =
        output.lines().map(|line| hex::decode(line).map_err(|_| line.into())).collect();
    assert_eq!(answers.len(), frames.len());
    answers
}

/// Asserts that each valid frame comes back with the same bytes.
pub fn assert_round_trips<S: Subject>(frames: &[Vec<u8>], answers: Vec<Answer>) {
    assert_eq!(answers.len(), frames.len());
    for (frame, answer) in frames.iter().zip(answers) {
        // A rotation that was read may pack into other bits, and must then do so as in Rust.
        let expected = match &answer {
            Ok(theirs) if theirs != frame => S::from_bytes(frame).unwrap().bytes(),
            _ => frame.clone(),
        };
        assert_eq!(answer.map(hex::encode), Ok(hex::encode(expected)));
    }
}

/// Asserts that the other language refuses the frames that Rust refuses, for the same cause, and reads the same values
/// from the rest.
pub fn assert_same_verdicts<S: Subject>(
    frames: &[Vec<u8>],
    answers: Vec<Answer>,
    is_same_error: fn(&DecodeError, &str) -> bool,
) {
    assert_eq!(answers.len(), frames.len());
    let (mut accepted, mut duplicates, mut differences) = (0, 0, Vec::new());
    for (frame, answer) in frames.iter().zip(answers) {
        let case = hex::encode(frame);
        match (S::from_bytes(frame), answer) {
            (Ok(ours), Ok(theirs)) => {
                let [theirs, ours] = [theirs, ours.bytes()]
                    .map(|frame| hex::encode(S::from_bytes(&frame).unwrap().canonical()));
                assert_eq!(theirs, ours, "{case}");
                accepted += 1;
            }
            (Err(ours), Err(theirs)) if is_same_error(&ours, &theirs) => {
                duplicates += usize::from(ours.kind() == DecodeErrorKind::Duplicate);
            }
            (ours, theirs) => {
                differences.push(format!("{case}: Rust {:?}, the other {theirs:?}", ours.map(drop)))
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    // The mutations must reach both verdicts, and the check for repeated keys.
    assert!((frames.len() / 5..frames.len() * 4 / 5).contains(&accepted), "{accepted} accepted");
    assert!(duplicates > 0);
}
