use alloc::vec::Vec;

#[cfg(feature = "schema")]
use super::describe::{Describer, WireType};
use super::impls::list;
use super::layout::FieldInfo;
use super::{DecodeError, EncodeError, Reader, Writer};

/// A value that can be written as a field. `#[derive(NetData)]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be sent",
    note = "derive `NetData` for it, or implement `Encode` and `Decode`",
    note = "a set, or a message with `rest`, `default` or `exact`, has `ToFrame` but not `Encode`"
)]
pub trait Encode {
    /// The size on the wire, where every value has the same one.
    const FIXED_LEN: Option<usize> = None;

    /// How many bytes [`encode`](Self::encode) writes.
    ///
    /// A wrong answer costs a second call of `encode`, and does no other harm.
    fn encoded_len(&self) -> usize;

    /// Writes the value.
    ///
    /// # Errors
    /// The value cannot be encoded, such as a list too long for its count. Pass on the writer's errors.
    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError>;

    /// What the bytes are, for the schema: call `describe` of a type with the same bytes.
    ///
    /// Without it, exporting a schema that holds this type fails, and names the field.
    #[cfg(feature = "schema")]
    fn describe(describer: &mut Describer) -> WireType {
        describer.opaque::<Self>()
    }

    #[doc(hidden)]
    const FIELDS: &'static [FieldInfo] = &[];

    /// Numbers override this, `decode_items` and `array_from_plain` with one copy.
    #[doc(hidden)]
    #[inline]
    fn encode_items(items: &[Self], writer: &mut Writer<'_>) -> Result<(), EncodeError>
    where
        Self: Sized,
    {
        list::encode_each(items, writer)
    }
}

/// A value that can be read as a field, and may borrow from bytes that live for `'de`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be received",
    note = "derive `NetData` for it, or implement `Decode`",
    note = "only `&str` and `&[u8]` can borrow from a frame; `Cow<'a, [T]>` sends other slices"
)]
pub trait Decode<'de>: Encode + Sized {
    /// Reads a value.
    ///
    /// # Errors
    /// The bytes end early, are no value of this type, or pass a limit.
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError>;

    /// Gives `self` the value that [`decode`](Self::decode) would, and may reuse its allocations.
    ///
    /// # Errors
    /// As `decode`. The value is then valid but unspecified.
    #[inline]
    fn decode_into(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
        *self = Self::decode(reader)?;
        Ok(())
    }

    /// Whether any `FIXED_LEN` bytes are a value, which `from_plain` gives.
    #[doc(hidden)]
    const IS_PLAIN: bool = false;

    /// Reads from the start of `bytes`. With no error pointer laid over its fields, as in a
    /// `Result`, the value gets into a message set's enum without stalling the CPU.
    #[doc(hidden)]
    fn from_plain(_bytes: &[u8]) -> Self {
        unreachable!("the type is not plain")
    }

    #[doc(hidden)]
    #[inline]
    fn array_from_plain<const N: usize>(bytes: &[u8]) -> [Self; N] {
        core::array::from_fn(|index| {
            Self::from_plain(&bytes[index * Self::FIXED_LEN.unwrap_or(0)..])
        })
    }

    /// Appends items until `list` holds `count`.
    #[doc(hidden)]
    #[inline]
    fn decode_items(
        list: &mut Vec<Self>,
        count: usize,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        list::decode_each(list, count, reader)
    }
}

/// The bound for data that is sent and received, and borrows nothing.
pub trait NetData: for<'de> Decode<'de> {}

impl<T: for<'de> Decode<'de>> NetData for T {}
