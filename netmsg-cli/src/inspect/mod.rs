//! `netmsg decode` and `netmsg verify`.
//!
//! [`codec::Codec`] reads one body, and [`read_input`] a capture or raw stream. Both take any bytes.

mod backlog;
mod capture;
pub mod codec;
mod decode;
mod difference;
mod event;
mod hex_text;
mod input;
pub(crate) mod json;
pub(crate) mod protocol;
mod reader;
mod search;
mod stream;
mod tally;
mod tree;
mod verify;

pub use capture::{Direction, Filter};
pub use decode::DecodeArgs;
pub use event::{Event, Flow, Origin, Sink, Stamp};
pub use protocol::{Key, Message, Protocol, Reading};
pub use reader::read_input;
pub use verify::VerifyArgs;

use crate::words::counted;
