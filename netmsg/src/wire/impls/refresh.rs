//! `Decode::refresh` for lists and maps: applies a delta's edits, and leaves the other items alone.

use alloc::vec::Vec;

use super::common::*;
use super::map::{Overhead, claim_entries};
use crate::wire::shape::EditKind;

pub(super) fn list<'de, T: Decode<'de>, S: Style>(
    list: &mut Vec<T>,
    edits: Edits<'_, 'de>,
    reader: &mut Reader<'de>,
) -> Result<bool, DecodeError> {
    edits.apply_nested(reader, |edit, reader| {
        if edit.kind() == EditKind::Changed {
            let item = list.get_mut(edit.index()).ok_or_else(|| edit.misfit())?;
            return edit.apply::<T, S>(item, reader);
        }
        let len = edit.index();
        list.truncate(len);
        reader.claim_memory((len - list.len()).saturating_mul(size_of::<T>()))?;
        // Left to grow by itself, the list might double, beyond the memory just claimed.
        list.reserve_exact(len - list.len());
        edit.read(reader, |reader| T::decode_items::<S>(list, len, reader))
    })
}

/// A map that has no order of its own to keep.
pub(super) trait KeyedMap<K, V> {
    const OVERHEAD: Overhead;

    fn value_mut(&mut self, key: &K) -> Option<&mut V>;

    /// Returns whether the key was new.
    fn add(&mut self, key: K, value: V) -> bool;

    /// Returns whether the key was there.
    fn discard(&mut self, key: &K) -> bool;
}

macro_rules! keyed_map {
    ([$($generics:tt)*] $map:ty, $overhead:ident) => {
        impl<$($generics)*> KeyedMap<K, V> for $map {
            const OVERHEAD: Overhead = super::map::$overhead;

            fn value_mut(&mut self, key: &K) -> Option<&mut V> {
                self.get_mut(key)
            }

            fn add(&mut self, key: K, value: V) -> bool {
                self.insert(key, value).is_none()
            }

            fn discard(&mut self, key: &K) -> bool {
                self.remove(key).is_some()
            }
        }
    };
}

keyed_map!([K: Ord, V] alloc::collections::BTreeMap<K, V>, TREE);
#[cfg(feature = "std")]
keyed_map!([K: Eq + core::hash::Hash, V, H: core::hash::BuildHasher] std::collections::HashMap<K, V, H>, TABLE);

pub(super) fn map<'de, K: Decode<'de>, V: Decode<'de>, M: KeyedMap<K, V>, S: Style>(
    map: &mut M,
    edits: Edits<'_, 'de>,
    reader: &mut Reader<'de>,
) -> Result<bool, DecodeError> {
    let added = edits.filter(|edit| edit.kind() == EditKind::Added).count();
    claim_entries::<(K, V)>(added, M::OVERHEAD, reader)?;
    edits.apply_nested(reader, |edit, reader| {
        let fits = match edit.kind() {
            EditKind::Removed => map.discard(&edit.read(reader, K::decode_styled::<S>)?),
            // A key that is added before its removal fails here, and the whole state is decoded.
            EditKind::Added => {
                let (key, value) = edit.read(reader, <(K, V)>::decode_styled::<S>)?;
                map.add(key, value)
            }
            EditKind::Changed | EditKind::Resized => {
                let value = map.value_mut(&edit.read_key::<K, S>(reader)?);
                return edit.apply::<V, S>(value.ok_or_else(|| edit.misfit())?, reader);
            }
        };
        if fits { Ok(()) } else { Err(edit.misfit()) }
    })
}
