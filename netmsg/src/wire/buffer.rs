#![allow(unsafe_code, reason = "encodes into spare capacity without zeroing it first")]

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use bytes::BytesMut;

use super::{EncodeError, Writer};

/// What encoded bytes are appended to: a `Vec<u8>` or a [`BytesMut`].
///
/// ```
/// fn append_version(buffer: &mut impl netmsg::Buffer) -> Result<(), netmsg::EncodeError> {
///     netmsg::to_buf(&2u8, buffer)
/// }
///
/// let mut buffer = bytes::BytesMut::new();
/// append_version(&mut buffer)?;
/// assert_eq!(buffer[..], [2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Buffer: Storage {}

/// Private, so that `Buffer` has no implementations but these.
pub trait Storage {
    /// Reserves, and returns exactly `len` bytes that follow the contents.
    fn spare_room(&mut self, len: usize) -> &mut [MaybeUninit<u8>];

    /// # Safety
    /// The first `len` bytes of the last `spare_room` are initialised.
    unsafe fn commit_room(&mut self, len: usize);

    fn append_slice(&mut self, bytes: &[u8]);
}

macro_rules! buffer {
    ($($buffer:ty),*) => {$(
        impl Buffer for $buffer {}

        impl Storage for $buffer {
            #[inline]
            fn spare_room(&mut self, len: usize) -> &mut [MaybeUninit<u8>] {
                self.reserve(len);
                // SAFETY: `reserve` returned, so at least `len` bytes are spare.
                unsafe { self.spare_capacity_mut().get_unchecked_mut(..len) }
            }

            #[inline]
            unsafe fn commit_room(&mut self, len: usize) {
                // SAFETY: the caller's promise.
                unsafe { self.set_len(self.len() + len) }
            }

            #[inline]
            fn append_slice(&mut self, bytes: &[u8]) {
                self.extend_from_slice(bytes);
            }
        }
    )*};
}

buffer!(Vec<u8>, BytesMut);

/// A value's bytes, with its type erased: the cold paths are compiled once for all messages.
pub(crate) trait ErasedBody {
    fn write_to(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError>;
}

/// Appends what `encode` writes, if it succeeds and writes exactly `len` bytes. Returns whether it did.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn append_exact(
    buffer: &mut impl Buffer,
    len: usize,
    encode: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
) -> bool {
    let mut writer = Writer::new(buffer.spare_room(len));
    match encode(&mut writer) {
        Ok(()) if writer.room() == 0 => {}
        Ok(()) => return false,
        Err(error) => return discard(error),
    }
    // SAFETY: the writer has initialised all of the spare room.
    unsafe { buffer.commit_room(len) };
    true
}

/// Appends what `encode` writes into `room` bytes, if it succeeds.
#[inline]
pub(super) fn append_at_most(
    bytes: &mut Vec<u8>,
    room: usize,
    encode: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
) -> Result<(), EncodeError> {
    let mut writer = Writer::new(bytes.spare_room(room));
    encode(&mut writer)?;
    let written = room - writer.room();
    // SAFETY: the writer has initialised that many bytes of the spare room.
    unsafe { bytes.commit_room(written) };
    Ok(())
}

/// Drops the error out of line. The caller encodes again on its cold path, and reports it there.
#[cold]
#[inline(never)]
fn discard(_: EncodeError) -> bool {
    false
}

/// Encodes a value whose size is not known, by doubling the room up to `limit`. An error that
/// still `wants_room` means that the value is larger.
#[cold]
pub(crate) fn encode_unmeasured(
    limit: usize,
    value: &dyn ErasedBody,
) -> Result<Vec<u8>, EncodeError> {
    let mut room = limit.min(4096);
    loop {
        let mut bytes = Vec::new();
        match append_at_most(&mut bytes, room, |writer| value.write_to(writer)) {
            Ok(()) => return Ok(bytes),
            Err(error) if error.wants_room() && room < limit => {
                room = limit.min(room.saturating_mul(2));
            }
            Err(error) => return Err(error),
        }
    }
}
