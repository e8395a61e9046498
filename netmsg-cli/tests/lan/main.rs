//! `netmsg discover` and `netmsg advertise`, as processes.

mod loopback;
#[cfg(target_os = "linux")]
mod namespaces;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::Value;

const NETMSG: &str = env!("CARGO_BIN_EXE_netmsg");
const PATIENCE: Duration = Duration::from_secs(30);

/// A command whose lines are read as they come. Dropping it ends it.
struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    /// `--for` ends it even if the test is killed.
    fn start(mut netmsg: Command, args: &str) -> Self {
        netmsg.args(args.split(' ')).args(["--handshake", "-7", "--for", "120"]);
        let mut child = netmsg.stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("the command printed no further line")
    }

    /// The next `count` lines of `--json`, sorted, each as `found 42 kcp://10.0.0.1:7777/`.
    fn events(&self, count: usize) -> Vec<String> {
        let event = |_| {
            let event: Value = serde_json::from_str(&self.line()).unwrap();
            ["event", "server_id", "uri"].map(|key| event[key].as_str().unwrap()).join(" ")
        };
        let mut events: Vec<_> = (0..count).map(event).collect();
        events.sort();
        events
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
