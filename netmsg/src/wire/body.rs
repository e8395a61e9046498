use alloc::vec::Vec;
use core::any::type_name;

use super::buffer::{ErasedBody, append_at_most, append_exact, encode_unmeasured};
#[cfg(feature = "schema")]
use super::describe::{Describer, WireType};
use super::layout::FieldInfo;
use super::style::Usual;
use super::{Buffer, Decode, DecodeError, Encode, EncodeError, Limits, Reader, Writer};

/// The largest `encoded_len` that is reserved at once. A larger one may be a mistake in a
/// hand-written encoder.
const MAX_TRUSTED_LEN: usize = 1 << 30;

/// What can be written as a whole body: every [`Encode`], message sets, and the messages with
/// `rest`, `default` or `exact`, which depend on where their frame ends and so cannot be fields.
///
/// ```
/// use netmsg::EncodeBody;
///
/// fn fits_a_datagram(value: &impl EncodeBody) -> bool {
///     value.body_len() <= 1200
/// }
///
/// assert!(fits_a_datagram(&"hello"));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be sent",
    note = "derive `NetData` or `NetMessage` for it, or implement `Encode`"
)]
pub trait EncodeBody {
    /// The size of the body. See [`Encode::encoded_len`].
    fn body_len(&self) -> usize;

    /// Writes the body. See [`Encode::encode`].
    ///
    /// # Errors
    /// The value cannot be encoded.
    fn encode_body(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError>;

    /// Describes the body for the schema. See [`Encode::describe`].
    #[cfg(feature = "schema")]
    fn describe_body(describer: &mut Describer) -> WireType {
        describer.opaque::<Self>()
    }

    #[doc(hidden)]
    const BODY_FIELDS: &'static [FieldInfo] = &[];
}

/// What can be read from a whole body: the other direction of [`EncodeBody`].
///
/// ```
/// use netmsg::DecodeBody;
///
/// fn is_valid<'de, T: DecodeBody<'de>>(body: &'de [u8]) -> bool {
///     netmsg::from_slice::<T>(body).is_ok()
/// }
///
/// assert!(is_valid::<u16>(&[1, 0]) && !is_valid::<u16>(&[1]));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be received",
    note = "derive `NetData` or `NetMessage` for it, or implement `Decode`"
)]
pub trait DecodeBody<'de>: EncodeBody + Sized {
    /// Reads a body. See [`Decode::decode`].
    ///
    /// # Errors
    /// The bytes end early, are not a value of this type, or exceed a limit.
    fn decode_body(reader: &mut Reader<'de>) -> Result<Self, DecodeError>;

    /// Reads a body into `self`. See [`Decode::decode_into`].
    ///
    /// # Errors
    /// As for `decode_body`. The value is then valid but unspecified.
    #[inline]
    fn decode_body_into(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
        *self = Self::decode_body(reader)?;
        Ok(())
    }

    /// `FIXED_LEN`, for a type that `ACCEPTS_ANY_BYTES`.
    #[doc(hidden)]
    const ANY_BYTES_LEN: Option<usize> = None;

    #[doc(hidden)]
    fn body_from_any_bytes(_bytes: &[u8]) -> Self {
        unreachable!("the type does not accept any bytes")
    }
}

#[diagnostic::do_not_recommend]
impl<T: Encode + ?Sized> EncodeBody for T {
    const BODY_FIELDS: &'static [FieldInfo] = T::FIELDS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn body_len(&self) -> usize {
        self.encoded_len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_body(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.encode(writer)
    }

    #[cfg(feature = "schema")]
    fn describe_body(describer: &mut Describer) -> WireType {
        T::describe(describer)
    }
}

