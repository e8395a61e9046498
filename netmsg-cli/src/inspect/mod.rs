//! `netmsg decode` and `netmsg verify`.
//!
//! [`read_input`] turns a capture or a raw stream into [`Event`]s, whatever its bytes are. `decode`
//! prints each event, and `verify` counts them.

mod backlog;
mod capture;
mod catalog;
mod control;
mod decode;
mod deltas;
mod difference;
mod event;
mod hex_text;
mod input;
mod json;
mod reader;
mod reading;
mod search;
mod sets;
mod stream;
mod synced;
mod tally;
mod tree;
mod verify;

pub use capture::{Direction, Filter};
pub use catalog::Catalog;
pub use decode::DecodeArgs;
pub use event::{Event, Flow, Origin, Sink, Stamp};
pub use reader::read_input;
pub use reading::{FollowedDelta, Message, Reading, Spares};
pub use verify::VerifyArgs;
