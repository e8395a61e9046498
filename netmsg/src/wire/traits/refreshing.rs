//! Brings decoded values up to date by the edits of a delta.

use super::Decode;
use crate::wire::shape::{Edit, Edits};
use crate::wire::style::Style;
use crate::wire::{DecodeError, Reader};

impl<'de> Edits<'_, 'de> {
    /// `Decode::refresh` for a type that overrides nothing.
    #[inline]
    pub(crate) fn apply_to_struct<T: Decode<'de>>(
        self,
        value: &mut T,
        reader: &mut Reader<'de>,
    ) -> Result<bool, DecodeError> {
        let Some(hooks) = T::DELTA_HOOKS else { return Ok(false) };
        for edit in self {
            edit.read(reader, |reader| (hooks.refresh_field)(value, edit, reader))?;
        }
        Ok(true)
    }
}

impl<'de> Edit<'_, 'de> {
    /// Updates only the changed parts of `value`, and moves the reader to its end. If the type
    /// cannot do that, it returns false and leaves the reader at the start, for the caller to decode.
    #[inline]
    pub(crate) fn refresh<T: Decode<'de>, S: Style>(
        self,
        value: &mut T,
        reader: &mut Reader<'de>,
    ) -> Result<bool, DecodeError> {
        self.refresh_with(reader, |inside, reader| value.refresh_from_delta::<S>(inside, reader))
    }

    /// Brings `value` up to date. It must have no `len` or `max`.
    #[inline]
    pub(crate) fn apply<T: Decode<'de>, S: Style>(
        self,
        value: &mut T,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        self.read(reader, |reader| match self.refresh::<T, S>(value, reader)? {
            true => Ok(()),
            false => value.decode_into_styled::<S>(reader),
        })
    }

    /// The key of the map entry whose value changed.
    #[inline]
    pub(crate) fn read_key<K: Decode<'de>, S: Style>(
        self,
        reader: &mut Reader<'de>,
    ) -> Result<K, DecodeError> {
        self.seek_key(reader);
        K::decode_styled::<S>(reader)
    }
}
