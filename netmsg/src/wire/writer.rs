#![allow(unsafe_code, reason = "writes into memory that is not initialized yet")]

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::{EncodeError, raw};

/// The room that an [`Encode`](crate::Encode) writes into. Every write is checked against it.
///
/// ```
/// use netmsg::{Encode, EncodeError, Writer};
///
/// /// Text that a zero byte ends.
/// struct CText(&'static str);
///
/// impl Encode for CText {
///     fn encoded_len(&self) -> usize {
///         self.0.len() + 1
///     }
///
///     fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
///         writer.write_bytes(self.0.as_bytes())?;
///         writer.write(&0u8)
///     }
/// }
///
/// assert_eq!(netmsg::to_vec(&CText("hi"))?, b"hi\0");
/// # Ok::<(), EncodeError>(())
/// ```
//
// Invariant: `room` writable bytes start at `next`, and all bytes of the borrowed slice before
// `next` are initialised. Other crates cannot make a writer, and cannot swap two, since
// they only ever see each under a lifetime of its own.
#[derive(Debug)]
pub struct Writer<'a> {
    next: *mut u8,
    room: usize,
    /// Whether hash maps and hash sets write their entries in order, as deltas need.
    pub(super) sorts_hashes: bool,
    borrow: PhantomData<&'a mut [MaybeUninit<u8>]>,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(super) fn new(spare: &'a mut [MaybeUninit<u8>]) -> Self {
        Self {
            next: spare.as_mut_ptr().cast(),
            room: spare.len(),
            sorts_hashes: false,
            borrow: PhantomData,
        }
    }

    /// How many bytes at the end of the borrowed slice are not initialised yet.
    #[inline]
    pub(super) fn room(&self) -> usize {
        self.room
    }

    /// Writes bytes as they are, with no prefix.
    ///
    /// # Errors
    /// The room that [`Encode::encoded_len`](crate::Encode::encoded_len) asked for has run out. Pass the error on: netmsg then
    /// tries again with more.
    #[inline]
    pub fn write_bytes(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        let target = self.advance(bytes.len())?;
        // SAFETY: `advance` returned that many writable bytes, which `bytes` cannot overlap, since
        // the writer borrows them exclusively.
        unsafe { raw::copy_bytes(bytes, target) };
        Ok(())
    }

    /// Like `write_bytes`, but with `memcpy`, which is best if the length is large or constant.
    #[inline]
    pub(crate) fn write_block(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        let target = self.advance(bytes.len())?;
        // SAFETY: as in `write_bytes`.
        unsafe { target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }

    #[inline]
    pub(crate) fn write_array<const N: usize>(
        &mut self,
        bytes: [u8; N],
    ) -> Result<(), EncodeError> {
        let target = self.advance(N)?;
        // SAFETY: `advance` returned `N` writable bytes, and a byte array needs no alignment.
        unsafe { target.cast::<[u8; N]>().write(bytes) };
        Ok(())
    }

    /// Writes the first byte, and the second if `both`, with no branch on that.
    #[inline(always)]
    pub(crate) fn write_one_or_two(
        &mut self,
        bytes: [u8; 2],
        both: bool,
    ) -> Result<(), EncodeError> {
        let target = self.advance(1 + usize::from(both))?;
        // SAFETY: `advance` returned the first byte, and the second if `both`. Each is written.
        unsafe {
            target.add(usize::from(both)).write(bytes[1]);
            target.write(bytes[0]);
        }
        Ok(())
    }

    /// Writes the lowest `len` bytes of `word`, lowest first. `len` is at most 8.
    #[inline(always)]
    pub(crate) fn write_low_bytes(&mut self, word: u64, len: usize) -> Result<(), EncodeError> {
        let (bytes, len) = (word.to_le_bytes(), len.min(size_of::<u64>()));
        if self.room < bytes.len() {
            return self.write_bytes(&bytes[..len]);
        }
        let target = self.advance(len)?;
        // SAFETY: 8 bytes are writable at `target`, and they cover those that `advance` passed.
        unsafe { target.cast::<[u8; 8]>().write(bytes) };
        Ok(())
    }

    /// Writes numbers with the bytes of each reversed, in one pass.
    #[inline]
    pub(super) fn write_swapped<T: raw::Number>(
        &mut self,
        numbers: &[T],
    ) -> Result<(), EncodeError> {
        let bytes = raw::bytes_of(numbers);
        let target = self.advance(bytes.len())?;
        // SAFETY: as in `write_bytes`.
        unsafe { raw::copy_swapped::<T>(bytes, target) };
        Ok(())
    }

    /// Leaves a gap of `width` bytes, runs `encode`, and then has `fill` write into the gap how
    /// many bytes `encode` wrote. `width` is at most 4.
    #[inline]
    pub(crate) fn write_counted(
        &mut self,
        width: usize,
        encode: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
        fill: impl FnOnce(usize, &mut Writer<'_>) -> Result<(), EncodeError>,
    ) -> Result<(), EncodeError> {
        // The gap is zeroed before `fill` gets it, so the invariant holds whatever `fill` does.
        let mut gap = Self { room: width, ..*self };
        self.write_block(&[0; 4][..width])?;
        let room = self.room;
        encode(self)?;
        fill(room - self.room, &mut gap)
    }

    /// Runs `encode` on a local copy, which a loop can keep in registers.
    #[inline]
    pub(crate) fn locally<T>(&mut self, encode: impl FnOnce(&mut Writer<'_>) -> T) -> T {
        let mut local = Self { ..*self };
        let result = encode(&mut local);
        *self = local;
        result
    }

    /// Checks the room for several writes at once, so that the compiler can drop each write's own
    /// check.
    #[inline]
    pub(crate) fn require(&self, len: usize) -> Result<(), EncodeError> {
        if len > self.room {
            return Err(EncodeError::OUT_OF_ROOM);
        }
        Ok(())
    }

    /// The caller must initialise all `len` bytes at the returned address.
    #[inline]
    fn advance(&mut self, len: usize) -> Result<*mut u8, EncodeError> {
        self.require(len)?;
        let target = self.next;
        // SAFETY: `len <= room`, so this stays inside the borrowed slice or one past its end.
        self.next = unsafe { target.add(len) };
        self.room -= len;
        Ok(target)
    }
}
