//! Decodes a frame's body as one message.

use core::any::type_name;

use super::{Frame, Message};
use crate::wire::error::Key;
use crate::wire::layout::{Fields, short_run};
use crate::wire::{DecodeBody, DecodeError, DecodeErrorKind, Reader};

impl<'de> Frame<'de> {
    #[inline]
    pub(super) fn expect<M: Message>(&self) -> Result<(), DecodeError> {
        match self.key {
            Some(found) if found != Key::of::<M>() => {
                Err(wrong_id(found, Key::of::<M>(), type_name::<M>()))
            }
            _ => Ok(()),
        }
    }

    /// Decodes an `M`, whose key the caller has matched, and hands it to `then`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_then<M: Message + DecodeBody<'de>, T>(
        &self,
        then: impl FnOnce(M) -> T,
    ) -> Result<T, DecodeError> {
        if const { M::ANY_BYTES_LEN.is_some() && !M::EXACT } {
            if Some(self.body().len()) < M::ANY_BYTES_LEN {
                return Err(cut_short(
                    M::BODY_FIELDS,
                    self.body().len(),
                    Key::of::<M>(),
                    type_name::<M>(),
                ));
            }
            return Ok(then(M::body_from_any_bytes(self.body())));
        }
        match self.read::<M, M>(M::decode_body) {
            Ok(message) => Ok(then(message)),
            Err(error) => Err(error),
        }
    }

    /// Decodes into an `M`, whose key the caller has matched.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_into<M: Message + DecodeBody<'de>>(
        &self,
        message: &mut M,
    ) -> Result<(), DecodeError> {
        self.read::<M, ()>(|reader| message.decode_body_into(reader))
    }

    /// Runs `decode` on the body of an `M`, whose key the caller has matched.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<M: Message, T>(
        &self,
        decode: impl FnOnce(&mut Reader<'de>) -> Result<T, DecodeError>,
    ) -> Result<T, DecodeError> {
        let mut reader = self.reader();
        let error = match decode(&mut reader) {
            Ok(_) if M::EXACT && reader.remaining() > 0 => {
                DecodeError::trailing(reader.position(), reader.remaining())
            }
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        Err(error.in_type(type_name::<M>(), Some(Key::of::<M>())))
    }
}

#[cold]
#[inline(never)]
fn wrong_id(found: Key, expected: Key, type_name: &'static str) -> DecodeError {
    DecodeError::new(DecodeErrorKind::WrongId, format_args!("the frame has id {found}"))
        .in_type(type_name, Some(expected))
        .of_frame(Some(found))
}

#[cold]
#[inline(never)]
fn cut_short(fields: Fields, len: usize, key: Key, type_name: &'static str) -> DecodeError {
    short_run(fields, 0, len).in_type(type_name, Some(key))
}
