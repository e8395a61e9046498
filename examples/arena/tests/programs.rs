//! Starts the programs under test. Each is killed when its value is dropped.

use std::process::{Command, Stdio};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

/// How long a test waits for anything. It is long because the machine may be busy.
pub const PATIENCE: Duration = Duration::from_secs(180);

pub struct Process {
    pub child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    pub fn start(command: Command, args: &[&str]) -> Self {
        let mut command = tokio::process::Command::from(command);
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// Waits for a line that starts with `prefix`, and returns the rest of it.
    pub async fn prints(&mut self, prefix: &str) -> String {
        let search = async {
            loop {
                let line = self.output.next_line().await.unwrap().expect("the program ended");
                if let Some(rest) = line.strip_prefix(prefix) {
                    return rest.to_owned();
                }
            }
        };
        tokio::time::timeout(PATIENCE, search).await.expect(prefix)
    }

    pub async fn types(&mut self, line: &str) {
        let keyboard = self.child.stdin.as_mut().unwrap();
        keyboard.write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }
}

pub struct Server {
    process: Process,
    pub tcp: String,
    pub websocket: String,
    pub webtransport: String,
    /// The path of its PEM file.
    pub certificate: String,
}

impl Server {
    pub async fn start() -> Self {
        Self::start_at(["127.0.0.1:0"; 3]).await
    }

    /// Kills the server, and starts another on the same ports.
    pub async fn restart(&mut self) {
        self.process.child.kill().await.unwrap();
        let urls = [&self.tcp, &self.websocket, &self.webtransport];
        *self = Self::start_at(urls.map(|url| url.split_once("://").unwrap().1)).await;
    }

    async fn start_at(addrs: [&str; 3]) -> Self {
        let command = Command::new(env!("CARGO_BIN_EXE_arena-server"));
        let mut process = Process::start(command, &addrs);
        let tcp = process.prints("listening on ").await;
        let websocket = process.prints("listening on ").await;
        let webtransport = process.prints("listening on ").await;
        let certificate = process.prints("certificate: ").await;
        Self { process, tcp, websocket, webtransport, certificate }
    }
}

pub fn start_bots(count: &str, url: &str) -> Process {
    Process::start(Command::new(env!("CARGO_BIN_EXE_arena-bots")), &[count, url])
}
