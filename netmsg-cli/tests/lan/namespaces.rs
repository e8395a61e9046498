//! Real broadcast, between machines that are network namespaces. Nothing leaves them.

use support::machines::{Machine, machines};

use crate::{NETMSG, Running};

fn advertise(machine: &Machine, args: &str) -> Running {
    let args = format!("advertise --uri kcp://pc:7777/ --server-id {args}");
    let host = Running::start(machine.command(NETMSG), &args);
    host.line();
    host
}

fn discover(machine: &Machine, args: &str) -> Running {
    Running::start(machine.command(NETMSG), &format!("discover --json --interval 0.2 {args}"))
}

fn event(name: &str, id: i64, ip: &str) -> String {
    format!("{name} {id} kcp://{ip}:7777/")
}

#[test]
fn hosts_that_share_a_port_are_all_found_across_two_subnets() {
    let Some([player, left, right]) = machines() else { return };
    player.cable(&left, 1);
    player.cable(&right, 2);
    let _hosts = [advertise(&left, "1"), advertise(&left, "2"), advertise(&right, "3")];
    assert_eq!(
        discover(&player, "--expire 60").events(3),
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
        advertise(&left, "1 --bind 10.1.0.255"),
        advertise(&left, "2 --bind 255.255.255.255"),
        advertise(&right, "3 --bind 10.2.0.255"),
        advertise(&right, "4 --bind 255.255.255.255"),
    ];
    assert_eq!(
        discover(&player, "--expire 60").events(4),
        [(1, "10.1.0.2"), (2, "10.1.0.2"), (3, "10.2.0.2"), (4, "10.2.0.2")]
            .map(|(id, ip)| event("found", id, ip))
    );
}

#[test]
fn interfaces_come_and_go_and_a_host_on_two_shows_once() {
    let Some([player, server]) = machines() else { return };
    let (_host, browser) = (advertise(&server, "1"), discover(&player, "--expire 4"));
    player.cable(&server, 1);
    assert_eq!(browser.events(1), [event("found", 1, "10.1.0.2")]);

    player.cable(&server, 2);
    let _marker = advertise(&server, "2 --bind 10.2.0.2");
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
    let _host = advertise(&server, "1 --bind 10.1.0.2");
    let browser = discover(&player, "--target 255.255.255.255:47777");
    assert_eq!(browser.events(1), [event("found", 1, "10.1.0.2")]);
}

#[test]
fn a_machine_with_no_network_says_so_and_finds_its_own_hosts() {
    let Some([machine]) = machines() else { return };
    let args = ["discover", "--handshake", "1", "--for", "1"];
    let warning = machine.command(NETMSG).args(args).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&warning).contains("no IPv4 interface is up"));

    machine.ip("link set lo up");
    let _hosts = ["1", "2", "3 --bind 127.0.0.1"].map(|args| advertise(&machine, args));
    assert_eq!(
        discover(&machine, "--expire 60").events(3),
        [1, 2, 3].map(|id| event("found", id, "127.0.0.1"))
    );
}
