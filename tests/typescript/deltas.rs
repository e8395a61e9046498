//! TypeScript applies the deltas that Rust makes, and refuses those that Rust refuses.

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::{DecodeErrorKind, Delta, DeltaDecoder, DeltaEncoder};
use serde_json::json;
use support::delta_zoo::versions::{new, old};
use support::delta_zoo::{self, Node, State, bytes_of, delta_of, session};
use support::hex;
use support::zoo::mutate;

use crate::game::{self, Entity, World};
use crate::project::Project;

/// The bytes of each delta that one decoder gets.
type Session = Vec<Vec<u8>>;

/// Runs programs/deltas.ts, and returns its line for each delta.
fn apply(project: &Project, arguments: &[&str], sessions: &[Session]) -> Vec<String> {
    let lines = |deltas: &Session| Vec::from_iter(deltas.iter().map(hex::encode)).join("\n");
    let input: String =
        sessions.iter().flat_map(|it| ["new\n".into(), lines(it), "\n".into()]).collect();
    let answers =
        Vec::from_iter(project.run("deltas.ts", arguments, &input).lines().map(String::from));
    assert_eq!(answers.len(), sessions.concat().len());
    answers
}

/// Asserts that both decoders reach the same states and refuse the same deltas. Returns how many they refuse.
fn assert_agreement(project: &Project, sessions: &[Session]) -> usize {
    let mut answers = apply(project, &["State"], sessions).into_iter();
    let mut refused = 0;
    for (number, deltas) in sessions.iter().enumerate() {
        let mut decoder = DeltaDecoder::<State>::new();
        for (index, (delta, answer)) in deltas.iter().zip(&mut answers).enumerate() {
            let case = format!("session {number}, delta {index}");
            match (decoder.apply(&delta_of(delta)), hex::decode(&answer)) {
                (Ok(state), Ok(bytes)) => {
                    let ours: State = netmsg::from_slice(&netmsg::to_vec(state).unwrap()).unwrap();
                    let theirs: State = netmsg::from_slice(&bytes).unwrap();
                    assert_eq!(ours.hashed, theirs.hashed, "{case}");
                    // As text, which tells -0 from 0, and leaves out the bits of a NaN.
                    assert_eq!(
                        format!("{:?}", ours.ordered),
                        format!("{:?}", theirs.ordered),
                        "{case}"
                    );
                }
                (Err(error), Err(_)) => {
                    let is_wrong_baseline = error.kind() == DecodeErrorKind::WrongBaseline;
                    assert_eq!(
                        answer.starts_with("WrongBaseline"),
                        is_wrong_baseline,
                        "{case}: {error}"
                    );
                    refused += 1;
                }
                (ours, _) => panic!("{case}: Rust {:?}, TypeScript {answer}", ours.map(drop)),
            }
        }
    }
    refused
}

fn zoo_session(seed: u64, len: usize) -> Session {
    session(seed).take(len).map(|(update, _)| bytes_of(&update.state)).collect()
}

#[test]
fn every_shape_reaches_the_same_state() {
    let Some(project) = Project::of(&delta_zoo::schema()) else { return };
    project.lint();
    project.check_types(&[], json!({}));
    let sessions = Vec::from_iter((0..10).map(|seed| zoo_session(seed, 80)));
    assert_eq!(assert_agreement(&project, &sessions), 0);
}

#[test]
fn a_decoder_in_a_vue_store_reaches_and_copies_the_same_states() {
    let Some(project) = Project::of(&delta_zoo::schema()) else { return };
    let deltas = [zoo_session(0, 20), zoo_session(1, 20)].concat();
    let input: String = deltas.iter().map(|delta| hex::encode(delta) + "\n").collect();
    assert_eq!(project.run("in-store.ts", &["State"], &input), "40\n");
}

#[test]
fn mutated_deltas_get_the_same_verdicts() {
    let Some(project) = Project::of(&delta_zoo::schema()) else { return };
    let (rng, mut sessions) = (&mut Rng::with_seed(1), Vec::new());
    for seed in 0..20 {
        let deltas = zoo_session(seed, 3);
        for _ in 0..60 {
            let mut mutated = deltas.clone();
            let victim = &mut mutated[rng.usize(..deltas.len())];
            match rng.usize(..2 * victim.len()) {
                at if at < victim.len() => victim[at] ^= 1 << rng.u8(..8),
                _ => mutate(victim, rng),
            }
            sessions.push(mutated);
        }
    }
    let refused = assert_agreement(&project, &sessions);
    assert!((500..3000).contains(&refused), "{refused} refused");
}

