//! The patchers of Rust, C# and TypeScript make the same bytes, and refuse the same frames.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Seek, Write};
use std::sync::LazyLock;

use fastrand::Rng;
use netmsg::schema::resolved::Protocol;
use netmsg::sync::Numbered;
use support::agreement::{Subject, echo_lines};
use support::corners::Corners;
use support::encoding_corners::EncodingCorners;
use support::encodings::Encodings;
use support::hex;
use support::sync::{Series, bodies, encoder_of, receiver};
use support::tools::succeed;
use support::zoo::{Zoo, mutate};
use support::{arena, delta_zoo, encoding_corners, encodings, in_repository};

use super::game::{self, Arena, dotnet, mono, scripts};
use super::hostile;

/// The frames that one connection gets.
type Session = Vec<Vec<u8>>;

/// Series of every type and encoding.
static SERIES: LazyLock<Vec<Series>> = LazyLock::new(|| {
    fn of<S: Subject>(json: &str) -> Vec<Series> {
        let protocol = Protocol::from_json(json).unwrap();
        (0..80).map(|seed| Series::random::<S>(&protocol, seed, 12)).collect()
    }
    let zoo = fs::read_to_string(in_repository("tests/data/vectors/zoo.schema.json")).unwrap();
    let corners = support::corners::add_sets(netmsg::schema::Schema::new(Zoo::FRAMING));
    let mut all = [
        of::<Zoo>(&zoo),
        of::<Corners>(&corners.to_json().unwrap()),
        of::<Encodings>(&encodings::schema().to_json().unwrap()),
        of::<EncodingCorners>(&encoding_corners::schema().to_json().unwrap()),
    ]
    .concat();
    let (rng, shapes) = (&mut Rng::with_seed(1), encoder_of(&delta_zoo::schema(), "Expected"));
    for seed in 0..12 {
        let states = delta_zoo::series(seed).take(25).map(|state| delta_zoo::Expected { state });
        all.push(Series::new(&shapes, (0, 2), bodies(states), rng));
    }
    let worlds = arena::trace(1).take(20).chain(arena::tumbling_trace(1).take(10));
    let arena = encoder_of(&game::schema(), "Arena");
    all.push(Series::new(&arena, (0, 21), bodies(worlds.map(Arena)), rng));
    all
});

/// Each line of the file is a frame, and the body that it gives. A table begins a new series.
fn pinned() -> Vec<Series> {
    let mut all = Vec::<Series>::new();
    for line in fs::read_to_string(in_repository("tests/data/vectors/sync.txt")).unwrap().lines() {
        let mut words = line.split(' ').map(|word| hex::decode(word).unwrap());
        match (words.next().unwrap(), words.next(), all.last_mut()) {
            (frame, Some(body), Some(series)) => {
                series.frames.push(frame);
                series.bodies.push(body);
            }
            (table, ..) => all.push(Series { frames: vec![table], bodies: Vec::new() }),
        }
    }
    all
}

/// The start of each series, with one frame or its table damaged.
fn damaged_sessions() -> Vec<Session> {
    let (rng, mut sessions) = (&mut Rng::with_seed(2), Vec::new());
    for series in SERIES.iter().filter(|series| series.bodies[0].len() < 4_000) {
        for _ in 0..12 {
            let mut frames = series.frames[..5].to_vec();
            let victim = &mut frames[[0, 0, 1, 2, 3, 4][rng.usize(..6)]];
            let mut bits = victim.split_off(1);
            match rng.usize(..=4 * bits.len() / 3) {
                at if at < bits.len() => bits[at] ^= 1 << rng.u8(..8),
                _ => mutate(&mut bits, rng),
            }
            victim.extend(bits);
            sessions.push(frames);
        }
    }
    sessions
}

