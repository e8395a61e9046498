use super::FromFrame;
use super::framing::Header;
use super::header::Spares;
use crate::wire::error::Key;
use crate::wire::{DecodeError, DecodeErrorKind, Limits, Reader};

/// One whole frame, borrowed from a [`Splitter`](crate::Splitter) or a datagram.
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// let datagram = Score(5).to_frame()?;
/// let frame = Framing::ID_LEN.frames(&datagram).next().unwrap()?;
/// assert_eq!((frame.id(), frame.body()), (7, &[5, 0][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    header: &'a [u8],
    body: &'a [u8],
    spares: Spares,
    limits: &'a Limits,
    pub(crate) key: Option<Key>,
}

impl<'a> Frame<'a> {
    /// `bytes` starts with the frame that `header` was read from.
    #[inline]
    pub(super) fn new(header: Header, bytes: &'a [u8], limits: &'a Limits) -> Self {
        let body = &bytes[header.len..header.frame_len()];
        Self { header: &bytes[..header.len], body, spares: header.spares, limits, key: header.key }
    }

    /// The id in the header, or 0 if it has none.
    #[inline]
    pub fn id(&self) -> i32 {
        self.key.map_or(0, |key| key.id())
    }

    /// The group in the header, or 0 if it has none.
    #[inline]
    pub fn group(&self) -> i32 {
        self.key.map_or(0, |key| key.group())
    }

    /// The header's [`Spare`](crate::HeaderField::Spare) field number `index`, counted from 0, or
    /// `None` if it has no such field.
    ///
    /// ```
    /// use netmsg::{Framing, HeaderField::*, HeaderInt::*, LenCovers};
    ///
    /// let framing = Framing::new(&[Len(U8), Spare(U8), Id(U8)], LenCovers::Body);
    /// let frame = framing.frames(&[0, 0x40, 7]).next().unwrap()?;
    /// assert_eq!((frame.spare(0), frame.spare(1)), (Some(0x40), None));
    /// # Ok::<(), netmsg::FrameError>(())
    /// ```
    #[inline]
    pub fn spare(&self, index: usize) -> Option<i32> {
        self.spares.get(index).map(|slot| slot.read(self.header))
    }

    /// The bytes after the header.
    #[inline]
    pub fn body(&self) -> &'a [u8] {
        self.body
    }

    /// Decodes a message, or one of a message set. Bytes left over are ignored, unless the message
    /// is `exact`.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)]
    /// # #[msg(id = 7, no_registry)]
    /// # struct Score(u16);
    /// for frame in Framing::ID_LEN.frames(&Score(5).to_frame()?) {
    ///     assert_eq!(frame?.decode::<Score>()?, Score(5));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The id is not that of `T`, or the body is bad. Only this frame is lost.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn decode<T: FromFrame<'a>>(&self) -> Result<T, DecodeError> {
        T::decode_frame(self)
    }

    /// Reads the same value as [`decode`](Self::decode) into `message`, and reuses its allocations.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)]
    /// # #[msg(id = 7, no_registry)]
    /// # struct Score(u16);
    /// let mut score = Score(0);
    /// for frame in Framing::ID_LEN.frames(&Score(5).to_frame()?) {
    ///     frame?.decode_into(&mut score)?;
    /// }
    /// assert_eq!(score, Score(5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for `decode`. The message is then valid but unspecified.
    #[inline]
    pub fn decode_into<T: FromFrame<'a>>(&self, message: &mut T) -> Result<(), DecodeError> {
        message.decode_frame_into(self)
    }

    #[inline]
    pub(crate) fn reader(&self) -> Reader<'a> {
        Reader::new(self.body, *self.limits)
    }
}

/// The error of a set, registry or router that has nothing for a frame's key.
#[cold]
#[inline(never)]
pub(crate) fn unmatched(key: Option<Key>, owner: &'static str) -> DecodeError {
    let error = match key.map(|key| (key.group(), key.id())) {
        Some((0, id @ i32::MAX)) => DecodeError::new(
            DecodeErrorKind::UnknownId,
            format_args!(
                "unknown message id {id}, which managed connections greet with: only the peer's protocol may have a version"
            ),
        ),
        Some((0, id)) => {
            DecodeError::new(DecodeErrorKind::UnknownId, format_args!("unknown message id {id}"))
        }
        Some((group, id)) => DecodeError::new(
            DecodeErrorKind::UnknownId,
            format_args!("unknown message id {id} in group {group}"),
        ),
        None => DecodeError::new(
            DecodeErrorKind::MissingId,
            format_args!("the framing has no id to choose a message by"),
        ),
    };
    error.in_type(owner, None).of_frame(key)
}
