#![doc = include_str!("crate.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod wire;

mod delta;

mod frame;

mod dispatch;

mod view;

#[cfg(any(feature = "schema", feature = "tokio"))]
#[doc(hidden)]
pub mod sync;

#[cfg(feature = "schema")]
pub mod schema;

#[cfg(feature = "std")]
pub mod net;

#[cfg(feature = "discovery")]
pub mod discovery;

/// The manual: a first tutorial, the guides and the reference. Begin with [`guide::start`].
#[cfg(all(doc, not(doctest), feature = "guide"))]
#[cfg_attr(docsrs, doc(auto_cfg = false))]
pub mod guide {
    netmsg_derive::guide_modules!();
}

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use delta::{Delta, DeltaDecoder};
#[cfg(target_has_atomic = "32")]
pub use delta::{DeltaEncoder, LatestState};
pub use dispatch::{
    AnyMessage, MessageSet, RegistryError, RegistryErrorKind, Router, UnknownFrame,
};
#[cfg(feature = "registry")]
pub use dispatch::{MessageInfo, Registry};
pub use frame::{
    Frame, FrameError, FrameErrorKind, Frames, Framing, FromFrame, HeaderField, HeaderInt,
    LenCovers, Message, Request, Splitter, ToFrame,
};
#[cfg(feature = "derive")]
pub use netmsg_derive::{MessageSet, NetData, NetDelta, NetMessage};
pub use wire::{
    Buffer, Decode, DecodeBody, DecodeError, DecodeErrorKind, Encode, EncodeBody, EncodeError,
    EncodeErrorKind, Limits, NetData, Reader, VecMap, Writer, from_slice, from_slice_with, to_buf,
    to_vec,
};

/// The derives, the methods that they add, and the types that most programs name.
///
/// Traits that share no derive's name come in as `_`, since other preludes have a `Message`, an `Encode` and a `Decode`.
pub mod prelude {
    #[cfg(feature = "registry")]
    pub use crate::Registry;
    pub use crate::{Decode as _, Encode as _, FromFrame as _, Message as _, ToFrame as _};
    pub use crate::{Framing, MessageSet, NetData, Splitter};
    #[cfg(feature = "derive")]
    pub use crate::{NetDelta, NetMessage};
}
