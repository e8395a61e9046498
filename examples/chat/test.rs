//! The server and the client, run as a user runs them.

use std::process::Stdio;
use std::time::{Duration, Instant};

use netmsg::net::Config;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

const ALICE: &str = "e9030000150000000100000005000000416c6963650a00000003000000";
const BAD_HEADER: &[u8] = &[1, 0, 0, 0, 0xff, 0xff, 0xff, 0xff];
const UNKNOWN_ID: &[u8] = &[77, 0, 0, 0, 0, 0, 0, 0];

/// Fails the test instead of hanging it.
async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(120), future).await.unwrap()
}

fn run(program: &str, addr: &str) -> Child {
    let mut command = Command::new(program);
    command
        .arg(addr)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap()
}

#[tokio::test]
async fn the_server_relays_skips_bad_messages_and_drops_the_broken_and_the_silent() {
    let mut server = run(env!("CARGO_BIN_EXE_server"), "127.0.0.1:0");
    let mut log = BufReader::new(server.stdout.take().unwrap()).lines();
    let first_line = log.next_line().await.unwrap().unwrap();
    let addr = first_line.strip_prefix("listening on ").unwrap();

    let mut client = run(env!("CARGO_BIN_EXE_client"), addr);
    let mut keyboard = client.stdin.take().unwrap();
    let mut screen = BufReader::new(client.stdout.take().unwrap()).lines();
    let mut hear = async || screen.next_line().await.unwrap().unwrap();
    keyboard.write_all("你好\r\n".as_bytes()).await.unwrap();
    assert!(hear().await.ends_with(r#": "你好""#));

    let mut broken = TcpStream::connect(addr).await.unwrap();
    broken.write_all(BAD_HEADER).await.unwrap();
    assert_eq!(soon(broken.read(&mut [0])).await.unwrap(), 0);

    let (alice, start) = (hex::decode(ALICE).unwrap(), Instant::now());
    let empty_player = [0xe9, 3, 0, 0, 0, 0, 0, 0];
    let (mut silent, mut received) = (TcpStream::connect(addr).await.unwrap(), Vec::new());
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
