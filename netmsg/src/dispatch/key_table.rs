//! The hash table of a message set, built at compile time. A `match` on ids that are far apart is a
//! binary search, which mispredicts at each step. This maps ids to consecutive indexes, so that the
//! `match` is one jump.

use crate::wire::error::Key;

impl Key {
    /// Only one multiplication, because each cycle here delays the recovery from a mispredicted jump.
    #[inline]
    pub(super) const fn hash(self) -> usize {
        (self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize
    }
}

/// Maps the keys of `N` messages to their indexes. `SLOTS` is a power of two above `N`.
#[derive(Debug)]
pub struct KeyTable<const N: usize, const SLOTS: usize> {
    keys: [Key; N],
    /// Indexes into `keys`, or `u16::MAX`.
    slots: [u16; SLOTS],
    /// The indexes of the first two messages that share a key, if any do.
    clash: Option<(usize, usize)>,
}

impl<const N: usize, const SLOTS: usize> KeyTable<N, SLOTS> {
    pub const fn new(keys: [Key; N]) -> Self {
        let mut table = Self { keys, slots: [u16::MAX; SLOTS], clash: None };
        let mut index = 0;
        while index < N {
            let (slot, earlier) = table.probe(keys[index]);
            if earlier < N {
                table.clash = Some((earlier, index));
                break;
            }
            table.slots[slot] = index as u16;
            index += 1;
        }
        table
    }

    /// Returns the slot where `key` is or would be inserted, and the index stored in that slot.
    #[inline]
    const fn probe(&self, key: Key) -> (usize, usize) {
        let mut slot = key.hash();
        loop {
            slot %= SLOTS;
            let index = self.slots[slot] as usize;
            if index >= N || self.keys[index].0 == key.0 {
                return (slot, index);
            }
            slot += 1;
        }
    }

    /// Returns the index of a frame's message. For an unknown id, it is an index that no message
    /// has.
    #[inline]
    pub fn find(&self, frame: &crate::Frame<'_>) -> usize {
        frame.key.map_or(N, |key| self.probe(key).1)
    }

    /// Whether a frame's message is the one at `index`. A small set asks this of each in turn.
    #[inline]
    pub fn is_at(&self, frame: &crate::Frame<'_>, index: usize) -> bool {
        frame.key == Some(self.keys[index])
    }

    /// Fails the build, at the caller, if the message at `index` repeats an earlier one's key.
    #[track_caller]
    pub const fn refuse_clash(&self, index: usize, names: &[&str]) {
        let Some((first, second)) = self.clash else { return };
        if second == index {
            let parts =
                ["`", names[first], "` and `", names[second], "` have the same id in this set"];
            let mut buffer = [0; 1024];
            panic!("{}", join(&parts, &mut buffer));
        }
    }

    /// Fails the build, at the caller, if the message at `index` has a retired group and id.
    #[track_caller]
    pub const fn refuse_retired(&self, index: usize, names: &[&str], mut retired: &[(i32, i32)]) {
        while let [(group, id), rest @ ..] = retired {
            if Key::new(*group, *id).0 == self.keys[index].0 {
                let parts = ["`", names[index], "` has an id that this set has retired"];
                let mut buffer = [0; 1024];
                panic!("{}", join(&parts, &mut buffer));
            }
            retired = rest;
        }
    }
}

/// Joins the parts, since a `const` panic takes one string. Parts that do not fit are left out.
const fn join<'a>(mut parts: &[&str], buffer: &'a mut [u8]) -> &'a str {
    let mut len = 0;
    while let [part, rest @ ..] = parts {
        let mut bytes = if len + part.len() <= buffer.len() { part.as_bytes() } else { &[] };
        while let [byte, rest @ ..] = bytes {
            buffer[len] = *byte;
            len += 1;
            bytes = rest;
        }
        parts = rest;
    }
    match core::str::from_utf8(buffer.split_at(len).0) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    }
}
