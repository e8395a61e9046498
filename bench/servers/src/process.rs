//! Runs each server in a process of its own: this program, called with `serve`.

use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use tokio::runtime::Builder;

use crate::setup::{Contender, Setup, Threads, Transport};
use crate::{certificate, ours, prost_peer, websocket_peer};

/// The child's `main`. It prints its address, and serves until it is killed.
pub fn serve(setup: Setup) -> io::Result<()> {
    let mut builder = match setup.threads {
        Threads::All => Builder::new_multi_thread(),
        Threads::One => Builder::new_current_thread(),
    };
    let runtime = builder.enable_all().build()?;
    let task = match (setup.contender, setup.transport) {
        (Contender::Netmsg | Contender::Managed | Contender::Recording, _) => {
            runtime.spawn(ours::serve(setup))
        }
        (Contender::Peer, Transport::Tcp) => runtime.spawn(prost_peer::serve(setup.job)),
        (Contender::Peer, transport) => runtime.spawn(websocket_peer::serve(transport)),
    };
    runtime.block_on(task)?
}

pub struct ServerProcess {
    pub setup: Setup,
    pub addr: SocketAddr,
    child: Child,
}

impl ServerProcess {
    pub fn start(setup: Setup) -> io::Result<Self> {
        let mut child = Command::new(env::current_exe()?)
            .arg("serve")
            .args(setup.to_args())
            .envs(certificate::for_child())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut line = String::new();
        BufReader::new(child.stdout.take().expect("it is piped")).read_line(&mut line)?;
        Ok(Self { setup, child, addr: line.trim().parse().map_err(io::Error::other)? })
    }

    /// A field of `/proc/PID/status`, such as `VmRSS`.
    pub fn kib(&self, field: &str) -> io::Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find(|line| line.starts_with(field));
        let value = line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok());
        value.ok_or_else(|| io::Error::other(format!("the server's status has no {field}")))
    }

    /// The CPU time that all its threads have used, the kernel's part included.
    pub fn cpu_time(&self) -> io::Result<Duration> {
        let mut total = Duration::ZERO;
        for thread in fs::read_dir(format!("/proc/{}/task", self.child.id()))? {
            let statistics = fs::read_to_string(thread?.path().join("schedstat"))?;
            let nanos = statistics.split(' ').next().unwrap_or_default().parse();
            total += Duration::from_nanos(nanos.map_err(io::Error::other)?);
        }
        Ok(total)
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
