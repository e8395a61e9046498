use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

use super::place::{Key, Place, Step};

/// Why a value cannot be sent. The buffer is left as it was.
///
/// It reads like `Bag(7).items: 40000 items do not fit an i16 count, which holds 32767`.
#[derive(Clone, PartialEq, Eq)]
pub struct EncodeError(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: EncodeErrorKind,
    reason: String,
    place: Place,
    /// The reserved room ran out, so a second try with more may succeed.
    wants_room: bool,
}

/// The kinds of [`EncodeError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EncodeErrorKind {
    /// A string or collection is longer than its prefix can say, or than its `max`.
    TooLong,
    /// The body is larger than the framing allows.
    FrameTooLarge,
    /// The header has no room for the message's id or group.
    IdOutOfRange,
    /// A hand-written encoder refused the value.
    Invalid,
}

impl EncodeError {
    /// The error of a hand-written encoder.
    #[cold]
    pub fn invalid(reason: impl fmt::Display) -> Self {
        Self::new(EncodeErrorKind::Invalid, format_args!("{reason}"))
    }

    /// What went wrong.
    pub fn kind(&self) -> EncodeErrorKind {
        self.0.kind
    }

    /// The field at fault, such as `data.items[3]`. Empty where it is the whole message.
    pub fn path(&self) -> String {
        self.0.place.path()
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: EncodeErrorKind, reason: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details {
            kind,
            reason: reason.to_string(),
            place: Place::default(),
            wants_room: false,
        }))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn out_of_room() -> Self {
        let mut error = Self::invalid("wrote more than `encoded_len` gave");
        error.0.wants_room = true;
        error
    }

    pub(crate) fn wants_room(&self) -> bool {
        self.0.wants_room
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
        self
    }
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.place.is_empty() {
            write!(f, "{}: ", self.0.place)?;
        }
        f.write_str(&self.0.reason)
    }
}

impl fmt::Debug for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EncodeError({:?}, {self})", self.kind())
    }
}

impl core::error::Error for EncodeError {}

#[cfg(feature = "std")]
impl From<EncodeError> for std::io::Error {
    fn from(error: EncodeError) -> Self {
        Self::new(std::io::ErrorKind::InvalidInput, error)
    }
}
