//! Maps and sets.

use alloc::collections::{BTreeMap, BTreeSet};
#[cfg(feature = "std")]
use core::hash::{BuildHasher, Hash};
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};

use super::common::*;
use super::list::{items_len, read_count};
#[cfg(feature = "std")]
use crate::wire::sorted::write_sorted;
use crate::wire::traits::items::{encode_each, read_item};

/// How many slots the memory limit is charged for each entry, since a table or tree may be a little
/// under half full.
const SLOTS_PER_ENTRY: usize = 3;
/// Bytes charged once, for a table's spare control bytes or the links of a tree's first inner node.
const FIXED_OVERHEAD: usize = 128;

/// What a kind of collection takes beyond its entries.
pub(super) struct Overhead {
    extra_slots: usize,
    /// The bytes that each slot takes beside its entry.
    slot_bytes: usize,
}

/// A tree's smallest node has 11 slots.
pub(super) const TREE: Overhead = Overhead { extra_slots: 9, slot_bytes: 2 };
#[cfg(any(feature = "std", feature = "indexmap"))]
pub(super) const TABLE: Overhead = Overhead { extra_slots: 2, slot_bytes: 2 };

/// Charges the memory limit for a collection of `count` entries of type `T`.
pub(super) fn claim_entries<T>(
    count: usize,
    overhead: Overhead,
    reader: &mut Reader<'_>,
) -> Result<(), DecodeError> {
    if count == 0 {
        return Ok(());
    }
    let slots = count.saturating_mul(SLOTS_PER_ENTRY).saturating_add(overhead.extra_slots);
    let bytes = slots.saturating_mul(size_of::<T>() + overhead.slot_bytes);
    reader.claim_memory(bytes.saturating_add(FIXED_OVERHEAD))
}

