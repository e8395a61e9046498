//! Errors that are one pointer wide, and gather their path while they travel up.

mod decode;
mod encode;
mod place;

pub use decode::{DecodeError, DecodeErrorKind};
pub use encode::{EncodeError, EncodeErrorKind};
pub use place::Key;
pub(crate) use place::short_name;
