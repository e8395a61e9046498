//! Values to bytes and back. Knows nothing of frames. ARCHITECTURE.md has the order of these modules.

pub(crate) mod body;
pub(crate) mod buffer;
#[doc(hidden)]
pub(crate) mod count;
#[cfg(feature = "schema")]
pub(crate) mod describe;
#[doc(hidden)]
pub(crate) mod encoding;
pub(crate) mod error;
#[doc(hidden)]
pub(crate) mod field;
mod impls;
#[doc(hidden)]
pub(crate) mod layout;
pub(crate) mod leb128;
pub(crate) mod limits;
#[doc(hidden)]
pub(crate) mod prefix;
pub(crate) mod raw;
pub(crate) mod reader;
#[doc(hidden)]
pub(crate) mod shape;
#[doc(hidden)]
pub(crate) mod sized;
pub(crate) mod sorted;
#[doc(hidden)]
pub(crate) mod style;
pub(crate) mod traits;
mod vec_map;
pub(crate) mod writer;

pub use body::{DecodeBody, EncodeBody, from_slice, from_slice_with, to_buf, to_vec};
pub use buffer::Buffer;
pub use error::{DecodeError, DecodeErrorKind, EncodeError, EncodeErrorKind};
pub use limits::Limits;
pub use reader::Reader;
pub use traits::{Decode, Encode, NetData};
pub use vec_map::VecMap;
pub use writer::Writer;
