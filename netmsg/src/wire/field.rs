//! What derived code calls for each field.
//!
//! All of it goes through `Field` or `PrefixedField`, even decoding, by way of `Same`: a type that
//! cannot be sent then fails the one bound everywhere, and the user reads one error.

#[cfg(feature = "schema")]
use super::describe::{Describer, WireType};
use super::prefix::{DecodePrefixed, EncodePrefixed, Prefix};
use super::{Decode, DecodeError, DecodeErrorKind, Encode, EncodeError, Reader, Writer};

/// One row of a type's constant table of fields.
#[derive(Clone, Copy, Debug)]
pub struct FieldInfo {
    name: &'static str,
    fixed_len: Option<usize>,
    /// The size of the run of fixed-size fields that starts here, or 0.
    run: usize,
    inner: &'static [FieldInfo],
}

impl FieldInfo {
    pub const fn new(name: &'static str, (fixed_len, inner): Layout) -> Self {
        Self { name, fixed_len, run: 0, inner }
    }
}

pub type Fields = &'static [FieldInfo];
pub type Layout = (Option<usize>, Fields);

pub const VARIABLE: Layout = (None, &[]);

/// Gives the first field of each run its size.
pub const fn with_runs<const N: usize>(mut fields: [FieldInfo; N]) -> [FieldInfo; N] {
    let (mut first, mut index) = (0, 0);
    while index < N {
        match fields[index].fixed_len {
            Some(len) => fields[first].run += len,
            None => first = index + 1,
        }
        index += 1;
    }
    fields
}

/// The size of all the fields, if each one's is fixed.
pub const fn fixed_len(mut fields: &[FieldInfo]) -> Option<usize> {
    let mut total = 0;
    while let [field, rest @ ..] = fields {
        let Some(len) = field.fixed_len else { return None };
        total += len;
        fields = rest;
    }
    Some(total)
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be sent as a field",
    label = "has no bytes on the wire",
    note = "derive `NetData` for it, give it a codec with `#[msg(with = module)]`, or leave it out with `#[msg(skip)]`",
    note = "a message with `rest`, `default` or `exact` leans on the end of its frame, so it cannot be nested",
    note = "`usize` and `isize` differ in width between machines: use `u32`, `i32` or another fixed width"
)]
pub trait Field {
    type Same: ?Sized;
    const LAYOUT: Layout;

    /// Wraps, since a hand-written `encoded_len` may say anything.
    fn add_len(&self, total: usize) -> usize;

    fn put(&self, writer: &mut Writer<'_>, fields: Fields, index: usize)
    -> Result<(), EncodeError>;

    #[cfg(feature = "schema")]
    fn describe_field(describer: &mut Describer) -> WireType;
}

#[diagnostic::do_not_recommend]
impl<T: Encode + ?Sized> Field for T {
    type Same = T;
    const LAYOUT: Layout = (T::FIXED_LEN, T::FIELDS);

    #[inline]
    fn add_len(&self, total: usize) -> usize {
        total.wrapping_add(self.encoded_len())
    }

    #[inline]
    fn put(
        &self,
        writer: &mut Writer<'_>,
        fields: Fields,
        index: usize,
    ) -> Result<(), EncodeError> {
        if T::FIXED_LEN.is_some() {
            writer.require(fields[index].run)?;
        }
        match self.encode(writer) {
            Ok(()) => Ok(()),
            Err(error) => Err(error.in_field(fields[index].name)),
        }
    }

    #[cfg(feature = "schema")]
    fn describe_field(describer: &mut Describer) -> WireType {
        T::describe(describer)
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be received",
    note = "implement `Decode` for it",
    note = "only `&str` and `&[u8]` can borrow from a frame; `Cow<'a, [T]>` sends other slices"
)]
pub trait ReadField<'de>: Sized {
    fn get(reader: &mut Reader<'de>, fields: Fields, index: usize) -> Result<Self, DecodeError>;

    fn get_into(
        &mut self,
        reader: &mut Reader<'de>,
        fields: Fields,
        index: usize,
    ) -> Result<(), DecodeError>;
}

#[diagnostic::do_not_recommend]
impl<'de, T: Decode<'de>> ReadField<'de> for T {
    #[inline]
    fn get(reader: &mut Reader<'de>, fields: Fields, index: usize) -> Result<Self, DecodeError> {
        if T::FIXED_LEN.is_some() && reader.remaining() < fields[index].run {
            return Err(short_run(&fields[index..], reader.position(), reader.remaining()));
        }
        match T::decode(reader) {
            Ok(value) => Ok(value),
            Err(error) => Err(error.in_field(fields[index].name)),
        }
    }

