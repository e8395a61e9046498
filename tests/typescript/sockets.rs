//! The client against a Rust server, in Node, Deno and Chromium, and bundled by webpack.

use std::process::Command;

use netmsg_cli::generate::typescript::{ImportExtension, Options};
use serde_json::json;
use support::node::{Chromium, Node};
use support::tools::succeed;

use crate::game;
use crate::project::Project;
use crate::server::TestServer;

/// What programs/session.ts reports.
const SESSION: &str = r#"greeting Err a b kicked Connected ClosedByServer
%EF%BB%BF%E4%BD%A0%E5%A5%BD%F0%9F%8E%AE
[3,{"position":[3,0.5,0],"name":"野猪"}]
release
hold
refusal 1
TimedOut
TimedOut
release
late 5
round trip number
Disconnected SocketFailed
attempt 1
again
said 2000
no advertising
ClosedByServer
Disconnected"#;

pub const PAGE: &str = r#"<body><script type="module" src="main.js"></script>"#;

#[test]
fn node_talks_to_a_rust_server() {
    let Some(project) = Project::of(&game::schema()) else { return };
    let server = TestServer::start();
    assert_eq!(project.run("in-node.ts", &[&server.url()], "").trim_end(), SESSION);
}

fn project_with(import_extension: ImportExtension) -> Option<Project> {
    let options = Options { import_extension, ..Options::default() };
    Project::of_json(&game::schema().to_json().unwrap(), &options)
}

#[track_caller]
fn assert_plays(project: &Project, command: &mut Command) {
    let server = TestServer::start();
    assert_eq!(
        succeed(command.current_dir(project.path("")).arg(server.url())).trim_end(),
        SESSION
    );
}

#[test]
fn node_runs_ts_imports_by_stripping_types() {
    let Some(mut node) = Node::that_strips_types() else { return };
    let Some(project) = project_with(ImportExtension::Ts) else { return };
    project.check_types(&[], json!({ "allowImportingTsExtensions": true }));
    assert_plays(&project, node.arg("with-own-socket.ts"));
}

#[test]
fn deno_runs_ts_imports() {
    let Some(project) = project_with(ImportExtension::Ts) else { return };
    let mut deno = project.node.tool("deno");
    deno.env("DENO_NO_UPDATE_CHECK", "1").env("DENO_DIR", project.path("deno"));
    assert_plays(&project, deno.args(["run", "--allow-net=127.0.0.1", "with-own-socket.ts"]));
}

#[test]
fn webpack_bundles_imports_with_no_extension() {
    let Some(project) = project_with(ImportExtension::None) else { return };
    project.check_types(&[], json!({ "module": "esnext", "moduleResolution": "bundler" }));
    succeed(project.command("webpack.ts").current_dir(project.path("")));
    assert_plays(&project, Command::new("node").arg("dist/main.cjs"));
}

#[test]
fn a_page_and_a_worker_talk_to_a_rust_server() {
    let Some(chromium) = Chromium::find() else { return };
    let Some(project) = Project::of(&game::schema()) else { return };
    project.node.bundle(&project.path("in-browser.ts"), &project.path("main.js"), &["--minify"]);
    // The policy forbids `eval`, and any script but the bundle.
    let policy = r#"<meta http-equiv="Content-Security-Policy" content="script-src 'self'">"#;
    project.write("index.html", &format!("{policy}{PAGE}"));
    let server = TestServer::start();
    let result =
        chromium.result_of(&project.path(""), &format!("index.html?url={}", server.url()), &[]);
    assert_eq!(result, format!("{SESSION}\n{SESSION}"));
}
