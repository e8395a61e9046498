use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use super::common::*;
use crate::wire::count::Len;
use crate::wire::traits::items::{encode_each, read_item};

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

/// Reads a collection's count, and refuses at once a count that the bytes left cannot hold.
#[inline]
pub(super) fn read_count<'de, T: Decode<'de>, S: Style>(
    prefix: Prefix,
    reader: &mut Reader<'de>,
) -> Result<usize, DecodeError> {
    let start = reader.position();
    let form = prefix.of_items::<S>();
    let count = match form.len {
        Len::Rest => form.checked(count_to_end::<T, S>(reader, form.max)?, start)?,
        _ => form.read_bytes_count(reader)?,
    };
    let needed = count.saturating_mul(const { fixed_len::<T, S>() }.unwrap_or(0));
    if needed > reader.remaining() {
        return Err(DecodeError::truncated(start, needed, reader.remaining()));
    }
    Ok(count)
}

/// Counts the items up to the end of the frame. Items of no fixed size are counted by reading them
/// once, to one past `max` at most.
#[inline]
fn count_to_end<'de, T: Decode<'de>, S: Style>(
    reader: &Reader<'de>,
    max: usize,
) -> Result<usize, DecodeError> {
    if let Some(size @ 1..) = const { fixed_len::<T, S>() } {
        return Ok(reader.remaining().div_ceil(size));
    }
    let mut ahead = reader.fork();
    let mut count = 0;
    while ahead.remaining() > 0 && count <= max {
        let before = ahead.remaining();
        T::decode_styled::<S>(&mut ahead).map_err(|error| error.in_item(count))?;
        if ahead.remaining() == before {
            break;
        }
        count += 1;
    }
    Ok(count)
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
