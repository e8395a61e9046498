//! Encodes hash maps and hash sets in a fixed order, so that equal ones have equal bytes.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::marker::PhantomData;

use crate::wire::style::Style;
use crate::wire::{Encode, EncodeBody, EncodeError, Writer, to_buf};

/// Encodes a value with the entries of all hash maps and hash sets inside it sorted by key.
pub(crate) struct SortedHashes<'a, T>(pub(crate) &'a T);

impl<T: EncodeBody> EncodeBody for SortedHashes<'_, T> {
    #[inline]
    fn body_len(&self) -> usize {
        self.0.body_len()
    }

    #[inline]
    fn encode_body(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.sorts_hashes = true;
        self.0.encode_body(writer)
    }
}

struct Styled<'a, T: ?Sized, S>(&'a T, PhantomData<S>);

impl<T: Encode + ?Sized, S: Style> EncodeBody for Styled<'_, T, S> {
    #[inline]
    fn body_len(&self) -> usize {
        self.0.styled_len::<S>()
    }

    #[inline]
    fn encode_body(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.0.encode_styled::<S>(writer)
    }
}

/// Appends a key or a value, and returns where it ends.
#[inline]
pub(crate) fn append_sorted<T: Encode + ?Sized, S: Style>(
    value: &T,
    bytes: &mut Vec<u8>,
) -> Result<usize, EncodeError> {
    to_buf(&SortedHashes(&Styled::<T, S>(value, PhantomData)), bytes).map(|()| bytes.len())
}

/// An order of encoded keys. Unsigned little-endian numbers ascend in it, so that their differences
/// are small.
#[inline]
pub(crate) fn key_order(a: &[u8], b: &[u8]) -> Ordering {
    match (a.try_into(), b.try_into()) {
        (Ok(a), Ok(b)) => u32::from_le_bytes(a).cmp(&u32::from_le_bytes(b)),
        _ => a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev())),
    }
}

/// A number that ascends in the [`key_order`]. It is `u64::MAX` for a key that it cannot tell from others.
#[inline]
pub(crate) fn key_rank(key: &[u8]) -> u64 {
    let tagged = |value: u64| (key.len() as u64) << 56 | value;
    match *key {
        [a, b, c, d] => tagged(u32::from_le_bytes([a, b, c, d]).into()),
        _ if key.len() < 8 || key[7..] == [0] => {
            tagged(key.iter().rfold(0, |high, byte| high << 8 | u64::from(*byte)))
        }
        _ => u64::MAX,
    }
}

#[cfg(feature = "std")]
pub(in crate::wire) use hashed::write_sorted;

#[cfg(feature = "std")]
mod hashed {
    use super::*;

    /// Writes entries, with no count, in the [`key_order`].
    #[cold]
    pub(in crate::wire) fn write_sorted<'a, K: Encode + 'a, V: Encode + 'a, S: Style>(
        entries: impl Iterator<Item = (&'a K, &'a V)>,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        let (mut bytes, mut bounds) = (Vec::new(), Vec::with_capacity(entries.size_hint().0));
        for (index, (key, value)) in entries.enumerate() {
            let (start, in_item) = (bytes.len(), |error: EncodeError| error.in_item(index));
            let key_end = append_sorted::<K, S>(key, &mut bytes).map_err(in_item)?;
            bounds.push([
                start,
                key_end,
                append_sorted::<V, S>(value, &mut bytes).map_err(in_item)?,
            ]);
        }
        sort_and_write(&bytes, bounds, writer)
    }

    /// Not generic, so that it is compiled once. `bounds` has each entry's start, key's end and end.
    fn sort_and_write(
        bytes: &[u8],
        mut bounds: Vec<[usize; 3]>,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        bounds.sort_unstable_by(|a, b| key_order(&bytes[a[0]..a[1]], &bytes[b[0]..b[1]]));
        bounds.iter().try_for_each(|&[start, _, end]| writer.write_bytes(&bytes[start..end]))
    }
}
