//! WebTransport, by wtransport and quinn: one stream, which the client opens, and datagrams.

mod datagrams;
mod dial;
mod session;
mod tasks;

use core::net::SocketAddr;
use core::time::Duration;
use std::io;
use std::net::UdpSocket;

use socket2::Type;

pub(in crate::net) use self::dial::dial;
pub use self::dial::{Dialling, dial_in_background};
pub use self::session::QuicSession;
pub(in crate::net) use self::tasks::Tasks;
use crate::net::addresses::{first_that_works, new_socket};

/// All clients share the server's socket, so a burst from a few must fit beside the others' packets. The system
/// may lower it.
const SOCKET_BUFFER: usize = 4 << 20;

/// How far the peer may send ahead of what is read, as with a TCP socket's buffer.
const RECEIVE_WINDOW: u32 = 256 << 10;

/// QUIC holds about two datagrams that it has not sent. By default it would hold seconds of stale ones.
const DATAGRAM_SEND_BUFFER: usize = 2400;

const DATAGRAM_RECEIVE_BUFFER: usize = 128 << 10;

/// The settings of both ends.
pub(in crate::net) fn transport_config() -> quinn::TransportConfig {
    let mut config = quinn::TransportConfig::default();
    config
        // The request and the game's stream, and HTTP/3's own streams.
        .max_concurrent_bidi_streams(2_u8.into())
        .max_concurrent_uni_streams(8_u8.into())
        .stream_receive_window(RECEIVE_WINDOW.into())
        .receive_window((2 * RECEIVE_WINDOW).into())
        .datagram_send_buffer_size(DATAGRAM_SEND_BUFFER)
        .datagram_receive_buffer_size(Some(DATAGRAM_RECEIVE_BUFFER))
        // The default would repeat a lost packet of the handshake only after a second.
        .initial_rtt(Duration::from_millis(100));
    config
}

/// Binds a server's socket to the first address that works.
pub(in crate::net) fn listen(addrs: impl Iterator<Item = SocketAddr>) -> io::Result<UdpSocket> {
    first_that_works(addrs, |addr| {
        let socket = new_socket(addr, Type::DGRAM)?;
        if let Err(error) = socket.set_recv_buffer_size(SOCKET_BUFFER) {
            tracing::debug!(%error, "cannot enlarge the system's receive buffer");
        }
        socket.bind(&addr.into())?;
        Ok(socket.into())
    })
}
