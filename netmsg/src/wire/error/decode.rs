use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

use super::Key;
use super::place::{Place, Step};

/// Why bytes could not be decoded. Only that frame is lost.
///
/// It reads like `PlayerMsg(1001).data.name at byte 4: needs 500 bytes, 12 left`.
///
/// ```
/// let error = netmsg::from_slice::<(u8, u32)>(&[1, 2]).unwrap_err();
/// assert_eq!((error.path().as_str(), error.offset()), ("1", Some(1)));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct DecodeError(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: DecodeErrorKind,
    reason: String,
    offset: Option<usize>,
    place: Place,
    frame: Option<Key>,
}

/// The kinds of [`DecodeError`].
///
/// ```
/// let error = netmsg::from_slice::<String>(&[1, 0, 0, 0, 0xFF]).unwrap_err();
/// assert_eq!(error.kind(), netmsg::DecodeErrorKind::InvalidUtf8);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DecodeErrorKind {
    /// The bytes end inside a value.
    Truncated,
    /// Bytes are left where none may be.
    TrailingBytes,
    /// A length or count is below zero.
    NegativeLength,
    /// A string or collection is longer than its `max`.
    TooLong,
    /// A string is not UTF-8.
    InvalidUtf8,
    /// An enum has no variant with the tag.
    UnknownTag,
    /// A map has the same key twice, or a set has the same item twice.
    Duplicate,
    /// The bytes are not a value of the type, such as bad UTF-16 or a varint that is too large.
    Invalid,
    /// The value nests deeper than the [`Limits`](crate::Limits) allow.
    DepthLimit,
    /// The value needs more memory than the [`Limits`](crate::Limits) allow.
    MemoryLimit,
    /// The frame holds a different message from the one asked for.
    WrongId,
    /// The set, registry or router has no message with the frame's group and id.
    UnknownId,
    /// A set, registry or router was given a frame whose header has no id.
    MissingId,
    /// The header given to `from_frame` has a negative or oversized length.
    BadHeader,
    /// A [`Delta`](crate::Delta) holds changes to a state that the decoder does not have.
    WrongBaseline,
}

impl DecodeError {
    /// Makes an error for a hand-written decoder. `offset` is [`Reader::position`](crate::Reader::position)
    /// at the start of the value.
    #[cold]
    pub fn invalid(offset: usize, reason: impl fmt::Display) -> Self {
        Self::at(offset, DecodeErrorKind::Invalid, format_args!("{reason}"))
    }

    /// What went wrong.
    pub fn kind(&self) -> DecodeErrorKind {
        self.0.kind
    }

    /// Where the bad value starts, counted from the start of the body.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The field at fault, such as `data.items[3]`. Empty if it is the whole message.
    pub fn path(&self) -> String {
        self.0.place.path()
    }

    /// What is wrong, without the place.
    #[cfg(any(feature = "schema", feature = "tokio"))]
    pub(crate) fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The id of the frame at fault, if there is one.
    pub fn id(&self) -> Option<i32> {
        self.0.frame.map(|key| key.id())
    }

    /// The group of the frame at fault, if it has an id.
    pub fn group(&self) -> Option<i32> {
        self.0.frame.map(|key| key.group())
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: DecodeErrorKind, reason: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details {
            kind,
            reason: reason.to_string(),
            offset: None,
            place: Place::default(),
            frame: None,
        }))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn at(offset: usize, kind: DecodeErrorKind, reason: fmt::Arguments<'_>) -> Self {
        let mut error = Self::new(kind, reason);
        error.0.offset = Some(offset);
        error
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn truncated(offset: usize, needed: usize, left: usize) -> Self {
        let plural = if needed == 1 { "" } else { "s" };
        let reason = format_args!("needs {needed} byte{plural}, {left} left");
        Self::at(offset, DecodeErrorKind::Truncated, reason)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn trailing(offset: usize, left: usize) -> Self {
        let plural = if left == 1 { "" } else { "s" };
        let reason = format_args!("{left} byte{plural} left over");
        Self::at(offset, DecodeErrorKind::TrailingBytes, reason)
    }

    #[cold]
    pub(crate) fn invalid_utf8(offset: usize) -> Self {
        Self::at(offset, DecodeErrorKind::InvalidUtf8, format_args!("invalid UTF-8"))
    }

    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn in_field(mut self, name: &'static str) -> Self {
        self.0.place.steps.push(Step::Field(name));
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn in_item(mut self, index: usize) -> Self {
        self.0.place.steps.push(Step::Item(index));
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn in_type(mut self, type_name: &'static str, key: Option<Key>) -> Self {
        self.0.place.type_name = type_name;
        self.0.place.key = key;
        self.of_frame(key)
    }

    /// For an error that was found in other bytes than those that the user gave.
    pub(crate) fn with_offset(mut self, offset: usize) -> Self {
        self.0.offset = Some(offset);
        self
    }

    /// For a frame whose key is not that of the type being decoded.
    pub(crate) fn of_frame(mut self, key: Option<Key>) -> Self {
        self.0.frame = key;
        self
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { reason, offset, place, .. } = &*self.0;
        match (place.is_empty(), offset) {
            (true, None) => f.write_str(reason),
            (true, Some(offset)) => write!(f, "at byte {offset}: {reason}"),
            (false, None) => write!(f, "{place}: {reason}"),
            (false, Some(offset)) => write!(f, "{place} at byte {offset}: {reason}"),
        }
    }
}

impl fmt::Debug for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DecodeError({:?}, {self})", self.kind())
    }
}

impl core::error::Error for DecodeError {}

#[cfg(feature = "std")]
impl From<DecodeError> for std::io::Error {
    fn from(error: DecodeError) -> Self {
        Self::new(std::io::ErrorKind::InvalidData, error)
    }
}
