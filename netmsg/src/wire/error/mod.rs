//! Encoding and decoding errors. Each boxes its details, and collects the path to the bad value as
//! it is returned through the callers.

mod decode;
mod encode;
mod key;
mod place;

pub use decode::{DecodeError, DecodeErrorKind};
pub use encode::{EncodeError, EncodeErrorKind};
pub use key::Key;
pub(crate) use place::short_name;
