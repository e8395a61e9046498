//! C#'s `DeltaDecoder` against Rust's, on valid and damaged deltas. Suite/Deltas.cs is the C# half.

mod arena;
pub mod odd_states;
mod versions;

use fastrand::Rng;
use netmsg::{
    DecodeErrorKind, Delta, DeltaDecoder, DeltaEncoder, Limits, NetData, from_slice, to_vec,
};
use support::agreement::Answer;
use support::delta_zoo::{Node, State, assert_same, bytes_of, delta_of, series, session};
use support::hex;
use support::mono::Program;
use support::zoo::mutate;

use crate::suite;

/// Returns C#'s answer to each delta. Each list of deltas gets a new decoder.
fn follow(
    program: &Program,
    runs: &[Vec<Delta<State>>],
    depth: usize,
    memory: usize,
) -> Vec<Answer> {
    let line = |delta| hex::encode(to_vec(delta).unwrap()) + "\n";
    let input: String =
        runs.iter().flat_map(|run| run.iter().map(line).chain(["\n".into()])).collect();
    let output = program.run(&["Deltas.Follow", &depth.to_string(), &memory.to_string()], &input);
    output.lines().map(|line| hex::decode(line).map_err(|_| line.into())).collect()
}

/// Asserts that both decoders accept the same deltas, and then hold the same state. Returns Rust's
/// error for each delta.
fn assert_decoders_agree(
    program: &Program,
    runs: &[Vec<Delta<State>>],
) -> Vec<Option<DecodeErrorKind>> {
    let answers = follow(program, runs, Limits::DEFAULT_MAX_DEPTH, Limits::DEFAULT_MAX_MEMORY);
    let (mut answers, mut verdicts) = (answers.into_iter(), Vec::new());
    for (run, deltas) in runs.iter().enumerate() {
        let mut decoder = DeltaDecoder::<State>::new();
        for (step, delta) in deltas.iter().enumerate() {
            let ours = decoder.apply(delta).map(|state| to_vec(state).unwrap());
            match (&ours, answers.next().unwrap()) {
                (Ok(ours), Ok(theirs)) => {
                    assert_same(&from_slice(ours).unwrap(), &from_slice(&theirs).unwrap())
                }
                (Err(ours), Err(theirs)) => {
                    let is_wrong_baseline = ours.kind() == DecodeErrorKind::WrongBaseline;
                    assert_eq!(
                        theirs.starts_with("WrongBaseline"),
                        is_wrong_baseline,
                        "{ours}; {theirs}"
                    );
                }
                (ours, theirs) => {
                    panic!(
                        "run {run}, step {step}: Rust {:?}, C# {:?}",
                        ours.as_ref().err(),
                        theirs.err()
                    )
                }
            }
            verdicts.push(ours.err().map(|error| error.kind()));
        }
    }
    verdicts
}

fn sessions_give_what_a_plain_decode_would(program: &Program) {
    let sessions: Vec<Vec<_>> = (0..12).map(|seed| session(seed).take(50).collect()).collect();
    let runs: Vec<Vec<_>> = sessions
        .iter()
        .map(|run| run.iter().map(|(update, _)| update.state.clone()).collect())
        .collect();
    let answers = follow(program, &runs, Limits::DEFAULT_MAX_DEPTH, Limits::DEFAULT_MAX_MEMORY);
    assert_eq!(answers.len(), 12 * 50);
    for ((_, expected), answer) in sessions.iter().flatten().zip(answers) {
        let (plain, theirs) =
            (from_slice::<State>(&to_vec(expected).unwrap()).unwrap(), answer.unwrap());
        // Equal bytes also show that each Dictionary has the sender's order.
        assert!(theirs.starts_with(&to_vec(&plain.ordered).unwrap()));
        assert_eq!(from_slice::<State>(&theirs).unwrap().hashed, plain.hashed);
    }
}

fn damaged_deltas_get_rusts_verdicts(program: &Program) {
    let damaged_run = |seed: u64| -> Vec<_> {
        let rng = &mut Rng::with_seed(seed);
        let mut deltas: Vec<_> = session(seed).take(4).map(|(update, _)| update.state).collect();
        let at = rng.usize(..3);
        let mut bytes = bytes_of(&deltas[at]);
        match rng.usize(..bytes.len() * 5 / 4) {
            index if index < bytes.len() => bytes[index] ^= 1 << rng.u8(..8),
            _ => mutate(&mut bytes, rng),
        }
        deltas[at] = delta_of(&bytes);
        deltas
    };
    let verdicts = assert_decoders_agree(program, &Vec::from_iter((0..600).map(damaged_run)));
    let count = |kind| verdicts.iter().filter(|verdict| **verdict == kind).count();
    let malformed = verdicts.len() - count(None) - count(Some(DecodeErrorKind::WrongBaseline));
    assert!((100..550).contains(&malformed), "{malformed} of 600 were malformed");
}

