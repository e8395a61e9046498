use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

use super::Key;
use super::place::{Place, Step};

/// Why a value cannot be sent. The buffer is left unchanged.
///
/// It reads like `Bag(7).items: 40000 items do not fit the i16 count, which holds 32767`.
///
/// ```
/// let error = netmsg::to_vec(&(1u8, vec![0u8; 40_000])).unwrap_err();
/// assert_eq!(error.path(), "1");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct EncodeError(
    /// `None` if the reserved room ran out, in which case netmsg tries again with more. That case is
    /// a constant, so it adds no calls to an encoder, which stays small enough to inline.
    Option<Box<Details>>,
);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: EncodeErrorKind,
    reason: String,
    place: Place,
}

/// The kinds of [`EncodeError`].
///
/// ```
/// let error = netmsg::to_vec(&vec![0u8; 40_000]).unwrap_err();
/// assert_eq!(error.kind(), netmsg::EncodeErrorKind::TooLong);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EncodeErrorKind {
    /// A string or collection is longer than its count can hold, or than its `max`.
    TooLong,
    /// The body is larger than the framing allows.
    FrameTooLarge,
    /// The header has no room for the message's id or group.
    IdOutOfRange,
    /// A hand-written encoder refused the value.
    Invalid,
}

impl EncodeError {
    /// Makes an error for a hand-written encoder.
    #[cold]
    pub fn invalid(reason: impl fmt::Display) -> Self {
        Self::new(EncodeErrorKind::Invalid, format_args!("{reason}"))
    }

    /// What went wrong.
    pub fn kind(&self) -> EncodeErrorKind {
        self.0.as_ref().map_or(EncodeErrorKind::Invalid, |details| details.kind)
    }

    /// The field at fault, such as `data.items[3]`. Empty if it is the whole message.
    pub fn path(&self) -> String {
        self.0.as_ref().map(|details| details.place.path()).unwrap_or_default()
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: EncodeErrorKind, reason: fmt::Arguments<'_>) -> Self {
        Self(Some(Box::new(Details { kind, reason: reason.to_string(), place: Place::default() })))
    }

    pub(crate) const OUT_OF_ROOM: Self = Self(None);

    pub(crate) fn wants_room(&self) -> bool {
        self.0.is_none()
    }

    #[doc(hidden)]
    #[inline]
    pub fn in_field(self, name: &'static str) -> Self {
        Self(self.0.map(|details| details.in_field(name)))
    }

    #[inline]
    pub(crate) fn in_item(self, index: usize) -> Self {
        Self(self.0.map(|details| details.in_item(index)))
    }

    #[cold]
    pub(crate) fn in_type(mut self, type_name: &'static str, key: Option<Key>) -> Self {
        if let Some(details) = &mut self.0 {
            (details.place.type_name, details.place.key) = (type_name, key);
        }
        self
    }
}

impl Details {
    #[cold]
    #[inline(never)]
    fn in_field(mut self: Box<Self>, name: &'static str) -> Box<Self> {
        self.place.steps.push(Step::Field(name));
        self
    }

    #[cold]
    #[inline(never)]
    fn in_item(mut self: Box<Self>, index: usize) -> Box<Self> {
        self.place.steps.push(Step::Item(index));
        self
    }
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_deref() {
            None => f.write_str("wrote more than `encoded_len` gave"),
            Some(Details { reason, place, .. }) if place.is_empty() => f.write_str(reason),
            Some(Details { reason, place, .. }) => write!(f, "{place}: {reason}"),
        }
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
