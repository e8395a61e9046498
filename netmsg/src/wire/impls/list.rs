use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use super::common::*;
use crate::wire::{Limits, raw};

/// The size of a collection's items, without visiting them where it is fixed.
#[inline]
pub(super) fn items_len<'a, T: Encode + 'a>(items: impl ExactSizeIterator<Item = &'a T>) -> usize {
    match T::FIXED_LEN {
        Some(len) => len.wrapping_mul(items.len()),
        None => items.fold(0, |total, item| total.wrapping_add(item.encoded_len())),
    }
}

#[inline]
pub(in crate::wire) fn encode_each<'a, T: Encode + 'a>(
    items: impl IntoIterator<Item = &'a T>,
    writer: &mut Writer<'_>,
) -> Result<(), EncodeError> {
    writer.locally(|writer| {
        for (index, item) in items.into_iter().enumerate() {
            item.encode(writer).map_err(|error| error.in_item(index))?;
        }
        Ok(())
    })
}

/// Reads a collection's count, and refuses at once what cannot be there.
#[inline]
pub(super) fn read_count<'de, T: Decode<'de>>(
    prefix: Prefix,
    reader: &mut Reader<'de>,
) -> Result<usize, DecodeError> {
    let start = reader.position();
    let count = prefix.of_items().read::<T>(reader)?;
    let needed = count.saturating_mul(T::FIXED_LEN.unwrap_or(0));
    if needed > reader.remaining() {
        return Err(DecodeError::truncated(start, needed, reader.remaining()));
    }
    Ok(count)
}

/// Runs `decode` for one item of a collection, and charges for it if it took no bytes.
#[inline]
pub(super) fn read_item<'de, T: Encode, R>(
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
pub(in crate::wire) fn decode_each<'de, T: Decode<'de>>(
    list: &mut Vec<T>,
    count: usize,
    reader: &mut Reader<'de>,
) -> Result<(), DecodeError> {
    if let (true, Some(size @ 1..)) = (T::IS_PLAIN, T::FIXED_LEN) {
        let bytes = reader.read_bytes((count - list.len()).saturating_mul(size))?;
        list.reserve_exact(count - list.len());
        list.extend(bytes.chunks_exact(size).map(T::from_plain));
        return Ok(());
    }
    while list.len() < count {
        // The items read so far back as many again.
        let missing = count - list.len();
        let batch = reader.capacity_for::<T>(missing).max(list.len()).clamp(1, missing);
        raw::try_extend(list, batch, |index| read_item::<T, T>(index, reader, T::decode))?;
    }
    Ok(())
}

impl<T: Encode> Encode for [T] {
    encode_with_usual_prefix!(|describer| WireType::list::<T>(ListKind::List, describer));
}

impl<T: Encode> EncodePrefixed for [T] {
    #[inline]
    fn len_with(&self, prefix: Prefix) -> usize {
        items_len(self.iter()).wrapping_add(prefix.of_items().len.width())
    }

    #[inline]
    fn encode_with(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        prefix.of_items().write(self.len(), writer)?;
        T::encode_items(self, writer)
    }
}

impl<T: Encode> Encode for Vec<T> {
    encode_with_usual_prefix!(|describer| <[T]>::describe(describer));
}

impl<T: Encode> EncodePrefixed for Vec<T> {
    prefixed_through_deref!([T]);
}

impl<'de, T: Decode<'de>> Decode<'de> for Vec<T> {
    decode_with_usual_prefix!();
}

impl<'de, T: Decode<'de>> DecodePrefixed<'de> for Vec<T> {
    #[inline]
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let count = read_count::<T>(prefix, reader)?;
        decode_list(count, reader)
    }

    #[inline]
    fn decode_into_with(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let count = read_count::<T>(prefix, reader)?;
        let result = refill_list(self, count, reader);
        if result.is_err() {
            // Items that were not reached hold spare capacity that nothing has counted.
            self.clear();
        }
        result
    }
}

fn decode_list<'de, T: Decode<'de>>(
    count: usize,
    reader: &mut Reader<'de>,
) -> Result<Vec<T>, DecodeError> {
    reader.claim_memory(count.saturating_mul(size_of::<T>()))?;
    let mut list = Vec::new();
    reader.nested(|reader| T::decode_items(&mut list, count, reader))?;
    Ok(list)
}

fn refill_list<'de, T: Decode<'de>>(
    list: &mut Vec<T>,
    count: usize,
    reader: &mut Reader<'de>,
) -> Result<(), DecodeError> {
    reader.claim_memory(count.saturating_mul(size_of::<T>()))?;
    list.truncate(if mem::needs_drop::<T>() { count } else { 0 });
    if !reader.may_keep_spare(list.capacity().saturating_sub(count) * size_of::<T>()) {
        list.shrink_to(count);
    }
    reader.nested(|reader| {
        for (index, item) in list.iter_mut().enumerate() {
            read_item::<T, ()>(index, reader, |reader| item.decode_into(reader))?;
        }
        T::decode_items(list, count, reader)
    })
}

impl<T: Encode> Encode for VecDeque<T> {
    encode_with_usual_prefix!(|describer| <[T]>::describe(describer));
}

impl<T: Encode> EncodePrefixed for VecDeque<T> {
    #[inline]
    fn len_with(&self, prefix: Prefix) -> usize {
        items_len(self.iter()).wrapping_add(prefix.of_items().len.width())
    }

    #[inline]
    fn encode_with(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        prefix.of_items().write(self.len(), writer)?;
        match self.as_slices() {
            (items, []) => T::encode_items(items, writer),
            _ => encode_each(self, writer),
        }
    }
}

impl<'de, T: Decode<'de>> Decode<'de> for VecDeque<T> {
    decode_with_usual_prefix!();
}

impl<'de, T: Decode<'de>> DecodePrefixed<'de> for VecDeque<T> {
    #[inline]
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        Vec::decode_with(prefix, reader).map(Self::from)
    }

    fn decode_into_with(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let mut list = Vec::from(mem::take(self));
        let result = list.decode_into_with(prefix, reader);
        *self = list.into();
        result
    }
}
