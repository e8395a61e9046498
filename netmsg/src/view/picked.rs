//! One client's view of a message.

use alloc::vec::Vec;

use super::parts::{Entry, Map, Parts};
use super::{HasViews, ViewKey, ViewOf};
use crate::delta::replace_has_encoded;
use crate::wire::shape::count_to_bytes;
use crate::wire::sorted::append_sorted;
use crate::wire::style::Style;
use crate::{EncodeBody, EncodeError, ToFrame, Writer};

/// It is encoded as the message would be, if its maps had only the entries that were picked.
pub struct View<'a> {
    parts: &'a Parts,
    identity: (i32, i32, &'static str),
    /// The positions of the picked entries of each map, ascending.
    pub(crate) picked: Vec<Vec<u32>>,
    next_map: usize,
    /// The first key that could not be encoded.
    failure: Option<EncodeError>,
    /// Scratch space: one key, and a bit for each entry of a map.
    key: Vec<u8>,
    marks: Vec<u64>,
}

impl<'a> View<'a> {
    pub(crate) fn new(message: &impl HasViews, parts: &'a Parts) -> Self {
        let identity = (message.group(), message.id(), message.message_type_name());
        let picked = parts.maps.iter().map(|_| Vec::new()).collect();
        Self {
            parts,
            identity,
            picked,
            next_map: 0,
            failure: None,
            key: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Becomes another client's view.
    pub(crate) fn set<M>(&mut self, keys: impl ViewOf<M>) {
        (self.next_map, self.failure) = (0, None);
        keys.pick(self);
    }

    /// Picks the entries of the next `view` field.
    pub fn keys<K, S: Style>(&mut self, keys: impl IntoIterator<Item: ViewKey<K>>) {
        let Parts { bytes, maps, .. } = self.parts;
        let map = &maps[self.next_map];
        self.marks.resize(map.entries.len().div_ceil(64), 0);
        for key in keys {
            self.key.clear();
            if let Err(error) = append_sorted::<_, S>(key.sent(), &mut self.key) {
                self.failure.get_or_insert(error.in_field(map.name));
            } else if let Some(index) = map.find(&self.key, bytes) {
                self.marks[index as usize / 64] |= 1 << (index % 64);
            }
        }
        self.take_marked();
    }

    /// Whether it can be encoded in `max_len` bytes, and holds no `Delta`.
    pub(crate) fn is_plain(&self, max_len: usize) -> bool {
        let is_sendable = self.fields().all(|(map, mut entries)| {
            count_to_bytes(map.count, entries.len()).is_ok()
                && (map.failures.is_empty() || entries.all(|entry| map.failure_of(entry).is_none()))
        });
        is_sendable && self.failure.is_none() && !self.has_delta() && self.body_len() <= max_len
    }

    fn has_delta(&self) -> bool {
        let in_entries =
            || self.fields().any(|(_, mut entries)| entries.any(|entry| entry.has_delta));
        self.parts.has_delta || in_entries()
    }

    /// Each `view` field, with its picked entries.
    fn fields(&self) -> impl Iterator<Item = (&Map, impl ExactSizeIterator<Item = &Entry>)> {
        let maps = self.parts.maps.iter().zip(&self.picked);
        maps.map(|(map, picked)| (map, picked.iter().map(|index| &map.entries[*index as usize])))
    }

    fn take_marked(&mut self) {
        let picked = &mut self.picked[self.next_map];
        picked.clear();
        for (word, mut marks) in self.marks.drain(..).enumerate() {
            while marks != 0 {
                picked.push(64 * word as u32 + marks.trailing_zeros());
                marks &= marks - 1;
            }
        }
        self.next_map += 1;
    }
}

impl EncodeBody for View<'_> {
    fn body_len(&self) -> usize {
        let maps = self.fields().map(|(map, entries)| {
            let before = map.fields_before.len() + map.count.len.width(entries.len());
            before + entries.map(|entry| entry.end - entry.start).sum::<usize>()
        });
        maps.sum::<usize>() + self.parts.bytes.len() - self.parts.tail
    }

    fn encode_body(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let Parts { bytes, tail, .. } = self.parts;
        replace_has_encoded(self.has_delta());
        for (map, entries) in self.fields() {
            writer.write_bytes(&bytes[map.fields_before.clone()])?;
            map.count.write(entries.len(), writer).map_err(|error| error.in_field(map.name))?;
            for (index, entry) in entries.enumerate() {
                if let Some(error) = map.failure_of(entry) {
                    return Err(error.clone().in_item(index).in_field(map.name));
                }
                writer.write_bytes(&bytes[entry.start..entry.end])?;
            }
        }
        writer.write_bytes(&bytes[*tail..])
    }
}

impl ToFrame for View<'_> {
    fn group(&self) -> i32 {
        self.identity.0
    }

    fn id(&self) -> i32 {
        self.identity.1
    }

    fn message_type_name(&self) -> &'static str {
        self.identity.2
    }
}
