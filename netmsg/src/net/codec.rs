use core::marker::PhantomData;
use std::io;

use bytes::{Buf, BytesMut};
use tokio_util::codec::{Decoder, Encoder};

use super::{Config, Messages};
use crate::{DecodeError, Frame, FrameError, FrameErrorKind, Framing, FromFrame, Limits, ToFrame};

/// After a frame larger than this, the buffer that grew for it is given back.
const LARGE_FRAME: usize = 128 << 10;

/// A tokio-util [`Decoder`] of `In` and [`Encoder`] of `Out`.
///
/// `Framed` ends its stream at the first error, so a bad body is an item: `Ok(Err(_))`. The outer
/// error is a bad header (`InvalidData`), or the end of the stream inside a frame (`UnexpectedEof`).
#[derive(Debug)]
pub struct Codec<In, Out> {
    recv_framing: Framing,
    send_framing: Framing,
    limits: Limits,
    messages: Messages<In, Out>,
}

impl<In, Out> Codec<In, Out> {
    /// A codec for [`Framing::ID_LEN`].
    pub fn new() -> Self {
        Self::with_config(&Config::new())
    }

    /// A codec with the framings and limits of `config`.
    pub fn with_config(config: &Config) -> Self {
        let &Config { recv_framing, send_framing, limits, .. } = config;
        Self { recv_framing, send_framing, limits, messages: PhantomData }
    }
}

impl<In, Out> Default for Codec<In, Out> {
    fn default() -> Self {
        Self::new()
    }
}

impl<In, Out> Clone for Codec<In, Out> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<In: for<'de> FromFrame<'de>, Out> Decoder for Codec<In, Out> {
    type Item = Result<In, DecodeError>;
    type Error = io::Error;

    fn decode(&mut self, src: &mut BytesMut) -> io::Result<Option<Self::Item>> {
        let Some((frame, len)) = first_frame(&self.recv_framing, &self.limits, src)? else {
            return Ok(None);
        };
        let message = frame.decode();
        src.advance(len);
        if len > LARGE_FRAME.max(src.len()) {
            *src = BytesMut::from(&src[..]);
        }
        Ok(Some(message))
    }

    fn decode_eof(&mut self, src: &mut BytesMut) -> io::Result<Option<Self::Item>> {
        self.recv_framing.frames(src).next().transpose()?;
        self.decode(src)
    }
}

impl<In, Out: ToFrame> Encoder<Out> for Codec<In, Out> {
    type Error = io::Error;

    fn encode(&mut self, message: Out, dst: &mut BytesMut) -> io::Result<()> {
        Ok(self.send_framing.write(&message, dst)?)
    }
}

/// The frame at the start of `bytes` and its size, once all of it is there.
#[inline]
pub(super) fn first_frame<'a>(
    framing: &Framing,
    limits: &'a Limits,
    bytes: &'a [u8],
) -> Result<Option<(Frame<'a>, usize)>, FrameError> {
    match framing.frames(bytes).with_limits(limits).next() {
        Some(Ok(frame)) => Ok(Some((frame, framing.header_len() + frame.body().len()))),
        Some(Err(error)) if error.kind() != FrameErrorKind::Truncated => Err(error),
        _ => Ok(None),
    }
}
