use alloc::boxed::Box;
use core::any::{Any, type_name};
use core::fmt;

use crate::frame::{Message, ToFrame};
use crate::wire::buffer::ErasedBody;
use crate::wire::error::{Key, short_name};
use crate::wire::{EncodeBody, EncodeError, Writer};

/// A message whose type is known only at run time, as a `Registry` returns it.
///
/// `dyn AnyMessage` has the methods of [`ToFrame`], and is `Debug`.
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// let message: Box<dyn netmsg::AnyMessage> = Box::new(Score(5));
/// assert_eq!((message.name(), message.id()), ("Score", 7));
/// assert_eq!(message.downcast_ref::<Score>(), Some(&Score(5)));
/// ```
pub trait AnyMessage: Erased {}

/// Private, so that `AnyMessage` has no implementation but the one here.
pub trait Erased: Any + Send + Sync {
    fn erased_identity(&self) -> (Key, &'static str, bool);

    fn erased_len(&self) -> usize;

    fn erased_encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError>;
}

impl<M: Message + EncodeBody + Send + Sync + 'static> AnyMessage for M {}

impl<M: Message + EncodeBody + Send + Sync + 'static> Erased for M {
    fn erased_identity(&self) -> (Key, &'static str, bool) {
        (Key::of::<M>(), type_name::<M>(), M::HAS_VIEWS)
    }

    fn erased_len(&self) -> usize {
        self.body_len()
    }

    fn erased_encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        // Shares the encoder's cold copy, so that being in a registry compiles no third one.
        ErasedBody::write_to(&self, writer)
    }
}

impl dyn AnyMessage {
    /// The type's name, without its path.
    pub fn name(&self) -> &'static str {
        short_name(self.erased_identity().1)
    }

    /// Whether it is an `M`.
    #[inline]
    pub fn is<M: AnyMessage>(&self) -> bool {
        (self as &dyn Any).is::<M>()
    }

    /// The message, if it is an `M`.
    #[inline]
    pub fn downcast_ref<M: AnyMessage>(&self) -> Option<&M> {
        (self as &dyn Any).downcast_ref()
    }

    /// The message, if it is an `M`.
    #[inline]
    pub fn downcast_mut<M: AnyMessage>(&mut self) -> Option<&mut M> {
        (self as &mut dyn Any).downcast_mut()
    }

    /// The message by value, if it is an `M`.
    ///
    /// # Errors
    /// Returns the box unchanged if it is not.
    #[inline]
    pub fn downcast<M: AnyMessage>(self: Box<Self>) -> Result<Box<M>, Box<Self>> {
        if !self.is::<M>() {
            return Err(self);
        }
        (self as Box<dyn Any>).downcast().map_err(|_| unreachable!("the type was just checked"))
    }
}

impl fmt::Debug for dyn AnyMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name(), self.erased_identity().0)
    }
}

macro_rules! writable {
    ($($erased:ty),*) => {$(
        impl EncodeBody for $erased {
            fn body_len(&self) -> usize {
                self.erased_len()
            }

            fn encode_body(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                self.erased_encode(writer)
            }
        }

        impl ToFrame for $erased {
            fn id(&self) -> i32 {
                self.erased_identity().0.id()
            }

            fn group(&self) -> i32 {
                self.erased_identity().0.group()
            }

            fn message_type_name(&self) -> &'static str {
                self.erased_identity().1
            }

            fn has_views(&self) -> bool {
                self.erased_identity().2
            }
        }
    )*};
}

writable!(dyn AnyMessage, Box<dyn AnyMessage>);
