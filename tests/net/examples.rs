//! The `server` and `client` examples, run as a user runs them.

use std::process::Stdio;
use std::time::Instant;

use netmsg::net::Config;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use crate::cargo::cargo_run;
use crate::support::*;

const ALICE: &str = "e9030000150000000100000005000000416c6963650a00000003000000";

fn run(example: &str, addr: &str) -> Child {
    let mut cargo = Command::from(cargo_run(&["--example", example, "--", addr]));
    cargo.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap()
}

#[tokio::test]
#[cfg_attr(not(unix), ignore = "only on Unix does ending `cargo run` end the example")]
async fn the_server_relays_skips_bad_messages_and_drops_the_broken_and_the_silent() {
    let mut server = run("server", "127.0.0.1:0");
    let mut log = BufReader::new(server.stdout.take().unwrap()).lines();
    let first_line = log.next_line().await.unwrap().unwrap();
    let addr = first_line.strip_prefix("listening on ").unwrap();

    let mut client = run("client", addr);
    let mut keyboard = client.stdin.take().unwrap();
    let mut screen = BufReader::new(client.stdout.take().unwrap()).lines();
    let mut hear = async || screen.next_line().await.unwrap().unwrap();
    keyboard.write_all("你好\r\n".as_bytes()).await.unwrap();
    assert!(hear().await.ends_with(r#": "你好""#));

    let mut broken = dial(addr.parse().unwrap()).await;
    broken.write_all(BAD_HEADER).await.unwrap();
    assert_eq!(soon(broken.read(&mut [0])).await.unwrap(), 0);

    let (alice, start) = (hex::decode(ALICE).unwrap(), Instant::now());
    let empty_player = [0xe9, 3, 0, 0, 0, 0, 0, 0];
    let (mut silent, mut received) = (dial(addr.parse().unwrap()).await, Vec::new());
    silent.write_all(&[UNKNOWN_ID, &empty_player, &alice].concat()).await.unwrap();
    assert_eq!(soon(hear()).await, r#"1: "Alice""#);
    soon(silent.read_to_end(&mut received)).await.unwrap();
    assert_eq!(received, alice);
    assert!(start.elapsed() >= Config::DEFAULT_IDLE_TIMEOUT);

    // The client has sent nothing but heartbeats for longer still.
    keyboard.write_all(b"still here\n").await.unwrap();
    drop(keyboard);
    assert!(soon(hear()).await.ends_with(r#": "still here""#));
    assert!(soon(client.wait()).await.unwrap().success());
}
