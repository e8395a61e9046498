//! The client against a Rust server, in Node and in Chromium.

use support::node::Chromium;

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
