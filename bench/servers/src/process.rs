//! Each server runs in a process of its own: this program, called with `serve`.

use std::io::{self, BufRead, BufReader};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use tokio::runtime::Builder;

use crate::{ours, plain};

pub const NAME: &str = "Alice 爱丽丝";

#[derive(Clone, Copy, Debug)]
pub enum Contender {
    Netmsg,
    Plain,
}

#[derive(Clone, Copy, Debug)]
pub enum Job {
    Echo,
    Broadcast,
}

#[derive(Clone, Copy, Debug)]
pub enum Runtime {
    MultiThread,
    CurrentThread,
}

impl Contender {
    pub fn frames(self, count: usize) -> Vec<u8> {
        let frame = match self {
            Self::Netmsg => ours::frame,
            Self::Plain => plain::frame,
        };
        (1..=count as i32).flat_map(frame).collect()
    }

    pub fn header_claiming(self, len: u32) -> Vec<u8> {
        match self {
            Self::Netmsg => ours::header_claiming(len),
            Self::Plain => plain::header_claiming(len),
        }
    }
}

/// The child's `main`. Its arguments are the names that `ServerProcess::start` passes.
pub fn serve(contender: &str, job: &str, runtime: &str) -> io::Result<()> {
    let job = if job == "Echo" { Job::Echo } else { Job::Broadcast };
    let mut builder = match runtime {
        "MultiThread" => Builder::new_multi_thread(),
        _ => Builder::new_current_thread(),
    };
    let runtime = builder.enable_all().build()?;
    let task = match contender {
        "Netmsg" => runtime.spawn(ours::serve(job)),
        _ => runtime.spawn(plain::serve(job)),
    };
    runtime.block_on(task)?
}

pub struct ServerProcess {
    pub contender: Contender,
    child: Child,
    addr: SocketAddr,
}

impl ServerProcess {
    pub fn start(contender: Contender, job: Job, runtime: Runtime) -> io::Result<Self> {
        let mut child = Command::new(env::current_exe()?)
            .arg("serve")
            .args([format!("{contender:?}"), format!("{job:?}"), format!("{runtime:?}")])
            .stdout(Stdio::piped())
            .spawn()?;
        let mut line = String::new();
        BufReader::new(child.stdout.take().expect("it is piped")).read_line(&mut line)?;
        Ok(Self { contender, child, addr: line.trim().parse().map_err(io::Error::other)? })
    }

    pub fn connect(&self, count: usize) -> io::Result<Vec<TcpStream>> {
        let connect = |_| {
            let stream = TcpStream::connect(self.addr)?;
            stream.set_nodelay(true)?;
            stream.set_read_timeout(Some(Duration::from_secs(30)))?;
            Ok(stream)
        };
        (0..count).map(connect).collect()
    }

    /// A field of `/proc/PID/status`, such as `VmRSS`.
    pub fn kib(&self, field: &str) -> io::Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find(|line| line.starts_with(field));
        let value = line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok());
        value.ok_or_else(|| io::Error::other(format!("the server's status has no {field}")))
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
