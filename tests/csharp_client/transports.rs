//! programs/Suite/TransportChecks.cs against the Rust server, over each transport.

use std::fs;
use std::process::Command;

use support::mono::Program;
use support::tools::{or_skip, succeed};
use tempfile::TempDir;

use crate::certificates::Authority;
use crate::servers::{start_foreign_websocket, start_game};
use crate::suite;

/// A configuration folder in which Mono trusts this root. Its `ClientWebSocket` takes no other.
pub fn mono_store_with(root: &Authority) -> Option<TempDir> {
    let folder = tempfile::tempdir().unwrap();
    let pem = folder.path().join("root.pem");
    fs::write(&pem, root.pem()).unwrap();
    let mut sync = Command::new("cert-sync");
    sync.env("XDG_CONFIG_HOME", folder.path()).arg("--user").arg(pem);
    let synced = sync.output().is_ok_and(|output| output.status.success());
    or_skip(synced.then_some(folder), "cert-sync (Debian: ca-certificates-mono)")
}

fn run(suite: &Program, scheme: &str) {
    let Some(root) = Authority::root("root") else { return };
    let urls = start_game(&root.issue_for("localhost").tls());
    let mut command = suite.command();
    command.args(["TransportChecks", &urls[scheme], &root.pem()]);
    let store = if scheme == "wss" { mono_store_with(&root) } else { tempfile::tempdir().ok() };
    let Some(store) = store else { return };
    assert!(succeed(command.env("XDG_CONFIG_HOME", store.path())).starts_with("passed "));
}

fn run_foreign(suite: &Program) {
    let url = format!("ws://{}", start_foreign_websocket());
    assert!(suite.run(&["ForeignWebSocketChecks", &url], "").starts_with("passed "));
}

macro_rules! schemes {
    ($($scheme:ident),*) => {
        pub fn run_all(suite: &Program) {
            $(run(suite, stringify!($scheme));)*
            run_foreign(suite);
        }

        $(#[test]
        fn $scheme() {
            let Some(suite) = suite() else { return };
            run(suite, stringify!($scheme));
        })*
    };
}

schemes!(tcp, tls, ws, wss);

#[test]
fn a_foreign_websocket_server_may_cut_its_messages_anywhere() {
    let Some(suite) = suite() else { return };
    run_foreign(suite);
}
