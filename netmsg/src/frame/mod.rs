//! Messages in frames, and frames in streams. Knows nothing of sockets.

mod body;
pub(crate) mod borrowed;
mod datagram;
mod error;
mod framing;
mod header;
mod message;
mod request;
mod splitter;
#[cfg(feature = "std")]
#[cfg_attr(not(feature = "schema"), allow(dead_code))]
#[doc(hidden)]
pub(crate) mod translation;
mod write;

pub use borrowed::Frame;
pub use datagram::Frames;
#[cfg(any(feature = "tls", feature = "websocket"))]
pub(crate) use error::ForeignProtocol;
pub use error::{FrameError, FrameErrorKind};
pub use framing::Framing;
pub use header::{HeaderField, HeaderInt, LenCovers};
pub use message::{FromFrame, Message, ToFrame};
pub use request::{HasRequestId, Holds, Request, RequestIdField};
pub use splitter::Splitter;
