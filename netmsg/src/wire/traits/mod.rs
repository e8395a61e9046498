//! `Encode` and `Decode`, and the generic code that their default methods call.

#[cfg(feature = "schema")]
mod describing;
pub(super) mod items;
mod prefixed;
mod refreshing;
mod shaping;
mod sizes;

use alloc::vec::Vec;

#[cfg(feature = "schema")]
pub use self::describing::removed_value;
pub use self::prefixed::{DecodePrefixed, EncodePrefixed};
pub(super) use self::sizes::{accepts_any_bytes, fixed_len, is_resized};
#[cfg(feature = "schema")]
use super::describe::{Describer, WireType};
use super::layout::FieldInfo;
use super::prefix::Prefix;
use super::shape::{Edits, Shape, ShapeBuilder, StructHooks};
use super::style::{Contents, Style};
use super::{DecodeError, EncodeError, Reader, Writer};

/// A value that can be written as a field. `#[derive(NetData)]` implements it.
///
/// Implement it by hand for bytes that no attribute describes. Keys such as `big_endian` on a
/// field never change the bytes of a hand-written type.
///
/// ```
/// use netmsg::{Encode, EncodeError, Writer};
///
/// /// Two flags in one byte.
/// struct Buttons { jump: bool, fire: bool }
///
/// impl Encode for Buttons {
///     const FIXED_LEN: Option<usize> = Some(1);
///
///     fn encoded_len(&self) -> usize {
///         1
///     }
///
///     fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
///         writer.write(&(u8::from(self.jump) | u8::from(self.fire) << 1))
///     }
/// }
///
/// assert_eq!(netmsg::to_vec(&Buttons { jump: false, fire: true })?, [2]);
/// # Ok::<(), EncodeError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be sent",
    note = "derive `NetData` for it, or implement `Encode` and `Decode`",
    note = "a set, or a message with `rest`, `default` or `exact`, has `ToFrame` but not `Encode`"
)]
pub trait Encode {
    /// The size on the wire, if every value has the same size.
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

    /// Describes the bytes for the schema. Call `describe` of a type that has the same bytes.
    ///
    /// Without it, exporting a schema that holds this type fails, and names the field.
    #[cfg(feature = "schema")]
    fn describe(describer: &mut Describer) -> WireType {
        describer.opaque::<Self>()
    }

    #[doc(hidden)]
    const FIELDS: &'static [FieldInfo] = &[];

    /// What a style can change in the type. A type with such parts overrides the `styled` methods.
    #[doc(hidden)]
    const STYLED_CONTENTS: Contents = Contents::NONE;

    #[doc(hidden)]
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn styled_len<S: Style>(&self) -> usize {
        self.encoded_len()
    }

