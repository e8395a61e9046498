//! `via`: a field that is converted to another type to be sent.

use core::any::type_name;
use core::fmt::Display;
use core::ops::Deref;

use crate::wire::DecodeError;
use crate::wire::error::short_name;

/// Both conversions in one bound, so that a missing one gives one error. `Error` is a parameter
/// that callers leave to inference: as an associated type it would give errors of its own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be sent via `{Sent}`",
    note = "`via` needs `{Self}: Clone`, `{Sent}: From<{Self}>` and `{Self}: TryFrom<{Sent}>`"
)]
pub trait Via<Sent, Error>: Sized {
    fn to_sent(&self) -> Sent;

    fn from_sent(sent: Sent) -> Result<Self, Error>;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Into<Sent>, Sent: TryInto<T, Error = Error>, Error> Via<Sent, Error> for T {
    #[inline]
    fn to_sent(&self) -> Sent {
        self.clone().into()
    }

    #[inline]
    fn from_sent(sent: Sent) -> Result<Self, Error> {
        sent.try_into()
    }
}

/// A conversion's error. `reason()` shows it if it is `Display`, and otherwise dereferences to
/// [`NoReason`], so that `via` puts no bound on the error type.
#[derive(Debug)]
pub struct Failure<E>(pub E);

impl<E: Display> Failure<E> {
    pub fn reason(&self) -> Option<&dyn Display> {
        Some(&self.0)
    }
}

impl<E> Deref for Failure<E> {
    type Target = NoReason;

    fn deref(&self) -> &NoReason {
        &NoReason
    }
}

#[derive(Debug)]
pub struct NoReason;

impl NoReason {
    pub fn reason(&self) -> Option<&dyn Display> {
        None
    }
}

/// The error for a value at `offset` that could not be converted back to the `T` of `field`.
#[cold]
#[inline(never)]
pub fn refused<T>(offset: usize, field: &'static str, reason: Option<&dyn Display>) -> DecodeError {
    let name = short_name(type_name::<T>());
    let error = match reason {
        Some(reason) => {
            DecodeError::invalid(offset, format_args!("not a valid `{name}`: {reason}"))
        }
        None => DecodeError::invalid(offset, format_args!("not a valid `{name}`")),
    };
    error.in_field(field)
}
