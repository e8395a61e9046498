use std::net::UdpSocket;
use std::process::{Command, Output};

use netmsg::discovery::Response;
use serde_json::{Value, json};

use crate::{NETMSG, PATIENCE, Running};

fn run(args: &str) -> Output {
    Command::new(NETMSG).args(args.split(' ')).output().unwrap()
}

/// The host, and the address on which it listens.
fn advertise(args: &str) -> (Running, String) {
    let args = format!("advertise --bind 127.0.0.1 --port 0 {args}");
    let host = Running::start(Command::new(NETMSG), &args);
    let address = host.line().rsplit(' ').next().unwrap().into();
    (host, address)
}

fn discover(args: &str) -> Running {
    Running::start(Command::new(NETMSG), &format!("discover --interval 0.1 {args}"))
}

/// The line that `discover` prints for each of these answers from a host.
fn lines_for(flags: &str, answers: &[Response<'_>]) -> Vec<String> {
    let host = UdpSocket::bind("127.0.0.1:0").unwrap();
    host.set_read_timeout(Some(PATIENCE)).unwrap();
    let browser = discover(&format!("--target {} {flags}", host.local_addr().unwrap()));
    let (_, address) = host.recv_from(&mut [0; 8]).unwrap();
    let line = |answer: &Response<'_>| {
        host.send_to(&answer.to_bytes(None).unwrap(), address).unwrap();
        browser.line()
    };
    answers.iter().map(line).collect()
}

#[test]
fn hosts_of_every_layout_are_found_at_their_targets() {
    let hosts = ["-42", "2 --layout fixed", "3 --layout varint"]
        .map(|id| advertise(&format!("--uri ws://我的电脑:7778/room --server-id {id}")));
    let targets = hosts.each_ref().map(|(_, address)| format!("--target {address}")).join(" ");
    assert_eq!(
        discover(&format!("--json {targets}")).events(3),
        [-42, 2, 3].map(|id| format!("found {id} ws://127.0.0.1:7778/room"))
    );
}

#[test]
fn a_named_layout_is_used_and_a_host_that_ends_is_lost() {
    let (host, address) = advertise("--uri kcp://pc:7777/ --server-id -3");
    let browser = discover(&format!("--json --layout fixed --expire 0.5 --target {address}"));
    assert_eq!(browser.events(1), ["found 1535 kcp://127.0.0.1:7777/"]);
    drop(host);
    assert_eq!(browser.events(1), ["lost 1535 kcp://127.0.0.1:7777/"]);
}

#[test]
fn events_are_readable_lines_or_json() {
    let found = Response::new(-7, "kcp://pc:7777/房间", 5);
    let answers = [found, found.with_data(&[1, 0xAB]), found.with_data(&[0x11; 100])];
    let host = "kcp://127.0.0.1:7777/房间  server 5";
    assert_eq!(
        lines_for("--expire 60", &answers),
        [
            format!("found    {host}"),
            format!("changed  {host}  data 01ab"),
            format!("changed  {host}  data {}... (100 bytes)", "11".repeat(32)),
        ]
    );
    assert_eq!(
        lines_for("--expire 60 --json", &answers)[1].parse::<Value>().unwrap(),
        json!({
            "event": "changed",
            "server_id": "5",
            "uri": "kcp://127.0.0.1:7777/房间",
            "addresses": ["127.0.0.1"],
            "data": "01ab",
        })
    );
}

#[test]
fn no_control_character_of_a_host_reaches_the_terminal() {
    let controls = ('\0'..='\u{9f}').filter(|c| c.is_control());
    let path: String = controls.chain("\u{202e}\u{2028}\u{e0001}\"\\".chars()).collect();
    let uri = format!("kcp://pc:7777/{path}");
    let [plain, json] = ["--expire 60", "--json"]
        .map(|flags| lines_for(flags, &[Response::new(-7, &uri, 5)]).remove(0));
    for line in [&plain, &json] {
        assert!(line.chars().all(|c| matches!(c, ' '..='~')), "{line:?}");
    }
    assert!(plain.ends_with("server 5"), "{plain}");
    assert_eq!(json.parse::<Value>().unwrap()["uri"], format!("kcp://127.0.0.1:7777/{path}"));
}

#[test]
fn both_commands_end_in_success_when_their_time_is_up() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let target = silent.local_addr().unwrap();
    let browsed = run(&format!("discover --handshake 1 --target {target} --for 0.1"));
    assert_eq!((browsed.status.code(), &browsed.stdout[..]), (Some(0), &[][..]));
    assert_eq!(String::from_utf8_lossy(&browsed.stderr), "no host answered handshake 1\n");

    let hosted = run("advertise --handshake 1 --uri kcp://pc --bind 127.0.0.1 --port 0 --for 0.1");
    assert_eq!(hosted.status.code(), Some(0));
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_cause() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    let discover = format!("discover --for 0 --target {address} --handshake");
    let advertise = "advertise --for 0 --bind 127.0.0.1 --handshake 1 --uri";
    for (args, cause) in [
        (format!("{discover} 9223372036854775808"), "--handshake"),
        (format!("{discover} 1 --interval 0"), "interval must be above zero"),
        (format!("{discover} 1 --expire -1"), "number of seconds"),
        (format!("{discover} 1 --expire NaN"), "number of seconds"),
        (format!("{discover} 1 --interval 1e99"), "number of seconds"),
        (format!("{discover} 1 --layout wide"), "fixed, varint"),
        (format!("{discover} 1 --target 127.0.0.1"), "ADDR:PORT"),
        (format!("{advertise} pc:7777"), "scheme"),
        (format!("{advertise} kcp://pc/{}", "a".repeat(2000)), "limit of 1472"),
        (format!("{advertise} kcp://pc --port {}", address.port()), "cannot bind"),
    ] {
        let output = run(&args);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{args}");
        assert!(message.contains(cause), "{args}: {message}");
    }
}