    #[inline]
    fn get_into(
        &mut self,
        reader: &mut Reader<'de>,
        fields: Fields,
        index: usize,
    ) -> Result<(), DecodeError> {
        if T::FIXED_LEN.is_some() && reader.remaining() < fields[index].run {
            return Err(short_run(&fields[index..], reader.position(), reader.remaining()));
        }
        match self.decode_into(reader) {
            Ok(()) => Ok(()),
            Err(error) => Err(error.in_field(fields[index].name)),
        }
    }
}

/// Finds the field of a run in which the bytes end.
#[cold]
#[inline(never)]
fn short_run(run: &[FieldInfo], mut offset: usize, mut left: usize) -> DecodeError {
    for field in run {
        let len = field.fixed_len.unwrap_or(0);
        if len > left {
            let error = match field.inner {
                [] => DecodeError::truncated(offset, len, left),
                inner => short_run(inner, offset, left),
            };
            return error.in_field(field.name);
        }
        offset += len;
        left -= len;
    }
    DecodeError::truncated(offset, left + 1, left)
}

#[diagnostic::on_unimplemented(
    message = "`len`, `max` and `rest` need a string or collection that can be sent, and `{Self}` is none",
    label = "has no length on the wire",
    note = "they reach through `Option` and `Box`; the items of a collection need `NetData`"
)]
pub trait PrefixedField {
    type Same: ?Sized;

    fn add_len(&self, total: usize, prefix: Prefix) -> usize;

    fn put(
        &self,
        writer: &mut Writer<'_>,
        prefix: Prefix,
        name: &'static str,
    ) -> Result<(), EncodeError>;

    #[cfg(feature = "schema")]
    fn describe_field(describer: &mut Describer) -> WireType;
}

#[diagnostic::do_not_recommend]
impl<T: EncodePrefixed + ?Sized> PrefixedField for T {
    type Same = T;

    #[inline]
    fn add_len(&self, total: usize, prefix: Prefix) -> usize {
        total.wrapping_add(self.len_with(prefix))
    }

    #[inline]
    fn put(
        &self,
        writer: &mut Writer<'_>,
        prefix: Prefix,
        name: &'static str,
    ) -> Result<(), EncodeError> {
        self.encode_with(prefix, writer).map_err(|error| error.in_field(name))
    }

    #[cfg(feature = "schema")]
    fn describe_field(describer: &mut Describer) -> WireType {
        T::describe(describer)
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be received",
    note = "only `&str` and `&[u8]` can borrow from a frame; `Cow<'a, [T]>` sends other slices"
)]
pub trait ReadPrefixedField<'de>: Sized {
    fn get(
        reader: &mut Reader<'de>,
        prefix: Prefix,
        name: &'static str,
    ) -> Result<Self, DecodeError>;

    fn get_into(
        &mut self,
        reader: &mut Reader<'de>,
        prefix: Prefix,
        name: &'static str,
    ) -> Result<(), DecodeError>;
}

#[diagnostic::do_not_recommend]
impl<'de, T: DecodePrefixed<'de>> ReadPrefixedField<'de> for T {
    #[inline]
    fn get(
        reader: &mut Reader<'de>,
        prefix: Prefix,
        name: &'static str,
    ) -> Result<Self, DecodeError> {
        T::decode_with(prefix, reader).map_err(|error| error.in_field(name))
    }

    #[inline]
    fn get_into(
        &mut self,
        reader: &mut Reader<'de>,
        prefix: Prefix,
        name: &'static str,
    ) -> Result<(), DecodeError> {
        self.decode_into_with(prefix, reader).map_err(|error| error.in_field(name))
    }
}

/// The error for a tag, `width` bytes wide, that ended at `end`.
#[cold]
#[inline(never)]
pub fn unknown_tag(end: usize, width: usize, tag: i128, name: &str) -> DecodeError {
    let reason = format_args!("`{name}` has no variant with tag {tag}");
    DecodeError::at(end - width, DecodeErrorKind::UnknownTag, reason)
}

/// Fails the build, at the caller, where a discriminant does not fit its tag.
#[track_caller]
pub const fn check_tag(tag: i128, min: i128, max: i128, message: &str) {
    assert!(min <= tag && tag <= max, "{}", message);
}
