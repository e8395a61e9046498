//! Prints a discovery event as one line. Text from a host is escaped, so that it cannot send
//! control sequences to the terminal.

use std::io::{self, Write};
use std::net::IpAddr;

use netmsg::discovery::Event;

use crate::terminal::Plain;

/// How many bytes of a host's data a line shows. `--json` shows them all.
const SHOWN_DATA: usize = 32;

fn name(event: &Event) -> &'static str {
    match event {
        Event::Found(_) => "found",
        Event::Lost(_) => "lost",
        _ => "changed",
    }
}

pub fn line(event: &Event, out: &mut dyn Write) -> io::Result<()> {
    let host = event.host();
    write!(out, "{:<7}  {}  server {}", name(event), Plain(host.uri()), host.server_id())?;
    match host.data() {
        [] => writeln!(out),
        data if data.len() <= SHOWN_DATA => writeln!(out, "  data {}", hex::encode(data)),
        data => {
            writeln!(out, "  data {}... ({} bytes)", hex::encode(&data[..SHOWN_DATA]), data.len())
        }
    }
}

#[derive(serde::Serialize)]
struct JsonEvent<'a> {
    event: &'a str,
    /// A string, since many readers of JSON round numbers to 53 bits.
    server_id: String,
    uri: &'a str,
    addresses: &'a [IpAddr],
    data: String,
}

pub fn json(event: &Event, out: &mut dyn Write) -> io::Result<()> {
    let host = event.host();
    let text = serde_json::to_string(&JsonEvent {
        event: name(event),
        server_id: host.server_id().to_string(),
        uri: host.uri(),
        addresses: host.addresses(),
        data: hex::encode(host.data()),
    })?;
    // serde_json does not escape DEL, the C1 controls, or the marks that reorder text.
    for c in text.chars() {
        if matches!(c, ' '..='~') || c.escape_debug().len() == 1 {
            write!(out, "{c}")?;
        } else {
            c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
        }
    }
    writeln!(out)
}
