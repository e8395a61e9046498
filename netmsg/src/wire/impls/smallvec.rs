use alloc::vec::Vec;

use smallvec::{Array, SmallVec};

use super::common::*;
use super::list::{push_each, read_count, refill_list};

impl<A: Array<Item: Encode>> Encode for SmallVec<A> {
    encode_with_usual_prefix!(as [A::Item]);
}

impl<A: Array<Item: Encode>> EncodePrefixed for SmallVec<A> {
    prefixed_through_deref!([A::Item]);
}

impl<'de, A: Array<Item: Decode<'de>>> Decode<'de> for SmallVec<A> {
    decode_with_usual_prefix!();
    delta_shape!(list of A::Item);
}

impl<'de, A: Array<Item: Decode<'de>>> DecodePrefixed<'de> for SmallVec<A> {
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        let mut list = Self::new();
        list.decode_into_with::<S>(prefix, reader)?;
        Ok(list)
    }

    fn decode_into_with<S: Style>(
        &mut self,
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        let count = read_count::<A::Item, S>(prefix, reader)?;
        if count <= A::size() {
            *self = Self::new();
            return push_each::<A::Item, S>(count, reader, |item| self.push(item));
        }
        // Items that do not fit inline are a `Vec`, with its limits and its reuse.
        let mut list = if self.spilled() { core::mem::take(self).into_vec() } else { Vec::new() };
        refill_list::<A::Item, S>(&mut list, count, reader)?;
        *self = Self::from_vec(list);
        Ok(())
    }
}
