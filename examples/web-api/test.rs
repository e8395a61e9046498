//! Logs in and plays in real Chromium.

use std::process::Stdio;

use netmsg_cli::generate::typescript;
use netmsg_cli::model::Protocol;
use support::in_repository;
use support::node::Chromium;
use support::tools::succeed;
use tokio::io::{AsyncBufReadExt, BufReader};

#[test]
fn the_schema_is_current() {
    web_api::schema().assert_current("schema.json");
}

#[tokio::test]
async fn a_player_is_refused_until_the_cookie_logs_it_in() {
    let Some(chromium) = Chromium::find() else { return };
    let (folder, protocol) = (
        chromium.node.folder(),
        Protocol::from_json(&web_api::schema().to_json().unwrap()).unwrap(),
    );
    let [source, script] = ["page.ts", "page.js"].map(|name| folder.path().join(name));
    typescript::generate(&protocol, &Default::default())
        .unwrap()
        .write_to(&folder.path().join("generated"))
        .unwrap();
    std::fs::copy("page.ts", &source).unwrap();
    chromium.node.bundle(&source, &script, &[]);

    let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_web-api"));
    let mut server = command
        .arg("127.0.0.1:0")
        .arg(script)
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let line =
        BufReader::new(server.stdout.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap();
    let mut browser = chromium.script(&in_repository("examples/web-api/test-browser.ts"));
    assert_eq!(succeed(browser.arg(line.strip_prefix("open ").unwrap())), "Ann: hello\n");
}