fn only_a_malformed_delta_costs_the_state(program: &Program) {
    let mut encoder = DeltaEncoder::<State>::new();
    let mut state = series(1).next().unwrap();
    let (mut wholes, mut changes, mut baseline) = (Vec::new(), Vec::new(), None);
    for value in 0..4 {
        state.ordered.tree.value = value;
        let mut latest = encoder.push(&state).unwrap();
        wholes.push(latest.delta_since(None));
        changes.push(latest.delta_since(baseline));
        baseline = Some(latest.sequence());
    }
    let too_long = delta_of(&[bytes_of(&changes[2]), vec![0]].concat());
    let run = [
        &changes[1],
        &wholes[0],
        &changes[2],
        &changes[1],
        &too_long,
        &changes[2],
        &wholes[2],
        &changes[3],
    ];
    let verdicts = assert_decoders_agree(program, &[run.map(Clone::clone).into()]);
    let accepted = Vec::from_iter(verdicts.iter().map(Option::is_none));
    assert_eq!(accepted, [false, true, false, true, false, false, true, true]);
}

/// Returns a function that gives each state's delta from the state before.
pub fn delta_stream<T: NetData>() -> impl FnMut(&T) -> Delta<T> {
    let (mut encoder, mut baseline) = (DeltaEncoder::new(), None);
    move |state| {
        let mut latest = encoder.push(state).unwrap();
        let delta = latest.delta_since(baseline);
        baseline = Some(latest.sequence());
        delta
    }
}

/// Returns the deltas of a state that `step` changes again and again.
fn deltas_of_steps(steps: usize, mut step: impl FnMut(&mut State, usize)) -> Vec<Delta<State>> {
    let (mut delta_of_next, mut state) = (delta_stream(), series(1).next().unwrap());
    let next = |index| {
        step(&mut state, index);
        delta_of_next(&state)
    };
    (0..steps).map(next).collect()
}

fn limits_hold_for_the_whole_state(program: &Program) {
    let leaf = || Node { value: 0, next: None, children: Vec::new() };
    let first_error = |deltas| {
        let answers = follow(program, &[deltas], 20, 400_000);
        answers.into_iter().enumerate().find_map(|(at, answer)| Some((at, answer.err()?)))
    };

    let growing = deltas_of_steps(40, |state, _| {
        state.ordered.tree.children.extend((0..200).map(|_| leaf()))
    });
    let (at, error) = first_error(growing).unwrap();
    assert!(at > 5 && error.starts_with("MemoryLimit: Delta<State>.ordered."), "{at}: {error}");

    let deepening = deltas_of_steps(30, |state, depth| {
        let chain = (0..depth).fold(leaf(), |next, _| Node { next: Some(next.into()), ..leaf() });
        state.ordered.tree = chain;
    });
    let (at, error) = first_error(deepening).unwrap();
    assert!(at == 20 && error.starts_with("DepthLimit"), "{at}: {error}");

    // Memory that is given back must be counted as free again, wherever the large list moves.
    let moving = deltas_of_steps(60, |state, at| {
        state.ordered.tree.children = (0..60).map(|_| leaf()).collect();
        state.ordered.tree.children[at].children = (0..200).map(|_| leaf()).collect();
        state.hashed.by_id =
            (0..100).map(|key| (100 * at as u32 + key, Some("x".repeat(99)))).collect();
    });
    assert_eq!(first_error(moving), None);
}

pub fn run_all(program: &Program) {
    sessions_give_what_a_plain_decode_would(program);
    damaged_deltas_get_rusts_verdicts(program);
    only_a_malformed_delta_costs_the_state(program);
    limits_hold_for_the_whole_state(program);
    odd_states::any_type_can_be_a_state(program);
}

#[test]
fn mono_holds_the_state_that_was_pushed() {
    let Some(suite) = suite() else { return };
    sessions_give_what_a_plain_decode_would(suite);
    odd_states::any_type_can_be_a_state(suite);
}

#[test]
fn mono_refuses_the_deltas_that_rust_does() {
    let Some(suite) = suite() else { return };
    damaged_deltas_get_rusts_verdicts(suite);
    only_a_malformed_delta_costs_the_state(suite);
}

#[test]
fn mono_limits_the_whole_state_over_many_deltas() {
    let Some(suite) = suite() else { return };
    limits_hold_for_the_whole_state(suite);
}
