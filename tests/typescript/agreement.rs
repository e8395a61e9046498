//! Rust writes, TypeScript reads and writes again; and both judge mutated frames alike.

use netmsg::schema::Schema;
use netmsg::{DecodeError, Framing, UnknownFrame};
use serde_json::json;
use support::agreement::{
    Answer, Subject, assert_round_trips, assert_same_verdicts, echo_lines, mutated_frames,
    valid_frames,
};
use support::corners::{self, Bulk, Corners};
use support::encodings::{self, Encodings};
use support::zoo::Zoo;

use crate::project::Project;

pub fn zoo_schema() -> Schema {
    corners::add_sets(Schema::new(Framing::ID_LEN).with_set::<Zoo>())
}

/// For each frame, the bytes that TypeScript wrote again, or the kind and path of its error.
pub fn echo(project: &Project, set: &str, frames: &[Vec<u8>]) -> Vec<Answer> {
    echo_lines(frames, |input| project.run("echo.ts", &[set], input))
}

/// Whether TypeScript's error has the kind and path of Rust's.
fn is_same_error(ours: &DecodeError, theirs: &str) -> bool {
    // A schema has only the name after `rename`.
    let expected = format!("{:?} at {}", ours.kind(), ours.path().replace("player_id", "playerID"));
    // Nor does it show that a `with` field ends a run of fixed-size fields. So of these two faults
    // in one frame, each side finds another first.
    expected == theirs || (expected == "Invalid at letter" && theirs == "Truncated at cooldown")
}

fn agrees<S: Subject>(project: &Project) {
    let frames = valid_frames::<S>();
    assert_round_trips::<S>(&frames, echo(project, S::NAME, &frames));
    let stored =
        echo_lines(&frames, |input| project.run("echo.ts", &[S::NAME, "--in-store"], input));
    assert_round_trips::<S>(&frames, stored);

    let frames = mutated_frames::<S>();
    let mut answers =
        echo_lines(&frames, |input| project.run("echo.ts", &[S::NAME, "--mark-nan"], input));
    for (frame, answer) in frames.iter().zip(&mut answers) {
        // JavaScript does not keep the bits of a NaN, so only the verdict is compared.
        if let (Ok(ours), Err("has a NaN")) =
            (S::from_bytes(frame), answer.as_ref().map_err(String::as_str))
        {
            *answer = Ok(ours.bytes());
        }
    }
    assert_same_verdicts::<S>(&frames, answers, is_same_error);
}

#[test]
fn the_zoo_agrees_with_rust() {
    let Some(project) = Project::of(&zoo_schema()) else { return };
    agrees::<Zoo>(&project);
    agrees::<Corners>(&project);
}

#[test]
fn every_encoding_agrees_with_rust() {
    let Some(project) = Project::of(&encodings::schema()) else { return };
    agrees::<Encodings>(&project);
}

fn frame_of(framing: Framing, id: i32, body: &[u8]) -> Vec<u8> {
    let mut frame = Vec::new();
    framing.write(&UnknownFrame::new(0, id, body), &mut frame).unwrap();
    frame
}

#[test]
fn absent_fields_get_rusts_defaults() {
    let Some(project) = Project::of(&zoo_schema()) else { return };
    let empty = frame_of(corners::GROUPED, 3, &[]);
    let full = Corners::from_bytes(&empty).unwrap().bytes();
    assert_eq!(echo(&project, "Corners", &[empty]), [Ok(full)]);
}

#[test]
fn the_limits_refuse_what_rusts_do() {
    let Some(project) = Project::of(&zoo_schema()) else { return };
    let heavy = |units: u32, pages: usize| {
        let pages =
            [&(pages as u32).to_le_bytes()[..], &[&[1][..], &[0; 32768]].concat().repeat(pages)]
                .concat();
        frame_of(corners::WIDE, 20, &[&units.to_le_bytes()[..], &pages, &[0; 8]].concat())
    };
    let frames = [
        heavy(u32::MAX, 0),
        heavy(1 << 20 | 1, 0),
        heavy(1 << 20, 0),
        heavy(1 << 20, 1),
        heavy(9, 2),
    ];
    let ours = frames.iter().map(|frame| {
        let read = corners::WIDE.frames(frame).next().unwrap().unwrap().decode::<Bulk>();
        read.map(|_| frame.clone())
            .map_err(|error| format!("{:?} at {}", error.kind(), error.path()))
    });
    assert_eq!(echo(&project, "Bulk", &frames), ours.collect::<Vec<_>>());

    // A `Nested` whose tree is a chain of boxes, around the depth limit.
    let chain =
        |links| frame_of(Framing::ID_LEN, 3, &[&[0; 3][..], &vec![2; links], &[0; 5]].concat());
    let frames = [99, 100, 101, 100_000].map(chain);
    let ours = frames.iter().map(|frame| {
        let error = Zoo::from_bytes(frame).unwrap_err();
        Err(format!("{:?} at {}", error.kind(), error.path()))
    });
    assert_eq!(echo(&project, "Zoo", &frames), ours.collect::<Vec<_>>());
}

#[test]
fn generated_code_passes_the_linter_and_the_type_checker() {
    for schema in [zoo_schema(), encodings::schema(), Schema::new(Framing::ID_LEN)] {
        let Some(project) = Project::of(&schema) else { return };
        project.lint();
        // As in a browser, in a worker and in Node, each without the others' declarations.
        project.check_types(&[], json!({ "types": [], "declaration": true }));
        project.check_types(
            &[],
            json!({ "types": [], "target": "es2020", "lib": ["es2020", "webworker"] }),
        );
        project.check_types(&[], json!({ "lib": ["es2022"] }));
    }
}
