use core::marker::PhantomData;
use std::io;

use bytes::{Buf, BytesMut};
use tokio_util::codec::{Decoder, Encoder};

use super::config::Config;
use super::frames::{first_frame, refuse_views};
use super::marker::Messages;
use crate::{DecodeError, Framing, FromFrame, Limits, ToFrame};

/// The frame size above which the buffer that grew for a frame is freed afterwards.
const LARGE_FRAME: usize = 128 << 10;

/// A tokio-util [`Decoder`] of `In` and [`Encoder`] of `Out`.
///
/// `Framed` ends its stream at the first error, so a bad body is an item: `Ok(Err(_))`. The outer
/// error is a bad header (`InvalidData`), or the end of the stream inside a frame (`UnexpectedEof`).
/// Under `UdpFramed`, an outer error loses only the rest of its datagram.
///
/// ```
/// use netmsg::{net::Codec, prelude::*};
/// use tokio_util::codec::{Decoder, Encoder};
///
/// #[derive(NetMessage, Debug, PartialEq)]
/// #[msg(id = 1)]
/// struct Jump(u8);
///
/// let (mut codec, mut bytes) = (Codec::<Jump, Jump>::new(), bytes::BytesMut::new());
/// codec.encode(Jump(3), &mut bytes)?;
/// assert_eq!(codec.decode(&mut bytes)?, Some(Ok(Jump(3))));
/// # Ok::<(), std::io::Error>(())
/// ```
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
        if let Some(Err(error)) = self.recv_framing.frames(src).next() {
            // `UdpFramed` offers the same datagram again until it is empty.
            src.clear();
            return Err(error.into());
        }
        self.decode(src)
    }
}

impl<In, Out: ToFrame> Encoder<Out> for Codec<In, Out> {
    type Error = io::Error;

    fn encode(&mut self, message: Out, dst: &mut BytesMut) -> io::Result<()> {
        refuse_views(&message)?;
        Ok(self.send_framing.write(&message, dst)?)
    }
}