    #[doc(hidden)]
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.encode(writer)
    }

    #[doc(hidden)]
    #[cfg(feature = "schema")]
    fn describe_styled<S: Style>(describer: &mut Describer) -> WireType {
        let described = Self::describe(describer);
        describer.mark_if_hand_written::<Self>(described)
    }

    /// Writes items with no count. Numbers override it to write them all at once.
    #[doc(hidden)]
    #[inline]
    fn encode_items<S: Style>(items: &[Self], writer: &mut Writer<'_>) -> Result<(), EncodeError>
    where
        Self: Sized,
    {
        items::encode_each::<Self, S>(items, writer)
    }

    /// Writes four items under `smallest_three`. Only `f32` has it.
    #[doc(hidden)]
    fn encode_as_rotation(_items: &[Self], _writer: &mut Writer<'_>) -> Result<(), EncodeError>
    where
        Self: Sized,
    {
        unreachable!("only an array of `f32` is a rotation")
    }
}

/// A value that can be read as a field. It may borrow from bytes that live for `'de`.
///
/// ```
/// use netmsg::{Decode, DecodeError, Encode, EncodeError, Reader, Writer};
///
/// struct Percent(u8);
///
/// impl<'de> Decode<'de> for Percent {
///     fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
///         let start = reader.position();
///         match reader.read()? {
///             value @ ..=100 => Ok(Self(value)),
///             _ => Err(DecodeError::invalid(start, "over 100 percent")),
///         }
///     }
/// }
/// # impl Encode for Percent {
/// #     fn encoded_len(&self) -> usize { 1 }
/// #     fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> { writer.write(&self.0) }
/// # }
///
/// assert_eq!(netmsg::from_slice::<Percent>(&[42])?.0, 42);
/// assert!(netmsg::from_slice::<Percent>(&[101]).is_err());
/// # Ok::<(), DecodeError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be received",
    note = "derive `NetData` for it, or implement `Decode`",
    note = "only `&str` and `&[u8]` can borrow from a frame; `Cow<'a, [T]>` sends other slices"
)]
pub trait Decode<'de>: Encode + Sized {
    /// Reads a value.
    ///
    /// # Errors
    /// The bytes end early, are not a value of this type, or exceed a limit.
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError>;

    /// Reads the same value as [`decode`](Self::decode) into `self`, and may reuse its allocations.
    ///
    /// # Errors
    /// As for `decode`. The value is then valid but unspecified.
    #[inline]
    fn decode_into(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
        *self = Self::decode(reader)?;
        Ok(())
    }

    #[doc(hidden)]
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        Self::decode(reader)
    }

    #[doc(hidden)]
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into_styled<S: Style>(
        &mut self,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        self.decode_into(reader)
    }

    /// Whether any `FIXED_LEN` bytes are a valid value, so that `from_any_bytes` can read it.
    #[doc(hidden)]
    const ACCEPTS_ANY_BYTES: bool = false;

    /// Reads from the start of `bytes`, and cannot fail. A `Result` would lay its error pointer over
    /// the fields, and moving the value from there into a message set's enum stalls the CPU.
    #[doc(hidden)]
    fn from_any_bytes<S: Style>(_bytes: &[u8]) -> Self {
        unreachable!("the type does not accept any bytes")
    }

    #[doc(hidden)]
    #[inline]
    fn array_from_any_bytes<S: Style, const N: usize>(bytes: &[u8]) -> [Self; N] {
        core::array::from_fn(|index| {
            Self::from_any_bytes::<S>(&bytes[index * Self::FIXED_LEN.unwrap_or(0)..])
        })
    }

    /// Appends items until `list` holds `count`. Numbers override it to read them all at once.
    #[doc(hidden)]
    #[inline]
    fn decode_items<S: Style>(
        list: &mut Vec<Self>,
        count: usize,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        items::decode_each::<Self, S>(list, count, reader)
    }

    /// Reads what `encode_as_rotation` wrote. `N` is 4.
    #[doc(hidden)]
    fn decode_as_rotation<const N: usize>(
        _reader: &mut Reader<'de>,
    ) -> Result<[Self; N], DecodeError> {
        unreachable!("only an array of `f32` is a rotation")
    }

    /// `Some` for a struct that derives `NetDelta`.
    #[doc(hidden)]
    const DELTA_HOOKS: Option<StructHooks<'de, Self>> = None;

    /// How deltas compare and pack the type.
    #[doc(hidden)]
    fn delta_shape<S: Style>(_prefix: Prefix, builder: &mut ShapeBuilder<'de>) -> Shape {
        builder.by_default::<Self, S>()
    }

    /// Decodes again only the parts that a delta changed. A type that cannot returns false, and is
    /// then decoded as a whole.
    #[doc(hidden)]
    #[inline]
    fn refresh_from_delta<S: Style>(
        &mut self,
        edits: Edits<'_, 'de>,
        reader: &mut Reader<'de>,
    ) -> Result<bool, DecodeError> {
        edits.apply_to_struct(self, reader)
    }
}

impl Writer<'_> {
    /// Writes a value.
    ///
    /// # Errors
    /// Those of its [`Encode::encode`].
    #[inline]
    pub fn write<T: Encode + ?Sized>(&mut self, value: &T) -> Result<(), EncodeError> {
        value.encode(self)
    }
}

impl<'de> Reader<'de> {
    /// Reads a value.
    ///
    /// # Errors
    /// Those of its [`Decode::decode`].
    #[inline]
    pub fn read<T: Decode<'de>>(&mut self) -> Result<T, DecodeError> {
        T::decode(self)
    }
}

/// The bound for data that can be sent and received, and borrows nothing.
///
/// ```
/// use netmsg::NetData;
///
/// fn echo<T: NetData>(value: &T) -> Result<T, Box<dyn std::error::Error>> {
///     Ok(netmsg::from_slice(&netmsg::to_vec(value)?)?)
/// }
///
/// assert_eq!(echo(&vec![1u8, 2])?, [1, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait NetData: for<'de> Decode<'de> {}

impl<T: for<'de> Decode<'de>> NetData for T {}
