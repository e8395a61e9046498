//! A Rust bot over TCP, a C# client over TLS, and Chromium over ws and wss, all in one chat.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use netmsg::schema::model::SchemaFile;
use netmsg_cli::generate::{csharp, typescript};
use netmsg_cli::model::Protocol;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

use support::in_repository;
use support::mono::Mono;
use support::node::Chromium;
use support::tools::{or_skip, succeed};

struct Process {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(command: Command, args: &[&str], folder: &Path) -> Self {
        let mut command = tokio::process::Command::from(command);
        command.args(args).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    async fn line(&mut self) -> String {
        let line = tokio::time::timeout(Duration::from_secs(180), self.output.next_line());
        line.await.unwrap().unwrap().expect("the process ended")
    }

    async fn sees(&mut self, lines: &[&str]) {
        for expected in lines {
            assert_eq!(self.line().await, *expected);
        }
    }

    async fn types(&mut self, line: &str) {
        let keyboard = self.child.stdin.as_mut().unwrap();
        keyboard.write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }
}

/// Runs the guide's own command, which writes cert.pem and key.pem.
fn make_certificate(folder: &Path) -> Option<String> {
    or_skip(Command::new("openssl").arg("version").output().ok(), "openssl")?;
    let guide = fs::read_to_string(in_repository("docs/secure.md")).unwrap();
    let command = guide.split("```").find_map(|block| block.strip_prefix("sh\nopenssl")).unwrap();
    let args = command.split_whitespace().filter(|word| *word != "\\");
    succeed(Command::new("openssl").args(args).current_dir(folder));
    Some(fs::read_to_string(folder.join("cert.pem")).unwrap())
}

#[test]
fn the_schema_is_current() {
    secure::schema().assert_current("schema.json");
}

#[tokio::test]
async fn every_kind_of_client_chats_through_one_server_at_once() {
    let (Some(mono), Some(chromium)) = (Mono::find(), Chromium::find()) else { return };
    let folder = chromium.node.folder();
    let folder = folder.path();
    let Some(certificate) = make_certificate(folder) else { return };

    let schema = SchemaFile::from_json(&secure::schema().to_json().unwrap()).unwrap();
    let (package, generated) = (folder.join("package"), folder.join("generated"));
    csharp::generate(&schema, &Default::default()).unwrap().write_to(&package).unwrap();
    let protocol = Protocol::new(&schema).unwrap();
    typescript::generate(&protocol, &Default::default()).unwrap().write_to(&generated).unwrap();
    let program = mono.compile(&[&package, Path::new("Client.cs")], &[]);
    for file in ["index.html", "page.ts"] {
        fs::copy(Path::new("web").join(file), folder.join(file)).unwrap();
    }
    chromium.node.bundle(&folder.join("page.ts"), &folder.join("dist/page.js"), &[]);

    let args = [&["cert.pem", "key.pem"][..], &["127.0.0.1:0"; 4]].concat();
    let mut server =
        Process::start(Command::new(env!("CARGO_BIN_EXE_secure-server")), &args, folder);
    let mut url = async || server.line().await.replace("listening on ", "");
    let [tcp, tls, ws, wss] = [url().await, url().await, url().await, url().await];

    let mut bot = Process::start(Command::new(env!("CARGO_BIN_EXE_secure-bot")), &[&tcp], folder);
    bot.sees(&["Tcp: the bot is here"]).await;

    let chat = [
        "Tls: hello from C#",
        "Tcp: welcome over Tls",
        "WebSocket: hello from Chromium",
        "Tcp: welcome over WebSocket",
        "SecureWebSocket: hello from Chromium",
        "Tcp: welcome over SecureWebSocket",
        "Tls: 再见",
    ];
    let mut csharp = Process::start(program.command(), &[&tls, "cert.pem"], folder);
    csharp.types("hello from C#").await;
    csharp.sees(&chat[..2]).await;

    let mut script = chromium.script(&in_repository("examples/secure/test-browser.ts"));
    script.env("CHROMIUM_FLAGS", Chromium::flag_to_trust(&certificate));
    let mut browser = Process::start(script, &[".", &ws, &wss], folder);
    csharp.sees(&chat[2..6]).await;

    // The end of its input makes the C# client quit, and its last line must still arrive.
    csharp.types("再见").await;
    assert!(csharp.child.wait().await.unwrap().success());
    bot.sees(&chat).await;
    browser.sees(&[&chat[2..].join(", "), &chat[4..].join(", ")]).await;
    assert!(browser.child.wait().await.unwrap().success());
}
