//! A message's bytes, with each entry of its `view` fields by itself.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Range;

use super::ViewMap;
use crate::delta::notice_deltas;
use crate::wire::count::Count;
use crate::wire::prefix::Prefix;
use crate::wire::sorted::{SortedHashes, append_sorted, key_order, key_rank};
use crate::wire::style::Style;
use crate::{EncodeBody, EncodeError, Writer, to_buf};

/// The encoded pieces of a message. No limit applies to all of them together, since nobody gets that.
#[derive(Default)]
pub struct Parts {
    pub(crate) bytes: Vec<u8>,
    pub(crate) maps: Vec<Map>,
    /// Where the fields after the last map begin.
    pub(super) tail: usize,
    /// Whether the fields that every client gets hold a `Delta`.
    pub(super) has_delta: bool,
    /// The message's body with its `view` fields empty.
    #[cfg(feature = "std")]
    pub(crate) outline: alloc::sync::Arc<[u8]>,
}

pub(crate) struct Map {
    pub(super) name: &'static str,
    /// The fields between the previous map and this one.
    pub(super) fields_before: Range<usize>,
    /// Where it is in the outline.
    pub(crate) place: usize,
    pub(crate) count: Count,
    pub(crate) entries: Vec<Entry>,
    /// The values that cannot be encoded, by where their keys begin. Each fails only a view that has it.
    pub(super) failures: Vec<(usize, EncodeError)>,
    /// The positions of the entries in the order of their keys, and the ranks of those keys.
    by_key: Vec<u32>,
    ranks: Vec<u64>,
    /// A position in those, for each hash of a rank. It only saves the search, so collisions do no harm.
    by_hash: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) start: usize,
    key_end: usize,
    pub(crate) end: usize,
    pub(super) has_delta: bool,
}

/// A run of fields, as its size and a function that writes it.
struct Fields<F>(usize, F);

impl<F: Fn(&mut Writer<'_>) -> Result<(), EncodeError>> EncodeBody for Fields<F> {
    fn body_len(&self) -> usize {
        self.0
    }

    fn encode_body(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.1(writer)
    }
}

impl Parts {
    #[cfg(feature = "std")]
    pub(crate) fn of(message: &impl super::HasViews) -> Result<Self, EncodeError> {
        let (mut parts, key) =
            (Self::default(), crate::wire::error::Key::new(message.group(), message.id()));
        message
            .split(&mut parts)
            .map_err(|error| error.in_type(message.message_type_name(), Some(key)))?;
        let mut outline = Vec::new();
        for map in &mut parts.maps {
            outline.extend_from_slice(&parts.bytes[map.fields_before.clone()]);
            map.place = outline.len();
            outline.extend_from_slice(&crate::wire::shape::count_to_bytes(map.count, 0)?);
        }
        outline.extend_from_slice(&parts.bytes[parts.tail..]);
        Ok(Self { outline: outline.into(), ..parts })
    }

    #[inline]
    pub(crate) fn key_and_value(&self, map: usize, entry: u32) -> (&[u8], &[u8]) {
        let Entry { start, key_end, end, .. } = self.maps[map].entries[entry as usize];
        (&self.bytes[start..key_end], &self.bytes[key_end..end])
    }

    /// A copy with only these entries of each map. It is only for a baseline, so it has no index of its keys.
    pub(crate) fn only(&self, kept: impl Iterator<Item: Iterator<Item = u32>>) -> Self {
        let mut copy = Self::default();
        for (map, positions) in self.maps.iter().zip(kept) {
            let copy_entry = |position: u32| {
                let (entry, start) = (map.entries[position as usize], copy.bytes.len());
                copy.bytes.extend_from_slice(&self.bytes[entry.start..entry.end]);
                Entry {
                    start,
                    key_end: start + entry.key_end - entry.start,
                    end: copy.bytes.len(),
                    ..entry
                }
            };
            copy.maps.push(Map::new(map.name, map.count, positions.map(copy_entry).collect()));
        }
        copy.bytes.shrink_to_fit();
        copy
    }

    /// The memory that `only` takes for an entry.
    pub(crate) fn memory_of(&self, map: usize, entry: u32) -> usize {
        let Entry { start, end, .. } = self.maps[map].entries[entry as usize];
        end - start + size_of::<Entry>()
    }

