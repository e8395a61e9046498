//! Helpers that the code from `#[derive(MessageSet)]` calls.

use core::any::type_name;

use super::UnknownFrame;
pub use super::key_table::KeyTable;
#[cfg(feature = "schema")]
pub use super::set::SetSpec;
use crate::frame::borrowed::unmatched;
use crate::frame::{Frame, Message};
#[cfg(feature = "schema")]
use crate::wire::describe::{Describer, MessageDef, WireType};
use crate::wire::error::Key;
use crate::wire::{DecodeBody, DecodeError, EncodeBody, EncodeError, Writer};

/// A message's group, id and type name, and whether it has `view` fields.
pub type Identity = (i32, i32, &'static str, bool);

/// The encoding half of a member, declared or implemented.
macro_rules! sending {
    (declared) => {
        const KEY: Key;

        fn identity() -> Identity;

        fn member_len(&self) -> usize;

        fn encode_member(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError>;

        #[cfg(feature = "schema")]
        fn describe_member(describer: &mut Describer) -> WireType;
    };
    (implemented) => {
        const KEY: Key = Key::of::<M>();

        #[inline]
        fn identity() -> Identity {
            (M::GROUP, M::ID, type_name::<M>(), M::HAS_VIEWS)
        }

        #[inline]
        fn member_len(&self) -> usize {
            self.body_len()
        }

        #[inline]
        fn encode_member(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            self.encode_body(writer)
        }

        #[cfg(feature = "schema")]
        fn describe_member(describer: &mut Describer) -> WireType {
            let message = MessageDef { id: M::ID, group: M::GROUP, exact: M::EXACT };
            describer.message::<M>(M::describe_body, message)
        }
    };
}

/// For encoding a member whose type has a parameter, as `SendField` is for a field.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a message")]
pub trait SendMember {
    sending!(declared);
}

#[diagnostic::do_not_recommend]
impl<M: Message + EncodeBody> SendMember for M {
    sending!(implemented);
}

/// Everything that a set needs from a variant's message. It is one bound, so that one mistake
/// causes one compiler error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message",
    label = "each variant of a set holds one message",
    note = "derive `NetMessage` for it, with `#[msg(id = ...)]`"
)]
pub trait Member<'de>: Sized {
    sending!(declared);

    /// Decodes the message and passes it to `wrap`. Wrapping it here keeps a debug build of a large
    /// set from holding a copy of every message on the stack.
    fn decode_as<S>(frame: &Frame<'de>, wrap: impl FnOnce(Self) -> S) -> Result<S, DecodeError>;

    fn decode_member_into(&mut self, frame: &Frame<'de>) -> Result<(), DecodeError>;
}

#[diagnostic::do_not_recommend]
impl<'de, M: Message + DecodeBody<'de>> Member<'de> for M {
    sending!(implemented);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_as<S>(frame: &Frame<'de>, wrap: impl FnOnce(Self) -> S) -> Result<S, DecodeError> {
        frame.read_then(wrap)
    }

    #[inline]
    fn decode_member_into(&mut self, frame: &Frame<'de>) -> Result<(), DecodeError> {
        frame.read_into(self)
    }
}

#[inline]
pub fn no_member<S>(frame: &Frame<'_>) -> Result<S, DecodeError> {
    Err(unmatched(frame.key, type_name::<S>()))
}

pub fn unknown_member<S>(
    frame: &Frame<'_>,
    wrap: impl FnOnce(UnknownFrame) -> S,
) -> Result<S, DecodeError> {
    match frame.key {
        Some(key) => Ok(wrap(UnknownFrame::new(key.group(), key.id(), frame.body()))),
        None => no_member(frame),
    }
}

pub fn unknown_identity(frame: &UnknownFrame) -> Identity {
    use crate::ToFrame;
    (frame.group(), frame.id(), type_name::<UnknownFrame>(), false)
}
