//! Two game servers and a real NATS server, all on loopback.

use std::process::Stdio;
use std::time::Duration;

use nats::{SUBJECT, Said, Say};
use netmsg::net::Connection;
use support::tools::{or_skip, starts};
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::process::{Child, Command};

/// What follows `marker` in the first line that has it. The rest of the output is discarded.
async fn text_after(marker: &str, output: impl AsyncRead + Unpin + Send + 'static) -> String {
    let mut lines = BufReader::new(output).lines();
    loop {
        let line = lines.next_line().await.unwrap().expect("the program ended");
        if let Some((_, text)) = line.split_once(marker) {
            tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
            return text.into();
        }
    }
}

/// Starts a game server, and connects one player to it.
async fn start_game(name: &str, broker_addr: &str) -> (Child, Connection<Said, Say>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nats"));
    command.args([name, "127.0.0.1:0", broker_addr]).stdout(Stdio::piped()).kill_on_drop(true);
    let mut game = command.spawn().unwrap();
    let addr = text_after("listening on ", game.stdout.take().unwrap()).await;
    let mut player = Connection::connect(addr).await.unwrap();
    // The echo shows that the player has joined the server, and that the server has subscribed at
    // the broker.
    player.send(&Say { text: "here".into() }).await.unwrap();
    expect(&mut player, name, "here").await;
    (game, player)
}

async fn expect(player: &mut Connection<Said, Say>, server: &str, text: &str) {
    let said = tokio::time::timeout(Duration::from_secs(60), player.recv()).await.unwrap();
    assert_eq!(said.unwrap(), Some(Said { server: server.into(), text: text.into() }));
}

#[tokio::test]
async fn players_on_two_servers_hear_each_other_and_a_bad_payload_is_skipped() {
    // Debian installs it in /usr/sbin, which is not on every user's PATH.
    let found = ["nats-server", "/usr/sbin/nats-server"].into_iter().find(|name| starts(name));
    let Some(program) = or_skip(found, "nats-server (Debian: nats-server)") else { return };
    let mut command = Command::new(program);
    command.args(["--addr", "127.0.0.1", "--port", "-1"]).stderr(Stdio::piped()).kill_on_drop(true);
    let mut broker = command.spawn().unwrap();
    let broker_addr = text_after("client connections on ", broker.stderr.take().unwrap()).await;

    let (_east, mut ann) = start_game("east", &broker_addr).await;
    let (_west, mut bob) = start_game("west", &broker_addr).await;
    expect(&mut ann, "west", "here").await;

    let stranger = async_nats::connect(&broker_addr).await.unwrap();
    stranger.publish(SUBJECT, "not a frame".into()).await.unwrap();
    stranger.flush().await.unwrap();

    ann.send(&Say { text: "你好".into() }).await.unwrap();
    expect(&mut bob, "east", "你好").await;
    expect(&mut ann, "east", "你好").await;
}

#[test]
fn the_guide_shows_the_examples_loop() {
    let source = include_str!("main.rs");
    let main_loop = &source[source.find("    loop {").unwrap()..source.rfind('}').unwrap()];
    let unindented: String = main_loop.lines().map(|line| format!("{}\n", &line[4..])).collect();
    assert!(include_str!("../../docs/several-servers.md").contains(&unindented));
}
