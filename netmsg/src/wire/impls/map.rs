//! Maps and sets.

use alloc::collections::{BTreeMap, BTreeSet};
#[cfg(feature = "std")]
use core::hash::{BuildHasher, Hash};
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};

use super::common::*;
use super::list::{encode_each, items_len, read_count, read_item};
use crate::wire::VecMap;

/// A table or tree may be a little under half full, and a tree's smallest node has 11 slots.
const SLOTS_PER_ENTRY: usize = 3;
const TREE_EXTRA_SLOTS: usize = 9;
#[cfg(feature = "std")]
const TABLE_EXTRA_SLOTS: usize = 2;
const OVERHEAD_PER_SLOT: usize = 2;
/// A table's spare control bytes, or the links of a tree's first inner node.
const OVERHEAD: usize = 128;

/// Reads `count` entries. `insert` says whether its entry was new.
fn read_entries<'de, T: Decode<'de>>(
    count: usize,
    extra_slots: usize,
    what: &str,
    reader: &mut Reader<'de>,
    mut insert: impl FnMut(T) -> bool,
) -> Result<(), DecodeError> {
    if count > 0 {
        let slots = count.saturating_mul(SLOTS_PER_ENTRY).saturating_add(extra_slots);
        let bytes = slots.saturating_mul(size_of::<T>() + OVERHEAD_PER_SLOT);
        reader.claim_memory(bytes.saturating_add(OVERHEAD))?;
    }
    reader.nested(|reader| {
        for index in 0..count {
            let start = reader.position();
            if !insert(read_item::<T, T>(index, reader, T::decode)?) {
                return Err(repeated(start, what).in_item(index));
            }
        }
        Ok(())
    })
}

fn repeated(start: usize, what: &str) -> DecodeError {
    DecodeError::at(start, DecodeErrorKind::Duplicate, format_args!("repeats an earlier {what}"))
}

macro_rules! encode_map {
    ($map:ty $(, $hasher:ident)?) => {
        impl<K: Encode, V: Encode $(, $hasher)?> Encode for $map {
            encode_with_usual_prefix!(|describer| WireType::map::<K, V>(describer));
        }

        impl<K: Encode, V: Encode $(, $hasher)?> EncodePrefixed for $map {
            fn len_with(&self, prefix: Prefix) -> usize {
                let entries = items_len(self.iter().map(|(key, _)| key))
                    .wrapping_add(items_len(self.iter().map(|(_, value)| value)));
                entries.wrapping_add(prefix.of_items().len.width())
            }

            fn encode_with(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                prefix.of_items().write(self.len(), writer)?;
                for (index, entry) in self.iter().enumerate() {
                    entry.encode(writer).map_err(|error| error.in_item(index))?;
                }
                Ok(())
            }
        }
    };
}

macro_rules! encode_set {
    ($set:ty $(, $hasher:ident)?) => {
        impl<T: Encode $(, $hasher)?> Encode for $set {
            encode_with_usual_prefix!(|describer| WireType::list::<T>(ListKind::Set, describer));
        }

        impl<T: Encode $(, $hasher)?> EncodePrefixed for $set {
            fn len_with(&self, prefix: Prefix) -> usize {
                items_len(self.iter()).wrapping_add(prefix.of_items().len.width())
            }

            fn encode_with(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                prefix.of_items().write(self.len(), writer)?;
                encode_each(self, writer)
            }
        }
    };
}

/// `Decode` for a collection of `$entry`. `$prepare` readies an emptied one for `$count` entries.
macro_rules! decode_entries {
    (
        [$($generics:tt)*] $collection:ty, $entry:ty, $what:literal, $extra_slots:expr,
        $prepare:expr, $insert:expr
    ) => {
        impl<'de, $($generics)*> Decode<'de> for $collection {
            decode_with_usual_prefix!();
        }

        impl<'de, $($generics)*> DecodePrefixed<'de> for $collection {
            fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                let mut collection = Self::default();
                collection.decode_into_with(prefix, reader)?;
                Ok(collection)
            }

            fn decode_into_with(
                &mut self,
                prefix: Prefix,
                reader: &mut Reader<'de>,
            ) -> Result<(), DecodeError> {
                let prepare: fn(&mut Self, usize, &mut Reader<'de>) = $prepare;
                let insert: fn(&mut Self, $entry) -> bool = $insert;
                let count = read_count::<$entry>(prefix, reader)?;
                self.clear();
                prepare(self, count, reader);
                read_entries(count, $extra_slots, $what, reader, |entry| insert(self, entry))
            }
        }
    };
}

/// Sizes an empty hash table for `count` entries, as far as the bytes back them.
#[cfg(feature = "std")]
macro_rules! size_table {
    ($entry:ty) => {
        |table, count, reader| {
            let spare = table.capacity().saturating_sub(count);
            if !reader.may_keep_spare(spare * (size_of::<$entry>() + 1)) {
                table.shrink_to(count);
            }
            table.reserve(reader.capacity_for::<[($entry, u8); SLOTS_PER_ENTRY]>(count));
        }
    };
}

encode_map!(BTreeMap<K, V>);
decode_entries!(
    [K: Decode<'de> + Ord, V: Decode<'de>] BTreeMap<K, V>, (K, V), "key", TREE_EXTRA_SLOTS,
    |_, _, _| (), |map, (key, value)| map.insert(key, value).is_none()
);

encode_set!(BTreeSet<T>);
decode_entries!(
    [T: Decode<'de> + Ord] BTreeSet<T>, T, "item", TREE_EXTRA_SLOTS,
    |_, _, _| (), Self::insert
);

#[cfg(feature = "std")]
encode_map!(HashMap<K, V, S>, S);
#[cfg(feature = "std")]
decode_entries!(
    [K: Decode<'de> + Eq + Hash, V: Decode<'de>, S: BuildHasher + Default] HashMap<K, V, S>,
    (K, V), "key", TABLE_EXTRA_SLOTS,
    size_table!((K, V)), |map, (key, value)| map.insert(key, value).is_none()
);

#[cfg(feature = "std")]
encode_set!(HashSet<T, S>, S);
#[cfg(feature = "std")]
decode_entries!(
    [T: Decode<'de> + Eq + Hash, S: BuildHasher + Default] HashSet<T, S>,
    T, "item", TABLE_EXTRA_SLOTS,
    size_table!(T), Self::insert
);

encode_map!(VecMap<K, V>);

impl<'de, K: Decode<'de>, V: Decode<'de>> Decode<'de> for VecMap<K, V> {
    decode_with_usual_prefix!();
}

impl<'de, K: Decode<'de>, V: Decode<'de>> DecodePrefixed<'de> for VecMap<K, V> {
    fn decode_with(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let count = read_count::<(K, V)>(prefix, reader)?;
        let entry_cost = SLOTS_PER_ENTRY * (size_of::<(K, V)>() + size_of::<&[u8]>());
        reader.claim_memory(count.saturating_mul(entry_cost))?;
        // Keys are told apart by their bytes, so that they need neither `Ord` nor `Hash`.
        let mut keys = BTreeSet::new();
        let mut read_entry = |reader: &mut Reader<'de>| {
            let (start, mut at_key) = (reader.position(), reader.fork());
            let key = K::decode(reader).map_err(|error| error.in_field("0"))?;
            if !keys.insert(at_key.read_bytes(reader.position() - start)?) {
                return Err(repeated(start, "key"));
            }
            Ok((key, V::decode(reader).map_err(|error| error.in_field("1"))?))
        };
        reader.nested(|reader| {
            (0..count).map(|index| read_item::<(K, V), _>(index, reader, &mut read_entry)).collect()
        })
    }
}
