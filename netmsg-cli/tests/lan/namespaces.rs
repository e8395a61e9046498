//! Real broadcast, between machines that are network namespaces. Nothing leaves them.

use std::io::{self, Write};
use std::process::{self, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, thread};

use crate::{NETMSG, Running};

fn ip(args: &str) -> Result<(), String> {
    match Command::new("ip").args(args.split(' ')).output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(format!("ip {args}: {}", String::from_utf8_lossy(&output.stderr).trim())),
        Err(error) => Err(format!("ip {args}: {error}")),
    }
}

struct Machine(String);

impl Machine {
    fn new() -> Result<Self, String> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("netmsg-{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        ip(&format!("netns add {name}")).map(|()| Self(name))
    }

    fn ip(&self, args: &str) {
        ip(&format!("-n {} {args}", self.0)).unwrap();
    }

    /// Joins the two by the subnet 10.N.0.0/24, in which this one is .1 and the other .2.
    fn cable(&self, other: &Self, subnet: u8) {
        let name = format!("lan{subnet}");
        self.ip(&format!("link add name {name} type veth peer name {name} netns {}", other.0));
        for (machine, number) in [(other, 2), (self, 1)] {
            machine.ip(&format!("address add 10.{subnet}.0.{number}/24 dev {name}"));
            machine.ip(&format!("link set {name} up"));
        }
    }

    fn netmsg(&self) -> Command {
        let mut command = Command::new("ip");
        command.args(["netns", "exec", &self.0, NETMSG]);
        command
    }

    fn advertise(&self, args: &str) -> Running {
        let args = format!("advertise --uri kcp://pc:7777/ --server-id {args}");
        let host = Running::start(self.netmsg(), &args);
        host.line();
        host
    }

    fn discover(&self, args: &str) -> Running {
        Running::start(self.netmsg(), &format!("discover --json --interval 0.2 {args}"))
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if let Err(error) = ip(&format!("netns delete {}", self.0)) {
            eprintln!("{error}");
        }
    }
}

/// `None`, and a notice, where this user may not make them. In CI that is a failure.
fn machines<const N: usize>() -> Option<[Machine; N]> {
    match (0..N).map(|_| Machine::new()).collect::<Result<Vec<_>, _>>() {
        Ok(machines) => machines.try_into().ok(),
        Err(error) => {
            assert!(env::var_os("CI").is_none(), "CI must allow network namespaces: {error}");
            let notice =
                format!("SKIPPED {}: {error}\n", thread::current().name().unwrap_or("test"));
            // Unlike `eprintln!`, this gets past the harness's capture.
            io::stderr().write_all(notice.as_bytes()).unwrap();
            None
        }
    }
}

fn event(name: &str, id: i64, ip: &str) -> String {
    format!("{name} {id} kcp://{ip}:7777/")
}

#[test]
fn hosts_that_share_a_port_are_all_found_across_two_subnets() {
    let Some([player, left, right]) = machines() else { return };
    player.cable(&left, 1);
    player.cable(&right, 2);
    let _hosts = [left.advertise("1"), left.advertise("2"), right.advertise("3")];
    assert_eq!(
        player.discover("--expire 60").events(3),
        [
            event("found", 1, "10.1.0.2"),
            event("found", 2, "10.1.0.2"),
            event("found", 3, "10.2.0.2")
        ]
    );
}

/// A socket that is bound to one kind of broadcast address is deaf to the other.
#[test]
fn each_kind_of_broadcast_is_enough_on_each_subnet() {
    let Some([player, left, right]) = machines() else { return };
    player.cable(&left, 1);
    player.cable(&right, 2);
    let _hosts = [
        left.advertise("1 --bind 10.1.0.255"),
        left.advertise("2 --bind 255.255.255.255"),
        right.advertise("3 --bind 10.2.0.255"),
        right.advertise("4 --bind 255.255.255.255"),
    ];
    assert_eq!(
        player.discover("--expire 60").events(4),
        [(1, "10.1.0.2"), (2, "10.1.0.2"), (3, "10.2.0.2"), (4, "10.2.0.2")]
            .map(|(id, ip)| event("found", id, ip))
    );
}

#[test]
fn interfaces_come_and_go_and_a_host_on_two_shows_once() {
    let Some([player, server]) = machines() else { return };
    let (_host, browser) = (server.advertise("1"), player.discover("--expire 4"));
    player.cable(&server, 1);
    assert_eq!(browser.events(1), [event("found", 1, "10.1.0.2")]);

    player.cable(&server, 2);
    let _marker = server.advertise("2 --bind 10.2.0.2");
    assert_eq!(browser.events(1), [event("found", 2, "10.2.0.2")]);

    player.ip("link delete lan1");
    assert_eq!(browser.events(1), [event("changed", 1, "10.2.0.2")]);

    player.ip("link set lan2 down");
    assert_eq!(browser.events(2), [1, 2].map(|id| event("lost", id, "10.2.0.2")));
    player.ip("link set lan2 up");
    assert_eq!(browser.events(2), [1, 2].map(|id| event("found", id, "10.2.0.2")));
}

#[test]
fn a_host_on_one_address_answers_the_broadcast_of_stock_mirror() {
    let Some([player, server]) = machines() else { return };
    player.cable(&server, 1);
    player.ip("route add default dev lan1");
    let _host = server.advertise("1 --bind 10.1.0.2");
    let browser = player.discover("--target 255.255.255.255:47777");
    assert_eq!(browser.events(1), [event("found", 1, "10.1.0.2")]);
}

#[test]
fn a_machine_with_no_network_says_so_and_finds_its_own_hosts() {
    let Some([machine]) = machines() else { return };
    let args = ["discover", "--handshake", "1", "--for", "1"];
    let warning = machine.netmsg().args(args).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&warning).contains("no IPv4 interface is up"));

    machine.ip("link set lo up");
    let _hosts = ["1", "2", "3 --bind 127.0.0.1"].map(|args| machine.advertise(args));
    assert_eq!(
        machine.discover("--expire 60").events(3),
        [1, 2, 3].map(|id| event("found", id, "127.0.0.1"))
    );
}