#[diagnostic::do_not_recommend]
impl<'de, T: Decode<'de>> DecodeBody<'de> for T {
    const ANY_BYTES_LEN: Option<usize> = if T::ACCEPTS_ANY_BYTES { T::FIXED_LEN } else { None };

    #[inline]
    fn body_from_any_bytes(bytes: &[u8]) -> Self {
        T::from_any_bytes::<Usual>(bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_body(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        T::decode(reader)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_body_into(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
        self.decode_into(reader)
    }
}

/// Encodes a value with no header.
///
/// ```
/// assert_eq!(netmsg::to_vec(&(1u16, "a"))?, [1, 0, 1, 0, 0, 0, b'a']);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The value cannot be encoded, such as a list too long for its count.
#[inline]
pub fn to_vec<T: EncodeBody + ?Sized>(value: &T) -> Result<Vec<u8>, EncodeError> {
    let mut bytes = Vec::new();
    to_buf(value, &mut bytes)?;
    Ok(bytes)
}

/// Appends a value, with no header, to a `Vec<u8>` or `BytesMut`.
///
/// ```
/// let mut buffer = vec![9];
/// netmsg::to_buf(&1u16, &mut buffer)?;
/// assert_eq!(buffer, [9, 1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As for [`to_vec`]. The buffer is then unchanged.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn to_buf<T: EncodeBody + ?Sized>(value: &T, buf: &mut impl Buffer) -> Result<(), EncodeError> {
    let len = value.body_len();
    if len <= MAX_TRUSTED_LEN && append_exact(buf, len, |writer| value.encode_body(writer)) {
        return Ok(());
    }
    append_unmeasured(&value, type_name::<T>(), buf)
}

/// Replaces the contents of `bytes` with `value`. If it fits in `likely_len` bytes, that saves the
/// pass that measures it.
pub(crate) fn refill(
    bytes: &mut Vec<u8>,
    likely_len: usize,
    value: &impl EncodeBody,
) -> Result<(), EncodeError> {
    bytes.clear();
    bytes.shrink_to(2 * likely_len);
    bytes.reserve_exact(likely_len);
    append_at_most(bytes, likely_len, |writer| value.encode_body(writer))
        .or_else(|_| to_buf(value, bytes))
}

impl<T: EncodeBody + ?Sized> ErasedBody for &T {
    #[inline(never)]
    fn write_to(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        T::encode_body(self, writer)
    }
}

/// The slow path after a failed write: finds the cause. If that was only a wrong `encoded_len`, the
/// value is appended after all.
#[cold]
#[inline(never)]
fn append_unmeasured(
    value: &dyn ErasedBody,
    type_name: &'static str,
    buf: &mut impl Buffer,
) -> Result<(), EncodeError> {
    let bytes = encode_unmeasured(isize::MAX as usize, value);
    buf.append_slice(&bytes.map_err(|error| error.in_type(type_name, None))?);
    Ok(())
}

/// Decodes a value that fills `bytes`, with no header.
///
/// ```
/// let text: &str = netmsg::from_slice(&[2, 0, 0, 0, b'h', b'i'])?;
/// assert_eq!(text, "hi");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The bytes end early, are not a value of the type, exceed the default [`Limits`], or are left over.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn from_slice<'de, T: DecodeBody<'de>>(bytes: &'de [u8]) -> Result<T, DecodeError> {
    from_slice_with(bytes, Limits::new())
}

/// Decodes a value like [`from_slice`], under the given limits.
///
/// ```
/// let limits = netmsg::Limits::new().with_max_memory(2);
/// assert!(netmsg::from_slice_with::<Vec<u8>>(&[2, 0, 7, 7], limits).is_ok());
/// assert!(netmsg::from_slice_with::<Vec<u8>>(&[3, 0, 7, 7, 7], limits).is_err());
/// ```
///
/// # Errors
/// As for `from_slice`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn from_slice_with<'de, T: DecodeBody<'de>>(
    bytes: &'de [u8],
    limits: Limits,
) -> Result<T, DecodeError> {
    if const { T::ANY_BYTES_LEN.is_some() } && T::ANY_BYTES_LEN == Some(bytes.len()) {
        return Ok(T::body_from_any_bytes(bytes));
    }
    let mut reader = Reader::new(bytes, limits);
    let error = match T::decode_body(&mut reader) {
        Ok(value) => match reader.expect_end() {
            Ok(()) => return Ok(value),
            Err(error) => error,
        },
        Err(error) => error,
    };
    Err(error.in_type(type_name::<T>(), None))
}
