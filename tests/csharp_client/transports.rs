//! programs/Suite/TransportChecks.cs against the Rust server, over each transport.

use support::mono::Program;

use crate::certificates::Authority;
use crate::servers::{start_foreign_websocket, start_game};
use crate::suite;

pub fn run(suite: &Program, scheme: &str) {
    let Some(root) = Authority::root() else { return };
    let urls = start_game(&root.issue_for("localhost").tls());
    assert!(suite.run(&["TransportChecks", &urls[scheme], &root.pem()], "").starts_with("passed "));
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
