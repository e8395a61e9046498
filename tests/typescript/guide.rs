//! Type-checks the snippets of docs/typescript.md and docs/typescript-client.md, and runs them against a Rust server.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;
use support::in_repository;
use support::node::Chromium;

use crate::game;
use crate::project::Project;
use crate::server::TestServer;
use crate::sockets::PAGE;

/// Gives a snippet a global `WebSocket`, and ends it if it never prints what it should.
const PRELUDE: &str = r#"import Socket from "ws";
Object.assign(globalThis, { WebSocket: Socket });
setTimeout(() => process.exit(1), 60_000).unref();
"#;

/// For each snippet but the first, which is a page: the server's path, and what the snippet prints.
const RUNS: &[(&str, &[&str])] = &[
    ("", &["1001 Alice", "21"]),
    ("", &["Welcome, alice"]),
    ("", &["Disconnected: no advertising"]),
    ("/old", &["Connected", "Connected"]),
    ("", &["Hello"]),
    ("/world", &["undefined 1 1", "1 2 2", "2 3 3"]),
    ("", &["Chat"]),
];

fn snippets() -> Vec<String> {
    let pages = ["docs/typescript.md", "docs/typescript-client.md"];
    let page = pages.map(|path| fs::read_to_string(in_repository(path)).unwrap()).concat();
    let blocks = page.split("```ts\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.map(|code| code.replace("./protocol/", "./generated/")).collect()
}

fn at_server(snippet: &str, url: &str) -> String {
    snippet.replace("ws://127.0.0.1:8080", url)
}

#[test]
fn the_snippets_compile_and_print_what_they_should() {
    let Some(project) = Project::of(&game::schema()) else { return };
    let snippets = snippets();
    let names = Vec::from_iter((0..snippets.len()).map(|index| format!("snippet-{index}.ts")));
    names.iter().zip(&snippets).for_each(|(name, code)| project.write(name, code));
    project.check_types(&Vec::from_iter(names.iter().map(String::as_str)), json!({}));

    let server = TestServer::start();
    assert_eq!(snippets.len(), RUNS.len() + 1);
    for (snippet, (path, expected)) in snippets[1..].iter().zip(RUNS) {
        project
            .write("run.ts", &format!("{PRELUDE}{}", at_server(snippet, &(server.url() + path))));
        let mut node =
            project.command("run.ts").env("NO_COLOR", "1").stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(node.stdout.take().unwrap()).lines().take(expected.len());
        let printed = Vec::from_iter(lines.map(Result::unwrap));
        node.kill().and_then(|()| node.wait()).unwrap();
        assert_eq!(printed, *expected, "{snippet}");
    }
}

#[test]
fn the_first_page_shows_its_message() {
    let Some(chromium) = Chromium::find() else { return };
    let Some(project) = Project::of(&game::schema()) else { return };
    let server = TestServer::start();
    project.write("main.ts", &at_server(&snippets()[0], &server.url()));
    project.node.bundle(&project.path("main.ts"), &project.path("main.js"), &[]);
    let watcher = "<script>setInterval(() => (globalThis.result = document.body.innerText || undefined), 10)</script>";
    project.write("index.html", &format!("{PAGE}{watcher}"));
    assert_eq!(chromium.result_of(&project.path(""), "index.html", &[]), "echo: Hello");
}
