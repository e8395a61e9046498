//! Messages in frames, and frames in streams. Knows nothing of sockets.

mod body;
mod datagram;
mod error;
mod framing;
mod header;
pub(crate) mod lent;
mod message;
mod splitter;
mod write;

pub use datagram::Frames;
pub use error::{FrameError, FrameErrorKind};
pub use framing::Framing;
pub use header::{HeaderField, HeaderInt, LenCovers};
pub use lent::Frame;
pub use message::{FromFrame, Message, ToFrame};
pub use splitter::Splitter;
