//! The C# browser, against Mirror's datagrams and a Rust host on loopback.

use std::fmt::Write;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use netmsg::discovery::{HostList, HostOptions, Layout};
use serde_json::Value;

use support::hex;
use support::zoo::mutate;

use crate::protocol::{Exact, Text};
use crate::suite;

/// What the Rust browser makes of a datagram, as the C# program prints it.
fn as_rust_reads(datagram: &[u8], handshake: i64, layout: Option<Layout>) -> String {
    let mut list = HostList::new(handshake).with_layout(layout);
    list.receive(datagram, [127, 0, 0, 1].into(), Instant::now());
    list.hosts().next().map_or("ignored".into(), |host| {
        format!("{} {} {}", host.server_id(), hex::encode(host.uri()), hex::encode(host.data()))
    })
}

#[test]
fn mirrors_datagrams_whole_and_mutated_read_as_in_rust() {
    let Some(suite) = suite() else { return };
    let file: Value = serde_json::from_str(include_str!("../data/vectors/discovery.json")).unwrap();
    let (mut input, mut expected, rng) = (String::new(), Vec::new(), &mut Rng::with_seed(1));
    for vector in file["vectors"].as_array().unwrap() {
        let text = |key: &str| vector[key].as_str().unwrap_or_default();
        let handshake = text("handshake").parse().unwrap();
        for round in 0..30 {
            let mut datagram = hex::decode(text("hex")).unwrap();
            if round > 0 {
                mutate(&mut datagram, rng);
            }
            let layouts =
                [("any", None), ("fixed", Some(Layout::Fixed)), ("varint", Some(Layout::Varint))];
            for (name, layout) in layouts {
                writeln!(input, "{name} {handshake} {}", hex::encode(&datagram)).unwrap();
                expected.push(as_rust_reads(&datagram, handshake, layout));
            }
        }
    }
    let output = suite.run(&["Lan.ParseResponses"], &input);
    assert_eq!(output.lines().count(), expected.len());
    for ((case, found), expected) in input.lines().zip(output.lines()).zip(&expected) {
        assert_eq!(found, expected, "{case}");
    }
    assert!(expected.iter().filter(|line| *line != "ignored").count() > 500);
}

#[test]
fn the_browser_finds_a_rust_host_from_mono() {
    let Some(suite) = suite() else { return };
    let options = HostOptions::new(-77, "tcp4://我的电脑:8080/room");
    let mut host = options.with_ip([127, 0, 0, 1]).with_port(0).bind().unwrap();
    host.set_data(&Text { text: "Lobby".into() }).unwrap();
    let port = host.local_addr().port().to_string();

    let browser = thread::spawn(move || suite.run(&["Lan.Browse", "-77", &port], ""));
    while !browser.is_finished() {
        host.poll_with(|request, _| request.decode_data().ok() == Some(Some(Exact { value: 2 })));
        thread::sleep(Duration::from_millis(2));
    }
    let expected = format!("{} tcp4://127.0.0.1:8080/room 8080 Lobby\n", host.server_id());
    assert_eq!(browser.join().unwrap(), expected);
}
