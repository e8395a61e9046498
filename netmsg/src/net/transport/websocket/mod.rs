//! WebSocket as a byte stream, by tokio-websockets.
//!
//! Each frame is sent as one binary message. Received binary messages are joined into one stream.

mod decoder;
mod encoder;
mod role;
mod source;
mod stream;

pub(super) use self::decoder::Decoder;
pub(super) use self::encoder::to_io_error;
pub(super) use self::role::Role;
pub(super) use self::source::Source;
pub(super) use self::stream::WebSocket;
