//! The two halves of the WebGL transport, each against a stand-in for the other. Unity itself is not run.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use support::mono::{Mono, check_class};
use support::node::{Chromium, Node};
use support::tools::{or_skip, starts, succeed};

use crate::certificates::Authority;
use crate::servers::{start_foreign_websocket, start_game};
use crate::{package, program};

fn jslib() -> PathBuf {
    package().join("Runtime/Netmsg/NetWebSocket.jslib")
}

#[test]
fn the_jslib_links_and_talks_to_the_server_in_chromium() {
    let Some(chromium) = Chromium::find() else { return };
    let Some(()) = or_skip(starts("emcc").then_some(()), "emcc (Debian: emscripten)") else {
        return;
    };
    let Some(root) = Authority::root() else { return };

    let folder = chromium.node.folder();
    let mut emcc = Command::new("emcc");
    emcc.current_dir(&folder).arg(program("WebGl/game.c")).arg("--js-library").arg(jslib());
    succeed(emcc.args(["-O1", "-Wall", "-Werror", "-sASYNCIFY", "-o", "game.js"]));
    fs::write(folder.path().join("index.html"), r#"<script src="game.js"></script>"#).unwrap();

    let certificate = root.issue_for("localhost");
    let urls = start_game(&certificate.tls());
    let untrusted = start_game(&root.issue_for("localhost").tls());
    let page = format!(
        "index.html?ws={}&wss={}&foreign=ws://{}&untrusted={}&malformed=ftp://localhost",
        urls["ws"],
        urls["wss"],
        start_foreign_websocket(),
        untrusted["wss"],
    );
    let trust = Chromium::flag_to_trust(&certificate.pem());
    let played = "watch, unsent, 3000 Closed, 你好, unsent, 3000 Closed, id 24, closed, code 1000";
    assert_eq!(
        chromium.result_of(folder.path(), &page, &[&trust]),
        format!("{played}, {played}, a, b, c, 9, 10, text, overflowed, unreachable, forbidden"),
    );
}

#[test]
fn the_jslib_passes_the_type_checker_and_the_linter() {
    let Some(node) = Node::find() else { return };
    // The tools do not know its extension.
    let folder = node.folder();
    fs::copy(jslib(), folder.path().join("jslib.js")).unwrap();
    fs::copy(program("WebGl/jslib.d.ts"), folder.path().join("globals.d.ts")).unwrap();
    let options =
        r#"{"compilerOptions": {"checkJs": true, "strict": true, "noEmit": true, "types": []}}"#;
    fs::write(folder.path().join("tsconfig.json"), options).unwrap();
    succeed(node.tool("tsc").current_dir(&folder));
    succeed(node.tool("oxlint").current_dir(&folder).args([
        "--deny-warnings",
        "--no-ignore",
        "jslib.js",
    ]));
}

/// Mono looks for `__Internal` among the symbols of the process, where `LD_PRELOAD` puts the stand-in's.
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs LD_PRELOAD")]
fn the_csharp_side_drives_its_imports() {
    let Some(mono) = Mono::find() else { return };
    let folder = tempfile::tempdir().unwrap();
    let stand_in = folder.path().join("stand_in.so");
    let mut cc = Command::new("cc");
    succeed(
        cc.args(["-shared", "-fPIC", "-Wall", "-Werror", "-o"])
            .arg(&stand_in)
            .arg(program("WebGl/stand_in.c")),
    );
    let game =
        mono.compile(&[package(), &check_class(), &program("WebGl")], &["-define:UNITY_WEBGL"]);

    let printed = succeed(game.command().env("LD_PRELOAD", stand_in)).replace('\n', ", ");
    let echoed = "send 9, send 11, got x, got 好";
    let expected = [
        "wss://game.test/1 64 MiB, release 7, ConnectFailed: the browser forbids",
        "wss://game.test/2 64 MiB, release 7, ConnectFailed: the browser could not connect",
        &format!("wss://game.test/4 64 MiB, {echoed}, shutdown 7, release 7, ClosedByServer 1001"),
        &format!(
            "wss://game.test/5 64 MiB, {echoed}, release 7, SocketFailed: the WebSocket was lost"
        ),
        &format!(
            "wss://game.test/6 64 MiB, {echoed}, release 7, BrokenStream: the server sent a text"
        ),
        &format!("wss://game.test/7 64 MiB, {echoed}, release 7, SocketFailed: more than"),
        "ws://game.test/?name=Al%20%C3%A9&status=3 64 MiB, send 8, shutdown 7, release 7, Requested",
    ];
    let connections: Vec<_> = printed.split("open ").skip(1).collect();
    assert_eq!(connections.len(), expected.len(), "{printed}");
    for (found, start) in connections.into_iter().zip(expected) {
        assert!(found.starts_with(start), "expected {start:?}, found {found:?}");
    }
}
