//! What tshark captures of Chromium and Mono decodes to what they sent. It also reads a recording.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use netmsg::net::Event;
use netmsg_cli::outcome::Outcome;
use serde_json::Value;
use support::node::Chromium;
use support::tools::{or_skip, starts, succeed};

use super::{decode, errors};
use crate::players::{Process, Scripts, mono};
use crate::protocol::*;
use crate::proxy::Proxy;
use crate::serving::*;

const ITEMS: u64 = 120;

fn numbers(lines: &[Value], set: &str, len: impl Fn(u64) -> bool) -> Vec<u64> {
    let items = lines
        .iter()
        .filter(|line| line["name"] == "Item" && line["set"] == set)
        .map(|line| &line["fields"]);
    let items = items.filter(|item| len(item["filler"].as_str().unwrap().len() as u64));
    items.map(|item| item["number"].as_u64().unwrap()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn websockets_that_are_cut_and_resumed() {
    let may_capture = starts("tshark")
        && Command::new("dumpcap")
            .args(["-i", "lo", "-L"])
            .output()
            .is_ok_and(|it| it.status.success());
    let Some(()) = or_skip(may_capture.then_some(()), "tshark, and the right to capture") else {
        return;
    };
    let (Some(mut mono), Some(scripts), Some(chromium)) =
        (mono(), Scripts::new(), Chromium::find())
    else {
        return;
    };
    let folder = scripts.folder.path().to_owned();
    let [capture, recording] = ["capture.pcapng", "recording.pcapng"].map(|name| folder.join(name));
    scripts.node.bundle(&folder.join("echoing-page.ts"), &folder.join("page.js"), &[]);
    fs::write(folder.join("index.html"), "<script type=module src=page.js></script>").unwrap();

    let mut server = builder(&config().with_recording(&recording).unwrap()).bind().await.unwrap();
    let proxy = Proxy::start(&server.local_addrs()[2..]).await;
    let [ws, wss] = [0, 1].map(|index| server.local_addrs()[2 + index].port().to_string());
    let mut command = Command::new("tshark");
    command.args([
        "-i",
        "lo",
        "-B",
        "64",
        "-f",
        &format!("host 127.0.0.1 and (tcp port {ws} or tcp port {wss})"),
        "-w",
        "-",
    ]);
    let mut tshark = Process(
        command.stdout(fs::File::create(&capture).unwrap()).stderr(Stdio::piped()).spawn().unwrap(),
    );
    let mut log = BufReader::new(tshark.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.any(|line| line.contains("Capture started")));

    let url = format!("ws://{}", proxy.addrs[0]);
    let mut csharp = Process::start(mono.args(["play", &url, &ITEMS.to_string(), "0"]));
    let browser = tokio::task::spawn_blocking(move || {
        chromium.result_of(&folder, &format!("index.html?url={url}&count={ITEMS}"), &[])
    });
    let mut left = 0;
    while left < 2 {
        match soon(server.recv()).await.unwrap() {
            Event::Message(id, ClientMsg::Item(item)) => {
                server.to(id).send(&item).unwrap();
                server.flush();
                if item.number == 50 {
                    proxy.cut();
                }
            }
            Event::Disconnected(..) => left += 1,
            _ => {}
        }
    }
    assert_eq!((browser.await.unwrap(), csharp.lines().await.len()), (ITEMS.to_string(), 2));
    for _ in 0..2 {
        Client::open(format!("wss://127.0.0.1:{wss}"), &config())
            .await
            .unwrap()
            .close()
            .await
            .unwrap();
    }
    server.shutdown().await;
    // The encrypted links came last, so the file is complete once it shows them.
    let is_complete =
        || errors(&decode(&capture, &[schema()], &[]).1).iter().any(|error| error.contains("TLS"));
    soon(async {
        while !is_complete() {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    })
    .await;
    succeed(Command::new("kill").arg(tshark.0.id().to_string()));
    tshark.0.wait().unwrap();

    let lines = decode(&capture, &[schema()], &[]).1;
    assert!(
        matches!(errors(&lines)[..], [only] if only.contains("encrypted with TLS")),
        "{:?}",
        errors(&lines)
    );
    for file in [&capture, &recording] {
        let (outcome, lines) = decode(file, &[schema()], &["--port", &ws]);
        assert_eq!((outcome, errors(&lines)), (Outcome::Success, vec![]));
        assert!(lines.iter().filter(|line| line["control"] == "resume").count() >= 2);
        for set in ["ClientMsg", "ServerMsg"] {
            // C# sends fillers of 9 or 50,000 bytes, and the page those of other lengths.
            let is_csharp = |len| len == 9 || len == 50_000;
            assert!(numbers(&lines, set, is_csharp).into_iter().eq(0..ITEMS), "{set}");
            assert!(numbers(&lines, set, |len| !is_csharp(len)).into_iter().eq(0..ITEMS), "{set}");
        }
    }
    let shown = succeed(Command::new("tshark").arg("-r").arg(&recording).args([
        "-T",
        "fields",
        "-e",
        "frame.protocols",
    ]));
    assert!(
        shown.lines().count() > 200 && shown.lines().all(|line| line.starts_with("raw:ipv6:tcp")),
        "{shown}"
    );
}
