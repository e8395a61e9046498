//! `big_endian`: fixed-width numbers with their highest byte first.

use core::marker::PhantomData;

#[cfg(feature = "schema")]
use crate::wire::describe::Type;
use crate::wire::style::{Contents, Encoding, Style};

/// The style `S`, with `big_endian`.
#[derive(Debug)]
pub struct With<S>(PhantomData<S>);

impl<S: Style> Style for With<S> {
    const ENCODING: Encoding = Encoding { big_endian: true, ..S::ENCODING };
}

/// Fails the build, at the caller, if the key cannot apply to a field.
#[track_caller]
pub const fn check(field: Contents) {
    assert!(
        field.has_byte_order,
        "`big_endian` needs a number of several bytes, a string or a collection; a derived or hand-written type keeps its own bytes"
    );
}

/// The schema's type for a number of several bytes, in the byte order of the style.
#[cfg(feature = "schema")]
pub(crate) fn describe<S: Style>(usual: Type) -> Type {
    if S::ENCODING.big_endian { Type::BigEndian(usual.into()) } else { usual }
}