#[test]
fn each_version_reads_the_deltas_of_the_other() {
    let follows = |schema: Schema, read: fn(&[u8]) -> Vec<u8>, session: Vec<(Vec<u8>, Vec<u8>)>| {
        let Some(project) = Project::of(&schema) else { return };
        let (deltas, states): (Session, Vec<_>) = session.into_iter().unzip();
        for (answer, state) in apply(&project, &["Farm"], &[deltas]).iter().zip(states) {
            assert_eq!(read(&hex::decode(answer).expect(answer)), read(&state));
        }
    };
    follows(old::schema(), old::read, new::session());
    follows(new::schema(), new::read, old::session());
}

/// The deltas that take one decoder through these states.
fn deltas_of<T: NetData>(states: impl IntoIterator<Item = T>) -> Session {
    let (mut encoder, mut baseline) = (DeltaEncoder::new(), None);
    let next = |state: T| {
        let mut latest = encoder.push(&state).unwrap();
        let delta = latest.delta_since(baseline);
        baseline = Some(latest.sequence());
        bytes_of(&delta)
    };
    states.into_iter().map(next).collect()
}

#[derive(NetData, NetDelta)]
#[msg(sized = u8)]
struct Narrow(Vec<u8>);

/// Has the bits of `Narrow` in a delta, and no limit on its size.
#[derive(NetData, NetDelta)]
struct Roomy(Vec<u8>);

#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct Growing {
    texts: Delta<Vec<String>>,
    chain: Delta<Node>,
    narrow: Delta<Narrow>,
}

#[derive(MessageSet)]
enum GrowingSet {
    Growing(Growing),
}

#[test]
fn limits_hold_for_a_state_that_grows_a_little_at_a_time() {
    let Some(project) = Project::of(&Schema::new(Framing::ID_LEN).with_set::<GrowingSet>()) else {
        return;
    };
    project.check_types(&[], json!({}));
    let first_refusal = |arguments: &[&str], deltas: Session| {
        let mut answers = apply(&project, arguments, &[deltas]).into_iter().enumerate();
        let (index, answer) = answers.find(|(_, answer)| answer.contains(" at "))?;
        Some((index, answer.split(' ').next()?.to_owned()))
    };

    // Each text counts as 100 bytes. One that is replaced no longer counts.
    let arguments = ["Growing_texts", r#"{"maxMemory": 1000}"#];
    let text = |number: usize| format!("{number:68}");
    let growing = deltas_of((0..20).map(|len| Vec::from_iter((0..len).map(text))));
    assert_eq!(first_refusal(&arguments, growing), Some((11, "MemoryLimit".into())));
    let replaced = deltas_of((0..50).map(|tick| vec![text(0), text(0), text(tick)]));
    assert_eq!(first_refusal(&arguments, replaced), None);

    let link =
        |next: Option<Node>| Node { value: 0, next: next.map(Box::new), children: Vec::new() };
    let chains =
        deltas_of((0..20).map(|len| (0..len).fold(link(None), |chain, _| link(Some(chain)))));
    assert_eq!(
        first_refusal(&["Node", r#"{"maxDepth": 10}"#], chains),
        Some((10, "DepthLimit".into()))
    );

    let lists = deltas_of((250..260).map(|len| Roomy(vec![7; len])));
    assert_eq!(first_refusal(&["Narrow"], lists), Some((4, "TooLong".into())));
}

#[test]
fn the_state_is_updated_in_place() {
    let Some(project) = Project::of(&game::schema()) else { return };
    let world = |tick: u32| {
        let entity =
            |id| (id, Entity { position: [tick as f32, 0.0, 0.0], name: "A long name".into() });
        World { tick, entities: [1, 100 + tick].map(entity).into() }
    };
    let deltas = [deltas_of([world(1), world(2)]), deltas_of([world(3)])].concat();
    let input: String = deltas.iter().map(|delta| hex::encode(delta) + "\n").collect();
    assert_eq!(project.run("in-place.ts", &[], &input), "done\n");
}
