//! The game in examples/rooms: its schema, and bots of two versions against its server.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use netmsg::schema::Schema;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

use support::cargo::cargo_run;
use support::mono::{Mono, Program};
use support::tools::succeed;

const CURRENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/schema.json");
const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shipped/1.0.json");

#[test]
fn the_schema_is_current() {
    Schema::new(rooms::CLIENT_FRAMING)
        .with_set::<rooms::ClientMsg>()
        .with_framing(rooms::SERVER_FRAMING)
        .with_set::<rooms::ServerMsg>()
        .assert_current(CURRENT);
}

#[test]
fn nothing_breaks_for_the_shipped_version() {
    let report = succeed(netmsg().args(["check", CURRENT, "--against", SHIPPED]));
    // Two copies of one file would pass too.
    for change in ["Hello(1).level", "Member.level", "Pose.Dancing", "Entered(106)"] {
        assert!(report.contains(change), "{change} is not in:\n{report}");
    }
}

#[tokio::test]
async fn bots_of_both_versions_share_a_room_that_others_do_not_see() {
    let Some(mono) = Mono::find() else { return };
    let old_bot = compile_bot(&mono, SHIPPED, &["-define:V1_0"]);
    let new_bot = compile_bot(&mono, CURRENT, &[]);

    let mut command = Command::new(env!("CARGO_BIN_EXE_rooms"));
    command.arg("127.0.0.1:0");
    let mut server = Process::start(command);
    let greeting = server.output.next_line().await.unwrap().unwrap();
    let port = greeting.strip_prefix("listening on 127.0.0.1:").unwrap();
    let start = |bot: &Program, player: &[&str]| {
        let mut command = bot.command();
        command.args(["127.0.0.1", port]).args(player);
        Process::start(command)
    };

    // Each step waits for its lines, and every line is compared, so the order is fixed.
    let mut cy = start(&new_bot, &["Cy"]);
    cy.sees(&["rooms: arena (0), garden (0)"]).await;
    cy.types("join garden").await;
    cy.sees(&["garden: Cy (Standing, level 1)"]).await;

    let mut ann = start(&new_bot, &["Ann", "7"]);
    ann.sees(&["rooms: arena (0), garden (1)"]).await;
    let mut bob = start(&old_bot, &["Bob"]);
    bob.sees(&["rooms: arena (0), garden (1)"]).await;
    bob.types("join arena").await;
    bob.sees(&["arena: Bob (Standing)"]).await;

    // Bob skips the new message, and finds himself behind Ann's grown `Member`. He has no level.
    ann.types("join arena").await;
    bob.sees(&["skipped message 106", "arena: Ann (Standing), Bob (Standing)"]).await;
    ann.sees(&["arena: Ann (Standing, level 7), Bob (Standing, level 1)"]).await;

    ann.types("pose dancing").await;
    ann.sees(&["arena: Ann (Dancing, level 7), Bob (Standing, level 1)"]).await;
    bob.sees(&["arena: Ann (Unknown), Bob (Standing)"]).await;

    ann.types("say hello").await;
    bob.sees(&["Ann says: hello"]).await;
    bob.types("say hello yourself").await;
    ann.sees(&["Ann says: hello", "Bob says: hello yourself"]).await;
    bob.sees(&["Bob says: hello yourself"]).await;

    bob.types("join garden\nleave\nsay anyone?\njoin attic").await;
    bob.sees(&["refused: InRoom", "left", "refused: NotInRoom", "refused: NoSuchRoom"]).await;
    ann.sees(&["arena: Ann (Dancing, level 7)"]).await;

    bob.types("join arena").await;
    bob.sees(&["arena: Ann (Unknown), Bob (Standing)"]).await;
    ann.sees(&["Bob enters", "arena: Ann (Dancing, level 7), Bob (Standing, level 1)"]).await;

    ann.quits().await;
    bob.sees(&["arena: Bob (Standing)"]).await;

    // Anything that had leaked from the arena would come before this answer.
    cy.types("list").await;
    cy.sees(&["rooms: arena (1), garden (1)"]).await;
    cy.quits().await;
    bob.quits().await;
}

fn compile_bot(mono: &Mono, schema: &str, flags: &[&str]) -> Program {
    let package = tempfile::tempdir().unwrap();
    succeed(
        netmsg()
            .args(["gen", "csharp", schema, "--namespace", "Rooms", "--out"])
            .arg(package.path()),
    );
    mono.compile(&[package.path(), Path::new("Bot.cs")], flags)
}

fn netmsg() -> Command {
    cargo_run(&["--package", "netmsg-cli", "--"])
}

/// A child that is killed when it is dropped.
struct Process {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(command: Command) -> Self {
        let mut command = tokio::process::Command::from(command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, output }
    }

    async fn types(&mut self, text: &str) {
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(format!("{text}\n").as_bytes()).await.unwrap();
    }

    async fn sees(&mut self, lines: &[&str]) {
        for &expected in lines {
            // Only so that a lost message fails the test, and does not hang it.
            let line = tokio::time::timeout(Duration::from_secs(120), self.output.next_line());
            let line = line.await.unwrap_or_else(|_| panic!("never saw {expected:?}"));
            assert_eq!(line.unwrap().as_deref(), Some(expected));
        }
    }

    async fn quits(mut self) {
        self.types("quit").await;
        self.sees(&["disconnected: ClosedByServer"]).await;
        assert!(self.child.wait().await.unwrap().success());
    }
}