    pub(crate) fn memory(&self) -> usize {
        let of_map = |Map { entries, by_key, ranks, by_hash, .. }: &Map| {
            size_of_val(&**entries)
                + size_of_val(&**by_key)
                + size_of_val(&**ranks)
                + size_of_val(&**by_hash)
        };
        self.bytes.capacity() + self.maps.iter().map(of_map).sum::<usize>()
    }

    /// Adds fields that every client gets.
    pub fn fields(
        &mut self,
        len: usize,
        encode: impl Fn(&mut Writer<'_>) -> Result<(), EncodeError>,
    ) -> Result<(), EncodeError> {
        let (written, has_delta) =
            notice_deltas(|| to_buf(&SortedHashes(&Fields(len, encode)), &mut self.bytes));
        self.has_delta |= has_delta;
        written
    }

    /// Adds a `view` field.
    pub fn map<M: ViewMap, S: Style>(&mut self, name: &'static str, map: &M, prefix: Prefix) {
        let (fields_before, entries) = (self.tail..self.bytes.len(), map.entries());
        let (mut listed, mut failures) = (Vec::with_capacity(entries.size_hint().0), Vec::new());
        for (key, value) in entries {
            let start = self.bytes.len();
            // A view that asks for such a key fails in the same way.
            let Ok(key_end) = append_sorted::<_, S>(key, &mut self.bytes) else { continue };
            let (written, has_delta) =
                notice_deltas(|| append_sorted::<_, S>(value, &mut self.bytes));
            failures.extend(written.err().map(|error| (start, error)));
            listed.push(Entry { start, key_end, end: self.bytes.len(), has_delta });
        }
        let map = Map { fields_before, failures, ..Map::new(name, prefix.of_items::<S>(), listed) };
        self.add_map(map, M::IS_HASHED);
    }

    /// Not generic, so that it is compiled once.
    fn add_map(&mut self, mut map: Map, is_hashed: bool) {
        let key = |entry: &Entry| &self.bytes[entry.start..entry.key_end];
        if is_hashed {
            map.entries.sort_unstable_by(|a, b| key_order(key(a), key(b)));
        }
        map.by_key = Vec::from_iter(0..map.entries.len() as u32);
        map.by_key.sort_by(|a, b| {
            key_order(key(&map.entries[*a as usize]), key(&map.entries[*b as usize]))
        });
        map.ranks =
            map.by_key.iter().map(|index| key_rank(key(&map.entries[*index as usize]))).collect();
        map.by_hash = alloc::vec![0; 8 * map.entries.len() + 1];
        for (position, &rank) in (0..).zip(&map.ranks) {
            let slot = slot_of(rank, map.by_hash.len());
            map.by_hash[slot] = position;
        }
        self.tail = self.bytes.len();
        self.maps.push(map);
    }
}

impl Map {
    fn new(name: &'static str, count: Count, entries: Vec<Entry>) -> Self {
        let (fields_before, place, failures, by_key, ranks, by_hash) = Default::default();
        Self { name, fields_before, place, count, entries, failures, by_key, ranks, by_hash }
    }

    pub(super) fn failure_of(&self, entry: &Entry) -> Option<&EncodeError> {
        let found = self.failures.binary_search_by_key(&entry.start, |(start, _)| *start);
        found.ok().map(|index| &self.failures[index].1)
    }

    /// The position of the entry with this encoded key. `bytes` are those of the `Parts`.
    #[inline]
    pub(crate) fn find(&self, key: &[u8], bytes: &[u8]) -> Option<u32> {
        let rank = key_rank(key);
        let guess = self.by_hash[slot_of(rank, self.by_hash.len())] as usize;
        let is_right = self.ranks.get(guess) == Some(&rank) && rank != u64::MAX;
        if is_right { Some(self.by_key[guess]) } else { self.search(rank, key, bytes) }
    }

    fn search(&self, rank: u64, key: &[u8], bytes: &[u8]) -> Option<u32> {
        let compare = |index: &u32| -> Ordering {
            let Entry { start, key_end, .. } = self.entries[*index as usize];
            key_order(&bytes[start..key_end], key)
        };
        let found = match rank {
            u64::MAX => self.by_key.binary_search_by(compare),
            _ => self.ranks.binary_search(&rank),
        };
        found.ok().map(|at| self.by_key[at])
    }
}

/// Fibonacci hashing, which spreads keys that count up evenly.
#[inline]
fn slot_of(rank: u64, slots: usize) -> usize {
    (((rank.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * slots as u64) >> 32) as usize
}
