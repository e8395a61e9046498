//! `netmsg decode` and `netmsg verify`.
//!
//! [`read_input`] turns a capture or a raw stream into [`Event`]s, whatever its bytes are. `decode`
//! prints each event or adds up their `sizes`, and `verify` counts them.
//!
//! A `capture` gives each sender's bytes in order. Their `carrier` removes any WebSocket, a `stream` cuts them into
//! frames, and the `conversation` follows a managed connection through its control frames and its links.

mod backlog;
mod capture;
mod carrier;
mod catalog;
mod conversation;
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
mod sizes;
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
pub use sizes::Sizes;
pub use verify::VerifyArgs;
