//! Writes and reads a collection's items one by one, for types that have no quicker way.

use alloc::vec::Vec;

use super::sizes::accepts_any_bytes;
use super::{Decode, Encode};
use crate::wire::style::Style;
use crate::wire::{DecodeError, EncodeError, Limits, Reader, Writer, raw};

#[inline]
pub(in crate::wire) fn encode_each<'a, T: Encode + 'a, S: Style>(
    items: impl IntoIterator<Item = &'a T>,
    writer: &mut Writer<'_>,
) -> Result<(), EncodeError> {
    writer.locally(|writer| {
        for (index, item) in items.into_iter().enumerate() {
            item.encode_styled::<S>(writer).map_err(|error| error.in_item(index))?;
        }
        Ok(())
    })
}

/// Runs `decode` for one item of a collection, and charges the memory limit if it took no bytes.
#[inline]
pub(in crate::wire) fn read_item<'de, T: Encode, R>(
    index: usize,
    reader: &mut Reader<'de>,
    decode: impl FnOnce(&mut Reader<'de>) -> Result<R, DecodeError>,
) -> Result<R, DecodeError> {
    let before = reader.remaining();
    let item = decode(reader).map_err(|error| error.in_item(index))?;
    if !matches!(T::FIXED_LEN, Some(1..)) && reader.remaining() == before {
        reader.claim_memory(Limits::EMPTY_ITEM_COST.saturating_sub(size_of::<T>()))?;
    }
    Ok(item)
}

#[inline]
pub(in crate::wire) fn decode_each<'de, T: Decode<'de>, S: Style>(
    list: &mut Vec<T>,
    count: usize,
    reader: &mut Reader<'de>,
) -> Result<(), DecodeError> {
    if let (true, Some(size @ 1..)) = (const { accepts_any_bytes::<T, S>() }, T::FIXED_LEN) {
        let bytes = reader.read_bytes((count - list.len()).saturating_mul(size))?;
        list.reserve_exact(count - list.len());
        list.extend(bytes.chunks_exact(size).map(T::from_any_bytes::<S>));
        return Ok(());
    }
    while list.len() < count {
        // Reserve no more than the bytes left, or the items already read, can justify.
        let missing = count - list.len();
        let batch = reader.capacity_for::<T>(missing).max(list.len()).clamp(1, missing);
        raw::try_extend(list, batch, |index| {
            read_item::<T, T>(index, reader, T::decode_styled::<S>)
        })?;
    }
    Ok(())
}
