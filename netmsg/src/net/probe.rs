//! Asks the operating system about a TCP socket, past the async runtime's cached readiness.
//!
//! Only Linux is asked. Elsewhere, and for streams that are not known to be sockets, the answers are
//! "unknown", and the rules in `state` fall back on waiting a little longer.

use super::state::{Delivery, Probe};

/// Refers to a socket without borrowing it. Keep it beside the socket, and drop the two together.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SocketProbe(Option<system::Handle>);

impl SocketProbe {
    pub(super) fn of(socket: &impl system::Socket) -> Self {
        Self(Some(system::handle(socket)))
    }

    /// Whether the stream is known to be a TCP socket.
    pub(super) fn is_tcp(self) -> bool {
        self.0.is_some()
    }
}

impl Probe for SocketProbe {
    fn is_readable(&self) -> bool {
        self.0.is_some_and(system::is_readable)
    }

    fn delivery(&self) -> Option<Delivery> {
        system::delivery(self.0?)
    }
}

// The two calls are declared here, so that the default build needs no crate for them. Their
// constants and structs are the same on every architecture.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "neither std nor socket2 offers `poll` or `TCP_INFO`")]
mod system {
    use core::ffi::{c_int, c_short, c_ulong, c_void};
    pub(in crate::net) use std::os::fd::AsRawFd as Socket;
    pub(super) use std::os::fd::RawFd as Handle;

    use super::Delivery;

    const POLLIN: c_short = 1;
    const IPPROTO_TCP: c_int = 6;
    const TCP_INFO: c_int = 11;
    const TCP_CLOSE: u8 = 7;

    #[repr(C)]
    struct PollFd {
        fd: c_int,
        events: c_short,
        revents: c_short,
    }

    /// The start of `struct tcp_info`, as of Linux 4.6.
    #[repr(C)]
    #[derive(Default)]
    struct TcpInfo {
        state: u8,
        _options: [u8; 23],
        unacked_packets: u32,
        _counters: [u32; 23],
        bytes_acked: u64,
        _received: [u32; 4],
        notsent_bytes: u32,
        _min_rtt: u32,
    }

    unsafe extern "C" {
        fn poll(fds: *mut PollFd, count: c_ulong, timeout: c_int) -> c_int;
        fn getsockopt(
            fd: c_int,
            level: c_int,
            name: c_int,
            out: *mut c_void,
            len: *mut u32,
        ) -> c_int;
    }

    pub(super) fn handle(socket: &impl Socket) -> Handle {
        socket.as_raw_fd()
    }

    pub(super) fn is_readable(fd: Handle) -> bool {
        let mut entry = PollFd { fd, events: POLLIN, revents: 0 };
        // SAFETY: the pointer is to one valid entry, and the count is 1. The call changes nothing
        // about the descriptor, so any number is harmless.
        let ready = unsafe { poll(&raw mut entry, 1, 0) };
        ready == 1 && entry.revents & POLLIN != 0
    }

    pub(super) fn delivery(fd: Handle) -> Option<Delivery> {
        const SIZE: u32 = size_of::<TcpInfo>() as u32;
        let (mut info, mut len) = (TcpInfo::default(), SIZE);
        // SAFETY: the system writes at most `len` bytes, which is the size of `info`, and any bytes
        // are a valid `TcpInfo`. The call changes nothing about the descriptor.
        let status =
            unsafe { getsockopt(fd, IPPROTO_TCP, TCP_INFO, (&raw mut info).cast(), &raw mut len) };
        let is_drained = info.notsent_bytes == 0 && info.unacked_packets == 0;
        (status == 0 && len == SIZE).then_some(Delivery {
            acknowledged: info.bytes_acked,
            // The end of the stream counts as one byte.
            has_unsent: info.notsent_bytes > 1,
            is_complete: is_drained || info.state == TCP_CLOSE,
        })
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub(in crate::net) use core::marker::Sized as Socket;

    use super::Delivery;

    #[derive(Clone, Copy, Debug)]
    pub(super) struct Handle;

    pub(super) fn handle(_: &impl Socket) -> Handle {
        Handle
    }

    pub(super) fn is_readable(_: Handle) -> bool {
        false
    }

    pub(super) fn delivery(_: Handle) -> Option<Delivery> {
        None
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Write;
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn sees_unread_input_and_unsent_output() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut near = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let far = listener.accept().unwrap().0;
        let (near_probe, far_probe) = (SocketProbe::of(&near), SocketProbe::of(&far));
        assert!(!far_probe.is_readable() && near_probe.delivery().unwrap().is_complete);

        near.set_nonblocking(true).unwrap();
        let mut written = 0;
        while let Ok(count) = near.write(&[0; 1 << 16]) {
            written += count as u64;
        }
        far.peek(&mut [0]).unwrap();
        let delivery = near_probe.delivery().unwrap();
        assert!(far_probe.is_readable() && delivery.has_unsent && !delivery.is_complete);
        assert!((1..written).contains(&delivery.acknowledged));
    }
}
