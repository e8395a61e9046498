use alloc::boxed::Box;
use core::any::type_name;
use core::fmt;

use super::RegistryError;
use super::key_map::{Entry, KeyMap};
use crate::frame::borrowed::unmatched;
use crate::frame::{Frame, Message};
use crate::wire::error::Key;
use crate::wire::{DecodeBody, DecodeError};

type Handler<S, C, R> = Box<dyn Fn(&mut S, C, &Frame<'_>) -> Result<R, DecodeError> + Send + Sync>;

/// Maps message types to handlers, with no allocation for each message.
///
/// `S` is the state that handlers change, `C` says who sent the frame, and `R` is what they return.
///
/// ```
/// use netmsg::{Router, prelude::*};
///
/// #[derive(NetMessage)]
/// #[msg(id = 7)]
/// struct Score(u32);
///
/// let mut router = Router::<u32>::new();
/// router.on(|total, (), score: Score| *total += score.0)?;
///
/// let mut total = 0;
/// for frame in Framing::ID_LEN.frames(&Score(5).to_frame()?) {
///     router.dispatch(&mut total, (), &frame?)?;
/// }
/// assert_eq!(total, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Router<S, C = (), R = ()> {
    handlers: KeyMap<Handler<S, C, R>>,
}

impl<S, C, R> Router<S, C, R> {
    /// A router with no handlers.
    pub fn new() -> Self {
        Self { handlers: KeyMap::new() }
    }

    /// Sets the handler for `M`, a message that borrows nothing.
    ///
    /// ```
    /// # use netmsg::{Router, prelude::*};
    /// # #[derive(NetMessage, Debug, Default, PartialEq)] #[msg(id = 7, no_registry)] struct Score(u16);
    /// let mut router = Router::<u16>::new();
    /// router.on(|total, (), score: Score| *total += score.0)?;
    /// assert!(router.on(|_, (), _: Score| {}).is_err()); // it has a handler already
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Its group and id have a handler already, which is kept.
    pub fn on<M, F>(&mut self, handler: F) -> Result<&mut Self, RegistryError>
    where
        M: Message + for<'de> DecodeBody<'de>,
        F: Fn(&mut S, C, M) -> R + Send + Sync + 'static,
    {
        let value: Handler<S, C, R> = Box::new(move |state, from, frame| {
            frame.read_then(|message| handler(state, from, message))
        });
        self.handlers.insert(Entry { key: Key::of::<M>(), type_name: type_name::<M>, value })?;
        Ok(self)
    }

    /// Decodes the frame and calls its handler.
    ///
    /// ```
    /// # use netmsg::{Router, prelude::*};
    /// # #[derive(NetMessage, Debug, Default, PartialEq)] #[msg(id = 7, no_registry)] struct Score(u16);
    /// # let bytes = Score(5).to_frame()?;
    /// # let frame = Framing::ID_LEN.frames(&bytes).next().unwrap()?;
    /// let mut router = Router::<[u16; 2], usize>::new();
    /// router.on(|totals, player, score: Score| totals[player] += score.0)?;
    ///
    /// let mut totals = [0, 0];
    /// router.dispatch(&mut totals, 1, &frame)?;
    /// assert_eq!(totals, [0, 5]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The id has no handler, or the body is bad. No handler is then called.
    #[inline]
    pub fn dispatch(&self, state: &mut S, from: C, frame: &Frame<'_>) -> Result<R, DecodeError> {
        match frame.key.and_then(|key| self.handlers.get(key)) {
            Some(handler) => handler(state, from, frame),
            None => Err(unmatched(frame.key, "Router")),
        }
    }
}

impl<S, C, R> Default for Router<S, C, R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, C, R> fmt::Debug for Router<S, C, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set()
            .entries(self.handlers.entries().iter().map(|entry| (entry.type_name)()))
            .finish()
    }
}