/// Reads `count` entries. `insert` says whether its entry was new.
fn read_entries<'de, T: Decode<'de>, S: Style>(
    count: usize,
    overhead: Overhead,
    what: &str,
    reader: &mut Reader<'de>,
    mut insert: impl FnMut(T) -> bool,
) -> Result<(), DecodeError> {
    claim_entries::<T>(count, overhead, reader)?;
    reader.nested(|reader| {
        for index in 0..count {
            let start = reader.position();
            if !insert(read_item::<T, T>(index, reader, T::decode_styled::<S>)?) {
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
    ($map:ty $(, $hasher:ident)? $(; $write_sorted:ident)?) => {
        impl<K: Encode, V: Encode $(, $hasher)?> Encode for $map {
            encode_with_usual_prefix!(
                <(K, V)>::STYLED_CONTENTS.listed(),
                |describer| WireType::map::<K, V, S>(describer)
            );
        }

        impl<K: Encode, V: Encode $(, $hasher)?> EncodePrefixed for $map {
            fn len_with<S: Style>(&self, prefix: Prefix) -> usize {
                let entries = items_len::<K, S>(self.iter().map(|(key, _)| key))
                    .wrapping_add(items_len::<V, S>(self.iter().map(|(_, value)| value)));
                entries.wrapping_add(prefix.of_items::<S>().len.width(self.len()))
            }

            fn encode_with<S: Style>(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                prefix.of_items::<S>().write(self.len(), writer)?;
                $(if writer.sorts_hashes {
                    return $write_sorted::<K, V, S>(self.iter(), writer);
                })?
                for (index, entry) in self.iter().enumerate() {
                    entry.encode_styled::<S>(writer).map_err(|error| error.in_item(index))?;
                }
                Ok(())
            }
        }
    };
}

macro_rules! encode_set {
    ($set:ty $(, $hasher:ident)? $(; $write_sorted:ident)?) => {
        impl<T: Encode $(, $hasher)?> Encode for $set {
            encode_with_usual_prefix!(
                T::STYLED_CONTENTS.listed(),
                |describer| WireType::list::<T, S>(ListKind::Set, describer)
            );
        }

        impl<T: Encode $(, $hasher)?> EncodePrefixed for $set {
            fn len_with<S: Style>(&self, prefix: Prefix) -> usize {
                items_len::<T, S>(self.iter()).wrapping_add(prefix.of_items::<S>().len.width(self.len()))
            }

            fn encode_with<S: Style>(&self, prefix: Prefix, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                prefix.of_items::<S>().write(self.len(), writer)?;
                $(if writer.sorts_hashes {
                    return $write_sorted::<T, (), S>(self.iter().map(|item| (item, &())), writer);
                })?
                encode_each::<T, S>(self, writer)
            }
        }
    };
}

/// Implements `Decode` for a collection of `$entry`. `$prepare` makes an emptied collection ready
/// for `$count` entries.
macro_rules! decode_entries {
    (
        [$($generics:tt)*] $collection:ty, $entry:ty, $what:literal, $overhead:expr,
        $prepare:expr, $insert:expr, $($delta_hooks:tt)*
    ) => {
        impl<'de, $($generics)*> Decode<'de> for $collection {
            decode_with_usual_prefix!();
            $($delta_hooks)*
        }

        impl<'de, $($generics)*> DecodePrefixed<'de> for $collection {
            fn decode_with<S: Style>(prefix: Prefix, reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                let mut collection = Self::default();
                collection.decode_into_with::<S>(prefix, reader)?;
                Ok(collection)
            }

            fn decode_into_with<S: Style>(
                &mut self,
                prefix: Prefix,
                reader: &mut Reader<'de>,
            ) -> Result<(), DecodeError> {
                let prepare: fn(&mut Self, usize, &mut Reader<'de>) = $prepare;
                let insert: fn(&mut Self, $entry) -> bool = $insert;
                let count = read_count::<$entry, S>(prefix, reader)?;
                self.clear();
                prepare(self, count, reader);
                read_entries::<$entry, S>(count, $overhead, $what, reader, |entry| insert(self, entry))
            }
        }
    };
}

/// Sizes an empty hash table for `count` entries, or as many as the bytes left can justify.
#[cfg(any(feature = "std", feature = "indexmap"))]
macro_rules! size_table {
    ($entry:ty, $overhead:expr) => {
        |table, count, reader| {
            let spare = table.capacity().saturating_sub(count);
            if !reader.may_keep_spare(spare * (size_of::<$entry>() + $overhead.slot_bytes)) {
                table.shrink_to(count);
            }
            table.reserve(reader.capacity_for::<[($entry, u8); SLOTS_PER_ENTRY]>(count));
        }
    };
}

encode_map!(BTreeMap<K, V>);
decode_entries!(
    [K: Decode<'de> + Ord, V: Decode<'de>] BTreeMap<K, V>, (K, V), "key", TREE,
    |_, _, _| (), |map, (key, value)| map.insert(key, value).is_none(),
    delta_shape!(map);
    refresh!(|map, edits, reader| super::refresh::map::<K, V, Self, S>(map, edits, reader));
);

encode_set!(BTreeSet<T>);
decode_entries!(
    [T: Decode<'de> + Ord] BTreeSet<T>, T, "item", TREE,
    |_, _, _| (), Self::insert,
    delta_shape!(set);
);

#[cfg(feature = "std")]
encode_map!(HashMap<K, V, H>, H; write_sorted);
#[cfg(feature = "std")]
decode_entries!(
    [K: Decode<'de> + Eq + Hash, V: Decode<'de>, H: BuildHasher + Default] HashMap<K, V, H>,
    (K, V), "key", TABLE,
    size_table!((K, V), TABLE), |map, (key, value)| map.insert(key, value).is_none(),
    delta_shape!(map);
    refresh!(|map, edits, reader| super::refresh::map::<K, V, Self, S>(map, edits, reader));
);

#[cfg(feature = "std")]
encode_set!(HashSet<T, H>, H; write_sorted);
#[cfg(feature = "std")]
decode_entries!(
    [T: Decode<'de> + Eq + Hash, H: BuildHasher + Default] HashSet<T, H>,
    T, "item", TABLE,
    size_table!(T, TABLE), Self::insert,
    delta_shape!(set);
);

// Declared last, so that they can use the macros above.
#[cfg(feature = "indexmap")]
mod indexmap;
mod vec_map;
