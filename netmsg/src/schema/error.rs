use alloc::string::{String, ToString};
use core::fmt;

/// Why a schema cannot be written or read.
///
/// ```
/// # use netmsg::{Framing, schema::Schema};
/// let error = Schema::new(Framing::ID_LEN).with_const("SPEED", f32::NAN).to_json().unwrap_err();
/// assert!(error.to_string().contains("not a finite number"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct SchemaError {
    kind: SchemaErrorKind,
    reason: String,
}

/// The kinds of [`SchemaError`].
///
/// ```
/// # use netmsg::{Framing, schema::{Schema, SchemaErrorKind}};
/// let error = Schema::new(Framing::ID_LEN).with_const("SPEED", f32::NAN).to_json().unwrap_err();
/// assert_eq!(error.kind(), SchemaErrorKind::Invalid);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SchemaErrorKind {
    /// A type does not say what its bytes are, or the protocol contradicts itself.
    Invalid,
    /// The file cannot be written.
    Io,
}

impl SchemaError {
    /// What went wrong.
    pub fn kind(&self) -> SchemaErrorKind {
        self.kind
    }

    pub(super) fn new(kind: SchemaErrorKind, reason: impl fmt::Display) -> Self {
        Self { kind, reason: reason.to_string() }
    }

    pub(crate) fn invalid(reason: impl fmt::Display) -> Self {
        Self::new(SchemaErrorKind::Invalid, reason)
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl fmt::Debug for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SchemaError({:?}, {self})", self.kind)
    }
}

impl core::error::Error for SchemaError {}
