//! Errors that keep their details behind a pointer, and gather their path while they travel up.

mod decode;
mod encode;
mod key;
mod place;

pub use decode::{DecodeError, DecodeErrorKind};
pub use encode::{EncodeError, EncodeErrorKind};
pub use key::Key;
pub(crate) use place::short_name;
