//! The encodings that attributes choose, one to a file. Each has a [`Style`] that turns it on.

pub mod big_endian;
pub mod counts;
pub mod quantize;
pub mod smallest_three;
pub mod utf16;
pub mod varint;
pub mod via;

#[cfg(feature = "schema")]
use super::describe::Type;
use super::style::Style;
use super::{DecodeError, EncodeError, Reader, Writer};

/// An encoding that changes the size of a `T` on the wire. It is used where `is_resized` holds.
pub(crate) trait Compact<T> {
    fn len<S: Style>(value: T) -> usize;

    fn write<S: Style>(value: T, writer: &mut Writer<'_>) -> Result<(), EncodeError>;

    fn read<S: Style>(reader: &mut Reader<'_>) -> Result<T, DecodeError>;

    /// The type in the schema. `usual` is the type that it has without this encoding.
    #[cfg(feature = "schema")]
    fn describe<S: Style>(usual: Type) -> Type;
}
