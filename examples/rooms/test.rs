//! The game in examples/rooms: its schema, and bots of three versions against its server.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use netmsg_cli::outcome::Outcome;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

use support::mono::{Mono, Program};

const CURRENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/schema.json");
const SHIPPED: [&str; 2] = [
    concat!(env!("CARGO_MANIFEST_DIR"), "/shipped/1.0.json"),
    concat!(env!("CARGO_MANIFEST_DIR"), "/shipped/1.1.json"),
];

#[test]
fn the_schema_is_current() {
    rooms::schema().assert_current(CURRENT);
}

#[test]
fn every_shipped_version_can_be_served() {
    let report = netmsg(&["check", CURRENT, "--against", SHIPPED[0], SHIPPED[1]]);
    // Copies of one file would pass too.
    for change in ["Hello.title", "Member.level", "Member.nickname", "Pose.Waving", "Entered(106)"]
    {
        assert!(report.contains(change), "{change} is not in:\n{report}");
    }
}

#[tokio::test]
async fn bots_of_every_version_share_a_room_that_others_do_not_see() {
    let Some(mono) = Mono::find() else { return };
    let oldest_bot = compile_bot(&mono, SHIPPED[0], &["-define:V1_0"]);
    let older_bot = compile_bot(&mono, SHIPPED[1], &["-define:V1_1"]);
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
    cy.sees(&["garden: Cy the guest (Standing)"]).await;

    let mut ann = start(&new_bot, &["Ann", "brave"]);
    ann.sees(&["rooms: arena (0), garden (1)"]).await;
    let mut bob = start(&oldest_bot, &["Bob"]);
    bob.sees(&["rooms: arena (0), garden (1)"]).await;
    let mut dee = start(&older_bot, &["Dee"]);
    dee.sees(&["rooms: arena (0), garden (1)"]).await;
    bob.types("join arena").await;
    bob.sees(&["arena: Bob (Standing)"]).await;
    dee.types("join arena\npose dancing").await;
    bob.sees(&["arena: Bob (Standing), Dee (Standing)"; 2]).await;
    dee.sees(&["arena: Bob (Standing, level 1), Dee (Standing, level 1)"]).await;
    dee.sees(&["arena: Bob (Standing, level 1), Dee (Dancing, level 1)"]).await;

    // Only 1.1 has `Entered`, and neither has a pose for waving.
    ann.types("join arena\npose waving").await;
    ann.sees(&[
        "arena: Ann the brave (Standing), Bob the novice (Standing), Dee the novice (Dancing)",
    ])
    .await;
    ann.sees(&[
        "arena: Ann the brave (Waving), Bob the novice (Standing), Dee the novice (Dancing)",
    ])
    .await;
    bob.sees(&["arena: Ann (Standing), Bob (Standing), Dee (Standing)"; 2]).await;
    dee.sees(&["Ann enters"]).await;
    dee.sees(
        &["arena: Ann (Standing, level 1), Bob (Standing, level 1), Dee (Dancing, level 1)"; 2],
    )
    .await;

    bob.types("say hello").await;
    for bot in [&mut ann, &mut bob, &mut dee] {
        bot.sees(&["Bob says: hello"]).await;
    }
    dee.quits("Kicked").await;
    ann.sees(&["arena: Ann the brave (Waving), Bob the novice (Standing)"]).await;
    bob.sees(&["arena: Ann (Standing), Bob (Standing)"]).await;

    bob.types("join garden\nleave\nsay anyone?\njoin attic").await;
    bob.sees(&["refused: InRoom", "left", "refused: NotInRoom", "refused: NoSuchRoom"]).await;
    ann.sees(&["arena: Ann the brave (Waving)"]).await;

    // Anything that had leaked from the arena would come before this answer.
    cy.types("list").await;
    cy.sees(&["rooms: arena (1), garden (1)"]).await;
    ann.quits("Kicked").await;
    cy.quits("Kicked").await;
    bob.quits("ClosedByServer").await;
}

fn compile_bot(mono: &Mono, schema: &str, flags: &[&str]) -> Program {
    let package = tempfile::tempdir().unwrap();
    let out = package.path().to_str().unwrap();
    netmsg(&["gen", "csharp", schema, "--namespace", "Rooms", "--out", out]);
    mono.compile(&[package.path(), Path::new("Bot.cs")], flags)
}

fn netmsg(args: &[&str]) -> String {
    let (outcome, printed) = netmsg_cli::output_of(args).unwrap();
    assert_eq!(outcome, Outcome::Success, "{printed}");
    printed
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

    async fn quits(mut self, reason: &str) {
        self.types("quit").await;
        self.sees(&[&format!("disconnected: {reason}")]).await;
        assert!(self.child.wait().await.unwrap().success());
    }
}