/// Numbered states whose numbers wrap, and which build on older and newer baselines. The last names one that is gone.
fn numbered_session(seed: u64) -> Session {
    let (mut rng, encoder) = (Rng::with_seed(seed), encoder_of(&delta_zoo::schema(), "Expected"));
    let (mut frames, mut held) = (vec![encoder.table_body(0, 2)], Vec::new());
    let states = delta_zoo::series(seed).take(25).map(|state| delta_zoo::Expected { state });
    for (count, body) in (0..).zip(bodies(states)) {
        held.drain(..rng.usize(..3).min(held.len().saturating_sub(1)));
        let back = held.len() as u8;
        let (frame, baseline) =
            encoder.encode(&body.into(), held.first().map(|it| (it, back))).unwrap();
        let (number, back) =
            ((u32::MAX - 9).wrapping_add(count), if count == 24 { 24 } else { back });
        frames.push(Numbered { number, back }.join(&frame));
        held.push(baseline);
    }
    frames
}

/// The body that each frame gives, which is empty for a table, up to the first that is refused.
fn patched_by_rust(session: &Session) -> Vec<Vec<u8>> {
    let mut client = receiver();
    let read =
        |frame: &Vec<u8>| Some(client.read(frame).ok()?.map_or(Vec::new(), |it| it.body.into()));
    session.iter().map_while(read).collect()
}

/// `run` takes a line of hex for each frame, and an empty one before each session.
fn assert_agrees_with_rust(run: impl Fn(&str) -> String) {
    let valid = SERIES.iter().cloned().chain(pinned()).map(|series| series.frames);
    let mut sessions = Vec::from_iter(valid.chain(hostile::sessions().map(|(frames, _)| frames)));
    sessions.extend((0..12).map(numbered_session));
    let tables = BTreeSet::from_iter(sessions.iter().map(|session| session[0].clone()));
    sessions.extend(damaged_sessions());
    let lines = Vec::from_iter(sessions.iter().flat_map(|it| [&[Vec::new()], &it[..]].concat()));
    let mut answers = echo_lines(&lines, run).into_iter();
    for session in &sessions {
        let theirs = Vec::from_iter(answers.by_ref().take(session.len() + 1).skip(1));
        let accepted = Vec::from_iter(theirs.iter().map_while(|it| it.clone().ok()));
        // A damaged table may describe nonsense. It is enough that the program survives it.
        let is_damaged = !tables.contains(&session[0]);
        let case = || Vec::from_iter(session.iter().take(accepted.len() + 1).map(hex::encode));
        assert!(is_damaged || accepted == patched_by_rust(session), "{:?}", case());
    }
}

#[test]
fn rust_gets_the_ordinary_bytes_of_every_state() {
    for (index, series) in SERIES.iter().cloned().chain(pinned()).enumerate() {
        assert!(patched_by_rust(&series.frames)[1..] == series.bodies, "series {index}");
    }
    assert!((0..12).all(|seed| patched_by_rust(&numbered_session(seed)).len() == 25));
    let refused = |session: &&Session| patched_by_rust(session).len() < session.len();
    let sessions = damaged_sessions();
    let share = 100 * sessions.iter().filter(refused).count() / sessions.len();
    assert!((40..95).contains(&share), "{share}% were refused");
}

#[test]
fn changes_are_never_much_larger_than_the_whole_state() {
    for series in &*SERIES {
        for (frame, body) in series.frames[1..].iter().zip(&series.bodies) {
            assert!(frame.len() <= body.len() * 3 / 2 + 8, "{} for {}", frame.len(), body.len());
        }
    }
}

#[test]
fn hostile_frames_are_refused_by_name() {
    for (frames, cause) in hostile::sessions() {
        let mut client = receiver();
        let error = frames.iter().find_map(|frame| client.read(frame).err()).expect(cause);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn mono_agrees() {
    let Some(program) = mono() else { return };
    assert_agrees_with_rust(|input| program.run(&["patch"], input));
}

#[test]
fn dotnet_agrees() {
    let Some(program) = dotnet() else { return };
    assert_agrees_with_rust(|input| program.run(&["patch"], input));
}

#[test]
fn typescript_agrees() {
    let Some(scripts) = scripts() else { return };
    assert_agrees_with_rust(|input| {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
        succeed(scripts.command("patch.ts").stdin(stdin))
    });
}
