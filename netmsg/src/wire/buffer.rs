use alloc::vec::Vec;
use core::mem::MaybeUninit;

use bytes::BytesMut;

use super::{EncodeError, Writer};

/// What encoded bytes are appended to: a `Vec<u8>` or a [`BytesMut`].
pub trait Buffer: Storage {}

/// Private, so that `Buffer` has no implementations but these.
pub trait Storage {
    /// Reserves, and gives exactly `len` bytes that follow the contents.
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

/// Appends what `encode` writes, if it succeeds within `room` bytes and `keep` accepts their count.
#[inline]
fn append(
    buffer: &mut impl Buffer,
    room: usize,
    keep: impl FnOnce(usize) -> bool,
    encode: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
) -> Result<(), EncodeError> {
    let written = Writer::fill(buffer.spare_room(room), encode)?;
    if !keep(written) {
        return Err(EncodeError::out_of_room());
    }
    // SAFETY: `fill` initialised that many bytes of the spare room.
    unsafe { buffer.commit_room(written) };
    Ok(())
}

/// Appends what `encode` writes, only if that is exactly `len` bytes.
#[inline]
pub(crate) fn append_exact(
    buffer: &mut impl Buffer,
    len: usize,
    encode: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
) -> Result<(), EncodeError> {
    append(buffer, len, |written| written == len, encode)
}

/// Encodes a value whose size is not known, by doubling the room up to `limit`. An error that
/// still `wants_room` means that the value is larger.
#[cold]
pub(crate) fn encode_unmeasured(
    limit: usize,
    encode: &dyn Fn(&mut Writer<'_>) -> Result<(), EncodeError>,
) -> Result<Vec<u8>, EncodeError> {
    let mut room = limit.min(4096);
    loop {
        let mut bytes = Vec::new();
        match append(&mut bytes, room, |_| true, encode) {
            Err(error) if error.wants_room() && room < limit => {
                room = limit.min(room.saturating_mul(2));
            }
            result => return result.map(|()| bytes),
        }
    }
}
