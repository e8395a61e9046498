//! A schema that says who sends each set needs no flags to tell the two directions apart.

use netmsg::prelude::*;
use netmsg::schema::Schema;
use support::game::{self, ClientMsg, ServerMsg, Welcome};

use crate::packets::{pcap, tcp, udp};
use crate::recorded::capture;
use crate::run::{Run, netmsg};

const RAW_IP: u32 = 101;

fn schema() -> Schema {
    Schema::new(Framing::ID_LEN).with_client_set::<ClientMsg>()
}

fn run(command: &str, args: &[&str], capture: &[u8]) -> Run {
    let schema = schema().with_server_set::<ServerMsg>().to_json().unwrap();
    netmsg(command, &schema, &[&["-"], args].concat(), capture)
}

/// A frame that only the server should send. The client's message with its id is longer.
fn welcome() -> Vec<u8> {
    Welcome { seat: 7 }.to_frame().unwrap()
}

/// A connection in which both sides send `frame`, after the client's SYN and the server's.
fn both_send(frame: &[u8]) -> Vec<u8> {
    const FLAGS_OFFSET: usize = 33;
    let mut syn = tcp(true, "S", 0, 0, &[]);
    syn[FLAGS_OFFSET] = 0x02;
    let (answer, end) = (tcp(false, "S", 0, 1, &[]), 1 + frame.len() as u32);
    pcap(RAW_IP, &[syn, answer, tcp(true, "", 1, 1, frame), tcp(false, "", 1, end, frame)])
}

#[test]
fn the_handshake_says_which_side_sends() {
    let lines = run("decode", &["--json"], &both_send(&welcome())).lines();
    assert!(lines[0]["error"].as_str().unwrap().starts_with("PlayerMsg(1001).id at byte 0"));
    assert_eq!(lines[1]["name"], "Welcome");
    run("verify", &[], &both_send(&welcome())).assert(1, "1 of 2 frames");
    run("verify", &[], &capture("ethernet.pcap")).assert(0, "8 of 8 frames");
    // Without senders, each frame is taken for the message that it fits.
    netmsg("verify", &game::schema(), &["-"], &both_send(&welcome())).assert(0, "2 of 2 frames");
}

#[test]
fn without_a_handshake_the_port_is_the_servers() {
    for packet in [udp(false, &welcome()), tcp(true, "", 1, 1, &welcome())] {
        let capture = pcap(RAW_IP, &[packet]);
        run("decode", &["--port", "8080"], &capture).assert(1, "error: PlayerMsg(1001).id");
        run("decode", &[], &capture).assert(0, "seat: 7");
    }
}

#[test]
fn the_handshake_outranks_the_port_and_a_named_set_outranks_both() {
    let capture = both_send(&welcome());
    run("verify", &["--port", "5000", "--direction", "to"], &capture).assert(0, "1 of 1 frame");
    run("verify", &["--set", "ServerMsg"], &capture).assert(0, "2 of 2 frames");
}

#[test]
fn a_side_with_no_set_has_only_unknown_ids() {
    let capture = both_send(&game::player(1, "Ann"));
    let run = netmsg("verify", &schema().to_json().unwrap(), &["-"], &capture);
    run.assert(1, "unknown message id 1001").assert(1, "1 of 2 frames");
}
