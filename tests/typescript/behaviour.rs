//! Runs the tests that are written in TypeScript, and checks what must not compile or be bundled.

use std::fs;

use serde_json::json;

use crate::agreement::zoo_schema;
use crate::game;
use crate::project::Project;

/// Runs a file of `node:test` tests, and checks that some ran and all passed.
fn run_tests(program: &str, arguments: &[&str]) {
    let Some(project) = Project::of(&game::schema()) else { return };
    let report = project.run(program, arguments, "");
    assert!(report.contains(" fail 0\n") && !report.contains(" pass 0\n"), "{report}");
}

#[test]
fn values_and_frames() {
    run_tests("values.test.ts", &[]);
}

#[test]
fn the_client_in_simulated_time() {
    run_tests("client.test.ts", &[]);
}

#[test]
fn calls_and_reconnecting_in_simulated_time() {
    run_tests("calls.test.ts", &[]);
}

#[test]
fn no_event_overtakes_code_that_awaits_the_one_before() {
    run_tests("order.test.ts", &[]);
    run_tests("order.test.ts", &["--as-browser"]);
}

#[test]
fn the_client_in_a_vue_store() {
    run_tests("store.test.ts", &[]);
}

#[test]
fn a_message_of_the_wrong_set_does_not_compile() {
    let Some(project) = Project::of(&game::schema()) else { return };
    project.check_types(&["types.check.ts"], json!({}));
}

fn bundle(project: &Project, program: &str) -> String {
    project.write("entry.ts", program);
    project.node.bundle(&project.path("entry.ts"), &project.path("bundle.js"), &["--minify"]);
    fs::read_to_string(project.path("bundle.js")).unwrap()
}

#[test]
fn a_bundler_drops_what_a_program_does_not_use() {
    for schema in [zoo_schema(), support::encodings::schema(), game::schema()] {
        let Some(project) = Project::of(&schema) else { return };
        assert_eq!(bundle(&project, r#"import "./generated/index.js";"#), "");
    }

    let Some(project) = Project::of(&game::schema()) else { return };
    let codec = bundle(&project, r#"export { Chat } from "./generated/index.js";"#);
    let client = bundle(
        &project,
        r#"import { Chat, ClientMsg, NetClient, ServerMsg } from "./generated/index.js";
        new NetClient(ServerMsg, ClientMsg).on(Chat, console.log);"#,
    );
    for text in [&codec, &client] {
        assert!(text.contains("\"Chat\""));
        for unused in ["PlayerMsg", "playerId", "Login", "Sample", "utf-16", "delta"] {
            assert!(!text.contains(unused), "{unused}");
        }
    }
    assert!(client.contains("WebSocket") && !codec.contains("WebSocket"));
}
