//! The counts before strings and collections, and the attributes `len`, `max`, `rest` and `sized`.

use super::{
    Decode, DecodeError, DecodeErrorKind, Encode, EncodeError, EncodeErrorKind, Reader, Writer,
};

/// The integer type of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Len {
    U8,
    I16,
    U16,
    I32,
    U32,
    /// No count: the value takes the rest of the frame.
    Rest,
}

impl Len {
    /// Bytes on the wire.
    #[inline]
    pub const fn width(self) -> usize {
        match self {
            Self::Rest => 0,
            Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 => 4,
        }
    }

    /// The largest count that it can say.
    #[inline]
    pub const fn capacity(self) -> usize {
        match self {
            Self::U8 => u8::MAX as usize,
            Self::I16 => i16::MAX as usize,
            Self::U16 => u16::MAX as usize,
            Self::I32 => i32::MAX as usize,
            Self::U32 => u32::MAX as usize,
            Self::Rest => usize::MAX,
        }
    }

    /// As in the attribute.
    pub const fn name(self) -> &'static str {
        match self {
            Self::U8 => "u8",
            Self::I16 => "i16",
            Self::U16 => "u16",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::Rest => "rest",
        }
    }
}

/// What a field's attributes say of its outermost string or collection.
#[derive(Clone, Copy, Debug)]
pub struct Prefix {
    pub len: Option<Len>,
    pub max: usize,
}

impl Prefix {
    pub const USUAL: Self = Self { len: None, max: usize::MAX };

    #[inline]
    pub(super) fn of_text(self) -> Count {
        Count { len: self.len.unwrap_or(Len::I32), max: self.max, of_text: true }
    }

    #[inline]
    pub(super) fn of_items(self) -> Count {
        Count { len: self.len.unwrap_or(Len::I16), max: self.max, of_text: false }
    }

    /// For a type that holds no more than `capacity`.
    #[cfg(feature = "arrayvec")]
    #[inline]
    pub(super) fn at_most(self, capacity: usize) -> Self {
        Self { max: self.max.min(capacity), ..self }
    }
}

/// A [`Prefix`] with its type's default filled in.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub(super) len: Len,
    pub(super) max: usize,
    of_text: bool,
}

impl Count {
    #[inline(always)]
    pub(super) fn write(self, count: usize, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        if count > self.max.min(self.len.capacity()) {
            return Err(unsendable(count, self.len, self.max, self.of_text));
        }
        match self.len {
            Len::Rest => Ok(()),
            Len::U8 => writer.write_array([count as u8]),
            Len::I16 | Len::U16 => writer.write_array((count as u16).to_le_bytes()),
            Len::I32 | Len::U32 => writer.write_array((count as u32).to_le_bytes()),
        }
    }

    /// The bytes that the count at the start of `bytes` covers, and those after them. Where this
    /// fails, `read` and `Reader::take` say why.
    #[inline(always)]
    pub(super) fn split(self, bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let count = match self.len {
            Len::Rest => bytes.len(),
            Len::U8 => usize::from(*bytes.first()?),
            Len::I16 | Len::U16 => usize::from(u16::from_le_bytes(*bytes.first_chunk()?)),
            Len::I32 | Len::U32 => u32::from_le_bytes(*bytes.first_chunk()?) as usize,
        };
        let rest = &bytes[self.len.width()..];
        rest.split_at_checked(count).filter(|_| count <= self.max.min(self.len.capacity()))
    }

    /// Reads the count of `T`s that follow.
    #[inline(always)]
    pub(super) fn read<'de, T: Decode<'de>>(
        self,
        reader: &mut Reader<'de>,
    ) -> Result<usize, DecodeError> {
        let start = reader.position();
        // Read without a sign, so that one comparison finds both negative and oversized counts.
        let count = match self.len {
            Len::Rest => count_to_end::<T>(reader, self.max)?,
            Len::U8 => usize::from(u8::decode(reader)?),
            Len::I16 | Len::U16 => usize::from(u16::decode(reader)?),
            Len::I32 | Len::U32 => u32::decode(reader)? as usize,
        };
        if count > self.max.min(self.len.capacity()) {
            return Err(refused(start, count, self.len, self.max, self.of_text));
        }
        Ok(count)
    }
}

/// Items of no fixed size are counted by reading them once, to one past `max` at most.
#[inline]
fn count_to_end<'de, T: Decode<'de>>(
    reader: &Reader<'de>,
    max: usize,
) -> Result<usize, DecodeError> {
    if let Some(size @ 1..) = T::FIXED_LEN {
        return Ok(reader.remaining().div_ceil(size));
    }
    let mut ahead = reader.fork();
    let mut count = 0;
    while ahead.remaining() > 0 && count <= max {
        let before = ahead.remaining();
        T::decode(&mut ahead).map_err(|error| error.in_item(count))?;
        if ahead.remaining() == before {
            break;
        }
        count += 1;
    }
    Ok(count)
}

fn unit(of_text: bool) -> &'static str {
    if of_text { "bytes" } else { "items" }
}

#[cold]
#[inline(never)]
fn unsendable(count: usize, len: Len, max: usize, of_text: bool) -> EncodeError {
    let (kind, unit) = (EncodeErrorKind::TooLong, unit(of_text));
    if count > max {
        return EncodeError::new(kind, format_args!("{count} {unit}, over the max of {max}"));
    }
    let (name, most) = (len.name(), len.capacity());
    let reason = format_args!("{count} {unit} do not fit the {name} count, which holds {most}");
    EncodeError::new(kind, reason)
}

#[cold]
#[inline(never)]
fn refused(offset: usize, count: usize, len: Len, max: usize, of_text: bool) -> DecodeError {
    if count > len.capacity() {
        let signed = count as i64 - (1 << (8 * len.width()));
        let reason = format_args!("negative length {signed}");
        return DecodeError::at(offset, DecodeErrorKind::NegativeLength, reason);
    }
    let reason = format_args!("{count} {}, over the max of {max}", unit(of_text));
    DecodeError::at(offset, DecodeErrorKind::TooLong, reason)
}

#[inline]
pub(super) fn sized_count(len: usize) -> Result<i32, EncodeError> {
    i32::try_from(len).map_err(|_| unsendable(len, Len::I32, usize::MAX, true))
}

#[inline]
pub fn encode_sized(
    writer: &mut Writer<'_>,
    encode: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
) -> Result<(), EncodeError> {
    writer.write_sized(encode)
}

#[inline]
pub fn decode_sized<'de, T>(
    reader: &mut Reader<'de>,
    decode: impl FnOnce(&mut Reader<'de>) -> Result<T, DecodeError>,
) -> Result<T, DecodeError> {
    let start = reader.position();
    let len = Prefix::USUAL.of_text().read::<u8>(reader)?;
    reader.within(len, start, decode)
}

/// A string or collection, or an `Option` or pointer around one.
pub trait EncodePrefixed: Encode {
    fn len_with(&self, prefix: Prefix) -> usize;

    fn encode_with(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError>;
}

pub trait DecodePrefixed<'de>: Decode<'de> + EncodePrefixed {
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError>;

    #[inline]
    fn decode_into_with(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        *self = Self::decode_with(prefix, reader)?;
        Ok(())
    }
}
