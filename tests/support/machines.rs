//! Machines that are network namespaces. Nothing leaves them.

use std::ffi::OsStr;
use std::process::{self, Command};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::tools::or_skip;

fn ip(args: &str) -> Result<(), String> {
    match Command::new("ip").args(args.split(' ')).output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(format!("ip {args}: {}", String::from_utf8_lossy(&output.stderr).trim())),
        Err(error) => Err(format!("ip {args}: {error}")),
    }
}

pub struct Machine(String);

impl Machine {
    fn new() -> Result<Self, String> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("netmsg-{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        ip(&format!("netns add {name}")).map(|()| Self(name))
    }

    pub fn ip(&self, args: &str) {
        ip(&format!("-n {} {args}", self.0)).unwrap();
    }

    /// Joins the two by the subnet 10.N.0.0/24, in which this one is .1 and the other .2.
    pub fn cable(&self, other: &Self, subnet: u8) {
        let name = format!("lan{subnet}");
        self.ip(&format!("link add name {name} type veth peer name {name} netns {}", other.0));
        for (machine, number) in [(other, 2), (self, 1)] {
            machine.ip(&format!("address add 10.{subnet}.0.{number}/24 dev {name}"));
            machine.ip(&format!("link set {name} up"));
        }
    }

    /// Runs `program` on this machine.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("ip");
        command.args(["netns", "exec", &self.0]).arg(program);
        command
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if let Err(error) = ip(&format!("netns delete {}", self.0)) {
            eprintln!("{error}");
        }
    }
}

/// Skips the test where this user may not make them.
pub fn machines<const N: usize>() -> Option<[Machine; N]> {
    let made: Result<Vec<_>, _> = (0..N).map(|_| Machine::new()).collect();
    let what = format!("network namespaces ({})", made.as_ref().err().map_or("", String::as_str));
    or_skip(made.ok(), &what)?.try_into().ok()
}
