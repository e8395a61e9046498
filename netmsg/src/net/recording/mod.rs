//! A server's recording: a pcapng file of made-up packets, which hold the bytes of each link above TLS and WebSocket.
//!
//! A `link` becomes a TCP connection, and its datagrams become UDP. `packets` has the formats, and a thread writes
//! the `file`, which `path` creates.

mod file;
mod link;
mod packets;
mod path;

use core::net::{IpAddr, Ipv6Addr};

pub(super) use self::file::Recording;
pub(super) use self::link::RecordedLink;

/// The server's address in a link's packets is this private prefix, and then the id of the link's first session.
const SERVER_PREFIX: u64 = u64::from_be_bytes(*b"\xfdnetmsg\0");

fn server_address(client: u64) -> Ipv6Addr {
    (u128::from(SERVER_PREFIX) << 64 | u128::from(client)).into()
}

/// If this is the server's address in a recording, returns the client's id.
#[cfg_attr(not(all(feature = "schema", feature = "websocket")), allow(dead_code))]
pub fn recorded_client(address: IpAddr) -> Option<u64> {
    let IpAddr::V6(address) = address else { return None };
    (address.to_bits() >> 64 == SERVER_PREFIX.into()).then_some(address.to_bits() as u64)
}
