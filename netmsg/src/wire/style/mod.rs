//! The encoding keys of a field, as a type: its [`Style`], such as `Varint<BigEndian<Usual>>`.
//!
//! Containers pass the style on to their items through the hidden methods of `Encode` and `Decode`,
//! and numbers and strings branch on it at compile time. The defaults of those methods ignore the
//! style, so derived and hand-written types keep their own bytes.

mod contents;
mod scale;

pub use self::contents::Contents;
pub use self::scale::Scale;
use super::count::Len;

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
