//! Which baseline gives which delta, and what a decoder does with the wrong one.

use std::{env, process};

use netmsg::prelude::*;
use netmsg::{DecodeErrorKind, Delta, DeltaDecoder, DeltaEncoder, EncodeErrorKind};
use support::delta_zoo::{bytes_of, delta_of};

use crate::Link;

type Cells = Vec<u32>;

fn cells(tick: u32) -> Cells {
    [vec![tick], vec![7; 50]].concat()
}

fn push(encoder: &mut DeltaEncoder<Cells>, tick: u32) -> u32 {
    encoder.push(&cells(tick)).unwrap().sequence()
}

#[test]
fn an_encoder_remembers_32_states_that_no_player_was_given() {
    let mut encoder = DeltaEncoder::new();
    let sequences: Vec<_> = (0..40).map(|tick| push(&mut encoder, tick)).collect();
    let mut latest = encoder.push(&cells(40)).unwrap();
    for (tick, sequence) in sequences.into_iter().enumerate() {
        assert_eq!(latest.delta_since(Some(sequence)).is_whole(), 40 - tick >= 32, "{tick}");
    }
}

#[test]
fn a_baseline_of_another_encoder_gives_the_whole_state() {
    let (mut lobby, mut arena) = (DeltaEncoder::new(), DeltaEncoder::new());
    for tick in 0..5 {
        let in_lobby = push(&mut lobby, tick);
        let mut latest = arena.push(&cells(tick)).unwrap();
        assert_eq!(latest.delta_since(Some(in_lobby)), latest.delta_since(None));
    }
}

/// Runs itself twice, as two servers that have pushed equally many states.
#[test]
fn a_baseline_of_another_process_gives_the_whole_state() {
    if let Ok(baseline) = env::var("BASELINE") {
        let mut encoder = DeltaEncoder::new();
        let first = push(&mut encoder, process::id());
        assert!(encoder.push(&cells(0)).unwrap().delta_since(baseline.parse().ok()).is_whole());
        return eprint!("{first}");
    }
    let server = |baseline: &str| {
        let name = "baselines::a_baseline_of_another_process_gives_the_whole_state";
        let mut command = process::Command::new(env::current_exe().unwrap());
        let output = command.args([name, "--nocapture"]).env("BASELINE", baseline).output();
        let said = String::from_utf8(output.unwrap().stderr).unwrap();
        said.parse::<u32>().expect(&said)
    };
    let first = server("none");
    assert_ne!(server(&first.to_string()), first);
}

#[test]
fn a_player_who_has_the_latest_state_gets_no_change() {
    let mut link = Link::new();
    link.send(&cells(0));
    let mut latest = link.encoder.push(&cells(1)).unwrap();
    for baseline in [link.baseline, Some(latest.sequence()), Some(latest.sequence())] {
        assert_eq!(link.decoder.apply(&latest.delta_since(baseline)), Ok(&cells(1)));
    }
}

#[test]
fn a_wrong_baseline_changes_nothing() {
    let mut link = Link::new();
    link.send(&cells(0));
    let (first, second) = (link.delta(&cells(1)), link.delta(&cells(2)));

    let error = link.decoder.apply(&second).unwrap_err();
    assert_eq!(error.kind(), DecodeErrorKind::WrongBaseline);
    assert_eq!(link.decoder.state(), Some(&cells(0)));
    assert_eq!(link.decoder.apply(&first), Ok(&cells(1)));
    assert_eq!(link.decoder.apply(&first).unwrap_err().kind(), DecodeErrorKind::WrongBaseline);
    assert_eq!(link.decoder.apply(&second), Ok(&cells(2)));
}

#[test]
fn after_a_malformed_delta_only_a_whole_state_is_taken() {
    for kept_len in [0, 3, 6] {
        let mut link = Link::new();
        link.send(&cells(0));
        let good = link.delta(&cells(u32::MAX / 2));
        let bytes = bytes_of(&good);
        // The longer cut keeps the header, however many states other tests have pushed meanwhile.
        let cut = &bytes[..if kept_len == 6 { bytes.len() - 2 } else { kept_len }];

        assert_eq!(
            link.decoder.apply(&delta_of(cut)).unwrap_err().kind(),
            DecodeErrorKind::Truncated
        );
        assert_eq!(link.decoder.state(), None);
        let error = link.decoder.apply(&good).unwrap_err();
        assert!(error.to_string().ends_with("has no state, and needs a whole one"), "{error}");
        link.baseline = None;
        link.send(&cells(2));
    }
}

#[test]
fn a_state_that_cannot_be_encoded_leaves_the_encoder_as_it_was() {
    let mut link = Link::new();
    link.send(&cells(0));
    let error = link.encoder.push(&vec![0; 40_000]).unwrap_err();
    assert_eq!(error.kind(), EncodeErrorKind::TooLong);
    assert!(!link.send(&cells(1)).is_whole());
}

#[test]
fn the_types_can_move_between_threads() {
    fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(Delta<Cells>, DeltaEncoder<Cells>, DeltaDecoder<Cells>)>();
}

#[test]
fn no_key_changes_the_bytes_of_the_field() {
    #[derive(NetData)]
    #[msg(big_endian, list_len = u32)]
    struct Foreign(Delta<Cells>);

    assert_eq!(netmsg::to_vec(&Foreign(delta_of(&[1, 2, 3]))).unwrap(), [3, 1, 2, 3]);
}
