use alloc::vec::Vec;
use core::any::type_name;

use super::{Frame, FrameError, FrameErrorKind, Framing};
use crate::wire::error::Key;
use crate::wire::{
    Buffer, DecodeBody, DecodeError, DecodeErrorKind, EncodeBody, EncodeError, Limits,
};

/// Data with an id. `#[derive(NetMessage)]` implements it.
///
/// With [`Encode`](crate::Encode) and [`Decode`](crate::Decode), it provides [`ToFrame`] and [`FromFrame`].
///
/// ```
/// use netmsg::prelude::*;
///
/// #[derive(NetMessage)]
/// #[msg(id = 7, group = 2)]
/// struct Score(u16);
///
/// assert_eq!((Score::GROUP, Score::ID), (2, 7));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message",
    note = "derive `NetMessage` for it, with `#[msg(id = ...)]`"
)]
pub trait Message {
    /// The id in the header.
    const ID: i32;

    /// The group in the header, for protocols that identify a message by a group and an id.
    const GROUP: i32 = 0;

    /// Whether bytes left over in the frame are an error.
    const EXACT: bool = false;

    #[doc(hidden)]
    const HAS_VIEWS: bool = false;
}

/// What can be sent as a frame: a message, or one of a message set.
///
/// These methods use [`Framing::ID_LEN`]. For another header, see [`Framing::write`].
///
/// ```
/// use netmsg::prelude::*;
///
/// #[derive(NetMessage)]
/// #[msg(id = 7)]
/// struct Score(u16);
///
/// assert_eq!(Score(5).to_frame()?, [7, 0, 0, 0, 2, 0, 0, 0, 5, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message or a message set",
    note = "derive `NetMessage` or `MessageSet` for it; for one behind a `Box`, `Arc` or second `&`, pass `&*message`"
)]
pub trait ToFrame: EncodeBody {
    /// The message's id.
    fn id(&self) -> i32;

    /// The message's group.
    fn group(&self) -> i32;

    /// The size of header and body.
    #[inline]
    fn frame_len(&self) -> usize {
        self.body_len().saturating_add(Framing::ID_LEN.header_len())
    }

    /// The frame, in a new buffer.
    ///
    /// # Errors
    /// As for [`Framing::write`].
    #[inline]
    fn to_frame(&self) -> Result<Vec<u8>, EncodeError> {
        let mut frame = Vec::new();
        self.write_frame(&mut frame)?;
        Ok(frame)
    }

    /// Appends the frame to a `Vec<u8>` or `BytesMut`.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)]
    /// # #[msg(id = 7, no_registry)]
    /// # struct Score(u16);
    /// let mut batch = Vec::new();
    /// Score(5).write_frame(&mut batch)?;
    /// Score(6).write_frame(&mut batch)?;
    /// assert_eq!(batch.len(), 2 * Score(5).frame_len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Framing::write`]. The buffer is then unchanged.
    #[inline]
    fn write_frame(&self, buf: &mut impl Buffer) -> Result<(), EncodeError> {
        Framing::ID_LEN.write(self, buf)
    }

    /// The name of the message's type, for errors.
    #[doc(hidden)]
    #[inline]
    fn message_type_name(&self) -> &'static str {
        type_name::<Self>()
    }

    /// Whether every value has `view` fields, and whether this one has.
    #[doc(hidden)]
    const ALWAYS_HAS_VIEWS: bool = false;

    #[doc(hidden)]
    #[inline]
    fn has_views(&self) -> bool {
        Self::ALWAYS_HAS_VIEWS
    }
}

/// What a frame can be decoded as: a message, or a message set.
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// assert_eq!(Score::from_frame(&[7, 0, 0, 0, 2, 0, 0, 0, 5, 0])?, Score(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message or a message set",
    note = "derive `NetMessage` or `MessageSet` for it"
)]
pub trait FromFrame<'de>: Sized {
    /// Decodes a frame. [`Frame::decode`] calls it.
    ///
    /// # Errors
    /// The id is not one of this type's, or the body is bad.
    fn decode_frame(frame: &Frame<'de>) -> Result<Self, DecodeError>;

    /// Decodes a frame into `self`. [`Frame::decode_into`] calls it.
    ///
    /// # Errors
    /// As for `decode_frame`. The value is then valid but unspecified.
    #[inline]
    fn decode_frame_into(&mut self, frame: &Frame<'de>) -> Result<(), DecodeError> {
        *self = Self::decode_frame(frame)?;
        Ok(())
    }

    /// Decodes exactly one whole [`Framing::ID_LEN`] frame.
    ///
    /// # Errors
    /// `bytes` holds less or more than one frame, or as [`Frame::decode`].
    #[inline]
    fn from_frame(bytes: &'de [u8]) -> Result<Self, DecodeError> {
        match Framing::ID_LEN.final_frame(bytes) {
            Ok(header) if header.frame_len() == bytes.len() => {
                Self::decode_frame(&Frame::new(header, bytes, &const { Limits::new() }))
            }
            _ => Err(not_one_frame(bytes, type_name::<Self>())),
        }
    }
}

#[cold]
#[inline(never)]
fn not_one_frame(bytes: &[u8], type_name: &'static str) -> DecodeError {
    let refused = |error: FrameError| match error.kind() {
        FrameErrorKind::Truncated => {
            DecodeError::new(DecodeErrorKind::Truncated, format_args!("{error}"))
        }
        _ => DecodeError::new(DecodeErrorKind::BadHeader, format_args!("{error}")),
    };
    let error = Framing::ID_LEN.final_frame(bytes).map_or_else(refused, |header| {
        let (whole, given) = (header.frame_len(), bytes.len());
        let reason = format_args!("the frame takes {whole} bytes, and {given} were given");
        DecodeError::new(DecodeErrorKind::TrailingBytes, reason)
    });
    error.in_type(type_name, None)
}

impl Key {
    #[inline]
    pub(crate) const fn of<M: Message + ?Sized>() -> Self {
        Self::new(M::GROUP, M::ID)
    }
}

#[diagnostic::do_not_recommend]
impl<M: Message + EncodeBody> ToFrame for M {
    const ALWAYS_HAS_VIEWS: bool = M::HAS_VIEWS;

    #[inline]
    fn id(&self) -> i32 {
        M::ID
    }

    #[inline]
    fn group(&self) -> i32 {
        M::GROUP
    }
}

#[diagnostic::do_not_recommend]
impl<'de, M: Message + DecodeBody<'de>> FromFrame<'de> for M {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_frame(frame: &Frame<'de>) -> Result<Self, DecodeError> {
        frame.expect::<M>()?;
        frame.read_then(core::convert::identity::<M>)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_frame_into(&mut self, frame: &Frame<'de>) -> Result<(), DecodeError> {
        frame.expect::<M>()?;
        frame.read_into(self)
    }
}
