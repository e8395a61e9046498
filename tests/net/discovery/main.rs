//! LAN discovery: the bytes, the list under simulated time, and both ends on loopback.
//! Real broadcast is tested through the command, in `netmsg-cli/tests/lan`.

mod datagrams;
mod host_list;
mod sockets;
mod uris;
mod vectors;

use netmsg::discovery::{Event, Layout, Response};
use netmsg::prelude::*;

const HANDSHAKE: i64 = 0x0102_0304_0506_0708;
const URI: &str = "kcp://myhost:7777/";
const LAYOUTS: [Option<Layout>; 3] = [None, Some(Layout::Fixed), Some(Layout::Varint)];

#[derive(NetData, Debug, PartialEq)]
struct Room {
    name: String,
    players: u8,
}

fn room(players: u8) -> Room {
    Room { name: "大厅".into(), players }
}

fn response(server_id: i64) -> Vec<u8> {
    Response::new(HANDSHAKE, URI, server_id).to_bytes(None).unwrap()
}

/// A response with any bytes for its uri and for all that follows.
fn raw_response(uri: &[u8], tail: &[u8]) -> Vec<u8> {
    let prefix = u16::try_from(uri.len() + 1).unwrap().to_le_bytes();
    [&HANDSHAKE.to_le_bytes()[..], &prefix, uri, tail].concat()
}

/// Each event as `found 42 kcp://10.0.0.1:7777/`.
fn told(events: impl IntoIterator<Item = Event>) -> Vec<String> {
    let tell = |event: Event| {
        let name = match event {
            Event::Found(_) => "found",
            Event::Changed(_) => "changed",
            _ => "lost",
        };
        format!("{name} {} {}", event.host().server_id(), event.host().uri())
    };
    events.into_iter().map(tell).collect()
}
