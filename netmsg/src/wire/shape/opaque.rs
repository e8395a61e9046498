//! Values whose structure deltas do not know. Their end is found by decoding them.

#![allow(unsafe_code, reason = "a stored decoder must work on bytes of any lifetime")]

use super::{Kind, Shape, ShapeBuilder};
use crate::wire::prefix::Prefix;
use crate::wire::{DecodeError, Limits, Reader};

/// Decodes one value from bytes that live for `'de`, and drops it.
pub(super) type Skip<'de> = fn(Prefix, &mut Reader<'de>) -> Result<(), DecodeError>;
type SkipAny = for<'de> fn(Prefix, &mut Reader<'de>) -> Result<(), DecodeError>;

#[derive(Clone, Copy)]
pub(crate) struct Opaque {
    skip: SkipAny,
    prefix: Prefix,
    fixed_len: Option<usize>,
}

impl<'de> ShapeBuilder<'de> {
    /// The shape of a value that is sent whole whenever its bytes change.
    pub fn opaque(&mut self, fixed_len: Option<usize>, prefix: Prefix, skip: Skip<'de>) -> Shape {
        self.has_opaque = true;
        // SAFETY: only the lifetime changes. `StateShapes::for_any_lifetime` makes the only builder, and
        // passes it to a closure that is generic over `'de`, in which the builder is invariant. So
        // `skip` was type-checked for an arbitrary `'de`. It captures nothing, and lifetimes do not
        // affect generated code, so it is just as valid for every other lifetime.
        let skip = unsafe { core::mem::transmute::<Skip<'de>, SkipAny>(skip) };
        Shape { kind: Kind::Opaque(Opaque { skip, prefix, fixed_len }), fixed_len }
    }
}

impl Opaque {
    pub(crate) fn skip(&self, reader: &mut Reader<'_>) -> Result<(), DecodeError> {
        match self.fixed_len {
            Some(len) => reader.read_bytes(len).map(drop),
            None => (self.skip)(self.prefix, reader),
        }
    }

    pub(super) fn len_at(&self, bytes: &[u8]) -> Option<usize> {
        let mut reader = Reader::new(bytes, Limits::UNLIMITED);
        self.skip(&mut reader).ok().map(|()| reader.position())
    }
}
