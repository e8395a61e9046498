//! `sized` data: a count of bytes and then the fields, so that a reader can skip what it does not know.

use alloc::vec::Vec;

use super::count::{Count, Len};
use super::{DecodeError, EncodeError, Reader, Writer};

/// The count before a `sized` type. Its `len` has a fixed width.
#[derive(Clone, Copy, Debug)]
pub struct SizeCount {
    pub len: Len,
    pub big_endian: bool,
}

impl SizeCount {
    /// The size of the count and of `body_len` bytes after it.
    #[inline]
    pub fn total_len(self, body_len: usize) -> usize {
        body_len.wrapping_add(self.len.width(body_len))
    }

    /// Writes the count of the bytes that `encode` really writes, and then those bytes.
    #[inline]
    pub fn encode(
        self,
        writer: &mut Writer<'_>,
        encode: impl FnOnce(&mut Writer<'_>) -> Result<(), EncodeError>,
    ) -> Result<(), EncodeError> {
        writer.write_counted(self.len.width(0), encode, |len, gap| self.count().write(len, gap))
    }

    /// Runs `decode` on the counted bytes alone, and skips those that it leaves.
    #[inline]
    pub fn decode<'de, T>(
        self,
        reader: &mut Reader<'de>,
        decode: impl FnOnce(&mut Reader<'de>) -> Result<T, DecodeError>,
    ) -> Result<T, DecodeError> {
        let start = reader.position();
        let len = self.count().read_bytes_count(reader)?;
        reader.within(len, start, decode)
    }

    #[inline]
    pub(super) fn count(self) -> Count {
        Count { len: self.len, big_endian: self.big_endian, counts_bytes: true, max: usize::MAX }
    }
}

/// The second field of an `unknown` variant: all the bytes that followed an undeclared tag.
#[diagnostic::on_unimplemented(
    message = "the `unknown` variant keeps its bytes in a `Vec<u8>`, not in `{Self}`"
)]
pub trait KeptBytes: Sized {
    fn kept(&self) -> &[u8];

    fn keep_rest(reader: &mut Reader<'_>) -> Result<Self, DecodeError>;
}

#[diagnostic::do_not_recommend]
impl KeptBytes for Vec<u8> {
    #[inline]
    fn kept(&self) -> &[u8] {
        self
    }

    fn keep_rest(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.claim_memory(reader.remaining())?;
        reader.read_bytes(reader.remaining()).map(Self::from)
    }
}
