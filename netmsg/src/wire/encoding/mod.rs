//! The encodings that attributes choose, one to a file.
//!
//! A field's keys become a type, its [`Style`], such as `Varint<BigEndian<Usual>>`. Containers pass
//! the style on to their items through the hidden methods of `Encode` and `Decode`, and numbers and
//! strings branch on it at compile time. The defaults of those methods ignore the style, so derived
//! and hand-written types keep their own bytes.

pub mod big_endian;
mod contents;
pub mod counts;
pub mod quantize;
pub mod smallest_three;
pub mod utf16;
pub mod varint;
pub mod via;

pub use contents::Contents;
pub(crate) use contents::{accepts_any_bytes, fixed_len, is_resized};

use self::quantize::Scale;
use super::count::Len;
#[cfg(feature = "schema")]
use super::describe::Type;
use super::{DecodeError, EncodeError, Reader, Writer};

/// All the encoding keys that apply to one field.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    pub big_endian: bool,
    pub varint: bool,
    pub utf16: bool,
    pub string_len: Len,
    pub list_len: Len,
    pub quantize: Option<Scale>,
    pub smallest_three: bool,
}

/// An `Encoding` as a type, so that each choice is made at compile time.
pub trait Style {
    const ENCODING: Encoding;
}

/// The style of a field that has no keys.
#[derive(Debug)]
pub struct Usual;

impl Style for Usual {
    const ENCODING: Encoding = Encoding {
        big_endian: false,
        varint: false,
        utf16: false,
        string_len: Len::I32,
        list_len: Len::I16,
        quantize: None,
        smallest_three: false,
    };
}

/// An encoding that changes the size of a `T` on the wire. It is used where [`is_resized`] holds.
pub(crate) trait Compact<T> {
    fn len<S: Style>(value: T) -> usize;

    fn write<S: Style>(value: T, writer: &mut Writer<'_>) -> Result<(), EncodeError>;

    fn read<S: Style>(reader: &mut Reader<'_>) -> Result<T, DecodeError>;

    /// The type in the schema. `usual` is the type that it has without this encoding.
    #[cfg(feature = "schema")]
    fn describe<S: Style>(usual: Type) -> Type;
}
