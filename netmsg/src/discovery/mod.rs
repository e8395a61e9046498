//! LAN discovery, in the protocol of Mirror's `NetworkDiscovery`.
//!
//! A [`Browser`] asks over UDP, and each [`Host`] with the same handshake answers. Neither starts a
//! thread or needs a runtime: call `poll` once a frame.
//!
//! ```no_run
//! use std::time::Duration;
//! use netmsg::discovery::{BrowserOptions, Event, HostOptions};
//!
//! const HANDSHAKE: i64 = 0x6e65_746d_7367;
//!
//! // Without `with_ip` and `with_target`, both ends work on every network of the machine.
//! let options = HostOptions::new(HANDSHAKE, "tcp4://my-pc:7777/");
//! let mut host = options.with_ip([127, 0, 0, 1]).bind()?;
//! let mut browser = BrowserOptions::new(HANDSHAKE).with_target(host.local_addr()).bind()?;
//! loop {
//!     host.poll();
//!     for event in browser.poll() {
//!         if let Event::Found(found) = event {
//!             println!("{:?}", found.uri());
//!         }
//!     }
//!     std::thread::sleep(Duration::from_millis(16));
//! }
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! [`Request`], [`Response`] and [`HostList`] do no I/O, for programs with sockets of their own.

mod browser;
mod datagram;
mod found;
mod host;
mod host_list;
mod rate_limit;
mod routes;
mod server_id;
mod socket;
mod uri;

pub use browser::{Browser, BrowserOptions};
pub use datagram::{MAX_SENT_LEN, Request, Response};
pub use found::{Event, FoundHost};
pub use host::{Host, HostOptions};
pub use host_list::HostList;
pub use server_id::Layout;

/// The UDP port on which Mirror's hosts listen, unless a game changes it.
pub const DEFAULT_PORT: u16 = 47777;
