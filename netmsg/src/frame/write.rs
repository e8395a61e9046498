use super::header::Slot;
use super::{Framing, ToFrame};
use crate::wire::buffer::{ErasedBody, append_exact, encode_unmeasured};
use crate::wire::error::Key;
use crate::wire::{Buffer, EncodeError, EncodeErrorKind, Writer};

/// The longest header: a length, an id, a group and four spare fields, of 4 bytes each.
const MAX_HEADER_LEN: usize = 28;

impl Framing {
    /// Appends a message's frame to a `Vec<u8>` or `BytesMut`.
    ///
    /// ```
    /// # use netmsg::prelude::*;
    /// # #[derive(NetMessage, Debug, Default, PartialEq)]
    /// # #[msg(id = 7, no_registry)]
    /// # struct Score(u16);
    /// let mut frame = Vec::new();
    /// Framing::LEN_ID.write(&Score(5), &mut frame)?;
    /// assert_eq!(frame, [6, 0, 0, 0, 7, 0, 0, 0, 5, 0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A field cannot be encoded, the body is over [`max_body`](Self::max_body), or the header has no
    /// room for the id or group. The buffer is then unchanged.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write<M>(&self, message: &M, buf: &mut impl Buffer) -> Result<(), EncodeError>
    where
        M: ToFrame + ?Sized,
    {
        let key = Key::new(message.group(), message.id());
        let len = message.body_len();
        if len <= self.max_body() && self.holds(key) {
            let written = append_exact(buf, self.header_len() + len, |writer| {
                self.write_header(key, len, writer)?;
                message.encode_body(writer)
            });
            if written {
                return Ok(());
            }
        }
        self.write_unmeasured(key, len, message.message_type_name(), &message, buf)
    }

    /// Appends a frame with these bytes as its body. An id or group in the header is 0.
    ///
    /// ```
    /// let mut frame = Vec::new();
    /// netmsg::Framing::LEN.write_body(b"hi", &mut frame)?;
    /// assert_eq!(frame, [2, 0, 0, 0, b'h', b'i']);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The body is over [`max_body`](Self::max_body). The buffer is then unchanged.
    pub fn write_body(&self, body: &[u8], buf: &mut impl Buffer) -> Result<(), EncodeError> {
        self.write_keyed(Key::new(0, 0), body, buf)
    }

    pub(crate) fn write_keyed(
        &self,
        key: Key,
        body: &[u8],
        buf: &mut impl Buffer,
    ) -> Result<(), EncodeError> {
        if body.len() > self.max_body() {
            return Err(self.too_large(body.len()));
        }
        buf.append_slice(&self.any_header(key, body.len())[..self.header_len()]);
        buf.append_slice(body);
        Ok(())
    }

    /// The slow path after a failed write: finds the cause. If that was only a wrong `encoded_len`,
    /// the frame is written after all.
    #[cold]
    #[inline(never)]
    fn write_unmeasured(
        &self,
        key: Key,
        claimed_len: usize,
        type_name: &'static str,
        body: &dyn ErasedBody,
        buf: &mut impl Buffer,
    ) -> Result<(), EncodeError> {
        let result = match self.holds(key).then(|| encode_unmeasured(self.max_body(), body)) {
            None => Err(self.no_room_for(key)),
            Some(Ok(body)) => self.write_keyed(key, &body, buf),
            Some(Err(error)) if error.wants_room() => Err(self.too_large(claimed_len)),
            Some(Err(error)) => Err(error),
        };
        result.map_err(|error| error.in_type(type_name, Some(key)))
    }

    #[inline]
    pub(crate) fn holds(&self, key: Key) -> bool {
        self.id.is_none_or(|slot| slot.holds(key.id()))
            && self.group.map_or(key.group() == 0, |slot| slot.holds(key.group()))
    }

    #[inline]
    fn write_header(
        &self,
        key: Key,
        body_len: usize,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        if self.is_id_len {
            return writer
                .write_array((u64::from(key.id() as u32) | (body_len as u64) << 32).to_le_bytes());
        }
        writer.write_bytes(&self.any_header(key, body_len)[..self.header_len()])
    }

    /// Corrects the length in the header of `frame`, whose body has changed.
    #[cfg(feature = "schema")]
    #[inline]
    pub(crate) fn restate_len(&self, frame: &mut [u8]) {
        if self.is_id_len {
            let body_len = frame.len() as u32 - 8;
            return frame[4..8].copy_from_slice(&body_len.to_le_bytes());
        }
        let uncounted = self.header_len() - usize::from(self.counted_header);
        self.len.write((frame.len() - uncounted) as i32, frame);
    }

    fn any_header(&self, key: Key, body_len: usize) -> [u8; MAX_HEADER_LEN] {
        let mut header = [0; MAX_HEADER_LEN];
        self.len.write(body_len as i32 + i32::from(self.counted_header), &mut header);
        for (slot, code) in [(self.id, key.id()), (self.group, key.group())] {
            if let Some(slot) = slot {
                slot.write(code, &mut header);
            }
        }
        header
    }

    #[cold]
    fn too_large(&self, claimed_len: usize) -> EncodeError {
        let (kind, limit) = (EncodeErrorKind::FrameTooLarge, self.max_body());
        if claimed_len <= limit {
            return EncodeError::new(
                kind,
                format_args!("the body is over the limit of {limit} bytes"),
            );
        }
        EncodeError::new(
            kind,
            format_args!("a body of {claimed_len} bytes is over the limit of {limit}"),
        )
    }

    #[cold]
    pub(crate) fn no_room_for(&self, key: Key) -> EncodeError {
        let kind = EncodeErrorKind::IdOutOfRange;
        let too_wide = |name: &str, code: i32, slot: Slot| {
            let most = slot.int.max();
            EncodeError::new(
                kind,
                format_args!("{name} {code} does not fit the header, which holds 0 to {most}"),
            )
        };
        match (self.id, self.group) {
            (Some(slot), _) if !slot.holds(key.id()) => too_wide("id", key.id(), slot),
            (_, Some(slot)) => too_wide("group", key.group(), slot),
            (_, None) => EncodeError::new(
                kind,
                format_args!("group {} needs a header with a group", key.group()),
            ),
        }
    }
}
