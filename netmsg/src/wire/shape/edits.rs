//! The list of what a delta changed, by which the decoded state is brought up to date.

use alloc::vec::Vec;

use crate::wire::{DecodeError, Reader};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EditKind {
    /// A field, an item, or a value of an `Option` or map. The index is the position of the field
    /// or item. In a map it is the size of the key, which lies just before the value.
    Changed,
    /// A list's new length, which is the index. The bytes are the appended items.
    Resized,
    /// A map's new entry.
    Added,
    /// The key of an entry that left a map. Only these bytes are in the baseline.
    Removed,
}

#[derive(Debug)]
struct Record {
    kind: EditKind,
    index: usize,
    /// Where its bytes are in the new state.
    start: usize,
    end: usize,
    /// How many of the records after it describe changes inside those bytes.
    inside: usize,
}

/// A tree of edits, with each before those inside it.
#[derive(Default)]
pub(crate) struct EditLog {
    records: Vec<Record>,
    max_records: usize,
    overflowed: bool,
}

impl EditLog {
    /// The log may use the memory limit divided by this number. It needs a cap because a record is
    /// far larger than the bits that cause it. If the log fills up, the whole state is decoded
    /// instead.
    const MEMORY_SHARE: usize = 16;

    pub(crate) fn restart(&mut self, max_memory: usize) {
        self.records.clear();
        self.max_records = max_memory / Self::MEMORY_SHARE / size_of::<Record>();
        self.overflowed = false;
    }

    pub(crate) fn memory(&self) -> usize {
        self.records.capacity() * size_of::<Record>()
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    /// Begins an edit, and returns the number to `close` it with.
    #[inline]
    pub(crate) fn open(&mut self, kind: EditKind, index: usize, start: usize) -> usize {
        let number = self.records.len();
        if number < self.max_records {
            self.records.push(Record { kind, index, start, end: start, inside: 0 });
        } else {
            self.overflowed = true;
        }
        number
    }

    #[inline]
    pub(crate) fn close(&mut self, number: usize, end: usize) {
        if let Some((record, inside)) = self.records[number..].split_first_mut() {
            (record.end, record.inside) = (end, inside.len());
        }
    }

    /// Moves the edits from `first` on, because a varint count before them changed its size.
    pub(crate) fn shift(&mut self, first: usize, distance: isize) {
        for record in self.records[first..].iter_mut().filter(|it| it.kind != EditKind::Removed) {
            record.start = record.start.wrapping_add_signed(distance);
            record.end = record.end.wrapping_add_signed(distance);
        }
    }

    /// The edits, unless some were left out. `old` and `new` are the two states' encodings.
    pub(crate) fn edits<'de>(&self, old: &'de [u8], new: &'de [u8]) -> Option<Edits<'_, 'de>> {
        (!self.overflowed).then_some(Edits { records: &self.records, old, new })
    }
}

/// The edits directly inside one value.
#[derive(Clone, Copy, Debug)]
pub struct Edits<'a, 'de> {
    records: &'a [Record],
    old: &'de [u8],
    new: &'de [u8],
}

impl<'a, 'de> Iterator for Edits<'a, 'de> {
    type Item = Edit<'a, 'de>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (record, later) = self.records.split_first()?;
        let inside;
        (inside, self.records) = later.split_at(record.inside);
        Some(Edit { record, inside: Self { records: inside, ..*self } })
    }
}

impl<'a, 'de> Edits<'a, 'de> {
    /// Runs `refresh` for each edit, one level deeper. It suits the result of `Decode::refresh`.
    #[inline]
    pub(crate) fn apply_nested(
        mut self,
        reader: &mut Reader<'de>,
        mut refresh: impl FnMut(Edit<'a, 'de>, &mut Reader<'de>) -> Result<(), DecodeError>,
    ) -> Result<bool, DecodeError> {
        reader.nested(|reader| self.try_for_each(|edit| refresh(edit, reader))).map(|()| true)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Edit<'a, 'de> {
    record: &'a Record,
    inside: Edits<'a, 'de>,
}

impl<'a, 'de> Edit<'a, 'de> {
    #[inline]
    pub fn index(&self) -> usize {
        self.record.index
    }

    #[inline]
    pub(crate) fn kind(&self) -> EditKind {
        self.record.kind
    }

    /// Runs `refresh` on the edits inside this one. It moves the reader to the end if that returns true,
    /// and else leaves it at the start.
    #[inline]
    pub(in crate::wire) fn refresh_with(
        self,
        reader: &mut Reader<'de>,
        refresh: impl FnOnce(Edits<'a, 'de>, &mut Reader<'de>) -> Result<bool, DecodeError>,
    ) -> Result<bool, DecodeError> {
        if self.inside.records.is_empty() {
            return Ok(false);
        }
        let refreshed = refresh(self.inside, reader)?;
        reader.seek(self.inside.new, if refreshed { self.record.end } else { self.record.start });
        Ok(refreshed)
    }

    /// Moves the reader to the key of the map entry whose value changed.
    #[inline]
    pub(in crate::wire) fn seek_key(self, reader: &mut Reader<'de>) {
        reader.seek(self.inside.new, self.record.start - self.index());
    }

    /// Runs `decode` on the edit's bytes, all of which it must read.
    #[inline]
    pub(crate) fn read<T>(
        self,
        reader: &mut Reader<'de>,
        decode: impl FnOnce(&mut Reader<'de>) -> Result<T, DecodeError>,
    ) -> Result<T, DecodeError> {
        let Edits { old, new, .. } = self.inside;
        reader.seek(if self.kind() == EditKind::Removed { old } else { new }, self.record.start);
        let value = decode(reader)?;
        if reader.position() == self.record.end { Ok(value) } else { Err(self.misfit()) }
    }

    /// The error for an edit that the decoded state has no place for. Users never see it: any
    /// failure makes the decoder decode the whole state, which finds the real cause.
    #[cold]
    pub(crate) fn misfit(self) -> DecodeError {
        DecodeError::invalid(self.record.start, "the change does not fit the state")
    }
}
