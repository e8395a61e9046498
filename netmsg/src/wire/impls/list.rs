use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use super::common::*;
use crate::wire::{Limits, raw};

/// The size of a collection's items, without visiting them where it is fixed.
#[inline]
pub(super) fn items_len<'a, T: Encode + 'a, S: Style>(
    items: impl ExactSizeIterator<Item = &'a T>,
) -> usize {
    match const { fixed_len::<T, S>() } {
        Some(len) => len.wrapping_mul(items.len()),
        None => items.fold(0, |total, item| total.wrapping_add(item.styled_len::<S>())),
    }
}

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

/// Reads a collection's count, and refuses at once a count that the bytes left cannot hold.
#[inline]
pub(super) fn read_count<'de, T: Decode<'de>, S: Style>(
    prefix: Prefix,
    reader: &mut Reader<'de>,
) -> Result<usize, DecodeError> {
    let start = reader.position();
    let count = prefix.of_items::<S>().read::<T, S>(reader)?;
    let needed = count.saturating_mul(const { fixed_len::<T, S>() }.unwrap_or(0));
    if needed > reader.remaining() {
        return Err(DecodeError::truncated(start, needed, reader.remaining()));
    }
    Ok(count)
}

/// Runs `decode` for one item of a collection, and charges the memory limit if it took no bytes.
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

/// Reads `count` items for a list that stores them inline, and so claims no memory.
#[cfg(any(feature = "arrayvec", feature = "smallvec"))]
#[inline]
pub(super) fn push_each<'de, T: Decode<'de>, S: Style>(
    count: usize,
    reader: &mut Reader<'de>,
    mut push: impl FnMut(T),
) -> Result<(), DecodeError> {
    reader.nested(|reader| {
        for index in 0..count {
            push(read_item::<T, T>(index, reader, T::decode_styled::<S>)?);
        }
        Ok(())
    })
}

impl<T: Encode> Encode for [T] {
    encode_with_usual_prefix!(T::STYLED_CONTENTS.listed(), |describer| {
        WireType::list::<T, S>(ListKind::List, describer)
    });
}

impl<T: Encode> EncodePrefixed for [T] {
    #[inline]
    fn len_with<S: Style>(&self, prefix: Prefix) -> usize {
        items_len::<T, S>(self.iter()).wrapping_add(prefix.of_items::<S>().len.width(self.len()))
    }

    #[inline]
    fn encode_with<S: Style>(
        &self,
        prefix: Prefix,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        prefix.of_items::<S>().write(self.len(), writer)?;
        T::encode_items::<S>(self, writer)
    }
}

impl<T: Encode> Encode for Vec<T> {
    encode_with_usual_prefix!(as [T]);
}

impl<T: Encode> EncodePrefixed for Vec<T> {
    prefixed_through_deref!([T]);
}

impl<'de, T: Decode<'de>> Decode<'de> for Vec<T> {
    decode_with_usual_prefix!();
    delta_shape!(list of T);
    refresh!(|list, edits, reader| super::refresh::list::<T, S>(list, edits, reader));
}

impl<'de, T: Decode<'de>> DecodePrefixed<'de> for Vec<T> {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        let count = read_count::<T, S>(prefix, reader)?;
        decode_list::<T, S>(count, reader)
    }

    #[inline]
    fn decode_into_with<S: Style>(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let count = read_count::<T, S>(prefix, reader)?;
        let result = refill_list::<T, S>(self, count, reader);
        if result.is_err() {
            // Items that were not reached hold spare capacity that nothing has counted.
            self.clear();
        }
        result
    }
}

fn decode_list<'de, T: Decode<'de>, S: Style>(
    count: usize,
    reader: &mut Reader<'de>,
) -> Result<Vec<T>, DecodeError> {
    reader.claim_memory(count.saturating_mul(size_of::<T>()))?;
    let mut list = Vec::new();
    reader.nested(|reader| T::decode_items::<S>(&mut list, count, reader))?;
    Ok(list)
}

pub(super) fn refill_list<'de, T: Decode<'de>, S: Style>(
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
            read_item::<T, ()>(index, reader, |reader| item.decode_into_styled::<S>(reader))?;
        }
        T::decode_items::<S>(list, count, reader)
    })
}

impl<T: Encode> Encode for VecDeque<T> {
    encode_with_usual_prefix!(as [T]);
}

impl<T: Encode> EncodePrefixed for VecDeque<T> {
    #[inline]
    fn len_with<S: Style>(&self, prefix: Prefix) -> usize {
        items_len::<T, S>(self.iter()).wrapping_add(prefix.of_items::<S>().len.width(self.len()))
    }

    #[inline]
    fn encode_with<S: Style>(
        &self,
        prefix: Prefix,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        prefix.of_items::<S>().write(self.len(), writer)?;
        match self.as_slices() {
            (items, []) => T::encode_items::<S>(items, writer),
            _ => encode_each::<T, S>(self, writer),
        }
    }
}

impl<'de, T: Decode<'de>> Decode<'de> for VecDeque<T> {
    decode_with_usual_prefix!();
    delta_shape!(list of T);
}

impl<'de, T: Decode<'de>> DecodePrefixed<'de> for VecDeque<T> {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        Vec::decode_with::<S>(prefix, reader).map(Self::from)
    }

    fn decode_into_with<S: Style>(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let mut list = Vec::from(mem::take(self));
        let result = list.decode_into_with::<S>(prefix, reader);
        *self = list.into();
        result
    }
}
